// A newcomer's first hour in the studio, from the tutorial to a page of their own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { openPage, root, scratch, waitFor, withQuery } from './harness.js';
import * as studio from './studio_page.js';

const { append, downloadBy, drop, openStudio, press, run, script, see, studioFile, whenOpen, write } = studio;
const site = await studio.serveStudio();
const blocks = Array.from(
    fs.readFileSync(`${root}/docs/tutorial.md`, 'utf8').matchAll(/```tcl\n(.*?)```/gs),
    (match) => match[1],
);

/** Runs in the page. Counts the pixels of the rover's orange, the ground's green and a pure blue. */
async function countColors(bytes) {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, picture.width, picture.height);
    const counts = { orange: 0, green: 0, blue: 0 };
    for (let i = 0; i < data.length; i += 4) {
        const [r, g, b] = data.subarray(i, i + 3);
        if (r > 120 && g > 0.5 * r && g < 0.75 * r && b < 0.35 * r) counts.orange++;
        if (g > 1.15 * r && g > 1.15 * b && g > 100) counts.green++;
        if (b > 100 && r < 60 && g < 60) counts.blue++;
    }
    return counts;
}

const colorsIn = (page, bytes) => page.evaluate(countColors, [...bytes]);
const hasRover = ({ orange, green }) => orange > 20 && green > 2000;
const whenShows = (page, selector, isRight) =>
    waitFor(
        async () => isRight(await colorsIn(page, await page.locator(selector).screenshot())),
        `${isRight} in the picture`,
    );

/** Types a command in the message window, and gives its result. */
async function answerTo(page, command) {
    await page.getByRole('tab', { name: 'Messages' }).click();
    await press(page, 'Clear');
    await page.getByLabel('Command', { exact: true }).fill(command);
    await page.keyboard.press('Enter');
    return page.locator('#log div:not(.typed)').first().textContent();
}

let link, livePage;

test('a newcomer in the studio', async (t) => {
    const page = await openStudio(site.url);
    t.after(() => page.context().close());

    await t.test('fetches under 2 MB before the first picture', async () => {
        await page.locator('#scene[aria-busy=false]').waitFor();
        const names = new Set(
            site.asked.slice(
                0,
                site.asked.includes('service_worker.js') ? site.asked.indexOf('service_worker.js') : undefined,
            ),
        );
        const size = [...names].reduce((sum, name) => sum + gzipSync(studioFile(name)).length, 0);
        t.diagnostic(`${size} bytes, gzipped`);
        assert.ok(names.has('player-full.wasm') && size < 2e6, `${size} bytes`);
    });

    await t.test('follows the tutorial, and drives the rover', async () => {
        await press(page, 'Projects and examples');
        await press(page, 'New project');
        await studio.whenScriptIs(page, '');
        for (const block of blocks) {
            await append(page, block);
            assert.deepEqual(await run(page), []);
        }
        await whenShows(page, '#stage', hasRover);
        await page.locator('#stage').click();
        await page.keyboard.down('ArrowUp');
        await page
            .locator('#scene iframe')
            .contentFrame()
            .locator('canvas')
            .first()
            .evaluate(async () => {
                for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame);
            });
        await page.keyboard.up('ArrowUp');
        assert.ok(Number(await answerTo(page, 'lindex [GetObjectPosition rover] 2')) > 0);
    });

    await t.test('makes a mistake, keeps the last good scene, and mends it', async () => {
        const line = blocks.join('').split('\n').length;
        await append(page, 'CreateCube 1 1 1 -name box -at {2 1 2} -colr blue\n');
        await see(page, 'This is the last scene that worked.');
        assert.match(
            await page.locator('#mistakes').textContent(),
            new RegExp(`^Line ${line} .*unknown option "-colr"`),
        );
        assert.equal(await page.locator('.cm-lintRange-error').textContent(), '-colr');
        await whenShows(page, '#stage', hasRover);
        await press(page, 'Change to -color');
        await whenShows(page, '#stage', ({ blue }) => blue > 20);

        await append(page, 'on enterframe {\n    TurnObject nobody 1\n}');
        await see(page, new RegExp(`^Line ${line + 2} .*nobody`));
        await press(page, 'Undo');
        await page.locator('#mistakes:empty').waitFor({ state: 'attached' });
    });

    await t.test('changes an object in the inspector, and keeps the change', async () => {
        await run(page);
        await page.getByRole('tab', { name: 'Inspector' }).click();
        await page.getByRole('button', { name: 'shape', exact: true }).first().click();
        await page.getByLabel('-yaw', { exact: true }).fill('1');
        await page.keyboard.press('Enter');
        await see(page, /^-yaw 1To keep this, put it on the line/);
        await press(page, 'box shape');
        await page.locator('#object-name', { hasText: 'box' }).waitFor();
        await page.getByLabel('-yaw', { exact: true }).fill('45');
        await page.keyboard.press('Enter');
        await press(page, 'Keep it in my script');
        assert.match(await script(page), /SetObject box -yaw 45\n$/);
        assert.deepEqual(await run(page), []);
    });

    await t.test('takes a link, a picture and a live page', async () => {
        await press(page, 'Share');
        link = await page.getByLabel('Link', { exact: true }).inputValue();
        await page.keyboard.press('Escape');
        await press(page, 'Download');
        assert.ok(hasRover(await colorsIn(page, fs.readFileSync(await downloadBy(page, /^Picture/, scratch)))));
        await press(page, 'Download');
        livePage = await downloadBy(page, /^Live page/, scratch);
    });

    await t.test('works offline, with a picture that is dropped in', async () => {
        await page.locator('#offline:not([hidden])').waitFor({ state: 'attached' });
        await write(page, 'SetCameraPosition 0 1 4; CameraPointAt 0 1 0; LoadModel robot.gltf -at {3 0 0} -fit 1');
        site.isDown = true;
        await page.reload();
        await whenOpen(page);
        const picture = await page.evaluate(async () => {
            const canvas = new OffscreenCanvas(8, 8);
            Object.assign(canvas.getContext('2d'), { fillStyle: 'blue' }).fillRect(0, 0, 8, 8);
            return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
        });
        await drop(page, { 'My sky.png': picture });
        await press(page, 'Use it in my script');
        assert.deepEqual(await run(page), []);
        await whenShows(page, '#stage', ({ blue }) => blue > 500);
    });

    await t.test('is offered a new version of the studio', async () => {
        site.isDown = false;
        await press(page, 'Stop');
        site.replaced['index.html'] = String(studioFile('index.html')).replace('Big scene', 'Bigger scene');
        site.replaced['service_worker.js'] = String(studioFile('service_worker.js')).replace(/(version"?:")/, '$1next');
        await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
        await press(page, 'Use it now');
        await see(page, 'Bigger scene');
        await see(page, 'My-sky.png');
    });
});

test('the link plays in a fresh profile', async (t) => {
    const page = await openStudio(withQuery(link));
    t.after(() => page.context().close());
    await whenShows(page, '#stage', hasRover);
    assert.match(await script(page), /^SetStage -background skyblue/);
});

test('the live page plays from disk', async (t) => {
    const page = await openPage(withQuery(pathToFileURL(livePage).href));
    t.after(() => page.context().close());
    await whenShows(page, 'html', hasRover);
    assert.deepEqual(page.problems, []);
});
