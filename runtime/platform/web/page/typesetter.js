// Lays out and draws the world's texts in the browser's fonts, as platform/linux/pango.c does. Lengths are in ems.

/** Every text is laid out at this one size and scaled when drawn, so that it breaks at the same places at any size. */
const EM = 64;
const BASELINE = 1;
const TAB_SPACES = 8;
const USUAL_FAMILIES = '"Noto Sans", sans-serif';

const GENERIC_FAMILIES = new Map([
  ['sans', USUAL_FAMILIES],
  ['sans-serif', USUAL_FAMILIES],
  ['serif', 'serif'],
  ['mono', 'monospace'],
  ['monospace', 'monospace'],
  ['cursive', 'cursive'],
  ['fantasy', 'fantasy'],
]);
const WEIGHTS = new Map(
  Object.entries({
    thin: 100,
    ultralight: 200,
    extralight: 200,
    light: 300,
    book: 400,
    normal: 400,
    regular: 400,
    medium: 500,
    semibold: 600,
    demibold: 600,
    bold: 700,
    ultrabold: 800,
    extrabold: 800,
    heavy: 900,
    black: 900,
  }),
);

const RIGHT_TO_LEFT = /^\P{L}*(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const BREAKS_AFTER = /^[ \t\u200b\u3000\u2010\u2013\u2014/-]/u;
const BREAKS_AROUND = /^[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f000}-\u{3ffff}]/u;
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const NEVER_FIRST = /^[\s\p{Pe}\p{Pf}!,.:;?、。，．！？：；・ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ]/u;
const NEVER_LAST = /^[\p{Ps}\p{Pi}]/u;

/**
 * @param {string} description families, then any words of style, as in "Noto Serif Bold Italic"
 * @returns {string} the same font for a canvas
 */
