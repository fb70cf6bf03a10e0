// Cuts the player off when one call into it goes on for too long. script/watchdog.c ends an ordinary endless loop more
// gently; this is for what it cannot reach: a single command, or many runs in one frame.
import { makeInterruptible } from './preemption.js';

const MOST_MEMORY = 1 << 30;
/** Turns of loops between looks at the clock. */
const FUEL = 10000;
/**
 * In milliseconds, the most that a gap between two looks counts for. Outside the script, a long one is a wait for the
 * graphics driver, which is nobody's fault. Within it, a loop may be copying large values, or the machine may have slept.
 */
const LONGEST_GAP = 5;
const LONGEST_GAP_IN_SCRIPT = 1000;

export class Guard {
    /** In milliseconds, for how long the player has kept the thread in this task. */
    busy = 0;
    /** @type {?number} */
    #lookedAt = null;
    #limit;
    #isInScript;
    #onOverdue;

    /**
     * @param {number} seconds
     * @param {() => boolean} isInScript Called in the midst of the player's code.
     * @param {() => void} onOverdue Called likewise, and the player's code is then abandoned.
     */
    constructor(seconds, isInScript, onOverdue) {
        this.#limit = seconds * 1000;
        this.#isInScript = isInScript;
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
        const gap = now - (this.#lookedAt ?? now);
        this.#lookedAt = now;
        this.busy += Math.min(gap, gap > LONGEST_GAP && this.#isInScript() ? LONGEST_GAP_IN_SCRIPT : LONGEST_GAP);
        if (this.busy < this.#limit) return FUEL;
        this.busy = 0; // `onOverdue` may call the player
        this.#onOverdue();
        throw new Error('The player was cut off.');
    }
}
