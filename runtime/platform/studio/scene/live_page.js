// Writes a project as one HTML file that plays it.
import { MOVIE_FOLDER, writeSingleFile } from '../../live/page/manifest.js';
import { isScript, textOfScripts } from './assets.js';
import { canCook, isCooked } from './cook.js';
import { isGltf } from './gltf.js';
import { projectPath } from './untrusted.js';

/** @typedef {import('./scene.js').Project} Project */
/** @typedef {import('./assets.js').Request} Request */

const decoder = new TextDecoder();
/** A formula, or a title with a dollar that Tcl leaves alone. */
const MAY_HAVE_FORMULAS = /CreateFormula|-titles\s+(\{.*\$|.*[{\\]\$)/;

/** A world's data file, which holds its secrets. @param {string} path @param {Uint8Array} bytes */
const isDatabase = (path, bytes) => /-(wal|shm|journal)$/.test(path) || decoder.decode(bytes.subarray(0, 15)) === 'SQLite format 3';

/**
 * A model's name may go on after a #, to something inside the file.
 * @param {Project} project
 * @param {Request} request
 */
function isPublished({ files }, { location }) {
    const path = projectPath(location);
    return path === null || files.has(path) || files.has(path.replace(/#[^#]*$/, ''));
}

/**
 * @param {Project} project With only the files that are to become public.
 * @param {Request[]} loaded What the scene has asked for, which tells how each file is used.
 * @param {import('./assets.js').Assets} assets
 * @param {import('./scene.js').Resources} resources
 */
export async function writeLivePage(project, loaded, assets, resources) {
    const [files, models, terrains] = [new Map(), new Map(), new Map()];
    const requests = [...loaded.filter((request) => isPublished(project, request)), ...(await assets.named(project))];
    for (const [path, bytes] of project.files) {
        const location = `${MOVIE_FOLDER}/${path}`;
        if (isDatabase(path, bytes) || requests.some((request) => request.location === location)) continue;
        if (!canCook(path) && !isGltf(path)) files.set(location, bytes);
        if (!isScript(path)) requests.push({ location, asTerrain: false });
    }
    for (const request of requests) {
        // A file that turns out to be no asset is the script's to complain of, if it ever loads it.
        const bytes = await assets.get(project, request).catch(() => null);
        if (bytes) (!isCooked(bytes) ? files : request.asTerrain ? terrains : models).set(request.location, bytes);
    }
    const [module, ...scripts] = await Promise.all(['player-full.wasm', 'player-full.js', 'live.js'].map((name) => resources.player(name)));
    const { id, title, script } = project;
    const piece = { id: `studio-${id}`, title, script, arguments: [], seed: '0', files, assets: models, terrains };
    const mathJax = /** @type {() => Promise<Uint8Array<ArrayBuffer>>} */ (() => resources.player('formulas.js'));
    const readMathJax = MAY_HAVE_FORMULAS.test(textOfScripts(project)) ? mathJax : undefined;
    const page = await writeSingleFile(
        { ...piece, readMathJax, module: /** @type {Uint8Array<ArrayBuffer>} */ (module) },
        scripts.map((bytes) => decoder.decode(bytes)),
    );
    return new Blob([page], { type: 'text/html' });
}
