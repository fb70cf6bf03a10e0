// What main.c evaluates. It calls `typeset`, and gives `shapeText`, which asks troupe.
import { typeset } from './typeset.js';

/** @type {import('./typeset.js').Shaper} */
function shape(text, isBold, isItalic) {
    /** @type {string} */
    const reply = /** @type {any} */ (globalThis).shapeText(`${Number(isBold)}${Number(isItalic)}${text}`);
    return reply ? { width: parseFloat(reply), path: reply.slice(reply.indexOf(' ') + 1) } : null;
}

Object.assign(globalThis, { typeset: (/** @type {string} */ tex) => typeset(tex, shape) });
