// TeX to a cooked outline. The helper program and the browser's worker both run this.
import { liteAdaptor } from 'mathjax-full/js/adaptors/liteAdaptor.js';
import { HTMLDocument } from 'mathjax-full/js/handlers/html/HTMLDocument.js';
import { SVG } from 'mathjax-full/js/output/svg.js';
import { describe, Mistake } from './mistake.js';
import { Outline } from './outline.js';
import { createInput, mathematicsOf } from './parse.js';
import { drawSvg } from './svg.js';

/**
 * Sets text in one of the system's fonts, at 1000 units to the em with y up. Null if no font has its characters.
 * @typedef {(text: string, isBold: boolean, isItalic: boolean) => ?{width: number, path: string}} Shaper
 * @typedef {import('mathjax-full/js/adaptors/lite/Element.js').LiteElement} Element
 * @typedef {import('mathjax-full/js/core/MmlTree/MmlNode.js').MmlNode} MmlNode
 */

/** As in asset/import_protocol.h. */
const MOST_SHAPED_CHARACTERS = 500;
const adaptor = liteAdaptor();

/** Thrown to start again, with the lines in a table. MathJax 3 passes over a \\ that is outside one. */
class LineBreak extends Mistake {}

/** Gives text that MathJax's fonts lack to a Shaper. @extends {SVG<Element, any, any>} */
class Output extends SVG {
    box = { w: 0, h: 0, d: 0 };
    tex = '';
    /** @type {Shaper} */
    shape = () => null;
    /** @type {Map<string, ReturnType<Shaper>>} */
    shaped = new Map();

    /** @param {MmlNode} math @param {Element} parent */
    processMath(math, parent) {
        math.walkTree((node) => this.prepare(/** @type {MmlNode} */ (node)));
        super.processMath(math, parent);
    }

    /** @param {MmlNode} node */
    prepare(node) {
        if (node.isKind('mlabeledtr')) throw new Mistake('a formula has no margin for a tag; use \\qquad (1)', this.tex.indexOf('\\tag'));
        if (node.isKind('mspace') && node.attributes.get('linebreak') === 'newline') {
            throw new LineBreak('a line cannot break inside a group; use \\begin{gathered}');
        }
        // MathJax makes a \rule black, unless it is given a colour.
        if (node.isKind('mspace') && node.attributes.get('mathbackground') === 'black') node.attributes.set('mathbackground', 'currentColor');
        if (!node.isToken) return;
        const variant = String(node.attributes.get('mathvariant'));
        const text = /** @type {import('mathjax-full/js/core/MmlTree/MmlNode.js').AbstractMmlTokenNode} */ (node).getText();
        if ([...text].every((character) => this.font.getChar(variant, character.codePointAt(0) ?? 0))) return;
        // With a font of its own, the text is shaped whole, as joined and right-to-left scripts need.
        node.attributes.set('fontfamily', 'serif');
        if (variant.includes('bold')) node.attributes.set('fontweight', 'bold');
        if (/italic|mathit/.test(variant)) node.attributes.set('fontstyle', 'italic');
        delete node.attributes.getAllAttributes().mathvariant;
        this.styleOf.set(text, variant);
    }

    /** @type {Map<string, string>} */
    styleOf = new Map();

    /** @param {any} wrapper */
    createRoot(wrapper) {
        this.box = wrapper.getOuterBBox();
        return super.createRoot(wrapper);
    }

    /** @param {string} text */
    shapeOnce(text) {
        const known = this.shaped.get(text);
        if (known) return known;
        if ([text, ...this.shaped.keys()].join('').length > MOST_SHAPED_CHARACTERS) {
            throw new Mistake(`it has more than ${MOST_SHAPED_CHARACTERS} characters in other alphabets`);
        }
        const variant = this.styleOf.get(text) ?? '';
        const shaped = this.shape(text, variant.includes('bold'), /italic|mathit/.test(variant));
        if (!shaped) throw new Mistake(`no font here has outlines for "${text}"`, this.tex.indexOf(text.trim()));
        this.shaped.set(text, shaped);
        return shaped;
    }

    /** @param {string} text */
    unknownText(text) {
        return this.svg('path', { 'data-c': text.trim().codePointAt(0)?.toString(16), d: this.shapeOnce(text).path });
    }

    /** @param {string} text */
    measureText(text) {
        return { w: this.shapeOnce(text).width / 1000, h: 0.8, d: 0.2 };
    }

    /** @param {Element} _node @param {string} text */
    measureTextNodeWithCache(_node, text) {
        return this.measureText(text);
    }
}

const output = new Output({ fontCache: 'none' });

/** @param {string} tex @param {string} mathematics */
function outlineOf(tex, mathematics) {
    const document = new HTMLDocument(adaptor.createDocument(), adaptor, { InputJax: createInput(tex), OutputJax: output });
    const container = /** @type {Element} */ (document.convert(mathematics, { display: true, containerWidth: 0 }));
    const outline = new Outline(output.box);
    drawSvg(outline, container, tex);
    return outline;
}

/**
 * The cooked bytes, or what is wrong.
 * @param {string} tex
 * @param {Shaper} shape
 * @returns {Uint8Array<ArrayBuffer> | string}
 */
export function typeset(tex, shape) {
    Object.assign(output, { tex, shape, shaped: new Map(), styleOf: new Map() });
    try {
        const mathematics = mathematicsOf(tex).normalize();
        try {
            return outlineOf(tex, mathematics).cook();
        } catch (error) {
            if (!(error instanceof LineBreak)) throw error;
            return outlineOf(tex, `\\displaylines{${mathematics}\n}`).cook();
        }
    } catch (error) {
        return describe(error, tex);
    }
}
