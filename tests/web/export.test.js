// `troupe export`, and its folder in a browser, from a server that knows only the types that every server does.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ELSEWHERE, flick, launch, openPage, root, scratch, troupe, waitFor, writeFile } from './harness.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

const server = http.createServer((request, response) => {
    const file = path.join(scratch, new URL(request.url, 'http://any').pathname.replace(/\/$/, '/index.html'));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' });
    return response.end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close().closeAllConnections());

const run = (...words) => spawnSync(troupe, words, { cwd: scratch, encoding: 'utf8' });
const inScratch = (name) => path.join(scratch, name);
const listing = (folder) => fs.readdirSync(inScratch(folder)).sort();
const assets = (folder) => listing(folder).filter((name) => name.endsWith('.asset'));

function exportTo(folder, ...words) {
    const { status, stderr } = run('export', '-o', folder, ...words);
    assert.equal(status, 0, stderr);
}

async function watch(t, folder, query = 'paused', options = {}) {
    const page = await openPage(`http://${ELSEWHERE}:${server.address().port}/${folder}/?quality=low&${query}`, options);
    t.after(() => page.context().close());
    return page;
}

/** The strongest channel in the middle of the picture. */
async function colorSeen(page) {
    const shot = await page.locator('#picture').screenshot();
    const pixel = await page.evaluate(async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const pen = new OffscreenCanvas(1, 1).getContext('2d');
        pen.drawImage(image, -Math.floor(image.width / 2), -Math.floor(image.height / 2));
        return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }, [...shot]);
    return Math.max(...pixel) < 30 ? 'black' : ['red', 'green', 'blue'][pixel.indexOf(Math.max(...pixel))];
}

const sees = (page, color) => waitFor(async () => (await colorSeen(page)) === color, `the picture to be ${color}`);

writeFile(
    'story.tcl',
    `SetStage -size 400x300 -background black -title {<b>物語</b>}
    CreateCube 2 2 2 -at {0 0 0} -color red
    set far [CreateCube 2 2 2 -at {100 0 0} -color #00ff00]
    set first [CreateCamera -at {0 0 -10}]
    set second [CreateCamera -at {100 0 -10}]
    UseCamera $first
    Wait 4
    UseCamera $second
    Wait 8
    SetObject $far -color blue
    Wait 2`,
);
for (const name of ['chime.ogg', 'thud.wav']) fs.copyFileSync(path.join(root, 'lib/assets', name), inScratch(name));
writeFile('beep.tcl', 'PlaySound [lindex $argv 0]; Wait 1');
writeFile('fault.tcl', 'PlaySound chime.ogg; Wait 0.5; error broken');
writeFile('endless.tcl', 'puts running; flush stdout; on enterframe {after 5}');
exportTo('story', 'story.tcl');

test('it shows cuts and changes at their times, seeking either way', async (t) => {
    const page = await watch(t, 'story');
    await sees(page, 'red');
    assert.equal(await page.title(), '<b>物語</b>');
    const { width, height } = await page.locator('#picture').boundingBox();
    assert.ok(Math.abs(width / height - 4 / 3) < 0.01);
    for (const [time, color] of [['13', 'blue'], ['11', 'green'], ['3', 'red']]) {
        await page.getByRole('slider').fill(time);
        await sees(page, color);
    }
    assert.equal(await page.textContent('#time'), '0:03 / 0:14');
    assert.deepEqual(page.problems, []);
});

test('it stops at its end, unless it loops', async (t) => {
    const page = await watch(t, 'story', 'time=13.5');
    await page.getByText('0:14 / 0:14').waitFor();
    await page.getByRole('button', { name: 'Play' }).waitFor();
    await page.getByRole('button', { name: 'Loop' }).click();
    await page.getByRole('slider').fill('13.5');
    await page.keyboard.press('Space');
    await sees(page, 'red');
    await page.getByRole('button', { name: 'Pause' }).waitFor();
});

test('Space pauses after a click on any button', async (t) => {
    const page = await watch(t, 'story');
    const loop = page.getByRole('button', { name: 'Loop' });
    await loop.click();
    await page.keyboard.press('Space');
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    await page.keyboard.press('Space');
    await page.getByRole('button', { name: 'Play' }).waitFor();
    assert.equal(await loop.getAttribute('aria-pressed'), 'true');
});

test('sound shows as off while the browser blocks it, and its button then turns it on', async (t) => {
    // The driver's scripts count as gestures, so the browser's own rule would not hold.
    const blockUntilPressed = () => {
        const state = Object.getOwnPropertyDescriptor(BaseAudioContext.prototype, 'state').get;
        let isAllowed = false;
        addEventListener('pointerup', () => (isAllowed = true));
        Object.defineProperty(BaseAudioContext.prototype, 'state', {
            get() {
                return isAllowed ? state.call(this) : 'suspended';
            },
        });
    };
    const page = await watch(t, 'story', 'paused', { prepare: (blank) => blank.addInitScript(blockUntilPressed) });
    const mute = (pressed) => page.getByRole('button', { name: 'Mute', pressed });
    await mute(true).click();
    await mute(false).click();
    await mute(true).waitFor();
});

