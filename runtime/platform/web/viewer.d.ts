// For the type checker: the module that Emscripten puts beside the page. Its members are the C code's exports.
export default function createViewer(settings?: object): Promise<any>;
