// Bounds what a script prints, which an endless loop could otherwise make fill the browser's memory.

const LONGEST_LINE_BYTES = 4000;
/** A token bucket: so many lines at once, and then so many in each second. */
const MOST_LINES = 1000;
const LINES_A_SECOND = 200;
const NEWLINE = 10;

export class RateLimit {
    #tokens = MOST_LINES;
    #filledAt = performance.now();

    /** Whether one more may pass now. */
    take() {
        const now = performance.now();
        this.#tokens = Math.min(MOST_LINES, this.#tokens + ((now - this.#filledAt) / 1000) * LINES_A_SECOND);
        this.#filledAt = now;
        if (this.#tokens < 1) return false;
        this.#tokens--;
        return true;
    }
}

/**
 * A function for Emscripten to give each byte of a stream to.
 * @param {(line: string) => void} print
 */
export function lineWriter(print) {
    const bytes = new Uint8Array(LONGEST_LINE_BYTES);
    const decoder = new TextDecoder();
    const limit = new RateLimit();
    let length = 0;
    let leftOut = 0;
    return (/** @type {?number} */ byte) => {
        if (byte === null) return;
        if (byte !== NEWLINE) {
            if (length < bytes.length) bytes[length] = byte;
            length++;
            return;
        }
        if (limit.take()) {
            if (leftOut) print(`(lines left out, since they came too fast: ${leftOut})`);
            print(decoder.decode(bytes.subarray(0, length)) + (length > bytes.length ? '…' : ''));
            leftOut = 0;
        } else {
            leftOut++;
        }
        length = 0;
    };
}
