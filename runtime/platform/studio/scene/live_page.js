// Writes a project as one HTML file that plays it.
import { MOVIE_FOLDER, writeSingleFile } from '../../live/page/manifest.js';
import { isScript, nameOf } from './assets.js';
import { canCook } from './cook.js';

/** @typedef {import('./scene.js').Project} Project */

const decoder = new TextDecoder();

/** A world's data file, which holds its secrets. @param {string} path @param {Uint8Array} bytes */
const isDatabase = (path, bytes) => /-(wal|shm|journal)$/.test(path) || decoder.decode(bytes.subarray(0, 15)) === 'SQLite format 3';

/**
 * A page is public, so it gets only the script and the files that are named in it, or in a script that it names.
 * A name counts without its extension too, as in `PlaySound $note.wav`.
 * @param {Project} project
 */
function namedFiles({ files, script }) {
    const named = new Map([...files].filter(([path]) => path === script));
    for (const [from, text] of named) {
        if (from !== script && !isScript(from)) continue;
        const written = decoder.decode(text);
        const words = new Set(written.split(/[^\p{L}\p{N}_-]+/u));
        for (const [path, bytes] of files) {
            const isNamed = written.includes(nameOf(path)) || (canCook(path) && words.has(nameOf(path).replace(/\.\w+$/, '')));
            if (isNamed && !isDatabase(path, bytes)) named.set(path, bytes);
        }
    }
    return named;
}

/**
 * @param {Project} project
 * @param {import('./assets.js').Assets} assets Those that the scene has loaded go in too.
 * @param {import('./scene.js').Resources} resources
 */
export async function writeLivePage(project, assets, resources) {
    const named = [...namedFiles(project)].map(([path, bytes]) => ({ location: `${MOVIE_FOLDER}/${path}`, bytes }));
    const [files, models, terrains] = [new Map(), new Map(), new Map()];
    const guessed = named.filter(({ location }) => !isScript(location)).map(({ location }) => ({ location, asTerrain: false }));
    for (const request of [...assets.requests, ...(await assets.named(project)), ...guessed]) {
        // A name that turns out to be no asset is the script's to complain of, if it ever loads it.
        const bytes = await assets.get(project, request).catch(() => null);
        if (bytes) (request.asTerrain ? terrains : models).set(request.location, bytes);
    }
    for (const { location, bytes } of named) if (!models.has(location) && !terrains.has(location)) files.set(location, bytes);
    const [module, ...scripts] = await Promise.all(['player-full.wasm', 'player-full.js', 'live.js'].map((name) => resources.player(name)));
    const { id, title, script } = project;
    const piece = { id: `studio-${id}`, title, script, arguments: [], seed: '0', files, assets: models, terrains };
    const page = await writeSingleFile(
        { ...piece, module: /** @type {Uint8Array<ArrayBuffer>} */ (module) },
        scripts.map((bytes) => decoder.decode(bytes)),
    );
    return new Blob([page], { type: 'text/html' });
}
