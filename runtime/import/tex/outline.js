// Builds the glyphs and placements of asset/outline.h, and cooks them as asset/cooked_write.c does.
import { Mistake } from './mistake.js';

/**
 * @typedef {[number, number]} Point
 * @typedef {Point[]} Contour on the curve and control by turns, at 1000 units to the em
 */

const MARK = [...'TRPO'].map((letter) => letter.charCodeAt(0));
const [MOST_PLACEMENTS, MOST_POINTS, MOST_EMS] = [10000, 1000000, 1000];
const UNITS = 1000;
/** In units, how far quadratic curves may stray from a cubic one. */
const TOLERANCE = 0.5;

/** @param {Point} a @param {Point} b @returns {Point} */
export const mix = (a, b, share = 0.5) => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];

/** @param {Point[]} corners @returns {Contour} */
export const polygon = (corners) => corners.flatMap((corner, i) => [corner, mix(corner, corners[(i + 1) % corners.length])]);

/**
 * The midpoint approximation, with de Casteljau subdivision until it is close. It leaves out the first point.
 * @param {Point} a @param {Point} b @param {Point} c @param {Point} d
 * @returns {Point[]}
 */
function quadraticsOf(a, b, c, d, depth = 0) {
    const [fromStart, fromEnd] = [mix(a, b, 1.5), mix(d, c, 1.5)];
    const error = Math.hypot(fromStart[0] - fromEnd[0], fromStart[1] - fromEnd[1]) / 10;
    if (!(error > TOLERANCE) || depth === 4) return [mix(fromStart, fromEnd), d];
    const [ab, bc, cd] = [mix(a, b), mix(b, c), mix(c, d)];
    const [abc, bcd] = [mix(ab, bc), mix(bc, cd)];
    const middle = mix(abc, bcd);
    return [...quadraticsOf(a, ab, abc, middle, depth + 1), ...quadraticsOf(middle, bcd, cd, d, depth + 1)];
}

/** @param {ReturnType<typeof import('svgpath')>} path @returns {Contour[]} */
export function contoursOf(path) {
    /** @type {Contour[]} */
    const contours = [];
    const plain = path.abs().unarc().unshort();
    plain.iterate(([verb, ...n], _index, x, y) => {
        const contour = contours[contours.length - 1];
        /** @type {Point} */
        const from = [x, y];
        const at = (/** @type {number} */ i) => /** @type {Point} */ (n.slice(i, i + 2));
        const lineTo = (/** @type {Point} */ to) => contour.push(mix(from, to), to);
        if (verb === 'M') contours.push([at(0)]);
        else if (verb === 'L') lineTo(at(0));
        else if (verb === 'H') lineTo([Number(n[0]), y]);
        else if (verb === 'V') lineTo([x, Number(n[0])]);
        else if (verb === 'Q') contour.push(at(0), at(2));
        else if (verb === 'C') contour.push(...quadraticsOf(from, at(0), at(2), at(4)));
    });
    for (const contour of contours) {
        const [first, last] = [contour[0], contour[contour.length - 1]];
        if (first[0] === last[0] && first[1] === last[1]) contour.pop();
        else contour.push(mix(last, first));
    }
    return contours.filter((contour) => contour.length >= 4);
}

/** @param {number} ems */
function checked(ems) {
    if (!(Math.abs(ems) <= MOST_EMS)) throw new Mistake(`it is more than ${MOST_EMS} em across`);
    return ems;
}

export class Outline {
    /** @type {Map<string, {index: number, symbol: number, contours: Contour[], size: number}>} */
    #glyphs = new Map();
    /** @type {{glyph: number, numbers: number[], color: number[]}[]} */
    #placements = [];
    #points = 0;
    #box;

    /** @param {{w: number, h: number, d: number}} box in ems */
    constructor({ w, h, d }) {
        this.#box = [w, h, d].map((ems) => Math.max(0, checked(ems)));
    }

    /**
     * @param {{symbol: number, key?: string, contours: () => Contour[]}} shape Those with one key are one glyph.
     * @param {number[]} placing x and y in units, and then the two scales
     * @param {number[]} color
     */
    place({ symbol, key = `${this.#placements.length}`, contours }, [x, y, ...scales], color) {
        let glyph = this.#glyphs.get(key);
        if (!glyph) {
            const made = contours();
            if (!made.length) return;
            this.#glyphs.set(key, (glyph = { index: this.#glyphs.size, symbol, contours: made, size: made.flat().length }));
        }
        this.#placements.push({ glyph: glyph.index, numbers: [x / UNITS, y / UNITS, ...scales].map(checked), color });
        this.#points += glyph.size;
        if (this.#placements.length > MOST_PLACEMENTS || this.#points > MOST_POINTS) throw new Mistake('it has too many symbols');
    }

    cook() {
        const bytes = new Uint8Array(24 + 40 * this.#placements.length + 10 * this.#points);
        const view = new DataView(bytes.buffer);
        let size = 0;
        const putBytes = (/** @type {ArrayLike<number>} */ four) => bytes.set(four, (size += 4) - 4);
        const putCount = (/** @type {number} */ count) => view.setUint32((size += 4) - 4, count, true);
        const putFloat = (/** @type {number} */ number) => view.setFloat32((size += 4) - 4, number, true);
        putBytes(MARK);
        this.#box.forEach(putFloat);
        putCount(this.#glyphs.size);
        for (const { symbol, contours, size: count } of this.#glyphs.values()) {
            [symbol, count].forEach(putCount);
            for (const units of contours.flat(2)) putFloat(checked(units / UNITS));
            putCount(contours.length);
            let end = 0;
            for (const { length } of contours) putCount((end += length));
        }
        putCount(this.#placements.length);
        for (const { glyph, numbers, color } of this.#placements) {
            putCount(glyph);
            numbers.forEach(putFloat);
            putBytes(color);
            putCount(0);
        }
        return bytes.slice(0, size);
    }
}