export function cssFont(description) {
  const words = description.trim().split(/\s+/);
  let weight = 400;
  let slant = 'normal';
  for (; words.length; words.pop()) {
    const word = words[words.length - 1].toLowerCase().replace('-', '');
    if (word === 'italic' || word === 'oblique') slant = word;
    else if (WEIGHTS.has(word)) weight = WEIGHTS.get(word) ?? weight;
    else if (!/^[\d.]*(px)?$/.test(word)) break;
  }
  const families = words
    .join(' ')
    .split(',')
    .map((family) => family.replace(/["\\]/g, '').trim())
    .filter(Boolean)
    .map((family) => GENERIC_FAMILIES.get(family.toLowerCase()) ?? `"${family}"`);
  return `${slant} ${weight} ${EM}px ${[...families, USUAL_FAMILIES].join(', ')}`;
}

/**
 * @param {string} text
 * @param {'grapheme' | 'word'} granularity
 * @returns {string[]} in a browser that cannot tell, characters with their marks
 */
function segments(text, granularity) {
  if (!Intl.Segmenter) return text.match(/.(?:\p{M}|\p{Emoji_Modifier}|\u200d.)*/gsu) ?? [];
  return Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), (each) => each.segment);
}

/**
 * @param {string} before
 * @param {string} after
 */
function mayBreakBetween(before, after) {
  if (NEVER_FIRST.test(after) || NEVER_LAST.test(before)) return false;
  return (
    BREAKS_AFTER.test(before) ||
    BREAKS_AROUND.test(before) ||
    BREAKS_AROUND.test(after) ||
    (UNSPACED.test(before) && UNSPACED.test(after))
  );
}

/**
 * @param {string} paragraph
 * @returns {string[]} the runs that a line may end after, each with its trailing spaces
 */
function unbreakableRuns(paragraph) {
  const units = UNSPACED.test(paragraph) ? segments(paragraph, 'word') : segments(paragraph, 'grapheme');
  /** @type {string[]} */
  const runs = [];
  units.forEach((unit, i) => {
    if (i === 0 || mayBreakBetween(units[i - 1], unit)) runs.push(unit);
    else runs[runs.length - 1] += unit;
  });
  return runs;
}

/**
 * Breaks between words, and within one only where it is too long for a line of its own.
 * @param {string} paragraph
 * @param {number} wrap
 * @param {(text: string) => number} widthOf
 * @returns {string[]} lines that join to make the paragraph
 */
export function breakLines(paragraph, wrap, widthOf) {
  if (widthOf(paragraph) <= wrap) return [paragraph];
  const lines = [''];
  const fits = (/** @type {string} */ text) => widthOf(text.trimEnd()) <= wrap;
  const add = (/** @type {string} */ piece) => {
    const line = lines[lines.length - 1];
    if (!line || !piece.trim() || fits(line + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  };
  for (const run of unbreakableRuns(paragraph)) {
    if (fits(run)) {
      add(run);
    } else {
      if (lines[lines.length - 1]) lines.push('');
      segments(run, 'grapheme').forEach(add);
    }
  }
  return lines;
}

/** @typedef {{text: string, start: number, width: number, direction: CanvasDirection}} Line */

/** Holds one passage at a time: lay it out, and then measure, draw or locate. */
export class Typesetter {
  constructor() {
    const canvas = document.createElement('canvas');
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
    /** @type {Line[]} */
    this.lines = [];
    this.font = '';
    this.width = this.align = this.pitch = 0;
  }

  /**
   * @param {string} text
   * @param {string} font
   * @param {number} wrap
   * @param {number} align the share of a line's spare room that goes on its left
   * @param {number} pitch from one line to the next
   */
  layOut(text, font, wrap, align, pitch) {
    Object.assign(this, { font: cssFont(font), align, pitch, lines: [], width: 0 });
    this.readyPen();
    let start = 0;
    for (const paragraph of text.split(/[\n\u2028\u2029]/)) {
      const direction = RIGHT_TO_LEFT.test(paragraph) ? 'rtl' : 'ltr';
      const lines = breakLines(paragraph, wrap, (line) => this.widthOf(line));
      lines.forEach((line, i) => {
        const shown = i + 1 < lines.length ? line.trimEnd() : line;
        const width = this.widthOf(shown);
        this.lines.push({ text: shown, start, width, direction });
        this.width = Math.max(this.width, width);
        start += line.length;
      });
      start++;
    }
  }

  /** A canvas forgets these whenever it is resized. */
  readyPen() {
    this.pen.font = this.font;
    this.pen.textAlign = 'left';
    this.pen.textRendering = 'geometricPrecision';
  }

  /**
   * A canvas has no tab stops.
   * @param {string} line
   */
  withoutTabs(line) {
    return line.split('\t').reduce((before, after) => {
      const spaces = Math.round(this.pen.measureText(before).width / this.pen.measureText(' ').width) || 0;
      return before + ' '.repeat(TAB_SPACES - (spaces % TAB_SPACES) || 1) + after;
    });
  }

  /** @param {string} line */
  widthOf(line) {
    return this.pen.measureText(this.withoutTabs(line)).width / EM;
  }

  /** @returns {[number, number]} the width and height of the passage's box */
  measure() {
    return [this.width, this.lines.length * this.pitch];
  }

  /**
   * @param {number} offset in UTF-16 units
   * @returns {[number, number]} from the top left of the box to the top of a caret there
   */
  locate(offset) {
    const number = this.lines.filter((line) => line.start <= offset).length - 1;
    const { text, start, width, direction } = this.lines[number];
    const along = this.widthOf(text.slice(0, offset - start));
    return [this.align * (this.width - width) + (direction === 'rtl' ? width - along : along), number * this.pitch];
  }

  /**
   * @param {Uint8Array} ink red, green and blue
   * @param {number} width in pixels
   * @param {number} height in pixels
   * @param {number} em in pixels
   * @param {number} margin
   * @returns {Uint8ClampedArray} RGBA with straight alpha
   */
  draw(ink, width, height, em, margin) {
    const { pen } = this;
    Object.assign(pen.canvas, { width, height });
    this.readyPen();
    pen.scale(em / EM, em / EM);
    pen.fillStyle = `rgb(${ink.join()})`;
    this.lines.forEach((line, number) => {
      const left = margin + this.align * (this.width - line.width);
      pen.direction = line.direction;
      pen.fillText(this.withoutTabs(line.text), EM * left, EM * (margin + BASELINE + number * this.pitch));
    });
    return pen.getImageData(0, 0, width, height).data;
  }
}
