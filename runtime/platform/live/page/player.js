// Runs a script in the page. A Player is an Engine, so the viewer's own parts of the page work it.
import { Engine } from '../../web/page/engine.js';
import { Typesetter } from '../../web/page/typesetter.js';
import { Loads } from './assets.js';
import { MOVIE_FOLDER, resolveLocation } from './manifest.js';
import { speak } from './speech.js';

/**
 * @typedef {object} PlayerOptions
 * @property {(settings: object) => Promise<any>} createModule what player.js or player-full.js defines as createPlayerModule
 * @property {BufferSource | WebAssembly.Module} wasm the module that goes with it
 * @property {import('./assets.js').AssetSource} [assets]
 * @property {object} [storage] keeps what the script stores, as storage.js says; without it, that lasts until `stop`
 * @property {boolean} [isRestricted] the script is a stranger's, and gets a safe interpreter
 * @property {number} [allowance] how many seconds a run may hold up a frame before it is ended
 * @property {?string} [quality] "auto", "low" or "high"
 * @property {import('../../web/page/speaker.js').Speaker} [speaker]
 * @property {object} [settings] further members for the Emscripten module
 *
 * @typedef {object} Movie
 * @property {Map<string, Uint8Array>} files by location, with an empty one for each asset that is only cooked. They replace
 *     the last movie's. A file whose array is the same is not written again.
 * @property {string} script the location of the one to run
 * @property {string[]} [arguments]
 * @property {string} [seed] in decimal
 *
 * @typedef {object} Outcome
 * @property {boolean} ok whether the top level went well, until it first waited or ended
 * @property {?string} fault if not, why: usually "file:line: message"
 *
 * @typedef {object} PlayerEvents besides an Engine's, whose "crash" has a message for the user and leaves the player unusable
 * @property {{text: string, isError: boolean}} output a line of standard output or error; faults are printed too
 * @property {string} fault a run has failed: "file:line: message"
 * @property {{text: string, failed: boolean}} answer a command given to the prompt has ended
 * @property {void} end the script has stopped by itself, and its last picture stays
 */

const USUAL_ALLOWANCE = 10;

/** As tr_live_outcome. */
const STARTED = 0;
const LACKS_ASSETS = 2;

/** In milliseconds, between asking whether a script that is storing something may be replaced. */
const ENDING_POLL = 20;

/**
 * Rejects with an Error named "NoWebAssembly" or "NoWebGL" where the browser lacks that.
 * @param {HTMLCanvasElement} canvas sized by CSS
 * @param {PlayerOptions} options
 */
export async function createPlayer(canvas, options) {
    if (typeof WebAssembly !== 'object') throw Object.assign(new Error('This browser has no WebAssembly.'), { name: 'NoWebAssembly' });
    const compiled = options.wasm instanceof WebAssembly.Module ? options.wasm : await WebAssembly.compile(options.wasm);
    const module = await new Promise((resolve, reject) => {
        /** @type {Record<string, any>} */
        const settings = {
            canvas,
            speaker: options.speaker,
            storage: options.storage,
            typesetter: new Typesetter(),
            loads: new Loads(options.assets ?? (() => null)),
            speak: (/** @type {string} */ language, /** @type {string} */ text) => speak(language, options.speaker?.muted ? '' : text),
            /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} receive */
            instantiateWasm(imports, receive) {
                WebAssembly.instantiate(compiled, imports).then(receive).catch(reject);
                return {};
            },
            // Emscripten would ask for a line in a dialog.
            stdin: () => null,
            print: (/** @type {string} */ text) => settings.onOutput?.(text, false),
            printErr: (/** @type {string} */ text) => settings.onOutput?.(text, true),
            ...options.settings,
        };
        options.createModule(settings).then(resolve, reject);
    });
    return new Player(module, canvas, options);
}

/**
 * `viewer` is the Emscripten module, and `visit` the address of the C `tr_live_player`.
 * @extends {Engine<import('../../web/page/engine.js').Events & PlayerEvents>}
 */
export class Player extends Engine {
    #options;
    /** @type {Map<string, Uint8Array>} */
    #files = new Map();
    /** Events of a top level that may have to be run again. @type {?[string, unknown][]} */
    #heldBack = null;
    /** @type {?string} */
    #failure = null;
    #lastComplaint = '';
    #isPaused = false;
    /** @type {?Error} */
    #crash = null;
    /** Runs and reloads take turns. @type {Promise<unknown>} */
    #queue = Promise.resolve();

