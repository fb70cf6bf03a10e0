// The running scene, as the studio's page sees it. Every text that comes from here may be a stranger's: show it as text.
import { Assets, SAMPLES_FOLDER } from './assets.js';
import { messageOf } from './channel.js';
import { writeLivePage } from './live_page.js';
import { openSandbox } from './sandbox.js';
import * as untrusted from './untrusted.js';

/**
 * @typedef {object} Project
 * @property {string} id A project with another id gets a new frame, so that nothing of the last one is left.
 * @property {string} title
 * @property {string} script The path of the file to run.
 * @property {Map<string, Uint8Array>} files Every file as it is stored, pictures and sounds too. Keep a file's array
 *   while it is unchanged: only arrays that are new to the scene are sent and decoded.
 * @property {(path: string, asTerrain: boolean) => Promise<Uint8Array | null>} [cook] Gives a file in Troupe's own format, or
 *   null. It is asked for what the browser cannot decode, such as a model, and for an example's assets, which need not be in `files`.
 * @property {{read: () => Promise<any>, write: (changes: any) => Promise<void>}} [data] Keeps what the script stores with
 *   `Persist`: an IndexedDbBackend. Without it, that lasts until another project is run.
 */

/**
 * @typedef {object} Resources
 * @property {(name: string) => Promise<Uint8Array>} player A file of build/live/, or "frame.js", which is scene/frame.js
 *   bundled as a classic script.
 * @property {() => Promise<string[]>} samples The names of the files in lib/assets/, such as "robot.gltf".
 * @property {(name: string, asTerrain: boolean) => Promise<Uint8Array | null>} bundled One of those, cooked unless it is a
 *   room file; or null.
 */

/** @typedef {{file: string | null, line: number | null, message: string}} Finding `file` is a key of the project's files. */
/** @typedef {{id: number, name: string, kind: string, parts: number}} SceneObject `name` may be empty. */
/** @typedef {{name: string, value: string, notable: boolean}} Property `notable` is false for a default value. */
/** @typedef {{id: number, path: string, kind: string, ancestors: number[], properties: Property[]}} Description */

/**
 * What `troupe help --json` prints. Help marks code with backquotes.
 * @typedef {object} CommandTable
 * @property {{name: string, alias?: string, group: string, usage: string, help: string, example: string, takesProperties: boolean,
 *   parameters: {name: string, type: string, words: number, optional: boolean, choices?: string[]}[],
 *   options: {name: string, type: string, choices?: string[]}[]}[]} commands
 * @property {{name: string, help: string, type: string, choices?: string[]}[]} properties Each name starts with "-", as an option's does.
 * @property {{name: string, usage: string, help: string, example: string, filters: string[], fields: string[]}[]} events
 * @property {string[]} keys
 * @property {string[]} colors The names that a value of the type "color" may have.
 */

/** @typedef {{ok: boolean, fault: Finding | null}} Outcome */

/**
 * One frame, which serves one project.
 * @typedef {object} Frame
 * @property {HTMLIFrameElement} element
 * @property {import('./channel.js').Channel} channel
 * @property {Map<string, Uint8Array>} files As the frame has them.
 */

/** In seconds, how long a run may hold up the scene. */
const ALLOWANCE = 5;
/** In seconds. A frame that is silent for so long has been ended by the browser, which tells nobody. */
const PATIENCE = 120;

/** What a call rejects with when the player was cut off. */
class Halt extends Error {
    /** @param {Finding} fault */
    constructor(fault) {
        super(fault.message);
        this.fault = fault;
    }
}

/**
 * Its events are CustomEvents, with these details:
 * - "fault", a Finding: a run failed, or was stopped for taking too much time or memory.
 * - "output", {text: string, isError: boolean}: a line that the script printed.
 * - "answer", {text: string, failed: boolean}: a command given to `evaluate` has ended.
 * - "pick", {id: number}: an object was clicked while inspecting; 0 for none.
 * - "moved", {command: string}: an object was dragged while inspecting, and this command puts it there.
 * - "halt", a Finding: as "fault", which comes too, but the player had to be started again. Until the script is edited, run it
 *   only when the user asks.
 * - "trouble", {text: string}: the project's data cannot be stored; empty once it can again.
 * - "drag": files are being dragged over the scene, which hides them from the page until that covers it.
 * - "rerun": Ctrl+Enter was pressed in the scene.
 *
 * Methods reject with an Error whose message is a sentence for the user.
 */
