// For the type checker: what Emscripten's script defines, and the files that esbuild bundles as text.
declare function createPlayerModule(settings: object): Promise<any>;

declare module '*.html' {
    const text: string;
    export default text;
}

declare module '*.css' {
    const text: string;
    export default text;
}
