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
import { mhchemParser } from 'mhchemparser/dist/mhchemParser.js';
import { Mistake } from './mistake.js';

/** None of them loads anything, or keeps anything from one formula to the next. */
const PACKAGES = 'base ams amscd boldsymbol braket cancel color gensymb mathtools mhchem newcommand textcomp textmacros upgreek'.split(' ');
/** MathJax counts macros anew in each argument, so its own limit lets nested ones grow exponentially. */
const MOST_STEPS = 10000;
const LONGEST_EXPANSION = 40000;
/** In characters. The time that mhchem takes grows faster than that. */
const LONGEST_CHEMISTRY = 1000;
/** Of the MathML. */
const [MOST_NODES, LONGEST_ROW, DEEPEST] = [10000, 1000, 200];

/** @typedef {import('mathjax-full/js/core/MmlTree/MmlNode.js').MmlNode} MmlNode */
/** @typedef {import('mathjax-full/js/input/tex/TexParser.js').default} TexParser */
/** It is a CommonJS module, whose default export is all that it exports. @type {{prototype: TexParser}} */
const { prototype } = /** @type {any} */ (parserModule).default;

let [steps, chemistry] = [0, 0];
/** Where each parser's present character or command began. @type {WeakMap<TexParser, number>} */
const starts = new WeakMap();

const { parse, GetArgument } = prototype;
/** @type {TexParser['parse']} */
prototype.parse = function (kind, input) {
    if (kind !== 'character') return parse.call(this, kind, input);
    if (++steps > MOST_STEPS) throw new Mistake('its macros expand too far');
    starts.set(this, this.i - String(input[1]).length);
    const result = parse.call(this, kind, input);
    starts.delete(this);
    return result;
};

// An alignat makes as many columns as it is told to, before it reads any.
/** @type {TexParser['GetArgument']} */
prototype.GetArgument = function (name, mayBeMissing) {
    const argument = GetArgument.call(this, name, mayBeMissing);
    if (name.startsWith('\\begin') && parseInt(argument) > LONGEST_ROW) throw new Mistake('it has too many columns');
    return argument;
};

const { toTex } = mhchemParser;
mhchemParser.toTex = (input, kind) => {
    chemistry += input.length;
    // In the form of mhchem's own errors.
    if (chemistry > LONGEST_CHEMISTRY) throw ['TooLong', `it has more than ${LONGEST_CHEMISTRY} characters of chemistry`];
    return toTex(input, kind);
};

/** @param {string} text */
const squeezed = (text) => text.replace(/\s/g, '');

/**
 * Each argument has a parser of its own, and a macro replaces all that its parser has read. Spaces do not count, since
 * the parser adds some.
 * @param {string} written
 * @param {TexParser[]} parsers the innermost first
 */
function placeOfError(written, parsers) {
    const tex = squeezed(written);
    let [place, end] = [0, tex.length];
    for (const parser of [...parsers].reverse()) {
        const [whole, rest] = [parser.string, parser.string.slice(starts.get(parser) ?? parser.i)].map(squeezed);
        const found = tex.indexOf(whole, place);
        if (found >= 0 && found < end) [place, end] = [found + whole.length - rest.length, found + whole.length];
        else if (tex.slice(0, end).endsWith(rest)) place = end - rest.length;
        else place = Math.max(place, tex.indexOf(rest.match(/^\\[a-z]+/i)?.[0] ?? rest, place));
    }
    return [...written.matchAll(/\S/g)][place]?.index ?? written.length;
}

/**
 * MathJax's time grows with the square of a row's length, and it fills a table's short rows with cells.
 * @param {MmlNode} root
 */
function checkSize(root) {
    let count = 0;
    /** @param {MmlNode} node @param {number} depth */
    const visit = (node, depth) => {
        const parts = /** @type {MmlNode[]} */ (node.isToken ? [] : (node.childNodes ?? []).filter(Boolean));
        const columns = node.isKind('mtable') ? Math.max(0, ...parts.map((row) => row.childNodes.length)) : 0;
        count += 1 + columns * parts.length;
        if (count > MOST_NODES || parts.length > LONGEST_ROW) throw new Mistake('it has too many symbols');
        if (depth > DEEPEST) throw new Mistake('it is too deeply nested');
        for (const part of parts) visit(part, depth + 1);
    };
    visit(root, 0);
}

/**
 * For one formula, so that the macros and colours which it defines reach no other.
 * @param {string} tex what the user wrote
 */
export function createInput(tex) {
    steps = chemistry = 0;
    const input = new TeX({
        packages: PACKAGES,
        maxBuffer: LONGEST_EXPANSION,
        textmacros: { packages: ['text-base', 'textcomp'] },
        /** @param {TeX<unknown, unknown, unknown>} input @param {{message: string}} error */
        formatError(input, { message }) {
            const cause = message.replace(/^MathJax /, '').replace(/^[A-Z](?=[a-z]+ )/, (letter) => letter.toLowerCase());
            const place = placeOfError(tex, input.parseOptions.parsers);
            // The parsers within a \text are not in that list.
            const unknown = cause.match(/^undefined control sequence (.+)/)?.[1] ?? '';
            throw new Mistake(cause, Math.max(place, tex.indexOf(unknown, place)));
        },
    });
    const BEFORE_ITS_OWN = -100;
    input.postFilters.add((/** @type {any} */ { data }) => checkSize(data.root), BEFORE_ITS_OWN);
    return input;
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