export class Scene extends EventTarget {
    #container;
    #resources;
    #options;
    #assets;
    /** The one that was last run or checked. @type {?Project} */
    #project = null;
    /** The one that is playing, if its top level went well. @type {?Project} */
    #lastGood = null;
    /** @type {?Promise<Frame>} */
    #frame = null;
    /** Runs and checks take turns, since each sends the files that have changed. @type {Promise<unknown>} */
    #queue = Promise.resolve();
    /** The run that awaits its turn. @type {?{project: Project, outcome: Promise<Outcome>}} */
    #nextRun = null;
    #isInspecting = false;
    #isPaused = false;

    /**
     * @param {HTMLElement} container The scene's frame fills it.
     * @param {Resources} resources
     * @param {{quality?: ?string, allowance?: number}} [options] The quality is "auto", "low" or "high".
     */
    constructor(container, resources, { quality = new URLSearchParams(location.search).get('quality'), allowance = ALLOWANCE } = {}) {
        super();
        this.#container = container;
        this.#resources = resources;
        this.#options = { quality, allowance };
        this.#assets = new Assets(resources);
    }

    /**
     * Runs the top level on a new stage, and shows that if it goes well; else the last good scene plays on. Of calls that
     * pile up, only the last is run, and all get its result.
     * @param {Project} project
     * @returns {Promise<Outcome>} Settles once the new picture is drawn.
     */
    run(project) {
        const copy = { ...project, files: new Map(project.files) };
        if (this.#nextRun) return Object.assign(this.#nextRun, { project: copy }).outcome;
        /** @type {{project: Project, outcome: Promise<Outcome>}} */
        const next = {
            project: copy,
            outcome: this.#inTurn(() => {
                if (this.#nextRun === next) this.#nextRun = null;
                return this.#play(next.project);
            }),
        };
        this.#nextRun = next;
        return next.outcome;
    }

