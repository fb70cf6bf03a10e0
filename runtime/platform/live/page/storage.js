// A piece's stored data: named records of bytes. They are all in memory, where the module reads and changes them, and a
// backend follows (a write-behind cache). ../server/README.md lists the records.

import { IndexedDbBackend } from './storage_indexeddb.js';

/** @typedef {Map<string, Uint8Array>} Records */
/** @typedef {Map<string, Uint8Array | null>} Changes null removes a record */

/**
 * Where the records last. A failure is an Error whose message completes "Changes are not being saved: ".
 * Arguments and results can cross postMessage.
 * @typedef {object} Backend
 * @property {() => Promise<{records: Records, trouble: string | null}>} read called once; `trouble` is why writes would fail
 * @property {(changes: Changes) => Promise<void>} write all or nothing, in the order of the calls
 */

/** @typedef {(message: string | null) => void} TroubleListener given a sentence for the user, and null once it is over */

const FORMAT = 1;
const FORMAT_KEY = 'format';
/** Troupe stores these by itself, so failing to keep them is no news to the user. */
const INCIDENTAL_KEYS = new Set([FORMAT_KEY, 'variable:(generator)']);

const WRITE_INTERVAL_MS = 100;
const RETRY_INTERVAL_MS = 2000;
/** After this long, the piece goes on without an answer. */
const PATIENCE_MS = 10000;
const NO_ANSWER = "this browser's storage does not answer";

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Iterable<string>} keys */
const holdsUsersData = (keys) => [...keys].some((key) => !INCIDENTAL_KEYS.has(key));

/**
 * Why this player cannot use those records, or null.
 * @param {Records} records
 */
function checkFormat(records) {
    const format = Number(new TextDecoder().decode(records.get(FORMAT_KEY)));
    if (!records.size || format === FORMAT) return null;
    return format > FORMAT ? 'they are from a newer version of Troupe' : 'they are damaged';
}

/**
 * @param {Backend} backend
 * @returns {ReturnType<Backend['read']>}
 */
function readPatiently(backend) {
    return new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(NO_ANSWER)), PATIENCE_MS);
        backend.read().then(resolve, reject).finally(() => clearTimeout(timer));
    });
}

export class Storage {
    /** @type {Records} */
    #records = new Map();
    /** @type {Changes} */
    #uncommitted = new Map();
    /** @type {Changes} committed, and not yet confirmed by the backend */
    #unsaved = new Map();
    /** @type {Backend | null} */
    #backend = null;
    /** @type {string | null} why there is no backend, unless none is wanted */
    #refusal = null;
    /** @type {string | null} why the latest write failed */
    #trouble = null;
    /** @type {string | null} */
    #warning = null;
    /** @type {string | null} */
    #told = null;
    /** @type {TroubleListener} */
    #onTrouble = () => {};
    #ticket = 0;
    #storedTicket = 0;
    #writesUnderWay = 0;
    #lastWrite = 0;
    #nextWrite = 0;
    #timer = 0;
    #isLeaving = false;
    #listening = new AbortController();

    /**
     * Never fails: with no usable backend the records are only in memory. The user hears of that once the piece has
     * something to keep. `new Storage()` gives one that is only in memory, and says nothing.
     * @param {Backend} backend
     * @param {TroubleListener} onTrouble
     */
    static async open(backend, onTrouble) {
        const storage = new Storage();
        storage.#onTrouble = onTrouble;
        try {
            const { records, trouble } = await readPatiently(backend);
            storage.#adopt(backend, records, trouble);
        } catch (error) {
            storage.#refusal = messageOf(error);
        }
        return storage;
    }

    /**
     * @param {Backend} backend
     * @param {Records} records
     * @param {string | null} trouble
     */
    #adopt(backend, records, trouble) {
        const fault = checkFormat(records);
        if (fault) return this.setAside(fault);
        this.#backend = backend;
        this.#records = records;
        this.#trouble = trouble;
        if (holdsUsersData(records.keys())) this.#tell(trouble);
        this.#schedule();
        const { signal } = this.#listening;
        for (const type of ['pagehide', 'pageshow']) addEventListener(type, () => this.#notePage(type), { signal });
        document.addEventListener('visibilitychange', () => this.flush(), { signal });
    }

