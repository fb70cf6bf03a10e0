// The loads that loader.c starts, and the cooked bytes that they end with.
import { resolveLocation } from './manifest.js';

/**
 * Gives an asset in Troupe's own format. It throws or rejects to say why it cannot, and null means that there is no such file.
 * @callback AssetSource
 * @param {string} location a URL, a formula or an absolute path, as resolveLocation gives it
 * @param {boolean} asTerrain
 * @returns {?Uint8Array | Promise<?Uint8Array>}
 *
 * @typedef {object} Load
 * @property {Uint8Array} [bytes] once it has ended; if it failed, the reason in UTF-8
 * @property {boolean} [hasFailed]
 * @property {Promise<void>} [ending]
 */

export class Loads {
    #source;
    /** @type {Map<number, Load>} */
    #byNumber = new Map();
    /** Those that a top level is waiting to be run again for. @type {?Map<string, Load>} */
    #kept = null;
    #lastNumber = 0;

    /** @param {AssetSource} source */
    constructor(source) {
        this.#source = source;
    }

    /** While it is on, the source is asked only once for each asset. @param {boolean} on */
    keep(on) {
        this.#kept = on ? new Map() : null;
    }

    /** Settles when every kept load has ended. */
    allEnded() {
        return Promise.all([...(this.#kept?.values() ?? [])].map(({ ending }) => ending));
    }

    /** @param {string} location @param {boolean} asTerrain */
    start(location, asTerrain) {
        const key = `${asTerrain} ${location}`;
        const load = this.#kept?.get(key) ?? this.#ask(resolveLocation(location), asTerrain);
        this.#kept?.set(key, load);
        this.#byNumber.set(++this.#lastNumber, load);
        return this.#lastNumber;
    }

    /** @param {number} number */
    hasEnded(number) {
        return Boolean(this.bytesOf(number));
    }

    /** @param {number} number */
    hasFailed(number) {
        return Boolean(this.#byNumber.get(number)?.hasFailed);
    }

    /** @param {number} number */
    bytesOf(number) {
        return this.#byNumber.get(number)?.bytes;
    }

    /** @param {number} number */
    forget(number) {
        this.#byNumber.delete(number);
    }

    /** @param {string} location @param {boolean} asTerrain */
    #ask(location, asTerrain) {
        /** @type {Load} */
        const load = {};
        /** @param {unknown} reason */
        const fail = (reason) => {
            load.hasFailed = true;
            load.bytes = new TextEncoder().encode(reason instanceof Error ? reason.message : String(reason));
        };
        /** @param {?Uint8Array} bytes */
        const end = (bytes) => void (bytes ? (load.bytes = bytes) : fail('there is no such file'));
        try {
            const given = this.#source(location, asTerrain);
            if (given instanceof Promise) load.ending = given.then(end, fail);
            else end(given);
        } catch (error) {
            fail(error);
        }
        return load;
    }
}