    /** Ends the script. */
    async stop() {
        this.#nextRun = null;
        await this.#inTurn(() => {
            this.#lastGood = null;
            return this.#ask('stop');
        });
    }

    /**
     * What `troupe check` finds. It leaves the scene alone, unless that is another project's.
     * @param {Project} project
     * @returns {Promise<Finding[]>}
     */
    check(project) {
        const copy = { ...project, files: new Map(project.files) };
        return this.#inTurn(async () => {
            await this.#send(copy);
            const lines = await this.#askOrRestore('check', copy.script);
            return untrusted.list(lines, (line) => untrusted.finding(line, copy.files));
        });
    }

    /**
     * False, with nothing run, if a brace or quote is still open.
     * @param {string} command
     */
    async evaluate(command) {
        await this.#needScene();
        return (await this.#askOrRestore('evaluate', command)) === true;
    }

    /** Ends the commands given to `evaluate` that are still waiting. */
    async interrupt() {
        await this.#ask('interrupt');
    }

    /**
     * What could replace `typed` from `start` on.
     * @param {string} typed
     */
    async complete(typed) {
        const reply = await this.#ask('complete', typed);
        return { start: Math.min(untrusted.count(reply?.start), typed.length), words: untrusted.list(reply?.words, untrusted.text) };
    }

    /**
     * An object's first 500 parts, or the roots.
     * @returns {Promise<{objects: SceneObject[], total: number}>}
     */
    async objects(parent = 0) {
        return untrusted.objects(await this.#ask('objects', parent));
    }

    /**
     * Null if the object is gone. Its ancestors start with the root.
     * @param {number} id
     */
    async describe(id) {
        return untrusted.description(await this.#ask('describe', id));
    }

    /**
     * Sets a property, and gives the command that does so.
     * @param {number} id
     * @param {string} name
     * @param {string} value
     */
    async setProperty(id, name, value) {
        await this.#needScene();
        return untrusted.text(await this.#ask('setProperty', { id, name, value }));
    }

    /**
     * While it is on, clicks choose and drag objects. The object `id` is outlined.
     * @param {boolean} on
     */
    async inspect(on, id = 0) {
        this.#isInspecting = on;
        await this.#ask('inspect', { on, id });
    }

    /** @param {boolean} paused */
    async pause(paused) {
        this.#isPaused = paused;
        await this.#ask('pause', paused);
    }

    /** A PNG. */
    async picture() {
        await this.#needScene();
        return untrusted.blob(await this.#ask('picture'), ['image/png']);
    }

    /**
     * Records the scene as it plays, with its sound. The blob's type is video/mp4 or video/webm.
     * @param {{seconds: number, signal?: AbortSignal}} options The signal ends the film early.
     */
    async film({ seconds, signal }) {
        const { channel } = await this.#needScene();
        const end = () => channel.tell('endFilm');
        const film = this.#ask('film', signal?.aborted ? 0 : seconds, PATIENCE + seconds);
        signal?.addEventListener('abort', end);
        return untrusted.blob(await film.finally(() => signal?.removeEventListener('abort', end)), ['video/mp4', 'video/webm']);
    }

    /**
     * One HTML file, as `troupe export --live` writes it.
     * @param {Project} project With only the files that are to become public.
     */
    livePage(project) {
        const loaded = this.#project?.id === project.id ? this.#assets.requests : [];
        return writeLivePage(project, loaded, new Assets(this.#resources), this.#resources);
    }

    /**
     * @template Result
     * @param {() => Promise<Result>} work
     */
    #inTurn(work) {
        const result = this.#queue.then(work);
        this.#queue = result.catch(() => {});
        return result;
    }

    /**
     * @param {Project} project
     * @returns {Promise<Outcome>}
     */
    async #play(project) {
        try {
            const [named] = await Promise.all([this.#assets.named(project), this.#send(project)]);
            const reply = await this.#askOrRestore('run', { script: project.script, named });
            if (reply?.ok !== true) return { ok: false, fault: untrusted.finding(reply?.fault, project.files) };
            this.#lastGood = project;
            return { ok: true, fault: null };
        } catch (error) {
            if (error instanceof Halt) return { ok: false, fault: error.fault };
            throw error;
        }
    }

    /**
     * For a call that brings new code. If the player is cut off in it, the last good scene is not to blame, and is run again.
     * @param {string} method
     * @param {unknown} argument
     */
    async #askOrRestore(method, argument) {
        const lastGood = this.#lastGood;
        try {
            return await this.#ask(method, argument);
        } catch (error) {
            const isOffender = method === 'run' && lastGood && this.#project && haveSameFiles(lastGood, this.#project);
            if (error instanceof Halt && lastGood && !isOffender) {
                this.#inTurn(async () => this.#lastGood || this.#project?.id !== lastGood.id || this.#play(lastGood));
            }
            throw error;
        }
    }

    /**
     * Gives undefined if there is no frame.
     * @param {string} method
     * @param {unknown} [argument]
     */
    async #ask(method, argument, patience = PATIENCE) {
        const frame = await this.#frame;
        if (!frame) return undefined;
        const silence = 'the scene stopped answering, perhaps because the browser ran out of memory';
        const timer = setTimeout(() => this.#halt(frame, silence), patience * 1000);
        return frame.channel.call(method, argument).finally(() => clearTimeout(timer));
    }

    async #needScene() {
        const frame = await this.#frame;
        if (!frame) throw new Error('Run the script first.');
        return frame;
    }

    /**
     * Makes sure that the project has a frame, and that the frame has its files.
     * @param {Project} project
     */
    async #send(project) {
        if (this.#project && this.#project.id !== project.id) await this.#leaveProject();
        this.#project = project;
        this.#frame ??= this.#open(project);
        const frame = await this.#frame.catch((error) => {
            this.#frame = null;
            throw error;
        });
        const changed = [...project.files].filter(([path, bytes]) => frame.files.get(path) !== bytes);
        const removed = [...frame.files.keys()].filter((path) => !project.files.has(path));
        frame.files = new Map(project.files);
        // A view would take the rest of its buffer with it.
        const copies = changed.map(([path, bytes]) => [path, bytes.length < bytes.buffer.byteLength ? bytes.slice() : bytes]);
        frame.channel.tell('files', { changed: copies, removed, assetsChanged: this.#assets.follow(project) });
    }

    async #leaveProject() {
        await this.#ask('stop').catch(() => {}); // so that what `stopmovie` stores is kept
        const frame = await this.#frame;
        if (frame) this.#close(frame, new Error('Another project was opened.'));
        this.#assets = new Assets(this.#resources);
    }

    /** @param {Project} project */
    async #open(project) {
        const [module, ...scripts] = await Promise.all(
            ['player-full.wasm', 'player-full.js', 'frame.js'].map((name) => this.#resources.player(name)),
        );
        const samples = (await this.#resources.samples()).map((name) => `${SAMPLES_FOLDER}/${name}`);
        const methods = this.#methodsFor(project, (fault) => this.#halt(frame, fault));
        /** @type {Frame} */
        const frame = { ...openSandbox(this.#container, scripts, methods), files: new Map() };
        try {
            await frame.channel.call('open', { module, samples, hasData: Boolean(project.data), ...this.#options });
        } catch (error) {
            frame.element.remove();
            throw new Error(untrusted.text(messageOf(error)), { cause: error });
        }
        frame.channel.tell('inspect', { on: this.#isInspecting, id: 0 });
        frame.channel.tell('pause', this.#isPaused);
        return frame;
    }

    /**
     * All that the frame can ask of the page.
     * @param {Project} project
     * @param {(fault: unknown) => void} halt
     * @returns {Record<string, (argument: any) => unknown>}
     */
    #methodsFor(project, halt) {
        const { text } = untrusted;
        const latest = () => (this.#project?.id === project.id ? this.#project : project);
        return {
            asset: (request) => this.#assets.get(latest(), { location: text(request.location), asTerrain: request.asTerrain === true }),
            mathJax: () => this.#resources.player('formulas.js'),
            readData: () => latest().data?.read(),
            writeData: (changes) => latest().data?.write(untrusted.changes(changes)),
            trouble: (message) => this.#emit('trouble', { text: text(message) }),
            output: (line) => this.#emit('output', { text: text(line.text), isError: line.isError === true }),
            answer: (answer) => this.#emit('answer', { text: text(answer.text), failed: answer.failed === true }),
            fault: (fault) => this.#emit('fault', untrusted.finding(fault, latest().files)),
            pick: (id) => this.#emit('pick', { id: untrusted.count(id) }),
            moved: (command) => this.#emit('moved', { command: text(command) }),
            drag: () => this.#emit('drag'),
            rerun: () => this.#emit('rerun'),
            halt,
        };
    }

    /**
     * The player's memory cannot be trusted once it has been cut off, so its whole frame goes.
     * @param {Frame} frame
     * @param {unknown} report "file:line: message"
     */
    #halt(frame, report) {
        if (!frame.element.isConnected) return;
        const fault = untrusted.finding(report, frame.files);
        this.#close(frame, new Halt(fault));
        this.#emit('output', { text: untrusted.text(report), isError: true });
        this.#emit('fault', fault);
        this.#emit('halt', fault);
    }

    /**
     * @param {Frame} frame
     * @param {Error} reason
     */
    #close(frame, reason) {
        frame.element.remove();
        frame.channel.close(reason);
        this.#frame = this.#lastGood = null;
    }

    /**
     * @param {string} type
     * @param {unknown} [detail]
     */
    #emit(type, detail) {
        this.dispatchEvent(new CustomEvent(type, { detail }));
    }
}

/**
 * @param {Project} a
 * @param {Project} b
 */
function haveSameFiles(a, b) {
    return a.script === b.script && a.files.size === b.files.size && [...a.files].every(([path, bytes]) => b.files.get(path) === bytes);
}
