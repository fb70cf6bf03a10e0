// formulas.js, which a page runs when it first has to set a formula. It defines `typesetFormula`.
import { contours } from 'd3-contour';
import simplify from 'simplify-js';
import { typeset } from './typeset.js';

/** In units, as in load/text_path.c. */
const FONT_SIZE = 880;
/** In pixels. */
const [TRACED_SIZE, WIDEST_CANVAS, TOLERANCE] = [192, 16000, 0.3];

/**
 * A browser does not give its fonts' outlines, so this draws the text and traces it, by marching squares.
 * @type {import('./typeset.js').Shaper}
 */
function shape(text, isBold, isItalic) {
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('2d', { willReadFrequently: true });
    if (!context || /\p{Emoji_Presentation}/u.test(text)) return null;
    const fontAt = (/** @type {number} */ size) => `${isItalic ? 'italic' : ''} ${isBold ? 'bold' : ''} ${size}px "Noto Serif", serif`;
    context.font = fontAt(FONT_SIZE);
    const { width } = context.measureText(text);
    const scale = Math.min(TRACED_SIZE / FONT_SIZE, WIDEST_CANVAS / (width + FONT_SIZE));
    const size = FONT_SIZE * scale;
    const [left, baseline] = [size / 2, 1.4 * size];
    Object.assign(canvas, { width: Math.ceil(width * scale + size), height: Math.ceil(2 * size) });
    context.font = fontAt(size);
    context.fillText(text, left, baseline);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const coverage = Array.from({ length: data.length / 4 }, (_, i) => data[4 * i + 3]);
    const rings = contours().size([canvas.width, canvas.height]).contour(coverage, 127.5).coordinates.flat();
    const paths = rings.map((ring) => {
        const points = ring.map(([x, y]) => ({ x: (x - left) / scale, y: (baseline - y) / scale }));
        return `M${simplify(points, TOLERANCE / scale, true).map(({ x, y }) => `${x} ${y}`).join('L')}Z`;
    });
    return { width, path: paths.join('') };
}

Object.assign(globalThis, { typesetFormula: (/** @type {string} */ tex) => typeset(tex, shape) });
