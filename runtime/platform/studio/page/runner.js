// Runs and checks the open project, when asked and after a pause in typing.
import { IndexedDbBackend } from '../../live/page/storage_indexeddb.js';
import { Scene } from '../scene/scene.js';
import { decode, encode } from '../projects/text.js';
import { byId, dismiss, messageOf, notify, onClick, setText } from './dom.js';
import { resources } from './resources.js';
import { recall, remember } from './settings.js';

/** @typedef {import('../scene/scene.js').Finding} Finding */

const PAUSE_MS = 600;

/** What a script keeps with `Persist`. An example that has kept something becomes a project, or that would be lost. */
class ProjectData extends IndexedDbBackend {
    /** @param {string} id @param {import('../projects/workspace.js').Workspace} workspace */
    constructor(id, workspace) {
        super(id);
        this.id = id;
        this.workspace = workspace;
    }

    /** @param {import('../../live/page/storage.js').Changes} changes */
    write(changes) {
        if (this.workspace.isUntouched) this.workspace.save();
        return super.write(changes);
    }
}

/** The player's words alone would seem to be about the user's typing. @param {string} trouble Empty once it is over. */
function tellOfData(trouble) {
    if (trouble) notify(`About what your script keeps with Persist: ${trouble}`, { key: 'data', isBad: true });
    else dismiss('data');
}

/** Emits the studio's events "mistakes", with the Findings, "running" before a run, and "ran" after one that went well. */
export class Runner {
    scene = new Scene(byId('scene'), resources);
    /** Whether the latest run failed before it had a picture. */
    hasFailed = false;

    #studio;
    #auto = byId('auto', HTMLInputElement);
    #timer = 0;
    /** Counts runs and projects, so that a late answer about an older one is dropped. */
    #turn = 0;
    /** @type {ProjectData | undefined} */
    #data;
    #hasPicture = false;
    #isPaused = false;
    /** @type {Finding[]} */
    #findings = [];
    /** @type {Finding[]} */
    #faults = [];
    /** Each text file as UTF-8, whatever it is stored as. @type {WeakMap<Uint8Array, Uint8Array>} */
    #plainTexts = new WeakMap();

    /** @param {import('./studio.js').Studio} studio */
    constructor(studio) {
        this.#studio = studio;
        this.#auto.checked = recall('auto') ?? true;
        this.#auto.onchange = () => (remember('auto', this.#auto.checked), this.#auto.checked && this.run());
        studio.on('open', () => this.#start());
        studio.on('change', () => (this.#data?.id === studio.sceneId ? this.#afterPause() : this.#start()));
        this.on('fault', (fault) => this.#addFault(fault));
        this.on('halt', () => this.#say('Your script was stopped. Mend it, or press Run to try again.'));
        this.on('trouble', ({ text }) => tellOfData(text));
        this.on('rerun', () => this.run());
        addEventListener('pagehide', () => remember('starting', null));
        onClick('run', () => this.run().then(() => this.hasFailed || this.focusScene()));
        onClick('pause', () => this.#pause(!this.#isPaused));
        onClick('stop', () => this.#stop());
    }

    /** @param {string} type One of the scene's events. @param {(detail: any) => unknown} listener */
    on(type, listener) {
        this.scene.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
    }

    focusScene() {
        byId('scene').querySelector('iframe')?.focus();
    }

    /** @param {string[]} [paths] @returns {import('../scene/scene.js').Project} */
    sceneProject(paths) {
        const { workspace, project, sceneId } = this.#studio;
        const files = new Map();
        for (const [path, { bytes, text }] of workspace.files) {
            if (text !== null && !this.#plainTexts.has(bytes)) this.#plainTexts.set(bytes, encode(decode(bytes).text));
            if (!paths || paths.includes(path)) files.set(path, this.#plainTexts.get(bytes) ?? bytes);
        }
        const { store } = workspace;
        /** @type {import('../scene/scene.js').Project['cook']} */
        const cook = store.cook && (async (path, terrain) => (await store.cook?.(path, { script: project.main, terrain })) ?? null);
        const data = this.#data;
        return { id: sceneId, title: project.name, script: project.main, files, cook, data };
    }

    /** Never rejects. */
    async run() {
        clearTimeout(this.#timer);
        const turn = ++this.#turn;
        const project = this.sceneProject();
        this.#faults = [];
        this.#studio.emit('running');
        byId('scene').ariaBusy = 'true';
        remember('starting', project.id);
        const { ok, fault } = await this.scene
            .run(project)
            .catch((error) => ({ ok: false, fault: { file: null, line: null, message: messageOf(error) } }));
        if (turn !== this.#turn) return;
        remember('starting', null);
        this.hasFailed = !ok;
        this.#hasPicture ||= ok;
        if (fault) this.#addFault(fault);
        this.#say(
            ok
                ? ''
                : this.#hasPicture
                  ? 'Your script has a mistake. This is the last scene that worked.'
                  : 'Your script has a mistake, so it cannot start yet.',
        );
        if (ok && this.#isPaused) await this.#pause(false).catch(() => {});
        if (ok) this.#studio.emit('ran');
        await this.#check();
        if (turn === this.#turn) byId('scene').ariaBusy = 'false';
    }

    /** A script that took its tab down must not do so again before it can be mended. */
    #start() {
        // The last project's `stopmovie` may yet store something.
        const last = this.#data;
        if (last)
            this.scene
                .stop()
                .catch(() => {})
                .then(() => last.close());
        this.#data = new ProjectData(this.#studio.sceneId, this.#studio.workspace);
        dismiss('data');
        this.#hasPicture = false;
        this.#findings = this.#faults = [];
        this.#showMistakes();
        if (recall('starting') !== this.#studio.sceneId) {
            this.#say('Getting the stage ready…');
            return this.run();
        }
        byId('scene').ariaBusy = 'false';
        return this.#say('This script did not finish starting last time. Press Run to try it again.');
    }

    #afterPause() {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => {
            if (this.#studio.editor.isCompleting) return this.#afterPause();
            if (this.#auto.checked) return this.run();
            this.#faults = [];
            return this.#check();
        }, PAUSE_MS);
    }

    async #check() {
        const turn = this.#turn;
        // If the player cannot check, it cannot run either, and that is told.
        const findings = await this.scene.check(this.sceneProject()).catch(() => []);
        if (turn !== this.#turn) return;
        this.#findings = findings;
        this.#showMistakes();
    }

    /** @param {Finding} fault */
    #addFault(fault) {
        if (this.#faults.some(({ file, line }) => file === fault.file && line === fault.line)) return;
        this.#faults = [...this.#faults, fault].slice(0, 20);
        this.#showMistakes();
    }

    /** A finding says more than the fault that it causes on the same line. */
    #showMistakes() {
        const faults = this.#faults.filter(
            (fault) => !this.#findings.some(({ file, line }) => file === fault.file && line === fault.line),
        );
        this.#studio.emit('mistakes', [...faults, ...this.#findings]);
    }

    /** @param {boolean} isPaused */
    async #pause(isPaused) {
        this.#isPaused = isPaused;
        byId('pause').ariaPressed = String(isPaused);
        await this.scene.pause(isPaused);
    }

    async #stop() {
        clearTimeout(this.#timer);
        this.#turn++;
        this.#hasPicture = false;
        await this.scene.stop();
        remember('starting', null);
        byId('scene').ariaBusy = 'false';
        this.#say('Stopped. Press Run to start again.');
    }

    /** @param {string} text */
    #say(text) {
        setText(byId('scene-status'), text);
    }
}
