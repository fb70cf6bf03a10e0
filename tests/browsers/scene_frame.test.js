// What the studio's scene asks of a browser: a sandboxed frame, decoders, a recorder, and a module that can be cut off.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../web/harness.js';
import { base, setUp } from '../web/scene_page.js';
import { testInBrowsers } from './harness.js';

/** Runs in the page. */
async function tryEverything(sound) {
    const { scene, project, middleOf } = window;
    const context = Object.assign(new OffscreenCanvas(2, 2).getContext('2d'), { fillStyle: 'blue' });
    context.fillRect(0, 0, 2, 2);
    const files = { 'skin.png': await (await context.canvas.convertToBlob()).arrayBuffer(), 'own.ogg': sound };
    const good = 'CreateCube 2 2 2 -unlit 1 -color white -texture skin.png; SetCameraPosition 0 0 6; CameraPointAt 0 0 0; PlaySound own.ogg';
    const { fault } = await scene.run(project(good, files));
    const hasFilm = (await scene.film({ seconds: 1 })).size > 0;
    const lines = [];
    for (const runaway of ['\nexpr {10**10**8}', '\n\nset s x; while 1 {append s $s}']) {
        lines.push((await scene.run(project(runaway, files))).fault.line);
    }
    await scene.check(project(good, files)); // its turn comes once the last good scene is back
    return { fault, hasFilm, lines, middle: await middleOf(await scene.picture()) };
}

testInBrowsers('the scene takes dropped files, is filmed, and outlives runaway scripts', async (page) => {
    await page.goto(`${base}/`);
    await page.evaluate(setUp, { quality: 'low' });
    const sound = [...fs.readFileSync(path.join(root, 'lib/assets/chime.ogg'))];
    assert.deepEqual(await page.evaluate(tryEverything, sound), { fault: null, hasFilm: true, lines: [2, 3], middle: [0, 0, 255] });
});
