// A project's models, pictures and sounds, in Troupe's own format: cooked by the browser, by a server, or beforehand.
import { LIBRARY_FOLDER, MOVIE_FOLDER } from '../../live/page/manifest.js';
import { canCook, cook } from './cook.js';
import { cookGltf, isGltf } from './gltf.js';
import { projectPath } from './untrusted.js';

/** @typedef {import('./scene.js').Project} Project */
/** @typedef {{location: string, asTerrain: boolean}} Request */

export const SAMPLES_FOLDER = `${LIBRARY_FOLDER}/assets`;
const MOST_REQUESTS = 4096;

/** @param {string} path */
export const isScript = (path) => /\.(tcl|tm)$/i.test(path);

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);

/** @param {Project} project */
export function textOfScripts({ files, script }) {
    const decoder = new TextDecoder();
    return [...files].map(([path, bytes]) => (isScript(path) || path === script ? decoder.decode(bytes) : '')).join('\n');
}

export class Assets {
    #resources;
    /** @type {Map<string, Request & {bytes: Promise<Uint8Array>}>} */
    #cooked = new Map();
    /** The files other than scripts, as they were last seen. @type {Map<string, Uint8Array>} */
    #sources = new Map();

    /** @param {import('./scene.js').Resources} resources */
    constructor(resources) {
        this.#resources = resources;
    }

    /**
     * Forgets what may have changed, and says whether anything has. A model may use any other file.
     * @param {Project} project
     */
    follow({ files }) {
        const before = this.#sources;
        const now = (this.#sources = new Map([...files].filter(([path]) => !isScript(path))));
        if (now.size === before.size && [...now].every(([path, bytes]) => before.get(path) === bytes)) return false;
        for (const [key, { location }] of this.#cooked) {
            const path = projectPath(location);
            if (path !== null && !(canCook(path) && now.get(path) === before.get(path))) this.#cooked.delete(key);
        }
        return true;
    }

    /**
     * Rejects with the end of a sentence that starts 'cannot load "NAME": '.
     * @param {Project} project
     * @param {Request} request
     */
    get(project, request) {
        const key = `${request.asTerrain} ${request.location}`;
        const known = this.#cooked.get(key);
        if (known) return known.bytes;
        if (this.#cooked.size >= MOST_REQUESTS) return Promise.reject(new Error(`a project may load ${MOST_REQUESTS} files`));
        const bytes = this.#find(project, request);
        this.#cooked.set(key, { ...request, bytes });
        bytes.catch(() => this.#cooked.delete(key));
        return bytes;
    }

    /** What has been asked for, and has not failed. @returns {Request[]} */
    get requests() {
        return [...this.#cooked.values()].map(({ location, asTerrain }) => ({ location, asTerrain }));
    }

    /**
     * The samples, pictures, sounds and glTF models whose names are written in the project's scripts.
     * @param {Project} project
     * @returns {Promise<Request[]>}
     */
    async named(project) {
        const written = textOfScripts(project);
        const samples = (await this.#resources.samples()).filter((name) => !project.files.has(name));
        const own = [...project.files.keys()].filter((path) => canCook(path) || isGltf(path));
        return [...samples.map((name) => `${SAMPLES_FOLDER}/${name}`), ...own.map((path) => `${MOVIE_FOLDER}/${path}`)]
            .filter((location) => written.includes(nameOf(location)))
            .map((location) => ({ location, asTerrain: location.endsWith('.asc') }));
    }

    /**
     * @param {Project} project
     * @param {Request} request
     */
    async #find(project, { location, asTerrain }) {
        if (/^https?:/i.test(location)) throw new Error('the studio loads nothing from the web; download the file and drop it in');
        const path = projectPath(location);
        const bytes = path === null ? await this.#sample(location, asTerrain) : await this.#own(project, path, asTerrain);
        if (!bytes) throw new Error('the project has no such file');
        return bytes;
    }

    /**
     * @param {string} location
     * @param {boolean} asTerrain
     */
    async #sample(location, asTerrain) {
        const name = (await this.#resources.samples()).find((sample) => location === `${SAMPLES_FOLDER}/${sample}`);
        return name ? this.#resources.bundled(name, asTerrain) : null;
    }

    /**
     * @param {Project} project
     * @param {string} path
     * @param {boolean} asTerrain
     */
    async #own(project, path, asTerrain) {
        const file = project.files.get(path);
        if (file && canCook(path) && !asTerrain) return cook(path, /** @type {Uint8Array<ArrayBuffer>} */ (file));
        const cooked = await project.cook?.(path, asTerrain);
        if (cooked || !file) return cooked;
        if (isGltf(path) && !asTerrain) return cookGltf(path, project.files, this.#resources);
        const advice = asTerrain ? 'a browser reads no terrains; to use your own,' : 'a browser reads only glTF models; save it as .glb, or';
        throw new Error(`${advice} run "troupe studio FOLDER"`);
    }
}
