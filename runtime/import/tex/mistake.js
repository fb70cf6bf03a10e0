// What is wrong with a formula, in words for its author.

const CONTEXT = 40;

export class Mistake extends Error {
    /** @param {string} cause @param {number} [place] an index into the TeX */
    constructor(cause, place = -1) {
        super(cause);
        this.place = place;
    }
}

/**
 * It marks the place with _@_, as Tcl does in an expression.
 * @param {unknown} error
 * @param {string} tex
 */
export function describe(error, tex) {
    const { message, name } = /** @type {Error} */ (error);
    const isOverflow = name === 'RangeError' || name === 'InternalError';
    const cause = error instanceof Mistake ? message : isOverflow ? 'it is too large or too deeply nested' : 'MathJax cannot set this';
    const place = error instanceof Mistake ? error.place : -1;
    const [before, after] = [[...tex.slice(0, Math.max(place, 0))], [...tex.slice(Math.max(place, 0))]];
    const start = (before.length > CONTEXT ? '...' : '') + before.slice(-CONTEXT).join('');
    const end = after.slice(0, CONTEXT).join('') + (after.length > CONTEXT ? '...' : '');
    const words = cause.slice(0, 200);
    return (place < 0 ? `${words}, in formula "${end}"` : `${words} at _@_ in formula "${start}_@_${end}"`).replace(/\p{Cc}/gu, ' ');
}