    /** @param {any} module @param {HTMLCanvasElement} canvas @param {PlayerOptions} options */
    constructor(module, canvas, options) {
        super(module, canvas, options, module._tr_live_open, module._tr_live_step);
        this.#options = options;
        module.onOutput = (/** @type {string} */ text, /** @type {boolean} */ isError) => this.#print(text, isError);
        module.onFault = (/** @type {string} */ text) => this.#tell('fault', text);
        module.onAnswer = (/** @type {string} */ text, /** @type {boolean} */ failed) => this.#tell('answer', { text, failed });
        module.onFailure = (/** @type {string} */ text) => (this.#failure = text);
    }

    /**
     * Stops any script, and starts this one. If its top level fails, what that had made plays, under the fault.
     * @param {Movie} movie
     * @returns {Promise<Outcome>} rejects if the player has crashed
     */
    run(movie) {
        return this.#inTurn(() => {
            this.stop();
            return this.#load(movie);
        });
    }

    /**
     * Runs the top level on a stage of its own, and shows that only if it goes well. With no script playing, it is `run`.
     * @param {Movie} movie
     * @returns {Promise<Outcome>} rejects if the player has crashed
     */
    reload(movie) {
        return this.#inTurn(() => this.#load(movie));
    }

    /** Fires `stopmovie`, and ends the script. The canvas keeps its last picture. */
    stop() {
        if (!this.isRunning) return;
        speak('', '');
        this.leave();
        this.call(() => this.viewer._tr_live_stop(this.visit));
    }

    /** While it is paused, the movie's clock and sound stand still, and the user may still look around. */
    get paused() {
        return this.#isPaused;
    }

    set paused(isPaused) {
        this.#isPaused = isPaused;
        this.viewer._tr_live_pause(this.visit, isPaused);
        this.wake();
    }

    /**
     * For any call into the module that may run Tcl, which can abort. It then throws, after the "crash" event.
     * @template Result @param {() => Result} call
     */
    call(call) {
        if (this.#crash) throw this.#crash;
        try {
            return call();
        } catch (error) {
            this.crash(error);
            throw this.#crash;
        }
    }

    /** @param {unknown} cause */
    crash(cause) {
        this.#release();
        this.#crash = new Error(explainCrash(cause, this.#lastComplaint), { cause });
        super.crash(this.#crash);
    }

    /** @template Result @param {() => Promise<Result>} work */
    #inTurn(work) {
        const result = this.#queue.then(work);
        this.#queue = result.catch(() => {});
        return result;
    }

    /** A top level cannot wait for an asset, so it is given up, and run again once that has come. @param {Movie} movie */
    async #load(movie) {
        const { loads } = this.viewer;
        loads.keep(true);
        for (;;) {
            while (this.isRunning && !this.call(() => this.viewer._tr_live_may_end(this.visit))) {
                await new Promise((resolve) => setTimeout(resolve, ENDING_POLL));
            }
            const outcome = this.#attempt(movie);
            if (outcome !== LACKS_ASSETS) {
                loads.keep(false);
                if (this.viewer._tr_live_is_loaded(this.visit)) this.start();
                this.#release();
                return { ok: outcome === STARTED, fault: this.#failure };
            }
            this.#heldBack = null;
            await loads.allEnded();
        }
    }

    /** @param {Movie} movie */
    #attempt({ files, script, arguments: words = [], seed = '0' }) {
        const { isRestricted = false, allowance = USUAL_ALLOWANCE } = this.#options;
        const begin = this.isRunning ? this.viewer._tr_live_reload : this.viewer._tr_live_start;
        const options = { script, arguments: words, seed, isRestricted, allowance };
        this.#writeFiles(files);
        this.#failure = null;
        this.#heldBack = [];
        return this.call(() => this.withJson(options, (at, size) => begin(this.visit, at, size)));
    }

    /** @param {Map<string, Uint8Array>} given */
    #writeFiles(given) {
        const { FS } = this.viewer;
        const files = new Map([...given].map(([location, bytes]) => [resolveLocation(location), bytes]));
        for (const path of this.#files.keys()) if (!files.has(path) && FS.analyzePath(path).exists) FS.unlink(path);
        FS.mkdirTree(MOVIE_FOLDER);
        for (const [path, bytes] of files) {
            if (this.#files.get(path) === bytes) continue;
            FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
            FS.writeFile(path, bytes);
        }
        this.#files = files;
        if (!this.isRunning) FS.chdir(MOVIE_FOLDER);
    }

    /** @param {string} text @param {boolean} isError */
    #print(text, isError) {
        // Emscripten prints that it aborts, after the line that says why.
        if (isError && text.startsWith('Aborted(')) return;
        this.#lastComplaint = isError ? text : '';
        this.#tell('output', { text, isError });
    }

    /** Listeners run later, since the module is in the midst of a call. @param {string} name @param {unknown} value */
    #tell(name, value) {
        if (this.#heldBack) this.#heldBack.push([name, value]);
        else queueMicrotask(() => this.emit(name, value));
    }

    #release() {
        const events = this.#heldBack ?? [];
        this.#heldBack = null;
        for (const [name, value] of events) this.emit(name, value);
    }
}

/** @param {unknown} cause @param {string} complaint the last line that was printed, if that was to standard error */
function explainCrash(cause, complaint) {
    const message = cause instanceof Error ? cause.message : String(cause);
    if (/call stack|too much recursion/i.test(message)) return 'The script nests its calls or its data too deeply for this browser.';
    if (/alloc|memory/i.test(complaint)) return 'The script has used up all the memory that this browser gives it.';
    const reason = /abort|unreachable/i.test(message) && complaint ? complaint.replace(/^troupe: /, '') : message;
    return `The script cannot go on: ${reason}.`;
}
