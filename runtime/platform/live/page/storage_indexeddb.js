// Keeps one piece's records in an IndexedDB database of its own.
//
// Two tabs must not both write, since each has its own copy in memory. A Web Lock lets the second know from the start.
// Plain http has no locks, and a lock may be won after the other tab has written. So each write also leaves a random
// revision, and a tab may write only over the revision that it read or one of its own. A unique index enforces that, by
// letting the store of revisions hold only one. So a write needs no answer before it commits, and succeeds as the tab closes.

/** @typedef {import('./storage.js').Records} Records */
/** @typedef {import('./storage.js').Changes} Changes */

const RECORDS = 'records';
const REVISION = 'revision';

/** On a reload, the page that is leaving may still hold the lock. */
const LOCK_WAIT_MS = 1000;

const IN_USE = 'this piece is open in another tab';
const OUTDATED = 'this piece has been changed in another tab; reload this one to go on from there';

/** @param {string} id */
const nameOf = (id) => `troupe-piece-${id}`;

/** @param {unknown} error */
function explain(error) {
    if (!(error instanceof DOMException)) return error instanceof Error ? error : new Error('this browser gives the page no storage');
    const reasons = new Map([
        ['QuotaExceededError', "this browser's storage is full"],
        ['SecurityError', 'this browser gives the page no storage'],
        ['VersionError', 'the stored data are from a newer version of Troupe'],
        ['InvalidStateError', "this browser's storage has been closed or cleared; reload to use it again"],
    ]);
    return new Error(reasons.get(error.name) ?? `this browser's storage has failed (${error.message})`);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

export class IndexedDbBackend {
    #name;
    /** @type {IDBDatabase | null} */
    #database = null;
    /** @type {IDBValidKey[]} one, or none if nothing was stored */
    #revisionsRead = [];
    #writer = crypto.getRandomValues(new Uint32Array(4)).join('-');
    #writes = 0;
    /** @type {'absent' | 'waiting' | 'held'} */
    #lock = 'absent';
    #isOutdated = false;
    #closing = new AbortController();

    /** @param {string} id of the piece or project */
    constructor(id) {
        this.#name = nameOf(id);
    }

    /**
     * Forgets all that is stored under that id. A tab that has it open is told so at its next write.
     * @param {string} id
     */
    static async remove(id) {
        try {
            await resultOf(indexedDB.deleteDatabase(nameOf(id)));
        } catch (error) {
            throw explain(error);
        }
    }

    /** Resolves once the lock is held, or has been waited for. The request then stays in the queue. */
    #requestLock() {
        if (this.#lock !== 'absent' || !navigator.locks) return Promise.resolve();
        const { signal } = this.#closing;
        this.#lock = 'waiting';
        return new Promise((resolve) => {
            setTimeout(resolve, LOCK_WAIT_MS);
            const hold = () => {
                this.#lock = 'held';
                resolve(undefined);
                return signal.aborted || new Promise((release) => signal.addEventListener('abort', release));
            };
            navigator.locks.request(this.#name, { signal }, hold).catch(() => {
                this.#lock = 'absent';
                resolve(undefined);
            });
        });
    }

    async #open() {
        if (!globalThis.indexedDB) throw explain(null);
        const request = indexedDB.open(this.#name, 1);
        request.onupgradeneeded = () => {
            request.result.createObjectStore(RECORDS);
            request.result.createObjectStore(REVISION).createIndex('slot', 'slot', { unique: true });
        };
        const database = await resultOf(request);
        database.onversionchange = () => database.close();
        return database;
    }

    /** @returns {Promise<{records: Records, trouble: string | null}>} */
    async read() {
        try {
            await this.#requestLock();
            this.#database ??= await this.#open();
            const transaction = this.#database.transaction([RECORDS, REVISION]);
            const [keys, values, revisions] = await Promise.all([
                resultOf(transaction.objectStore(RECORDS).getAllKeys()),
                resultOf(transaction.objectStore(RECORDS).getAll()),
                resultOf(transaction.objectStore(REVISION).getAllKeys()),
            ]);
            this.#revisionsRead = revisions;
            const records = new Map(keys.map((key, i) => [String(key), values[i]]));
            return { records, trouble: this.#lock === 'waiting' ? IN_USE : null };
        } catch (error) {
            throw explain(error);
        }
    }

    /** @param {Changes} changes */
    async write(changes) {
        if (this.#lock === 'waiting') throw new Error(IN_USE);
        if (this.#isOutdated) throw new Error(OUTDATED);
        try {
            await this.#transact(changes);
        } catch (error) {
            throw explain(error);
        }
    }

    /** @param {Changes} changes */
    #transact(changes) {
        return new Promise((resolve, reject) => {
            if (!this.#database) throw new DOMException('', 'InvalidStateError');
            const transaction = this.#database.transaction([RECORDS, REVISION], 'readwrite', { durability: 'strict' });
            const [records, revisions] = [transaction.objectStore(RECORDS), transaction.objectStore(REVISION)];
            transaction.oncomplete = resolve;
            transaction.onabort = () => reject(this.#isOutdated ? new Error(OUTDATED) : transaction.error);
            try {
                for (const revision of this.#revisionsRead) revisions.delete(revision);
                revisions.delete(IDBKeyRange.bound([this.#writer, 0], [this.#writer, Infinity]));
                const claim = revisions.add({ slot: 0 }, [this.#writer, ++this.#writes]);
                claim.onerror = () => {
                    this.#isOutdated ||= claim.error?.name === 'ConstraintError';
                };
                for (const [key, bytes] of changes) {
                    if (bytes) records.put(bytes, key);
                    else records.delete(key);
                }
                transaction.commit();
            } catch (error) {
                transaction.abort();
                throw error;
            }
        });
    }

    /** Lets another tab have the piece. Writes that are under way still end. */
    close() {
        this.#database?.close();
        this.#closing.abort();
    }
}
