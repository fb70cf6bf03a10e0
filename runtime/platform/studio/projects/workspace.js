// The open project: its files in memory, saved as they change and refreshed when something else changes them.
import { BrowserStore } from './database.js';
import { Drafts } from './drafts.js';
import { StoreError } from './store.js';
import { areEqual, baseName, decode, encode, escapePattern, folderOf, freePath, isScript, isText } from './text.js';

export const MAX_FILE_BYTES = 32 << 20;
export const MAX_TEXT_BYTES = 2 << 20;
export const MAX_PROJECT_BYTES = 128 << 20;
// Reading all of a folder with more files would be slow, and few of them would have to do with its scripts.
const CROWDED_FOLDER = 200;

/**
 * `text` is null for what cannot be edited. `version` is that of the stored file, and null until there is one.
 * @typedef {{bytes: Uint8Array, text: string | null, newline: string, version: string | null, isUnsaved: boolean}} ProjectFile
 */
/**
 * @typedef {object} WorkspaceListener
 * @property {() => void} filesChanged By anything but `edit`.
 * @property {() => void} savingChanged
 * @property {(path: string, copy: string) => void} conflict What was typed in `path` is now the file `copy`.
 */

/** @param {string} path @param {Uint8Array} bytes @param {string | null} version @returns {ProjectFile} */
function makeFile(path, bytes, version) {
    const content = isText(path) && bytes.length <= MAX_TEXT_BYTES ? decode(bytes) : { text: null, newline: '\n' };
    return { bytes, ...content, version, isUnsaved: version === null };
}

/** @param {unknown} error @param {import('./store.js').StoreErrorCode} code */
const hasCode = (error, code) => error instanceof StoreError && error.code === code;

export class Workspace {
    /** @type {Map<string, ProjectFile>} */
    files = new Map();
    /** Stored files that are too big to open, or cannot be read. @type {string[]} */
    leftOut = [];
    /** Why the last save failed. @type {Error | null} */
    problem = null;
    /** An example that has only been looked at is not stored. */
    isUntouched = false;
    /** @type {WorkspaceListener} */
    listener = { filesChanged() {}, savingChanged() {}, conflict() {} };

    /** @type {Promise<unknown>} */
    #queue = Promise.resolve();
    #drafts;

    /** @param {import('./database.js').Project} project @param {import('./store.js').Store} store */
    constructor(project, store) {
        this.project = project;
        this.store = store;
        this.#drafts = new Drafts(project.id);
    }

    get hasUnsaved() {
        return !this.isUntouched && [...this.files.values()].some((file) => file.isUnsaved);
    }

    get size() {
        return [...this.files.values()].reduce((sum, file) => sum + file.bytes.length, 0);
    }

    /**
     * A file that is stored only when something is changed. Gives its path.
     * @param {string} wanted @param {Uint8Array} bytes
     */
    offer(wanted, bytes) {
        const path = this.freePath(wanted);
        this.isUntouched = !this.hasUnsaved;
        this.files.set(path, makeFile(path, bytes, null));
        return path;
    }

