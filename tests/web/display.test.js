// The canvas's size and quality, and the breaking of lines.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { breakLines, cssFont } from '../../runtime/platform/web/page/typesetter.js';
import { openCanvas } from './canvas.js';
import { hostScript, waitFor } from './harness.js';

const SPINNING = 'CreateCube 1 1 1 -name box; on enterframe {} { TurnObject box 1 }';
const viewport = { width: 200, height: 100 };

const canvasSize = (page) => page.evaluate(() => ['width', 'height'].map((side) => document.querySelector('canvas')[side]).join('x'));
const hasShadows = (page) => page.evaluate(() => window.fragmentShaders.map((source) => source.includes('#define SHADOWS 1')));

/** Runs in the page: a slow GPU. */
function slowDown() {
    const gl = WebGL2RenderingContext.prototype;
    const { blitFramebuffer, getParameter } = gl;
    gl.getParameter = function (name) {
        return name === 0x9246 ? 'A slow card' : getParameter.call(this, name);
    };
    gl.blitFramebuffer = function (...values) {
        for (const end = performance.now() + 60; performance.now() < end; );
        blitFramebuffer.apply(this, values);
    };
}

test("the picture has the screen's pixels, and follows the canvas", async (t) => {
    const page = await openCanvas(await hostScript('CreateCube 1 1 1'), 'low', { viewport, deviceScaleFactor: 1.5 });
    t.after(() => page.close());
    await waitFor(async () => (await canvasSize(page)) === '300x150' && (await hasShadows(page)).length);
    await page.setViewportSize({ width: 120, height: 160 });
    await waitFor(async () => (await canvasSize(page)) === '180x240');
    assert.deepEqual(page.problems, []);
});

test('slow frames cost first the shadows and then pixels, unless the quality is fixed', async (t) => {
    const host = await hostScript(SPINNING);
    const fixed = await openCanvas(host, 'high', { viewport, initScript: slowDown });
    const page = await openCanvas(host, 'auto', { viewport, initScript: slowDown });
    t.after(() => Promise.all([page.close(), fixed.close()]));
    await waitFor(async () => (await canvasSize(page)) === '100x50');
    const shadows = await hasShadows(page);
    assert.deepEqual([shadows.includes(true), shadows.at(-1)], [true, false]);
    assert.equal(await canvasSize(fixed), '200x100');
});

test('lines break between words, and within only those that are too long', () => {
    const wrap = (text, width) => breakLines(text, width, (line) => [...line].length);
    assert.deepEqual(wrap('one two three', 7), ['one two ', 'three']);
    assert.deepEqual(wrap('a abcdefgh b', 5), ['a ', 'abcde', 'fgh b']);
    assert.deepEqual(wrap('日本語。です', 3), ['日本', '語。で', 'す']);
    assert.deepEqual(wrap('👨‍👩‍👧👍🏽', 1), ['👨‍👩‍👧', '👍🏽']);
});

test("a font's description becomes a canvas's font", () => {
    assert.match(cssFont('Noto Serif Bold Italic'), /^italic 700 64px "Noto Serif", /);
    assert.match(cssFont('Monospace'), /^normal 400 64px monospace, /);
    assert.equal(cssFont('semi-bold'), 'normal 600 64px "Noto Sans", sans-serif');
    assert.match(cssFont('a"b\\'), /px "ab", /);
});
