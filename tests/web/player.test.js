// The player: live pages under a sub-path of a plain server, alone and in a frame, and the API that the studio uses.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import { build, openPage, root, scratch, troupe, waitFor, writeFile } from './harness.js';

const server = http.createServer((request, response) => {
    const file = path.join(scratch, new URL(request.url, 'http://x').pathname);
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { 'Content-Type': file.endsWith('.html') ? 'text/html' : 'text/javascript' }).end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close());

fs.mkdirSync(`${scratch}/site`);

function exportLive(name, script) {
    const words = ['export', writeFile(`${name}.tcl`, script), '--live', '--frames', '1', '-o', `${scratch}/site/${name}`];
    execFileSync(troupe, words, { env: { ...process.env, XDG_CACHE_HOME: `${scratch}/cache` }, stdio: 'pipe' });
}

/** Gives the page, whose `lines` gathers what the script prints. */
async function open(t, file, options = {}) {
    const lines = [];
    const prepare = (page) => {
        page.on('console', (message) => message.type() === 'log' && lines.push(message.text()));
        return options.prepare?.(page);
    };
    const url = `http://127.0.0.1:${server.address().port}/site/${file}?quality=low`;
    const page = await openPage(url, { viewport: { width: 480, height: 360 }, ...options, prepare });
    t.after(() => page.context().close());
    return Object.assign(page, { lines });
}

const started = async (frame) => assert.ok(await frame.evaluate(async () => Boolean((window.player = await window.playing))));

const mouseOf = ({ mouse }) => ({
    press: (x, y) => mouse.move(x, y).then(() => mouse.down()),
    move: (x, y) => mouse.move(x, y),
    release: () => mouse.up(),
});

async function fingerOf(page) {
    const input = await page.context().newCDPSession(page);
    const send = (type, touchPoints) => input.send('Input.dispatchTouchEvent', { type, touchPoints });
    return {
        press: (x, y) => send('touchStart', [{ x, y }]),
        move: (x, y) => send('touchMove', [{ x, y }]),
        release: () => send('touchEnd', []),
    };
}

async function middleOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
}

exportLive('pendulum', `${fs.readFileSync(`${root}/scenes/pendulum.tcl`, 'utf8')}\non exitframe { puts "$running $angle" }`);

/** The middle of the red pixels in the next picture. */
function findBall(page) {
    const find = (resolve) => {
        const canvas = document.getElementById('canvas');
        const before = window.player.measure().drawings;
        const stop = window.player.on('frame', () => {
            if (window.player.measure().drawings === before) return;
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
            copy.drawImage(canvas, 0, 0);
            const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height);
            const red = [];
            for (let i = 0; i < data.length; i += 4) if (data[i] > 150 && data[i] > 2 * data[i + 1]) red.push(i / 4);
            const mean = (of) => red.reduce((sum, at) => sum + of(at), 0) / red.length;
            stop();
            resolve([mean((at) => at % width), mean((at) => Math.floor(at / width))]);
        });
    };
    return page.evaluate(`new Promise(${find})`);
}

test('the pendulum works by mouse and by touch', async (t) => {
    const page = await open(t, 'pendulum/index.html', { hasTouch: true });
    const latest = () => page.lines.at(-1)?.split(' ').map(Number) ?? [];
    await started(page);
    for (const pointer of [mouseOf(page), await fingerOf(page)]) {
        await pointer.press(...(await middleOf(page.getByLabel('Swinging'))));
        await pointer.release();
        await waitFor(() => latest()[0] === 0, 'the pendulum to stop');
        const [x, y] = await findBall(page);
        await pointer.press(x, y);
        for (const share of [0.3, 0.6, 1]) await pointer.move(x + (20 - x) * share, y - 40);
        await waitFor(() => latest()[1] < -0.75, 'the ball to follow');
        await pointer.release();
        await waitFor(() => latest()[1] > -0.6, 'the ball to swing back');
    }
    assert.deepEqual(page.problems, []);
});

exportLive(
    'box',
    `SetCameraPosition 0 0 10
     CreateCube 2 2 2 -name box -at {0 0 0}
     on drag -object box {point} { SetObject box -at $point; puts dragged }
     on keydown -key f { error "no <b>good</b>" }
     on keydown -key q { StopMovie }
     on keydown -key m { SetObject box [string reverse ssam-] 1 }
     on keydown -key a {user} { puts "answer [Ask $user Why?]" }
     on stopmovie { puts stopped }
     puts "one\\ntwo é"`,
);

