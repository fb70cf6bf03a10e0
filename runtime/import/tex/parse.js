// TeX to MathML, by MathJax, with a bound on the work and errors that point at the mistake.
import { TeX } from 'mathjax-full/js/input/tex.js';
import parserModule from 'mathjax-full/js/input/tex/TexParser.js';
import 'mathjax-full/js/input/tex/ams/AmsConfiguration.js';
import 'mathjax-full/js/input/tex/amscd/AmsCdConfiguration.js';
import 'mathjax-full/js/input/tex/boldsymbol/BoldsymbolConfiguration.js';
import 'mathjax-full/js/input/tex/braket/BraketConfiguration.js';
import 'mathjax-full/js/input/tex/cancel/CancelConfiguration.js';
import 'mathjax-full/js/input/tex/color/ColorConfiguration.js';
import 'mathjax-full/js/input/tex/gensymb/GensymbConfiguration.js';
import 'mathjax-full/js/input/tex/mathtools/MathtoolsConfiguration.js';
import 'mathjax-full/js/input/tex/mhchem/MhchemConfiguration.js';
import 'mathjax-full/js/input/tex/newcommand/NewcommandConfiguration.js';
import 'mathjax-full/js/input/tex/textcomp/TextcompConfiguration.js';
import 'mathjax-full/js/input/tex/textmacros/TextMacrosConfiguration.js';
import 'mathjax-full/js/input/tex/upgreek/UpgreekConfiguration.js';
import { Mistake } from './mistake.js';

/** None of them loads anything, or keeps anything from one formula to the next. */
const PACKAGES = 'base ams amscd boldsymbol braket cancel color gensymb mathtools mhchem newcommand textcomp textmacros upgreek'.split(' ');
/** MathJax counts macros anew in each argument, so its own limit lets nested ones grow exponentially. */
const MOST_STEPS = 40000;
const LONGEST_EXPANSION = 40000;

/** @typedef {import('mathjax-full/js/input/tex/TexParser.js').default} TexParser */
/** It is a CommonJS module, whose default export is all that it exports. @type {{prototype: TexParser}} */
const { prototype } = /** @type {any} */ (parserModule).default;

let steps = 0;
/** Where each parser's present character or command began. @type {WeakMap<TexParser, number>} */
const starts = new WeakMap();

const { parse } = prototype;
prototype.parse = function (kind, input) {
    if (kind !== 'character') return parse.call(this, kind, input);
    if (++steps > MOST_STEPS) throw new Mistake('its macros expand too far');
    starts.set(this, this.i - String(input[1]).length);
    const result = parse.call(this, kind, input);
    starts.delete(this);
    return result;
};

/**
 * Each argument has a parser of its own, and a macro replaces all that its parser has read.
 * @param {string} tex
 * @param {TexParser[]} parsers the innermost first
 */
function placeOfError(tex, parsers) {
    let [place, end] = [0, tex.length];
    for (const parser of [...parsers].reverse()) {
        const start = starts.get(parser) ?? parser.i;
        const found = tex.indexOf(parser.string, place);
        const rest = parser.string.slice(start);
        if (found >= 0 && found < end) [place, end] = [found + start, found + parser.string.length];
        else if (tex.slice(0, end).endsWith(rest)) place = end - rest.length;
        else place = Math.max(place, tex.indexOf(rest.match(/^\\[a-z]+/i)?.[0] ?? rest, place));
    }
    return place;
}

/**
 * For one formula, so that the macros and colours which it defines reach no other.
 * @param {string} tex what the user wrote
 */
export function createInput(tex) {
    steps = 0;
    return new TeX({
        packages: PACKAGES,
        maxBuffer: LONGEST_EXPANSION,
        textmacros: { packages: ['text-base', 'textcomp'] },
        /** @param {TeX<unknown, unknown, unknown>} input @param {{message: string}} error */
        formatError(input, { message }) {
            const cause = message.replace(/^[A-Z](?=[a-z]+ )/, (letter) => letter.toLowerCase());
            throw new Mistake(cause.replace(/^MathJax /, ''), placeOfError(tex, input.parseOptions.parsers));
        },
    });
}

/** What TeX would accept, and set as something that its author did not mean. @type {[RegExp, string][]} */
const SLIPS = [
    [
        // eslint-disable-next-line no-control-regex
        /[\0-\b\v\f\x0e-\x1f]|\t(heta|imes|ext|au\b)|\n(abla|eq\b)|\r(ho|ight)/,
        'Tcl has turned a backslash into a control character; put the TeX in braces, not quotes,',
    ],
    [/(?<=\d(?: |\\,)?)%/, 'in TeX, % starts a comment; write \\% for per cent'],
];

/**
 * Without the dollars or brackets that surround mathematics in a document.
 * @param {string} tex
 */
export function mathematicsOf(tex) {
    for (const [pattern, cause] of SLIPS) if (pattern.test(tex)) throw new Mistake(cause, tex.search(pattern));
    const inner = tex.trim().match(/^(?:\$\$([^]*)\$\$|\$((?:[^$\\]|\\[^])*)\$|\\\[([^]*)\\\]|\\\(([^]*)\\\))$/);
    return inner?.slice(1).find((part) => part !== undefined) ?? tex;
}
