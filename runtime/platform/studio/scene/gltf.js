// Cooks glTF models with the importer's own reader, which is fetched only when there is one to read.
import { folderOf } from '../projects/text.js';

const MOST_SECONDS = 60;

/** @param {string} path */
export const isGltf = (path) => /\.(glb|gltf)$/i.test(path);
/** @param {string} path */
const mayBeSideFile = (path) => /\.(bin|png|jpe?g|webp|avif|gif|bmp)$/i.test(path);

/** One at a time, since each may take much of the browser's memory. @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * Each model gets a new worker, so that a bad one harms no other, and its memory is given back.
 * @param {Uint8Array} script
 * @param {unknown} request
 * @returns {Promise<Uint8Array>}
 */
async function askWorker(script, request) {
    const url = URL.createObjectURL(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (script)], { type: 'text/javascript' }));
    const worker = new Worker(url);
    let timer;
    /** @type {Uint8Array | string} */
    const result = await new Promise((resolve) => {
        timer = setTimeout(resolve, 1000 * MOST_SECONDS, `it takes more than ${MOST_SECONDS} s to read`);
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = () => resolve('this browser could not run the reader of models');
        worker.postMessage(request);
    });
    clearTimeout(timer);
    worker.terminate();
    URL.revokeObjectURL(url);
    if (typeof result === 'string') throw new Error(result);
    return result;
}

/**
 * The model may use files in its own folder and below. It rejects with a message for the user.
 * @param {string} path
 * @param {Map<string, Uint8Array>} projectFiles
 * @param {import('./scene.js').Resources} resources
 */
export async function cookGltf(path, projectFiles, resources) {
    const [script, module] = await Promise.all(['gltf-reader.js', 'gltf-reader.wasm'].map((name) => resources.player(name)));
    const folder = folderOf(path);
    const near = [...projectFiles].filter(([each]) => each === path || (each.startsWith(folder) && mayBeSideFile(each)));
    const files = new Map(near.map(([each, bytes]) => [each.slice(folder.length), bytes]));
    const cooking = latest.then(() => askWorker(script, { module, name: path.slice(folder.length), files }));
    latest = cooking.catch(() => {});
    return cooking;
}
