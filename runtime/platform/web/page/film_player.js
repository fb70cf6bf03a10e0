// Fetches an export's files, and hands them to platform/web/film_player_ui.c.
import startViewer from './viewer.js';

const FILM_FILE = 'film.reel';
const LARGEST_FILE = 512 << 20;
const FETCHES_AT_ONCE = 6;

/**
 * @typedef {object} Player
 * @property {string} title
 * @property {number} seconds
 * @property {number} aspect
 * @property {(time: number, flows: boolean) => void} frame Throws if the film is damaged.
 * @property {() => boolean} fitsAnyShape
 * @property {() => string} caption Of the last frame; empty if it has none.
 * @property {(draws: boolean) => void} drawCaptions
 * @property {(dx: number, dy: number) => void} orbit
 * @property {(notches: number) => void} zoom
 * @property {(right: number, up: number, forward: number) => void} move
 * @property {() => void} returnToScript
 * @property {() => boolean} isFree
 */

/**
 * @param {string} name
 * @param {{ cache?: RequestCache, onBytes?: (count: number) => void }} options
 */
async function download(name, { cache = 'default', onBytes = () => {} } = {}) {
    /** @param {string} cause */
    const fail = (cause) => new Error(`“${name}” could not be loaded: ${cause}.`);
    const response = await fetch(name, { cache }).catch(() => Promise.reject(fail('the server did not answer')));
    if (!response.ok) throw fail(`the server answered ${response.status}`);
    const reader = /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (response.body).getReader();
    const parts = [];
    for (let size = 0, part; !(part = await reader.read()).done; ) {
        size += part.value.length;
        if (size > LARGEST_FILE) throw fail('it is too large');
        parts.push(part.value);
        onBytes(part.value.length);
    }
    return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/**
 * `call` and `text` reach the functions whose names start with `tr_player_ui_`.
 * @param {any} viewer
 */
function bind(viewer) {
    const player = viewer._tr_player_ui_create();
    /** @type {(name: string, ...numbers: (number | boolean)[]) => number} */
    const call = (name, ...numbers) => viewer[`_tr_player_ui_${name}`](player, ...numbers);
    return {
        call,
        /** @type {(name: string, ...numbers: number[]) => string} */
        text: (name, ...numbers) => viewer.UTF8ToString(call(name, ...numbers)),
        /** @type {(address: number, bytes: Uint8Array) => void} */
        fill: (address, bytes) => viewer.HEAPU8.set(bytes, address),
        /** @type {(selector: string, quality: string) => boolean} */
        openDisplay: (...texts) =>
            viewer.ccall('tr_player_ui_open_display', 'boolean', ['number', 'string', 'string'], [player, ...texts]),
    };
}

/**
 * @param {ReturnType<typeof bind>} bound
 * @param {(share: number) => void} onProgress
 */
async function loadAssets({ call, text, fill }, onProgress) {
    const sizes = Array.from({ length: call('asset_count') }, (_, index) => call('asset_size', index));
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const queue = sizes.entries();
    let loaded = 0;
    const work = async () => {
        for (const [index, size] of queue) {
            const name = `${text('asset_hash', index)}.asset`;
            const bytes = await download(name, { onBytes: (count) => onProgress((loaded += count) / total) });
            if (bytes.length !== size) throw new Error(`“${name}” is damaged. Copy the folder again.`);
            fill(call('asset_room', index), bytes);
        }
    };
    await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, work));
}

/**
 * Rejects with an error whose message is for the viewer to read.
 * @param {{ selector: string, quality: string, speaker: object, onProgress: (share: number) => void }} options
 * @returns {Promise<Player>}
 */
export async function openPlayer({ selector, quality, speaker, onProgress }) {
    // Fetched here, since compiling as it streams would need the server to know the type.
    const [wasmBinary, film] = await Promise.all(
        ['viewer.wasm', FILM_FILE].map((name) => download(name, { cache: 'no-cache' })),
    );
    const bound = bind(await startViewer({ wasmBinary, speaker }));
    const { call, text, fill, openDisplay } = bound;
    const failure = () => new Error(`“${FILM_FILE}” cannot be played: ${text('error')}.`);
    fill(call('film_room', film.length), film);
    if (!call('read_film')) throw failure();
    if (!openDisplay(selector, quality)) {
        throw new Error('This film needs WebGL 2, which this browser lacks or has turned off.');
    }
    await loadAssets(bound, onProgress);
    return {
        title: text('title'),
        seconds: call('seconds'),
        aspect: call('aspect'),
        frame(time, flows) {
            if (!call('frame', time, flows)) throw failure();
        },
        fitsAnyShape: () => Boolean(call('fits_any_shape')),
        caption: () => text('caption'),
        drawCaptions: (draws) => call('draw_captions', draws),
        orbit: (dx, dy) => call('orbit', dx, dy),
        zoom: (notches) => call('zoom', notches),
        move: (right, up, forward) => call('move', right, up, forward),
        returnToScript: () => call('return_to_script'),
        isFree: () => Boolean(call('is_free')),
    };
}
