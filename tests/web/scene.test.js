// The studio's scene: a script in a sandboxed frame, as the editor works it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Guard } from '../../runtime/platform/studio/scene/guard.js';
import { openPage, root, waitFor, writeFile } from './harness.js';
import { base, openScene, requests } from './scene_page.js';

const RED = [255, 0, 0];
const BLUE = [0, 0, 255];

/** A cube in the middle of the picture. */
const cube = (options) => `CreateCube 2 2 2 -name box -unlit 1 ${options}; SetCameraPosition 0 0 6; CameraPointAt 0 0 0\n`;

const page = await openScene({ allowance: 1.5 });
after(() => page.close());

/** A PNG of one colour, as an array of bytes. */
const pictureOf = (color) =>
    page.evaluate(async (fillStyle) => {
        const context = Object.assign(new OffscreenCanvas(3, 2).getContext('2d'), { fillStyle });
        context.fillRect(0, 0, 3, 2);
        return [...new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer())];
    }, color);

test('an edit is shown, and a mistake keeps the last good scene and names its file and line', async () => {
    assert.deepEqual(await page.run(cube('-color red') + 'puts "héllo <b>"'), { ok: true, fault: null });
    assert.deepEqual(await page.middle(), RED);
    assert.deepEqual(await page.heard('output'), [{ text: 'héllo <b>', isError: false }]);
    const { ok, fault } = await page.run(cube('-color blue') + 'source parts/more.tcl', { 'parts/more.tcl': '\n\nerror broken' });
    assert.deepEqual({ ok, fault }, { ok: false, fault: { file: 'parts/more.tcl', line: 3, message: 'broken' } });
    assert.deepEqual(await page.middle(), RED);
    await page.run(cube('-color blue') + 'on enterframe {\n    error later\n}');
    assert.deepEqual(await page.middle(), BLUE);
    await waitFor(async () => (await page.heard('fault')).some(({ line, message }) => line === 3 && message === 'later'));
});

test('check finds mistakes in every file without running any', async () => {
    const findings = await page.evaluate(() =>
        window.scene.check(window.project('puts ran\nsource more.tcl\nCreateCub 1 1 1', { 'more.tcl': 'TurnObject' })),
    );
    assert.deepEqual(findings.map(({ file, line }) => `${file}:${line}`), ['main.tcl:3', 'more.tcl:1']);
    assert.match(findings[0].message, /CreateCube/);
    assert.ok(!(await page.heard('output')).some(({ text }) => text === 'ran'));
});

test('the message window and the inspector work the running script', async () => {
    await page.run(cube('-color red') + 'CreateSphere 0.1 -name {odd[name]} -parent box');
    assert.equal(await page.answer('expr {2**40 + 5}'), '1099511627781');
    assert.equal(await page.call('evaluate', 'if 1 {'), false);
    assert.deepEqual(await page.call('complete', 'set é [TurnOb'), { start: 7, words: ['TurnObject'] });

    const box = (await page.call('objects')).objects.find(({ name }) => name === 'box');
    const [part] = (await page.call('objects', box.id)).objects;
    assert.deepEqual((await page.call('describe', part.id)).ancestors, [box.id]);
    assert.equal(await page.call('setProperty', part.id, '-at', '0 0.5 0'), 'SetObject box/odd\\[name\\] -at {0 0.5 0}');
    await assert.rejects(page.call('setProperty', box.id, '-color', '[exit]'), /\[exit\]/);
    await page.call('setProperty', box.id, '-color', 'blue');
    assert.deepEqual(await page.middle(), BLUE);
    const { properties } = await page.call('describe', box.id);
    assert.deepEqual(properties.find(({ name }) => name === '-color'), { name: '-color', value: '#0000ff', notable: true });

    await page.call('inspect', true);
    await page.mouse.click(160, 120);
    assert.deepEqual(await waitFor(async () => (await page.heard('pick'))[0]), { id: box.id });
    await page.mouse.move(160, 150);
    await page.mouse.down();
    await page.keyboard.down('Shift');
    await page.mouse.move(160, 100, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.up('Shift');
    assert.match((await waitFor(async () => (await page.heard('moved'))[0])).command, /^SetObject box -at \{0 \d[.\d]* 0\}$/);
    await page.call('inspect', false);
});

test("a script reaches only its project's files, and its frame neither the page nor the network", async () => {
    await page.run(cube(''), { 'notes.txt': 'mine' });
    assert.equal(await page.answer('read [open notes.txt]'), 'mine');
    for (const command of ['open notes.txt w', 'open /dev/stdin', 'exec ls', 'socket 127.0.0.1 1', 'interp create']) {
        assert.match(await page.answer(command), /a script in the studio may not/, command);
    }
    assert.match(await page.answer(`SetObject box -texture ${base}/asked-by-script`), /loads nothing from the web/);
    const reach = await page.frames()[1].evaluate(async (address) => {
        const attempts = { page: () => parent.document, storage: () => localStorage, network: () => fetch(address, { mode: 'no-cors' }) };
        const reached = [];
        for (const [name, attempt] of Object.entries(attempts)) await Promise.resolve().then(attempt).then(() => reached.push(name), () => {});
        return reached;
    }, `${base}/asked-by-frame`);
    assert.deepEqual(reach, []);
    assert.deepEqual(requests.filter((url) => url.includes('asked')), []);
});

test('dropped pictures and sounds are assets, and other files say why they are not', async () => {
    const script = cube('-color white -texture skin.png') + 'PlaySound thud.wav';
    const thud = [...fs.readFileSync(path.join(root, 'lib/assets/thud.wav'))];
    for (const [color, expected] of [['red', RED], ['blue', BLUE]]) {
        assert.deepEqual(await page.run(script, { 'skin.png': await pictureOf(color), 'thud.wav': thud }), { ok: true, fault: null });
        assert.deepEqual(await page.middle(), expected);
    }
    assert.match((await page.run(script, { 'skin.png': 'not a picture' })).fault.message, /skin\.png.*it is damaged/);
    assert.match((await page.run(script)).fault.message, /skin\.png.*no such file/);
    assert.match((await page.run('LoadModel car.obj', { 'car.obj': 'v 0 0 0' })).fault.message, /troupe studio FOLDER/);
});

test('the page hears of Ctrl+Enter and of dragged files, which only the frame sees', async () => {
    await page.mouse.click(5, 5);
    await page.keyboard.press('Control+Enter');
    await page.frames()[1].evaluate(() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([], 'skin.png'));
        document.body.dispatchEvent(new DragEvent('dragenter', { dataTransfer, bubbles: true }));
    });
    await waitFor(async () => (await page.heard('rerun')).length && (await page.heard('drag')).length);
});

