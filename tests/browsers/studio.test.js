// The studio's longer errands: every example, a runaway script, a film, touch, the keyboard alone, and a served folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launch, root, scratch, troupe, waitFor, withQuery, writeFile } from '../web/harness.js';
import * as studio from '../web/studio_page.js';

const { append, downloadBy, drop, press, run, script, see, whenSaved, write } = studio;
const { url } = await studio.serveStudio();
const whenRun = (page) => page.locator('#scene[aria-busy=false]').waitFor();
const log = (page) => page.locator('#log').textContent();

async function open(t, address, options) {
    const page = await studio.openStudio(address, options);
    t.after(() => page.context().close());
    await whenRun(page);
    return page;
}

test('by touch: an example, a runaway loop, stored data and a film', async (t) => {
    const page = await open(t, url, { hasTouch: true });
    const tap = (name) => page.getByRole('button', { name, exact: typeof name === 'string' }).tap();
    await tap('Projects and examples');
    await tap(/^hello/);
    await see(page, 'A cube that turns');
    await page.getByLabel('Run as I type').tap();
    await append(page, 'Persist runs 0; puts "run [incr runs]"\n');
    assert.deepEqual(await run(page), []);
    const lines = (await script(page)).split('\n').length;
    await append(page, 'while 1 {}');
    assert.match((await run(page))[0], new RegExp(`^Line ${lines} .*must Wait`));
    await tap('Undo');
    await tap('Stop');
    await see(page, 'Stopped.');
    await page.reload();
    await waitFor(async () => (await log(page)) === 'run 2');

    await tap('Download');
    await tap(/^Film/);
    const film = await downloadBy(page, '5 seconds', scratch);
    const frames = execFileSync('ffprobe', [
        '-v',
        'error',
        '-select_streams',
        'v',
        '-count_frames',
        '-show_entries',
        'stream=nb_read_frames',
        '-of',
        'csv=p=0',
        film,
    ]);
    assert.ok(parseInt(frames) > 0);
});

test('Tab reaches every part of the page, through the editor and the scene', async (t) => {
    const page = await open(t, `${url}#example=hello`);
    const reached = new Set();
    const focused = () =>
        page.evaluate(
            () => document.activeElement.id || document.activeElement.ariaLabel || document.activeElement.localName,
        );
    for (let i = 0; i < 40 && !reached.has('help-search'); i++) {
        if ((await focused()) === 'Script') await page.keyboard.press('Escape');
        await page.keyboard.press('Tab');
        reached.add(await focused());
    }
    const wanted = ['projects', 'share', 'download', 'add', 'Script', 'divider', 'run', 'help-tab', 'help-search'];
    assert.deepEqual(
        wanted.filter((name) => !reached.has(name)),
        [],
    );
});

test("a served folder's scripts and models run, and a link leaves its other files out", async (t) => {
    writeFile('folder/main.tcl', 'source part.tcl\nLoadModel mine.gltf\nputs main');
    writeFile('folder/part.tcl', 'puts part');
    for (let day = 1; day <= 200; day++) writeFile(`folder/diary/${day}.txt`, 'private');
    writeFile('folder/mine.gltf', fs.readFileSync(`${root}/lib/assets/urchin.gltf`));
    const folder = path.dirname(writeFile('folder/other.tcl', 'puts other'));
    const server = launch(troupe, ['studio', folder, '--listen', '127.0.0.1:0']);
    const page = await open(t, withQuery((await server.next(/^listening on /)).split(' ').pop()));
    await waitFor(async () => (await log(page)) === 'partmain');
    assert.deepEqual(await studio.fileNames(page), ['main.tcl', 'other.tcl', 'part.tcl', 'mine.gltf']);
    await press(page, 'Share');
    await see(page, 'their own copy of main.tcl, part.tcl.');
    await page.keyboard.press('Escape');
    await press(page, 'other.tcl');
    await waitFor(async () => (await log(page)) === 'other');
    await drop(page, { 'chime two.ogg': fs.readFileSync(`${root}/lib/assets/chime.ogg`) });
    await see(page, 'Added chime-two.ogg');
    await write(page, 'PlaySound chime-two.ogg');
    assert.deepEqual(await run(page), []);
    await whenSaved(page);
    assert.deepEqual(fs.readFileSync(`${folder}/chime-two.ogg`), fs.readFileSync(`${root}/lib/assets/chime.ogg`));
});

test('every example and scene starts with no mistake', async (t) => {
    const page = await open(t, url, { viewport: { width: 780, height: 300 } });
    const failures = [];
    for (const { name, kind, main } of JSON.parse(studio.studioFile('examples.json'))) {
        if (kind === 'starter') continue;
        await page.goto(`${url}#example=${name}`);
        await page.getByRole('button', { name: main, exact: true }).waitFor();
        await whenRun(page);
        failures.push(...(await page.locator('#mistakes li').allTextContents()).map((text) => `${name}: ${text}`));
    }
    assert.deepEqual(failures, []);
});