    /** Reads a stored project, with whatever a tab had typed and not saved. Gives the files that this added. */
    async load() {
        // Drafts are worth opening even when the browser's database is not there.
        await this.refresh().catch((error) => this.store instanceof BrowserStore || Promise.reject(error));
        /** @type {string[]} */
        const recovered = [];
        this.#drafts.takeOver(({ path, text, base }) => {
            const file = this.files.get(path);
            if (file?.text === text) return;
            if (file && file.version === base) this.edit(path, text);
            else recovered.push(this.add(file ? this.freePath(path, '-recovered') : path, encode(text)));
        });
        return recovered;
    }

    /** @param {string} path @param {string} [suffix] */
    freePath(path, suffix) {
        return freePath(path, (candidate) => this.files.has(candidate) || this.leftOut.includes(candidate), suffix);
    }

    /**
     * The script and the files whose names it mentions, and so on through those. What lies outside its own folder it may
     * not read, so naming that must not publish it.
     * @param {string} script
     */
    usedBy(script) {
        const readable = [...this.files.keys()].filter((path) => path.startsWith(folderOf(script)));
        const used = new Set(this.files.has(script) ? [script] : []);
        for (const user of used) {
            const text = isScript(user) && this.files.get(user)?.text;
            if (!text) continue;
            for (const path of readable) {
                const name = escapePattern(baseName(path));
                if (new RegExp(`(?<![\\p{L}\\p{N}_.-])${name}`, 'u').test(text)) used.add(path);
            }
        }
        return [...used];
    }

    /** @param {string} path @param {string} text */
    edit(path, text) {
        const file = this.files.get(path);
        if (!file || file.text === text) return;
        Object.assign(file, { text, bytes: encode(text.replaceAll('\n', file.newline)), isUnsaved: true });
        this.#keepDraft(path, file);
        this.save();
    }

    /** Never replaces a file. Gives the path that it took. @param {string} wanted @param {Uint8Array} bytes */
    add(wanted, bytes) {
        const path = this.freePath(wanted);
        const file = makeFile(path, bytes, null);
        this.files.set(path, file);
        this.#keepDraft(path, file);
        this.save();
        this.listener.filesChanged();
        return path;
    }

    /** Rejects with a StoreError. @param {string} from @param {string} to */
    rename(from, to) {
        return this.#enqueue(async () => {
            const file = this.files.get(from);
            if (!file) return;
            if (this.files.has(to)) throw new StoreError('conflict', `There is already a file called ${to}.`);
            if (file.version !== null) await this.store.rename(from, to);
            this.#move(from, to, file);
        });
    }

    /** Rejects with a StoreError, also if the stored file has changed since it was read. @param {string} path */
    remove(path) {
        return this.#enqueue(async () => {
            const version = this.files.get(path)?.version;
            if (version) await this.store.remove(path, version);
            this.files.delete(path);
            this.#drafts.drop(path);
        });
    }

    /** Never rejects: `problem` says what went wrong. */
    save() {
        if (this.isUntouched) for (const [path, file] of this.files) this.#keepDraft(path, file);
        this.isUntouched = false;
        this.listener.savingChanged();
        return this.#enqueue(async () => {
            /** @type {Error | null} */
            let problem = null;
            // The smallest first, so that a picture for which there is no room does not hold up a script.
            for (const [path, file] of [...this.files].sort(([, a], [, b]) => a.bytes.length - b.bytes.length)) {
                if (file.isUnsaved) await this.#write(path, file).catch((error) => (problem ??= error));
            }
            this.problem = problem;
            this.listener.savingChanged();
        });
    }

    /** Takes in what other tabs and programs have changed. Unsaved files are left for `save` to settle. */
    refresh() {
        return this.#enqueue(async () => {
            const entries = await this.store.list();
            entries.sort((a, b) => Number(isScript(b.path)) - Number(isScript(a.path)) || a.size - b.size);
            const listed = new Set(entries.map((entry) => entry.path));
            // A browser that has cleared its storage lists nothing; then the files here are the only copy.
            if (!listed.size && this.files.size && this.store instanceof BrowserStore) return this.#storeAgain();
            const isCrowded = entries.length > CROWDED_FOLDER && !(this.store instanceof BrowserStore);
            let hasChanged = false;
            let total = 0;
            this.leftOut = [];
            try {
                for (const { path, version, size } of entries) {
                    const file = this.files.get(path);
                    if (!file && isCrowded && !isScript(path) && !this.#isNamed(path)) continue;
                    if (!file && (size > MAX_FILE_BYTES || total + size > MAX_PROJECT_BYTES)) this.leftOut.push(path);
                    else if (file?.version !== version && !this.#isEdited(path))
                        hasChanged = (await this.#read(path)) || hasChanged;
                    if (this.files.has(path)) total += size;
                }
                for (const [path, file] of this.files) {
                    if (!listed.has(path) && !file.isUnsaved) hasChanged = this.files.delete(path);
                }
            } finally {
                if (hasChanged) this.listener.filesChanged();
            }
        });
    }

    /** @param {string} path */
    #isNamed(path) {
        const name = baseName(path);
        return [...this.files].some(([user, { text }]) => isScript(user) && text?.includes(name));
    }

    /** @param {string} path */
    #isEdited(path) {
        return !this.isUntouched && this.files.get(path)?.isUnsaved;
    }

    #storeAgain() {
        if (this.isUntouched) return;
        for (const file of this.files.values()) Object.assign(file, { version: null, isUnsaved: true });
        this.save();
    }

    /**
     * The listener hears of a changed text at once, or a keystroke could be made on the old text and saved over the new.
     * @param {string} path
     */
    async #read(path) {
        const stored = await this.#readIfThere(path).catch((error) => {
            if (!hasCode(error, 'refused')) throw error;
            this.leftOut.push(path);
        });
        const file = this.files.get(path);
        if (!stored || this.#isEdited(path)) return false;
        this.files.set(path, makeFile(path, stored.bytes, stored.version));
        if (file) this.listener.filesChanged();
        return !file;
    }

    /** @param {string} path */
    #readIfThere(path) {
        return this.store.read(path).catch((error) => (hasCode(error, 'missing') ? null : Promise.reject(error)));
    }

    /** @param {string} path @param {ProjectFile} file @returns {Promise<void>} */
    async #write(path, file) {
        const { bytes } = file;
        try {
            file.version = await this.store.write(path, bytes, file.version);
        } catch (error) {
            if (!hasCode(error, 'conflict') && !hasCode(error, 'missing')) throw error;
            const theirs = await this.#readIfThere(path);
            if (theirs && !areEqual(theirs.bytes, bytes)) return this.#keepBoth(path, file, theirs);
            file.version = theirs?.version ?? (await this.store.write(path, bytes, null));
        }
        file.isUnsaved = file.bytes !== bytes;
        this.#keepDraft(path, file);
    }

    /** @param {string} path @param {ProjectFile} mine @param {import('./store.js').FileContent} theirs */
    #keepBoth(path, mine, theirs) {
        const copy = this.freePath(path, '-mine');
        mine.version = null;
        this.#move(path, copy, mine);
        this.files.set(path, makeFile(path, theirs.bytes, theirs.version));
        this.listener.conflict(path, copy);
        return this.#write(copy, mine);
    }

    /** @param {string} from @param {string} to @param {ProjectFile} file */
    #move(from, to, file) {
        this.files.delete(from);
        this.files.set(to, file);
        this.#drafts.drop(from);
        if (!this.isUntouched) this.#keepDraft(to, file);
    }

    /** @param {string} path @param {ProjectFile} file */
    #keepDraft(path, { isUnsaved, text, version }) {
        if (isUnsaved && text !== null) this.#drafts.keep({ path, text, base: version });
        else this.#drafts.drop(path);
    }

    /**
     * One call to the store at a time, so that each knows the versions that the last left.
     * @template T @param {() => Promise<T>} work
     */
    #enqueue(work) {
        const result = this.#queue.then(work);
        this.#queue = result.catch(() => {});
        return result;
    }
}
