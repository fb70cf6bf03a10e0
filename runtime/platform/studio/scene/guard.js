// Cuts the player off when one call into it goes on for too long. script/watchdog.c ends an ordinary endless loop more
// gently; this is for what it cannot reach: a single command, or many runs in one frame.
import { makeInterruptible } from './preemption.js';

const MOST_MEMORY = 1 << 30;
/** Turns of loops between looks at the clock. */
const FUEL = 10000;
/** In milliseconds. A longer gap between two looks is the graphics driver's doing, or the machine slept. */
const LONGEST_GAP = 1000;

export class Guard {
    /** In milliseconds, for how long the player has kept the thread in this task. */
    busy = 0;
    /** @type {?number} */
    #lookedAt = null;
    #limit;
    #onOverdue;

    /**
     * @param {number} seconds
     * @param {() => void} onOverdue Called in the midst of the player's code, which is then abandoned.
     */
    constructor(seconds, onOverdue) {
        this.#limit = seconds * 1000;
        this.#onOverdue = onOverdue;
    }

    /** @param {Uint8Array} bytes */
    static compile(bytes) {
        return WebAssembly.compile(makeInterruptible(bytes, MOST_MEMORY));
    }

    /**
     * @param {WebAssembly.Module} module From `compile`.
     * @param {WebAssembly.Imports} imports
     */
    instantiate(module, imports) {
        return WebAssembly.instantiate(module, { ...imports, troupe: { refuel: () => this.#refuel() } });
    }

    #refuel() {
        const now = performance.now();
        // A microtask runs only once the call has returned.
        if (this.#lookedAt === null) queueMicrotask(() => ([this.#lookedAt, this.busy] = [null, 0]));
        this.busy += Math.min(now - (this.#lookedAt ?? now), LONGEST_GAP);
        this.#lookedAt = now;
        if (this.busy < this.#limit) return FUEL;
        this.busy = 0; // `onOverdue` may call the player
        this.#onOverdue();
        throw new Error('The player was cut off.');
    }
}
