// The form of a live page: reading the piece that it carries, and writing one as a single file.
// app/live/live_page.c writes the same form, as a single file or as a folder.
//
// The player makes its own markup, so a page has only a title and these:
//
//     <script type="application/json" id="manifest">the Manifest</script>
//     <script type="application/gzip" id="NAME">a blob, gzipped, in base64</script>      for each, in a single file
//     <script>the module's script</script> <script>live.js</script>                     or, in a folder, <script src>
//
// In a folder, each blob is a plain file of that name beside index.html.

import { FORMULA_SCHEME } from './formulas.js';

export const FORMAT = 1;
/** In the module's file system: the script's folder, which is also the working folder. */
export const MOVIE_FOLDER = '/movie';
/** In the module's file system: lib/. The bundled samples are in its assets/. */
export const LIBRARY_FOLDER = '/troupe/lib';

const PAGE_START = `<!doctype html>
<!-- A live page, written by Troupe. -->
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; style-src 'unsafe-inline'; \
img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<link rel="icon" href="data:,">
`;

/**
 * A location is a URL, a formula, an absolute path, or a path from MOVIE_FOLDER, which may start with "../".
 * @typedef {object} Manifest
 * @property {number} format FORMAT
 * @property {string} id names the piece's storage
 * @property {string} title
 * @property {string} script the location of the one to run
 * @property {string[]} arguments
 * @property {string} seed in decimal, since it has 64 bits
 * @property {string} module the blob that is the player's WebAssembly
 * @property {Record<string, string>} files the blob of each location that the script may read as it is
 * @property {Record<string, string>} assets the blob of each location's cooked model, picture, sound or formula
 * @property {Record<string, string>} terrains the same for LoadTerrain, which cooks a grey picture differently
 * @property {string} [mathJax] the blob that is formulas.js, if the script may work formulas out; it is read only when one does
 * @property {Record<string, number>} sizes of each blob, in bytes
 */

/**
 * All that a page carries. The maps' keys are as resolveLocation gives them.
 * @typedef {object} Piece
 * @property {string} id
 * @property {string} title
 * @property {string} script
 * @property {string[]} arguments
 * @property {string} seed
 * @property {Uint8Array<ArrayBuffer>} module
 * @property {Map<string, Uint8Array<ArrayBuffer>>} files readPiece adds an empty one for each local asset and terrain
 *     that has none, since a script and its commands ask whether a file exists before they load it
 * @property {Map<string, Uint8Array<ArrayBuffer>>} assets
 * @property {Map<string, Uint8Array<ArrayBuffer>>} terrains
 * @property {() => Promise<Uint8Array<ArrayBuffer>>} [readMathJax]
 */

/** @param {string} location */
const isPath = (location) => !/^https?:\/\//i.test(location) && !location.startsWith(FORMULA_SCHEME);

/**
 * A URL or a formula as it is, and any other location as an absolute path with no "." or ".." in it.
 * @param {string} location
 */
export function resolveLocation(location) {
    if (!isPath(location)) return location;
    const parts = [];
    for (const part of (location.startsWith('/') ? location : `${MOVIE_FOLDER}/${location}`).split('/')) {
        if (part === '..') parts.pop();
        else if (part && part !== '.') parts.push(part);
    }
    return `/${parts.join('/')}`;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {CompressionStream | DecompressionStream} transform
 */
function pipe(bytes, transform) {
    return new Blob([bytes]).stream().pipeThrough(transform);
}

/** @param {string} text */
function fromBase64(text) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
    const MOST_ARGUMENTS = 8192;
    let binary = '';
    for (let i = 0; i < bytes.length; i += MOST_ARGUMENTS) {
        binary += String.fromCharCode(...bytes.subarray(i, i + MOST_ARGUMENTS));
    }
    return btoa(binary);
}

/** @param {string} name */
async function openBlob(name) {
    const element = document.getElementById(name);
    if (element) {
        element.remove();
        return pipe(fromBase64(element.textContent ?? ''), new DecompressionStream('gzip'));
    }
    if (location.protocol === 'file:') {
        throw new Error(
            'Browsers play this folder only from a web server. To open a piece from disk, export it as one .html file.',
        );
    }
    const response = await fetch(name).catch(() => null);
    if (!response?.ok || !response.body) {
        throw new Error(`The file ${name} could not be downloaded${response ? ` (error ${response.status})` : ''}.`);
    }
    return response.body;
}

/**
 * @param {string} name
 * @param {number} size
 * @param {(count: number) => void} onBytes
 */