test('the camera is free while paused, by mouse, keys and fingers, and goes back', async (t) => {
    const page = await watch(t, 'story', 'paused', { hasTouch: true });
    const fingers = await page.context().newCDPSession(page);
    const touch = (type, ...xs) =>
        fingers.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
    const moves = [
        async () => {
            await page.mouse.move(320, 150);
            await page.mouse.down({ button: 'right' });
            await page.mouse.move(500, 150);
            await page.mouse.up({ button: 'right' });
        },
        () => page.keyboard.down('d'),
        async () => {
            await touch('touchStart', 150, 250);
            for (let x = 170; x <= 350; x += 20) await touch('touchMove', x, x + 100);
            await touch('touchEnd');
        },
    ];
    for (const move of moves) {
        await sees(page, 'red');
        await move();
        await sees(page, 'black');
        await page.keyboard.up('d');
        await page.getByRole('button', { name: 'Back to the script' }).click();
    }
    await sees(page, 'red');
    assert.deepEqual(page.problems, []);
});

test('captions go under the picture on an upright phone, and into it on its side', async (t) => {
    const words = 'One ball is <b>a hundred</b> times as heavy as the other. Which of the two lands first?';
    writeFile('spoken.tcl', `SetStage -background red; Caption {${words}} -anchor center -size 2 -backdrop blue -color blue -over 4; Wait 2`);
    exportTo('spoken', 'spoken.tcl');
    const page = await watch(t, 'spoken', 'paused&time=2', { viewport: { width: 320, height: 568 } });
    const caption = page.getByText(words);
    await caption.waitFor();
    await sees(page, 'red');
    const [picture, text, bar] = await Promise.all(['#picture', '#caption', '#controls'].map((id) => page.locator(id).boundingBox()));
    assert.ok(picture.y + picture.height <= text.y && text.y + text.height <= bar.y, JSON.stringify({ picture, text, bar }));
    const look = await caption.evaluate((p) => ({ size: getComputedStyle(p).fontSize, isWhole: p.scrollHeight === p.clientHeight }));
    assert.deepEqual(look, { size: '18px', isWhole: true });
    await page.setViewportSize({ width: 568, height: 320 });
    await sees(page, 'blue');
    assert.equal((await caption.boundingBox()).height, 1);
    await page.getByRole('slider').fill('5');
    await caption.waitFor({ state: 'detached' });
    assert.deepEqual(page.problems, []);
});

test('a stage that fits any shape fills the page above the buttons', async (t) => {
    writeFile('fitted.tcl', 'SetStage -fit contain; Wait 1');
    exportTo('fitted', 'fitted.tcl');
    const page = await watch(t, 'fitted', 'paused', { viewport: { width: 320, height: 568 } });
    await page.locator('#screen.filled').waitFor();
    const [picture, bar] = await Promise.all(['#picture', '#controls'].map((id) => page.locator(id).boundingBox()));
    assert.deepEqual(picture, { x: 0, y: 0, width: 320, height: bar.y });
});

test('a tap counts straight after a flick on the picture', async (t) => {
    const page = await watch(t, 'story', 'paused', { hasTouch: true, isMobile: true });
    await sees(page, 'red');
    await flick(page, page.locator('#picture'));
    await page.getByRole('button', { name: 'Loop' }).tap();
    await page.getByRole('button', { name: 'Loop', pressed: true }).waitFor();
});

test('a replay goes on through a fresh start of its script', async (t) => {
    writeFile('lap.tcl', 'SetStage -background red; Wait 0.5; SetStage -background blue; Wait 0.5; StopMovie');
    const hosting = ['--listen', '127.0.0.1:0', '--data', 'lap.world', '--record', 'lap.rec'];
    const host = launch(troupe, ['host', 'lap.tcl', ...hosting]);
    const starts = () => fs.readFileSync(inScratch('lap.rec'), 'utf8').match(/^script /gm)?.length;
    await host.next(/^listening/);
    await waitFor(() => starts() >= 3);
    await host.stop();
    exportTo('laps', 'lap.tcl', '--replay', 'lap.rec');
    const page = await watch(t, 'laps');
    for (const [time, color] of [['1.8', 'blue'], ['1.3', 'red'], ['0.8', 'blue'], ['0.3', 'red']]) {
        await page.getByRole('slider').fill(time);
        await sees(page, color);
    }
});

