// Bundled scenes as live pages, played as a person would. Each has a few lines added, which print what the test watches.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { root, scratch, waitFor, writeFile } from '../web/harness.js';
import { exportLive, middleOf, middleOfColor, play, printed, served, testInBrowsers } from './harness.js';

function exportScene(name, added, output = name) {
    const scene = fs.readFileSync(`${root}/scenes/${name}.tcl`, 'utf8');
    exportLive(writeFile(`${name}.tcl`, `on startmovie {${added}}\n${scene}`), output, '--frames', '1');
}

const numbers = (page, first) => printed(page, first)?.map(Number) ?? [];

const mouse = ({ mouse }) => ({
    type: 'mouse',
    press: (x, y) => mouse.move(x, y).then(() => mouse.down()),
    move: (x, y) => mouse.move(x, y),
    release: () => mouse.up(),
});
const finger = ({ touchscreen }) => ({
    type: 'touch',
    press: (x, y) => touchscreen.touchStart(x, y),
    move: (x, y) => touchscreen.touchMove(x, y),
    release: () => touchscreen.touchEnd(),
});

/** Presses Tab until the object of that name has the focus, which tells where it is drawn. */
async function findObject(page, name) {
    const focused = () =>
        page.evaluate(() => {
            const { value, textContent } = document.querySelector('.focused-object') ?? {};
            return `${value} ${textContent}`;
        });
    for (let before; !(before = await focused()).includes(name); ) {
        await page.keyboard.press('Tab');
        await waitFor(async () => (await focused()) !== before, `the focus to move on from ${before}`);
    }
    return middleOf(page, '.focused-object');
}

async function swingPendulum(page, url, pointer) {
    await play(page, url);
    await page.evaluate(() => addEventListener('pointerdown', (event) => console.log(`by ${event.pointerType}`), true));
    await pointer.press(...(await middleOf(page, '#mirrors input', 'Swinging')));
    await pointer.release();
    await waitFor(() => numbers(page, 'swing')[0] === 0, 'the pendulum to stop');
    const [x, y] = await middleOfColor(page, (red, green, blue) => red > 150 && green < red / 2 && blue < red / 2);
    await pointer.press(x, y);
    for (const share of [0.3, 0.6, 1]) await pointer.move(Math.round(x + (30 - x) * share), y - 40);
    await waitFor(() => numbers(page, 'swing')[1] < -0.75, 'the ball to follow the pointer');
    await pointer.release();
    await waitFor(() => numbers(page, 'swing')[1] > 0.3, 'the ball to swing across');
    assert.deepEqual(printed(page, 'by'), [pointer.type]);
}

const PENDULUM = 'on exitframe { puts "swing $::running $::angle" }';
exportScene('pendulum', PENDULUM);
exportScene('pendulum', PENDULUM, 'pendulum.html');
testInBrowsers('the pendulum works by mouse', (page) => swingPendulum(page, served('pendulum/'), mouse(page)));
testInBrowsers('the pendulum works by touch', (page) => swingPendulum(page, served('pendulum/'), finger(page)));
testInBrowsers('the pendulum works from disk', (page) =>
    swingPendulum(page, pathToFileURL(`${scratch}/pendulum.html`), mouse(page)),
);

exportScene(
    'minigolf',
    `on drag -object @putter -plane level {point} { puts "aim [Vector {$point - [GetObjectPosition cup1]}]" }
     on exitframe {time} {
         dict for {player round} $::rounds {
             if {$player} { puts "round [dict get $round hole] [dict get $round putts] [speedOf ball$player] $time" }
         }
     }`,
);

/** Drags from the ball, and corrects the aim until it is on the cup. */
async function putt(page) {
    const PIXELS_A_METRE = [25, 15];
    let [x, y] = await waitFor(() => middleOfColor(page, (red, green, blue) => Math.min(red, green) > 190 && blue < 175));
    await mouse(page).press(x, y);
    let miss = [0, 0, 1];
    while (Math.hypot(miss[0], miss[2]) > 0.1) {
        [x, y] = [x - miss[0] * PIXELS_A_METRE[0], y - miss[2] * PIXELS_A_METRE[1]];
        page.lines.length = 0;
        await page.mouse.move(x, y);
        miss = (await waitFor(() => printed(page, 'aim'))).map(Number);
    }
    await page.mouse.up();
}

testInBrowsers('a hole of minigolf is played', async (page) => {
    await play(page, served('minigolf/'));
    await page.mouse.click(...(await middleOf(page, '#mirrors button', 'Play')));
    const round = () => numbers(page, 'round');
    const began = await waitFor(() => round()[3], 'a round');
    await waitFor(() => round()[3] > began + 4.5, 'the camera to arrive, and the caption to go');
    for (let putts = 1; round()[0] === 1 && putts <= 5; putts++) {
        await putt(page);
        await waitFor(() => round()[1] === putts && (round()[0] === 2 || round()[2] < 0.1), 'the ball to stop');
    }
    assert.equal(round()[0], 2);
});

exportScene(
    'canoe',
    `on exitframe {time} {
         set canoe canoe[lindex [GetUsers] 0]
         if {![ObjectExists $canoe]} return
         set yaw [GetObject $canoe -yaw]
         puts "canoe [Vector {dot([GetObject $canoe -velocity], vec(sin($yaw / 57.3), 0, cos($yaw / 57.3)))}] $yaw"
     }`,
);

// Left alone it goes forward, and turns only to the left.
testInBrowsers('the canoe is paddled', async (page) => {
    await page.setViewport({ width: 400, height: 240 });
    await play(page, served('canoe/'));
    const canoe = () => numbers(page, 'canoe');
    await page.keyboard.down('s');
    await waitFor(() => canoe()[0] < 0, 'the canoe to go backwards');
    await page.keyboard.up('s');
    const yaw = canoe()[1];
    await page.keyboard.down('w');
    await page.keyboard.down('d');
    await waitFor(() => canoe()[0] > 0.3 && canoe()[1] < yaw - 10, 'the canoe to go forward and to the right');
});

exportScene('lanterns', 'on exitframe { puts "lanterns [lmap each [FindObjects @lantern] {GetObject $each -data}]" }');

testInBrowsers('a wish is there after a reload', async (page) => {
    const isAfloat = () => printed(page, 'lanterns')?.join(' ').includes('A kite, café');
    await page.setViewport({ width: 480, height: 300 });
    await play(page, served('lanterns/'));
    await page.mouse.click(...(await findObject(page, 'make a wish')));
    await waitFor(() => page.evaluate(() => document.activeElement.id === 'answer'), 'the question');
    await page.keyboard.type('A kite, café');
    await page.keyboard.press('Enter');
    await waitFor(isAfloat, 'the wish');
    await page.goto('about:blank');
    await play(page, served('lanterns/'));
    await waitFor(isAfloat, 'the wish after the reload');
});
