// Cooks one glTF file, in a worker. The build puts import/browser/'s module before this script.
/* global createGltfModule */
import { plainName } from '../projects/text.js';

/** @typedef {{width: number, height: number, data: ArrayLike<number>}} Pixels */

/** A model may have dozens of pictures, which must all fit in a scene's memory. */
const LONGEST_SIDE = 2048;
const BLANK = { width: 1, height: 1, data: [255, 255, 255, 255] };

/** A texture lies as its pixels are stored, but browsers would turn a JPEG as its Exif data says. @param {Uint8Array} file */
function hideExif(file) {
    for (let at = 2; file[1] === 0xd8 && file[at] === 0xff && file[at + 1] !== 0xda; at += 2 + 256 * file[at + 2] + file[at + 3]) {
        if (file[at + 1] === 0xe1) file[at + 4] = 0;
    }
}

/** @type {WebGL2RenderingContext | null | undefined} */
let gl;

/**
 * Through WebGL, since a 2D canvas multiplies by alpha, and a map may hold colours where that is 0.
 * @param {ImageBitmap} picture
 * @returns {Pixels | null}
 */
function pixelsOf(picture) {
    const { width, height } = picture;
    gl ??= new OffscreenCanvas(1, 1).getContext('webgl2');
    if (!gl) {
        const context = new OffscreenCanvas(width, height).getContext('2d');
        context?.drawImage(picture, 0, 0);
        return context && context.getImageData(0, 0, width, height);
    }
    const [texture, framebuffer, data] = [gl.createTexture(), gl.createFramebuffer(), new Uint8Array(4 * width * height)];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
    return { width, height, data };
}

/** @param {Uint8Array<ArrayBuffer>} file */
async function decode(file) {
    hideExif(file);
    /** @type {ImageBitmapOptions} */
    const asStored = { colorSpaceConversion: 'none', premultiplyAlpha: 'none', resizeQuality: 'high' };
    const whole = await createImageBitmap(new Blob([file]), asStored);
    const scale = LONGEST_SIDE / Math.max(whole.width, whole.height);
    const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.max(1, Math.round(side * scale)));
    const picture = scale < 1 ? await createImageBitmap(whole, { ...asStored, resizeWidth, resizeHeight }) : whole;
    const pixels = pixelsOf(picture);
    whole.close();
    picture.close();
    return pixels;
}

/**
 * The reader cannot wait for the browser's decoders. So a first reading only gathers the pictures, and a second is
 * given their pixels, in the same order.
 * @param {{module: Uint8Array, name: string, files: Map<string, Uint8Array>}} request `files` are by their paths from the model.
 * @returns {Promise<Uint8Array | string>} The cooked model, or why there is none.
 */
async function cookGltf({ module, name, files }) {
    // @ts-expect-error The build defines it.
    const reader = await createGltfModule({ wasmBinary: module, printErr() {} });
    const byPath = new Map([...files].map(([path, bytes]) => [path.toLowerCase(), bytes]));
    // A file that is dropped on the studio gets a plain name, by which the model does not know it.
    const plainly = (/** @type {string} */ path) => path.replace(/[^/]*$/, plainName).toLowerCase();
    reader.fileNamed = (/** @type {string} */ path) => files.get(path) ?? byPath.get(path.toLowerCase()) ?? byPath.get(plainly(path));
    /** @param {(file: Uint8Array<ArrayBuffer>) => Pixels | null | undefined} nextPicture */
    const read = (nextPicture) => {
        reader.nextPicture = nextPicture;
        reader.ccall('tr_cook_gltf', null, ['string'], [name]);
        return reader.result;
    };
    /** @type {Uint8Array<ArrayBuffer>[]} */
    const pictures = [];
    const first = read((file) => (pictures.push(file.slice()), BLANK));
    if (!pictures.length || typeof first === 'string') return first;
    /** @type {(Pixels | null)[]} */
    const decoded = [];
    for (const file of pictures) decoded.push(await decode(file).catch(() => null));
    return read(() => decoded.shift());
}

onmessage = async ({ data }) => {
    const result = await cookGltf(data).catch(() => 'it is damaged, or too large for a browser to read');
    postMessage(result, { transfer: typeof result === 'string' ? [] : [result.buffer] });
};