test('a live page prints, rests, follows a drag at once, shows faults, and ends', async (t) => {
    const page = await open(t, 'box/index.html');
    await started(page);
    assert.deepEqual(page.lines, ['one', 'two é']);
    assert.deepEqual(await page.locator('#canvas').boundingBox(), { x: 0, y: 0, width: 480, height: 360 });
    assert.equal(await page.getByRole('button').count(), 0);

    const isIdle = async ({ player } = window) => {
        const before = player.measure().drawings;
        for (let i = 0; i < 5; i++) await new Promise((resolve) => player.on('frame', resolve));
        return before > 0 && player.measure().drawings === before;
    };
    await waitFor(() => page.evaluate(isIdle), 'the drawing to stop');

    await mouseOf(page).press(240, 180);
    await page.mouse.move(260, 180);
    await waitFor(() => page.lines.includes('dragged'));
    const movesInNextPicture = async ({ player } = window) => {
        // No other step may come first, and a frame must be due.
        player.isResting = true;
        await new Promise((resolve) => setTimeout(resolve, 50));
        player.isResting = false;
        const before = player.measure().drawings;
        let hasMoved = false;
        player.on('output', () => (hasMoved = true));
        player.pointerMove(300, 180);
        player.step(true);
        await null;
        return { hasMoved, drawings: player.measure().drawings - before };
    };
    assert.deepEqual(await page.evaluate(movesInNextPicture), { hasMoved: true, drawings: 1 });
    await page.mouse.up();

    await page.keyboard.press('f');
    await page.getByText('box.tcl:4: no <b>good</b>').waitFor();
    await page.keyboard.press('q');
    await page.getByRole('button', { name: 'Play again' }).click();
    await waitFor(() => page.lines.at(-1) === 'two é');
    assert.deepEqual(page.lines.slice(-3), ['stopped', 'one', 'two é']);

    await page.keyboard.press('m');
    await page.getByText('exported without physics').waitFor();
});

writeFile(
    'site/article.html',
    `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
     <body style="margin: 0; height: 3000px">
     <iframe src="box/index.html?quality=low" sandbox="allow-scripts allow-same-origin" width="400" height="300" style="border: 0"></iframe>`,
);

test('in a frame, it leaves scrolling to the page, and rests out of view', async (t) => {
    const page = await open(t, 'article.html', { hasTouch: true });
    const frame = page.frames()[1];
    const finger = await fingerOf(page);
    const scrolled = () => page.evaluate(() => scrollY);
    const swipeUp = async (x, y) => {
        await finger.press(x, y);
        for (const by of [20, 40, 60, 80]) await finger.move(x, y - by);
    };
    await started(frame);
    await frame.waitForFunction(() => window.player.measure().drawings);

    await swipeUp(200, 150);
    await waitFor(() => page.lines.includes('dragged'));
    await finger.release();
    assert.equal(await scrolled(), 0, 'a finger on the box');

    await page.mouse.click(30, 200);
    await page.keyboard.press('a');
    await frame.getByLabel('Why?').and(frame.locator('input')).fill('because');
    await page.keyboard.press('Enter');
    await waitFor(() => page.lines.includes('answer because'), 'an answer, though the frame may not submit forms');

    await page.mouse.wheel(0, 40);
    await waitFor(async () => (await scrolled()) === 40, 'the wheel to scroll');

    await swipeUp(30, 200);
    await waitFor(async () => (await scrolled()) > 60, 'a finger to scroll');
    await finger.release();

    await page.evaluate(() => scrollTo(0, 2000));
    await waitFor(() => frame.evaluate(() => window.player.isResting));
    const frames = ({ player } = window) => {
        let count = 0;
        player.on('frame', () => count++);
        player.step(true);
        return count;
    };
    assert.equal(await frame.evaluate(frames), 0);
    await waitFor(() => page.evaluate(() => (scrollTo(0, 0), true)).then(() => frame.evaluate(frames)), 'it to play again');
    assert.deepEqual(page.problems, []);
});

test('it says what the browser lacks', async (t) => {
    for (const [spoil, words] of [
        [() => delete window.WebAssembly, 'It has no WebAssembly'],
        [() => (HTMLCanvasElement.prototype.getContext = () => null), 'It has no WebGL 2'],
    ]) {
        const page = await open(t, 'box/index.html', { prepare: (page) => page.addInitScript(spoil) });
        await page.getByText(words).waitFor();
    }
});