test('the bundled samples load by name, also a name that is worked out', async () => {
    const script = 'LoadRooms annex.dat; LoadModel robot.gltf; PlaySound [string cat chime .ogg]';
    assert.deepEqual(await page.run(script), { ok: true, fault: null });
});

test('a live page plays from disk, and holds neither a database nor a picture that was since removed', async () => {
    const files = { 'skin.png': await pictureOf('red'), 'old.world': 'SQLite format 3' };
    assert.equal((await page.run(cube('-texture private.png'), { 'private.png': files['skin.png'] })).ok, true);
    const html = await page.evaluate(
        async ([...given]) => (await window.scene.livePage(window.project(...given))).text(),
        [cube('-texture skin.png') + 'puts "texture [GetObject box -texture]"', files],
    );
    assert.deepEqual(html.match(/old\.world|private\.png/g), null);
    const lines = [];
    const prepare = (opening) => opening.on('console', (message) => lines.push(message.text()));
    const live = await openPage(`${pathToFileURL(writeFile('piece.html', html))}?quality=low`, { prepare, viewport: { width: 160, height: 120 } });
    await waitFor(() => lines.includes('texture skin.png'));
    await live.close();
});

test('a film shows the scene', async () => {
    await page.run(cube('-color red'));
    const [red, green, blue] = await page.evaluate(async () => {
        const video = Object.assign(document.createElement('video'), { muted: true });
        video.src = URL.createObjectURL(await window.scene.film({ seconds: 1 }));
        await video.play();
        await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        return window.middleOf(video);
    });
    assert.ok(red > 200 && green < 60 && blue < 60, `${red} ${green} ${blue}`);
});

test('long waits outside the script, as for the graphics driver, are not held against it', (t) => {
    let now = 0;
    let isInScript = false;
    let imports;
    t.mock.method(performance, 'now', () => now);
    t.mock.method(WebAssembly, 'instantiate', (module, given) => (imports = given));
    new Guard(8, () => isInScript, () => {}).instantiate(null, {});
    const waitRepeatedly = () => {
        for (let i = 0; i < 20; i++, now += 3000) imports.troupe.refuel();
    };
    waitRepeatedly();
    isInScript = true;
    assert.throws(waitRepeatedly, /cut off/);
});

test('an endless loop is stopped at its line, even inside catch', async () => {
    await page.run(cube('-color red'));
    const { fault } = await page.run('set n 0\nwhile 1 {catch {while 1 {puts [incr n]}}}');
    assert.deepEqual([fault.file, fault.line], ['main.tcl', 2]);
    assert.match(fault.message, /holding up/);
    assert.deepEqual(await page.middle(), RED);
    assert.match((await page.run('\nproc again {} {again}\nagain')).fault.message, /too many nested/);
});

test('a command that never returns is cut off at its line, and the last good scene comes back', async () => {
    await page.run(cube('-color blue'));
    const { fault } = await page.run('set text [string repeat a 60]\n\ncatch {string match *a*a*a*a*a*a*a*a*a*a*a*a*b $text}');
    assert.deepEqual([fault.file, fault.line], ['main.tcl', 3]);
    assert.deepEqual(await page.heard('halt'), [fault]);
    await waitFor(async () => String(await page.middle().catch(() => null)) === String(BLUE));
});
