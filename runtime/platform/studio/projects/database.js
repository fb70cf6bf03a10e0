// The projects that this browser keeps, in IndexedDB.
import { openDB } from 'idb';
import { IndexedDbBackend } from '../../live/page/storage_indexeddb.js';
import { StoreError } from './store.js';

/** @typedef {import('./store.js').Store} Store */
/**
 * `main` is the script that runs. `deleted` is when it was put in the bin.
 * @typedef {{format: number, id: string, name: string, main: string, changed: number, deleted?: number}} Project
 * @typedef {{key?: number, project: string, path: string, bytes: Uint8Array, deleted: number}} DeletedFile
 * @typedef {(name: string) => any} Tables Gives an object store of the transaction, as `idb` wraps it.
 */

export const PROJECT_FORMAT = 1;
const TABLES = ['projects', 'entries', 'contents', 'bin'];

/** `crypto.randomUUID` needs HTTPS, which a school's own server may lack. */
export function randomId() {
    return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join('');
}

/** The keys [project, path] of one project. An array sorts after every string. @param {string} id */
const keysOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @param {unknown} error */
function explain(error) {
    if (error instanceof StoreError) return error;
    const name = error instanceof Error ? error.name : '';
    if (name === 'QuotaExceededError') return new StoreError('full', 'This browser has no room left.');
    if (name === 'VersionError')
        return new StoreError('unreachable', 'A newer studio has been used here, so reload this page.');
    return new StoreError('unreachable', 'This browser is not letting the studio keep anything.');
}

export class Database {
    /** @type {Promise<import('idb').IDBPDatabase> | null} */
    #connection = null;

    /** @returns {Promise<import('idb').IDBPDatabase>} */
    #connect() {
        const forget = () => (this.#connection = null);
        const connection = openDB('troupe-studio', PROJECT_FORMAT, {
            upgrade(database) {
                database.createObjectStore('projects', { keyPath: 'id' });
                database.createObjectStore('entries');
                database.createObjectStore('contents');
                database.createObjectStore('bin', { keyPath: 'key', autoIncrement: true });
            },
            blocking: () => connection.then((database) => database.close()).then(forget),
            terminated: forget,
        });
        connection.catch(forget);
        return connection;
    }

    /**
     * All of the work is kept, or none of it. Rejects with a StoreError.
     * @template T @param {'readonly' | 'readwrite'} mode @param {(table: Tables) => Promise<T>} work
     */
    async transact(mode, work) {
        try {
            const database = await (this.#connection ??= this.#connect());
            const transaction = database.transaction(TABLES, mode, { durability: 'strict' });
            const result = work((name) => transaction.objectStore(name)).catch((error) => {
                if (transaction.error) throw transaction.error;
                transaction.abort();
                throw error;
            });
            return (await Promise.all([result, transaction.done]))[0];
        } catch (error) {
            throw explain(error);
        }
    }

    /** The latest first, with those in the bin. @returns {Promise<Project[]>} */
    async projects() {
        /** @type {Project[]} */
        const projects = await this.transact('readonly', (table) => table('projects').getAll());
        return projects.sort((a, b) => b.changed - a.changed);
    }

    /** @param {string} id @returns {Promise<Project | undefined>} */
    project(id) {
        return this.transact('readonly', (table) => table('projects').get(id));
    }

    /**
     * Changes only these members, so that another tab's changes to the rest stay.
     * @param {string} id @param {Partial<Project>} changes
     */
    update(id, changes) {
        return this.transact('readwrite', async (table) => {
            const project = await table('projects').get(id);
            if (project) await table('projects').put({ ...project, ...changes });
        });
    }

    /** @param {DeletedFile} file @returns {Promise<number>} Its key. */
    putInBin(file) {
        return this.transact('readwrite', (table) => table('bin').add(file));
    }

    /** @param {string} id @returns {Promise<DeletedFile[]>} */
    async filesInBin(id) {
        /** @type {DeletedFile[]} */
        const files = await this.transact('readonly', (table) => table('bin').getAll());
        return files.filter((file) => file.project === id).reverse();
    }

    /** @param {number} key */
    takeFromBin(key) {
        return this.transact('readwrite', (table) => table('bin').delete(key));
    }

    /** Erases every deleted file and project. */
    emptyBin() {
        return this.transact('readwrite', async (table) => {
            await table('bin').clear();
            for (const { id, deleted } of await table('projects').getAll()) {
                if (!deleted) continue;
                for (const name of ['entries', 'contents']) await table(name).delete(keysOf(id));
                await table('projects').delete(id);
                // This waits for any tab that has the data open, so the transaction does not wait for it.
                IndexedDbBackend.remove(id).catch(() => {});
            }
        });
    }
}

/** One project's files. The project itself is stored with its first file. @implements {Store} */
export class BrowserStore {
    /** @param {Database} database @param {Project} project */
    constructor(database, project) {
        this.database = database;
        this.project = project;
    }

    /** @returns {Promise<import('./store.js').FileEntry[]>} */
    list() {
        return this.database.transact('readonly', (table) => table('entries').getAll(keysOf(this.project.id)));
    }

    /** @param {string} path */
    read(path) {
        const key = [this.project.id, path];
        return this.database.transact('readonly', async (table) => {
            const entry = await table('entries').get(key);
            if (!entry) throw new StoreError('missing', `There is no file called ${path}.`);
            return { bytes: await table('contents').get(key), version: entry.version };
        });
    }

    /** @param {string} path @param {Uint8Array} bytes @param {string | null} expected */
    write(path, bytes, expected) {
        return this.database.transact('readwrite', async (table) => {
            await this.#expect(table, path, expected);
            const project = (await table('projects').get(this.project.id)) ?? this.project;
            await table('projects').put({ ...project, changed: Date.now(), deleted: undefined });
            return this.#put(table, path, bytes, randomId());
        });
    }

    /** @param {string} from @param {string} to */
    rename(from, to) {
        const key = [this.project.id, from];
        return this.database.transact('readwrite', async (table) => {
            await this.#expect(table, to, null);
            const entry = await table('entries').get(key);
            if (!entry) throw new StoreError('missing', `There is no file called ${from}.`);
            await this.#put(table, to, await table('contents').get(key), entry.version);
            await this.#delete(table, from);
        });
    }

    /** @param {string} path @param {string} expected */
    remove(path, expected) {
        return this.database.transact('readwrite', async (table) => {
            await this.#expect(table, path, expected);
            await this.#delete(table, path);
        });
    }

    /** @param {Tables} table @param {string} path @param {string | null} expected */
    async #expect(table, path, expected) {
        const entry = await table('entries').get([this.project.id, path]);
        if ((entry?.version ?? null) !== expected)
            throw new StoreError('conflict', `${path} was changed in another tab.`);
    }

    /** @param {Tables} table @param {string} path @param {Uint8Array} bytes @param {string} version */
    async #put(table, path, bytes, version) {
        await table('contents').put(bytes, [this.project.id, path]);
        await table('entries').put({ path, version, size: bytes.length }, [this.project.id, path]);
        return version;
    }

    /** @param {Tables} table @param {string} path */
    async #delete(table, path) {
        for (const name of ['entries', 'contents']) await table(name).delete([this.project.id, path]);
    }
}
