// Turns the SVG that MathJax writes into filled contours: it resolves transforms, strokes, dashes and clipping.
import colorNames from 'color-name';
import svgpath from 'svgpath';
import { Mistake } from './mistake.js';
import { contoursOf, mix, polygon } from './outline.js';

/**
 * @typedef {import('./outline.js').Point} Point
 * @typedef {import('./outline.js').Contour} Contour
 * @typedef {import('./typeset.js').Element} Element
 * @typedef {{outline: import('./outline.js').Outline, tex: string, matrix: number[], color: string, clip?: Point[]}} Context
 */

/** In units. MathJax keeps these in a style sheet. */
const [TABLE_LINE, TABLE_DASH] = [70, 140];
const MOST_DASHES = 1000;
const SQUARE = { symbol: 0, key: 'square', contours: () => [rectangle(0, 0, 1000, 1000)] };

/** @param {number} x @param {number} y @param {number} w @param {number} h */
const cornersOf = (x, y, w, h) => /** @type {Point[]} */ ([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]);
/** @param {number} x @param {number} y @param {number} w @param {number} h */
const rectangle = (x, y, w, h) => polygon(cornersOf(x, y, w, h));
/** @param {number[]} m @param {Point} point @returns {Point} */
const transformed = (m, [x, y]) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

/** The matrix after an SVG transform, from where that takes the origin and two unit vectors. @param {number[]} m @param {string} transform */
function compose(m, transform) {
    /** @type {Point[]} */
    const points = [];
    svgpath('M0 0M1 0M0 1').transform(transform).iterate(([, x, y]) => void points.push(transformed(m, [Number(x), Number(y)])));
    const [[e, f], [a, b], [c, d]] = points;
    return [a - e, b - f, c - e, d - f, e, f];
}

/** @param {string} color @param {string} tex */
function bytesOfColor(color, tex) {
    const name = color.trim().toLowerCase();
    if (name === 'currentcolor') return [0, 0, 0, 0];
    if (Object.hasOwn(colorNames, name)) return [...colorNames[/** @type {keyof colorNames} */ (name)], 255];
    const digits = name.match(/^#([\da-f]{3}|[\da-f]{6})$/)?.[1];
    if (!digits) throw new Mistake(`unknown colour "${color}"`, tex.indexOf(`{${color}}`));
    const pairs = (digits.length === 3 ? digits.replace(/./g, '$&$&') : digits).match(/../g) ?? [];
    return [...pairs.map((pair) => parseInt(pair, 16)), 255];
}

/**
 * Only the extenders of stretched symbols are clipped. They are straight, so clamping their points does it.
 * @param {Context} context
 * @param {Parameters<Context['outline']['place']>[0]} shape
 */
function fill({ outline, tex, matrix, color, clip }, shape) {
    const [a, b, c, d, e, f] = matrix;
    if (!b && !c && !clip && shape.key) return outline.place(shape, [e, f, a, d], bytesOfColor(color, tex));
    /** @param {number} value @param {number} i */
    const clamp = (value, i) => (clip ? Math.min(Math.max(value, clip[0][i]), clip[1][i]) : value);
    const [x, y] = [e, f].map(clamp);
    /** @param {Point} point @returns {Point} */
    const move = (point) => {
        const [u, v] = transformed(matrix, point).map(clamp);
        return [u - x, v - y];
    };
    const contours = () => shape.contours().map((contour) => contour.map(move));
    outline.place({ symbol: shape.symbol, contours }, [x, y, 1, 1], bytesOfColor(color, tex));
}

/**
 * A rectangle for each piece, all wound the same way.
 * @param {Context} context
 * @param {Record<string, any>} style
 * @param {Point[]} points
 */
function stroke(context, style, points) {
    const half = Number(style['stroke-width'] ?? style['stroke-thickness'] ?? TABLE_LINE) / 2;
    const isDashed = /dashed|dotted/.test(style.class ?? '') || style['stroke-dasharray'];
    const cap = points.length > 2 ? half : 0;
    const contours = points.slice(1).flatMap((to, i) => {
        const length = Math.hypot(to[0] - points[i][0], to[1] - points[i][1]);
        if (!(length > 0)) return [];
        const [dx, dy] = [(to[0] - points[i][0]) / length, (to[1] - points[i][1]) / length];
        const dashes = isDashed ? Math.min(Math.ceil(length / TABLE_DASH / 2), MOST_DASHES) : 1;
        return Array.from({ length: dashes }, (_, dash) => {
            const along = [dx, dy, -dy, dx, ...mix(points[i], to, (2 * dash) / (2 * dashes - 1))];
            return rectangle(-cap, -half, length / (2 * dashes - 1) + 2 * cap, 2 * half).map((point) => transformed(along, point));
        });
    });
    fill(context, { symbol: 0, contours: () => contours });
}

/** @param {Element} element @param {Context} outer */
function draw({ kind, attributes, children }, outer) {
    if (!attributes) return;
    const [x, y, width, height, x1, y1, x2, y2] = 'x y width height x1 y1 x2 y2'.split(' ').map((name) => Number(attributes[name] ?? 0));
    const color = [attributes.fill, attributes.stroke].find((each) => each && each !== 'none' && each !== 'currentColor') ?? outer.color;
    const context = { ...outer, color, matrix: attributes.transform ? compose(outer.matrix, attributes.transform) : outer.matrix };
    if (kind === 'svg') {
        const [left, bottom] = attributes.viewBox.split(' ').map(Number);
        context.clip = [transformed(context.matrix, [x, y]), transformed(context.matrix, [x + width, y + height])];
        context.matrix = compose(context.matrix, `translate(${x - left} ${y - bottom})`);
    } else if (kind === 'path' || kind === 'polygon') {
        const path = attributes.d ?? `M${attributes.points}Z`;
        const symbol = parseInt(attributes['data-c'], 16) || 0;
        fill(context, { symbol, key: `${symbol} ${path}`, contours: () => contoursOf(svgpath(path)) });
    } else if (kind === 'line') {
        stroke(context, attributes, [[x1, y1], [x2, y2]]);
    } else if (kind === 'rect' && (attributes.fill === 'none' || attributes['data-frame'])) {
        if (attributes.stroke !== 'none') stroke(context, attributes, [...cornersOf(x, y, width, height), [x, y]]);
    } else if (kind === 'rect') {
        const matrix = compose(context.matrix, `matrix(${width / 1000} 0 0 ${height / 1000} ${x} ${y})`);
        if (width > 0 && height > 0) fill({ ...context, matrix }, SQUARE);
    } else if (kind !== 'g' && kind !== 'a') {
        throw new Mistake(`MathJax draws this with an SVG ${kind}, which Troupe lacks`);
    }
    for (const child of children) draw(/** @type {Element} */ (child), context);
}

/**
 * @param {Context['outline']} outline
 * @param {Element} container what MathJax gave. Within its outermost group, y is up.
 * @param {string} tex
 */
export function drawSvg(outline, container, tex) {
    const group = /** @type {Element} */ (/** @type {Element} */ (container.children[0]).children[0]);
    for (const child of group.children) draw(/** @type {Element} */ (child), { outline, tex, matrix: [1, 0, 0, 1, 0, 0], color: 'currentColor' });
}