/** A bare page with a player, whose `play(how, text)` gives the outcome with what was printed. Assets come late. */
async function openApi(t) {
    const input = `import { createPlayer } from './runtime/platform/live/page/player.js'; window.createPlayer = createPlayer;`;
    writeFile('site/api.js', execFileSync('esbuild', ['--bundle'], { cwd: root, input }));
    for (const name of ['player.js', 'player.wasm']) writeFile(`site/${name}`, fs.readFileSync(`${build}/live/${name}`));
    writeFile('site/api.html', '<link rel="icon" href="data:,"><canvas></canvas><script src="player.js"></script><script src="api.js"></script>');
    exportLive('sound', 'PlaySound thud.wav');
    const { assets } = JSON.parse(/id="manifest">([^<]*)/.exec(fs.readFileSync(`${scratch}/site/sound/index.html`, 'utf8'))[1]);
    const page = await open(t, 'api.html');
    await page.evaluate(async (sound) => {
        const download = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
        const player = await window.createPlayer(document.querySelector('canvas'), {
            createModule: window.createPlayerModule,
            wasm: await download('player.wasm'),
            assets: async (location) => (location.endsWith('.wav') ? download(sound) : null),
            quality: 'low',
            allowance: 2,
        });
        window.player = player;
        window.printed = [];
        player.on('output', ({ text }) => window.printed.push(text));
        window.play = async (how, text) => {
            window.printed = [];
            const outcome = await player[how]({ script: 'main.tcl', files: new Map([['main.tcl', new TextEncoder().encode(text)]]) });
            return { ...outcome, title: player.state.title, printed: window.printed };
        };
    }, `sound/${Object.values(assets)[0]}`);
    return page;
}

test('a reload is staged, a top level gets late assets, and no script holds the tab', async (t) => {
    const page = await openApi(t);
    const play = (how, text) => page.evaluate((words) => window.play(...words), [how, text]);
    const first = await play('run', 'puts a; PlaySound a.wav; PlaySound b.wav; SetStage -title first; puts b');
    assert.deepEqual(first, { ok: true, fault: null, title: 'first', printed: ['a', 'b'] });

    const fault = 'main.tcl:2: oops';
    assert.deepEqual(await play('reload', 'puts c\nerror oops'), { ok: false, fault, title: 'first', printed: ['c', fault] });
    assert.match((await play('reload', 'LoadModel x.glb')).fault, /^main.tcl:1: .*"x.glb": there is no such file/);
    const endless = await play('reload', '\nwhile 1 { catch { while 1 {} } }');
    assert.match(endless.fault, /^main.tcl:2: .*2 s/);
    assert.equal(endless.title, 'first');

    const mended = await play('reload', 'PlaySound c.wav; puts d; Wait 0.01; PlaySound d.wav; puts e');
    assert.equal(mended.fault, null);
    await page.waitForFunction(() => window.printed.join() === 'd,e' && !window.player.state.fault);

    await assert.rejects(play('run', 'binary format a2145000000 x'), /used up all the memory/);
});

exportLive(
    'surface',
    `CreateSlider height 0 4 -value 1 -label Height
     CreateAxes -name axes -x {-2 2} -y {-2 2} -z {0 5}
     PlotFunction axes {$height + 0 * sin($x * $y)} -name land
     proc half {x} { expr {$x / 2} }
     on keydown -key m { AnimateObject land -formula {[half $height]} -over 0.2 }
     on keydown -key e { catch {SetObject land -formula [string repeat \\[ 500]} message; puts $message }
     on enterframe { puts [format "top %.1f" [lindex [GetObjectBounds land] 4]] }`,
);

test('a surface follows its slider, morphs, and refuses a wrong formula', async (t) => {
    const page = await open(t, 'surface/index.html');
    await started(page);
    await waitFor(() => page.lines.includes('top 1.0'));
    await page.getByLabel('Height').press('End');
    await waitFor(() => page.lines.includes('top 4.0'));
    await page.mouse.click(240, 340);
    await page.keyboard.press('e');
    await waitFor(() => page.lines.some((line) => line.includes('missing close-bracket')));
    await page.keyboard.press('m');
    await waitFor(() => page.lines.slice(-3).every((line) => line === 'top 2.0'));
    assert.deepEqual(page.problems, []);
});