writeFile('narrated.tcl', 'Caption {Here is a landscape.} -voice en');

for (const [what, ...words] of [
    ['sound', 'beep.tcl', '--', 'chime.ogg'],
    ['narration', 'narrated.tcl'],
]) {
    test(`its ${what} is played`, async (t) => {
        exportTo(what, ...words);
        const listen = () => {
            const start = AudioBufferSourceNode.prototype.start;
            AudioBufferSourceNode.prototype.start = function (...when) {
                globalThis.wasHeard ||= this.buffer.getChannelData(0).some((sample) => sample > 0.05);
                start.apply(this, when);
            };
        };
        const page = await watch(t, what, 'paused&loop', { prepare: (fresh) => fresh.addInitScript(listen) });
        await page.getByRole('button', { name: 'Play' }).click();
        await waitFor(() => page.evaluate(() => globalThis.wasHeard), `the ${what}`);
    });
}

test('it says what is wrong with a missing asset, a cut film and a file address', async (t) => {
    exportTo('damaged', 'beep.tcl', '--', 'chime.ogg');
    fs.rmSync(inScratch(`damaged/${assets('damaged')[0]}`));
    const page = await watch(t, 'damaged');
    await page.getByText('.asset” could not be loaded: the server answered 404.').waitFor();
    fs.truncateSync(inScratch('damaged/film.reel'), 100);
    await page.reload();
    await page.getByText('“film.reel” cannot be played: it is cut short.').waitFor();
    await page.goto(pathToFileURL(inScratch('story/index.html')).href);
    await page.getByText('only from a web server').waitFor();
});

test('an export replaces the one before, and keeps other files', () => {
    writeFile('again/notes.txt', 'mine');
    exportTo('again', 'beep.tcl', '--', 'chime.ogg');
    const before = assets('again');
    exportTo('again', 'beep.tcl', '--', 'thud.wav');
    exportTo('fresh', 'beep.tcl', '--', 'thud.wav');
    assert.notDeepEqual(assets('again'), before);
    assert.deepEqual(listing('again'), [...listing('fresh'), 'notes.txt'].sort());
});

test('a file of the user that is in the way stops it', () => {
    writeFile('site/index.html', 'mine');
    const { status, stderr } = run('export', 'story.tcl', '-o', 'site');
    assert.equal(status, 1);
    assert.match(stderr, /index.html" is in the way/);
    assert.deepEqual(listing('site'), ['index.html']);
    assert.equal(fs.readFileSync(inScratch('site/index.html'), 'utf8'), 'mine');
});

test('a fault or an interruption leaves all as it was', async () => {
    const state = () => [listing('story'), fs.readFileSync(inScratch('story/film.reel'))];
    const before = state();
    for (const folder of ['story', 'never']) {
        assert.equal(run('export', 'fault.tcl', '-o', folder).status, 1);
        const exporter = launch(troupe, ['export', 'endless.tcl', '-o', folder]);
        await exporter.next(/running/);
        await exporter.stop('SIGINT');
        assert.match(exporter.errors.join(), /interrupted/);
    }
    assert.deepEqual(state(), before);
    assert.ok(!fs.existsSync(inScratch('never')));
});

test('it asks for a folder, a length within the limit, and the viewer', () => {
    assert.match(run('export', 'story.tcl').stderr, /-o DIR/);
    assert.match(run('export', 'story.tcl', '-o', 'long', '--duration', '7201').stderr, /at most 7200 seconds/);
    fs.copyFileSync(troupe, inScratch('troupe'));
    const alone = spawnSync(inScratch('troupe'), ['export', 'story.tcl', '-o', 'long'], { cwd: scratch, encoding: 'utf8' });
    assert.match(alone.stderr, /make web/);
    assert.ok(!fs.existsSync(inScratch('long')));
});

test('an export has the builds that are far from the spawn and the camera, and changes nothing', () => {
    writeFile('world.tcl', 'SetWorld; Persist visits 0; incr visits');
    execFileSync(troupe, ['run', 'world.tcl', '--headless', '--frames', '1', '--data', 'far.world'], { cwd: scratch });
    const spec = JSON.stringify({ what: 'sign', at: [64010, 0, 10], text: 'The far shore' });
    execFileSync('sqlite3', [inScratch('far.world'), `INSERT INTO builds VALUES (1, 1, 1000, 0, 64009, 9, 64011, 11, '${spec}', NULL)`]);
    const stored = fs.readFileSync(inScratch('far.world'));
    exportTo('far', 'world.tcl', '--data', 'far.world', '--duration', '0.2');
    assert.ok(fs.readFileSync(inScratch('far/film.reel')).includes('The far shore'));
    assert.deepEqual(fs.readFileSync(inScratch('far.world')), stored);
});