async function readBlob(name, size, onBytes) {
    const reader = (await openBlob(name)).getReader();
    const bytes = new Uint8Array(size);
    let count = 0;
    for (let chunk; count <= size && (chunk = (await reader.read()).value); count += chunk.length) {
        if (count + chunk.length > size) continue;
        bytes.set(chunk, count);
        onBytes(chunk.length);
    }
    if (count !== size) throw new Error(`The file ${name} is damaged: it should have ${size} bytes.`);
    return bytes;
}

/**
 * Reads the piece of this page, once. It fails with a message for the user.
 * @param {(received: number, expected: number) => void} [onProgress] in bytes
 * @returns {Promise<Piece>}
 */
export async function readPiece(onProgress) {
    /** @type {Manifest | null} */
    const manifest = JSON.parse(document.getElementById('manifest')?.textContent ?? 'null');
    if (manifest?.format !== FORMAT) throw new Error('This page holds no piece that its player can read.');
    const { mathJax } = manifest;
    const sizes = Object.entries(manifest.sizes).filter(([name]) => name !== mathJax);
    const expected = sizes.reduce((sum, [, size]) => sum + size, 0);
    let received = 0;
    /** @param {number} count */
    const onBytes = (count) => onProgress?.((received += count), expected);
    /** @type {Record<string, Uint8Array<ArrayBuffer>>} */
    const blobs = {};
    // A few at a time, since browsers fail requests when thousands are waiting.
    const queue = sizes.values();
    const work = async () => {
        for (const [name, size] of queue) blobs[name] = await readBlob(name, size, onBytes);
    };
    await Promise.all(Array.from({ length: 8 }, work));

    const [files, assets, terrains] = [manifest.files, manifest.assets, manifest.terrains].map(
        (names) => new Map(Object.entries(names).map(([place, name]) => [resolveLocation(place), blobs[name]])),
    );
    for (const place of [...assets.keys(), ...terrains.keys()]) {
        if (isPath(place) && !files.has(place)) files.set(place, new Uint8Array());
    }
    const { id, title, script, seed } = manifest;
    const module = blobs[manifest.module];
    const readMathJax = mathJax ? () => readBlob(mathJax, manifest.sizes[mathJax], () => {}) : undefined;
    return { id, title, script, arguments: manifest.arguments, seed, module, files, assets, terrains, readMathJax };
}

/**
 * The text of one .html file that plays the piece. The keys of the piece's maps may be any locations.
 * @param {Piece} piece
 * @param {string[]} scripts the texts of the script that goes with the piece's module, and of live.js
 */
export async function writeSingleFile(piece, scripts) {
    /** @type {Map<Uint8Array<ArrayBuffer>, string>} */
    const blobs = new Map();
    /** @param {Uint8Array<ArrayBuffer>} bytes */
    const nameOf = (bytes) => {
        const name = blobs.get(bytes) ?? `${blobs.size}.blob`;
        blobs.set(bytes, name);
        return name;
    };
    const [files, assets, terrains] = [piece.files, piece.assets, piece.terrains].map((map) =>
        Object.fromEntries([...map].map(([place, bytes]) => [place, nameOf(bytes)])),
    );
    const module = nameOf(piece.module);
    const mathJax = piece.readMathJax && nameOf(await piece.readMathJax());
    const sizes = Object.fromEntries([...blobs].map(([bytes, name]) => [name, bytes.length]));
    /** @type {Manifest} */
    const manifest = { ...piece, format: FORMAT, module, files, assets, terrains, mathJax, sizes };

    const json = JSON.stringify(manifest).replaceAll('<', '\\u003c');
    const elements = [scriptElement(' type="application/json" id="manifest"', json)];
    for (const [bytes, name] of blobs) {
        const packed = await new Response(pipe(bytes, new CompressionStream('gzip'))).arrayBuffer();
        elements.push(scriptElement(` type="application/gzip" id="${name}"`, toBase64(new Uint8Array(packed))));
    }
    for (const text of scripts) elements.push(scriptElement('', text.replace(/<(?=\/script|!--)/gi, '\\x3c')));
    const title = piece.title.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return `${PAGE_START}<title>${title}</title>
<body>
<noscript>This page needs JavaScript.</noscript>
${elements.join('\n')}
`;
}

/**
 * @param {string} attributes
 * @param {string} text
 */
function scriptElement(attributes, text) {
    return `<script${attributes}>${text}</script>`;
}