    /** @param {string} type */
    #notePage(type) {
        this.#isLeaving = type === 'pagehide';
        this.flush();
    }

    /** The same records, whose changes are stored nowhere. */
    copy() {
        const copy = new Storage();
        copy.#records = new Map(this.#records);
        return copy;
    }

    /** Writes what is committed without delay. It resolves once that has been tried. */
    async flush() {
        if (this.#unsaved.size) await this.#write();
    }

    /** Writes what is committed, and nothing after that. */
    async close() {
        const written = this.flush();
        this.#backend = null;
        this.#listening.abort();
        await written;
    }

    // The rest is for the module; ../server/records.h describes it.

    begin() {
        this.#uncommitted.clear();
        return this.#ticket;
    }

    /** @param {string} key */
    get(key) {
        return (this.#uncommitted.has(key) ? this.#uncommitted : this.#records).get(key) ?? null;
    }

    /**
     * @param {string} key
     * @param {Uint8Array | null} bytes which nobody may change afterwards
     */
    set(key, bytes) {
        this.#uncommitted.set(key, bytes);
    }

    /** @param {string} prefix */
    list(prefix) {
        const keys = [...new Set([...this.#records.keys(), ...this.#uncommitted.keys()])];
        return keys.filter((key) => key.startsWith(prefix) && this.get(key)).map((key) => key.slice(prefix.length));
    }

    /** @param {number} ticket */
    commit(ticket) {
        this.#storedTicket = this.settled;
        this.#ticket = ticket;
        if (!this.#uncommitted.size) return;
        if (!this.#records.size) this.set(FORMAT_KEY, new TextEncoder().encode(String(FORMAT)));
        for (const [key, bytes] of this.#uncommitted) {
            if (bytes) this.#records.set(key, bytes);
            else this.#records.delete(key);
            if (this.#backend) this.#unsaved.set(key, bytes);
        }
        if (this.#refusal && holdsUsersData(this.#uncommitted.keys())) this.#tell(this.#refusal);
        this.#uncommitted.clear();
        // What `stopmovie` changes as the page leaves has no later chance.
        if (this.#isLeaving) this.flush();
        else this.#schedule();
    }

    get settled() {
        return this.#backend && this.#unsaved.size && !this.#trouble ? this.#storedTicket : this.#ticket;
    }

    /** @param {string} reason */
    setAside(reason) {
        this.#backend = null;
        this.#records = new Map();
        this.#refusal = `the data that this browser holds for the piece cannot be used, and are left as they are (${reason})`;
        this.#tell(this.#refusal);
    }

    /** @param {string} message */
    warn(message) {
        this.#warning = message;
        this.#tell(this.#refusal ?? this.#trouble);
    }

    /** @param {string | null} reason */
    #tell(reason) {
        const message = reason ? `Changes are not being saved: ${reason}.` : this.#warning;
        if (message !== this.#told) this.#onTrouble((this.#told = message));
    }

    /** In trouble, even a write of nothing is worth trying: it finds out when that is over. */
    #schedule() {
        if (!this.#backend || !(this.#unsaved.size || this.#trouble) || this.#writesUnderWay || this.#timer) return;
        const delay = this.#nextWrite - performance.now();
        if (delay > 0) this.#timer = setTimeout(() => this.#write(), delay);
        else this.#write();
    }

    /** @param {string | null} trouble */
    #note(trouble) {
        this.#trouble = trouble;
        if (!trouble || this.#told || holdsUsersData(this.#unsaved.keys())) this.#tell(trouble);
    }

    /** Each write holds all that no earlier one has confirmed, so what is stored is whole even if one of them fails. */
    async #write() {
        clearTimeout(this.#timer);
        this.#timer = 0;
        if (!this.#backend) return;
        const [changes, ticket] = [new Map(this.#unsaved), this.#ticket];
        const patience = setTimeout(() => this.#note(NO_ANSWER), PATIENCE_MS);
        this.#writesUnderWay++;
        this.#nextWrite = performance.now() + WRITE_INTERVAL_MS;
        const number = ++this.#lastWrite;
        try {
            await this.#backend.write(changes);
            // A later write may have changed a record again, and only its answer counts then.
            if (number === this.#lastWrite) {
                for (const [key, bytes] of changes) if (this.#unsaved.get(key) === bytes) this.#unsaved.delete(key);
            }
            this.#storedTicket = Math.max(this.#storedTicket, ticket);
            this.#note(null);
        } catch (error) {
            this.#nextWrite = performance.now() + RETRY_INTERVAL_MS;
            this.#note(messageOf(error));
        }
        clearTimeout(patience);
        this.#writesUnderWay--;
        this.#schedule();
    }
}

/**
 * The storage of the piece with that id, in this browser.
 * @param {string} id
 * @param {TroubleListener} onTrouble
 */
export function openStorage(id, onTrouble) {
    return Storage.open(new IndexedDbBackend(id), onTrouble);
}
