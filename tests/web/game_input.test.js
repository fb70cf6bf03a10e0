// A script's keys and sticks on a phone, gamepads, and mouse look.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { hostScript, root, waitFor } from './harness.js';
import { button, join, measure, PHONE, stateOf } from './page.js';

/** `show` prints a value whenever it changes. */
const COMMON = `
    fconfigure stdout -buffering line
    proc rounded {numbers} { lmap n $numbers { expr {round(100 * $n) / 100.0 + 0} } }
    proc show {name value} {
        if {![info exists ::shown($name)] || $::shown($name) ne $value} { puts "$name [set ::shown($name) $value]" }
    }
`;
const KEYS = 'on keydown {key} { puts "down $key" }; on keyup {key} { puts "up $key" }';

/** Waits until each line has been printed since the previous call, in any order. */
async function hear(host, ...lines) {
    await waitFor(() => lines.every((line) => host.lines.includes(line)), lines.join(', '));
    host.lines.length = 0;
}

const keyButtons = (page) => page.locator('#keys button').allTextContents();

async function middleOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
}

test('on a phone, tanks has a stick and a few labelled buttons, which two thumbs work at once', async (t) => {
    const host = await hostScript(`${COMMON}${fs.readFileSync(`${root}/scenes/tanks.tcl`)}\n${KEYS}
        DeleteObject @tree
        on enterframe { if {[ObjectExists green]} { show driven [expr {[lindex [GetObjectPosition green] 2] > 1}] } }`);
    const page = await join(t, host.url, 'Thumb', { ...PHONE, viewport: { width: 390, height: 700 } });
    await page.locator('#stick', { hasText: 'Drive' }).waitFor();
    assert.deepEqual(await keyButtons(page), ['Aim left', 'Aim right', 'Camera', 'Fire']);
    for (const each of await page.locator('#keys button').all()) {
        const { y, width, height } = await each.boundingBox();
        assert.ok(Math.min(width, height) >= 44 && y > 550, `${await each.textContent()} is ${width}x${height} at ${y}`);
    }
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => input.send('Input.dispatchTouchEvent', { type, touchPoints });
    const stick = await middleOf(page.locator('#stick'));
    const thumb = { x: stick.x, y: stick.y - 45, id: 1 };
    await touch('touchStart', thumb);
    await touch('touchStart', thumb, { ...(await middleOf(button(page, 'Fire'))), id: 2 });
    await hear(host, 'driven 1', 'down space');
    await touch('touchEnd');
    await hear(host, 'up space');
    assert.deepEqual(page.problems, []);
});

test('the first tap after a mouse was used is over before the touch controls move anything', async (t) => {
    const host = await hostScript(`${COMMON} on userjoin {user} { puts "chose [Ask $user Which? -choices {one two three}]" }`);
    const page = await join(t, host.url, 'Thumb', PHONE);
    const isForTouch = () => page.locator('html.touch').count();
    await button(page, 'two').waitFor();
    await page.mouse.click(180, 150);
    await waitFor(async () => !(await isForTouch()));
    await page.evaluate(() =>
        addEventListener('click', () => (document.body.dataset.clickedAs = document.documentElement.className), { capture: true }),
    );
    await button(page, 'two').tap();
    await hear(host, 'chose two');
    assert.doesNotMatch(await page.locator('body').getAttribute('data-clicked-as'), /touch/);
    await waitFor(isForTouch);
});

test('a script that describes no key has buttons for those it names, and a description stays text', async (t) => {
    const host = await hostScript(`${COMMON}
        on enterframe { show held [lmap key {w up left r} {KeyPressed $key}] }
        on keydown -key escape {}
        on keydown -key r { DescribeKey space {<b>[Go]</b>}; on enterframe { show right [rounded [GetStick right]] } }`);
    const page = await join(t, host.url, 'Thumb', PHONE);
    await button(page, '←').waitFor();
    assert.deepEqual(await keyButtons(page), ['←', '↑', 'R']);
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => input.send('Input.dispatchTouchEvent', { type, touchPoints });
    // Its button goes while the finger is on it.
    await touch('touchStart', await middleOf(button(page, 'R')));
    await button(page, '<b>[Go]</b>').waitFor();
    await waitFor(() => host.lines.includes('held 0 0 0 1') && host.lines.findLast((line) => line.startsWith('held')) === 'held 0 0 0 0');
    await touch('touchEnd');
    assert.deepEqual(await keyButtons(page), ['<b>[Go]</b>']);
    await page.locator('#right-stick').waitFor();
    const { x, y } = await middleOf(page.locator('#right-stick'));
    await touch('touchStart', { x: x - 50, y });
    await hear(host, 'right -1.0 0.0');
    await touch('touchEnd');
    await hear(host, 'right 0.0 0.0');
    assert.equal(await page.locator('#stick').isVisible(), false);
    assert.deepEqual(page.problems, []);
});

/** Chromium has no virtual gamepad, so this stands in for its Gamepad API. */
function offerGamepad() {
    let pad = null;
    navigator.getGamepads = () => [null, pad];
    window.setGamepad = (state) => {
        const event = !state ? 'gamepaddisconnected' : pad ? 'change' : 'gamepadconnected';
        const buttons = Array.from({ length: 17 }, (_, place) => ({ pressed: Boolean(state?.down?.includes(place)) }));
        pad = state && { connected: true, mapping: 'standard', axes: state.axes ?? [0, 0, 0, 0], buttons };
        dispatchEvent(new Event(event));
    };
}

test('a gamepad walks, looks, presses keys and answers, and unplugging it releases everything', async (t) => {
    const host = await hostScript(`${COMMON}${KEYS}
        SetWorld
        CreateCube 400 0.2 400 -at {0 -0.1 0} -solid 1
        DescribeKey q Quiz; DescribeKey pad-x Quiz
        on enterframe { show left [rounded [GetStick]] }
        on keyup -key pad-x {user} { puts "answer [Ask $user Which? -choices {one two three}]" }`);
    const page = await join(t, host.url, 'Pad', { prepare: (fresh) => fresh.addInitScript(offerGamepad) });
    const set = (state) => page.evaluate((given) => window.setGamepad(given), state);
    const start = await measure(page);
    await set({ axes: [0, -0.575, 0.1, 0], down: [7, 16] });
    await hear(host, 'left 0.0 0.5', 'down pad-rt');
    await waitFor(async () => (await measure(page)).position[2] < start.position[2] - 0.3);
    assert.equal((await measure(page)).yaw, start.yaw);
    await set({ axes: [0, -1, 1, 0], down: [7, 2] });
    await waitFor(async () => (await measure(page)).yaw !== start.yaw);
    await set(null);
    await hear(host, 'left 0.0 0.0', 'up pad-rt', 'up pad-x');

    await button(page, 'two').waitFor();
    await set({ down: [15] });
    await waitFor(() => page.evaluate(() => document.activeElement.textContent.startsWith('one')));
    await set({ down: [13] });
    await waitFor(() => page.evaluate(() => document.activeElement.textContent.startsWith('two')));
    await set({ down: [0] });
    await waitFor(() => host.lines.includes('answer two'));
    assert.deepEqual(host.lines.filter((line) => line.startsWith('down')), []);

    await page.keyboard.press('F1');
    assert.deepEqual((await page.locator('#help-keys > *').allTextContents()).slice(0, 2), ['Q, Pad X', 'Quiz']);
    assert.deepEqual(page.problems, []);
});

const GALLERY = `${COMMON}
    SetWorld -spawn {0 0 0}
    CreateCube 40 0.2 40 -name floor -at {0 -0.1 0} -solid 1
    CreateCube 2 9 2 -name ahead -at {0 0 -5}
    CreateCube 2 9 2 -name beside -at {5 0 0}
    on userjoin {user} { SetUser $user -view first -mouselook 1 }
    on enterframe { foreach user [GetUsers] { show aim [rounded [lindex [GetUserAim $user] 1]] } }
    on mousedown {object button} { puts "pressed [GetObject $object -name] $button" }`;

test('with mouse look a click locks the pointer, which turns the view and clicks in the middle until it is freed', async (t) => {
    const host = await hostScript(GALLERY);
    const page = await join(t, host.url, 'Mouse');
    const isLocked = () => page.evaluate(() => Boolean(document.pointerLockElement));
    await hear(host, 'aim 0.0 0.0 -1.0');
    await waitFor(async () => (await stateOf(page)).actions.keys.some(({ id, shown }) => id === 'first_person' && !shown));
    await page.mouse.click(20, 300);
    await waitFor(isLocked);
    await page.mouse.down();
    await page.mouse.down({ button: 'right' });
    await page.mouse.up({ button: 'right' });
    await page.mouse.up();
    await waitFor(() => host.lines.some((line) => line.startsWith('pressed')));
    assert.equal(host.lines.find((line) => line.startsWith('pressed')), 'pressed ahead 1');
    await page.evaluate(() => document.pointerLockElement.dispatchEvent(new PointerEvent('pointermove', { pointerType: 'mouse', movementX: 600 })));
    await hear(host, 'aim 1.0 0.0 0.0');
    await page.mouse.down();
    await hear(host, 'pressed beside 1');
    await page.mouse.up();
    await page.keyboard.press('Escape');
    await waitFor(async () => !(await isLocked()));

    // A click that comes just after the pointer was freed may not lock it.
    await waitFor(async () => (await isLocked()) || page.mouse.click(20, 300));
    await page.keyboard.press('F2');
    await waitFor(async () => !(await isLocked()));
    assert.deepEqual(page.problems, []);
});

test('where the browser refuses the lock, and for a finger, clicks still reach the world', async (t) => {
    const host = await hostScript(GALLERY);
    const refuse = () => (Element.prototype.requestPointerLock = () => void setTimeout(() => document.dispatchEvent(new Event('pointerlockerror'))));
    const page = await join(t, host.url, 'Framed', { hasTouch: true, prepare: (fresh) => fresh.addInitScript(refuse) });
    await waitFor(async () => (await stateOf(page)).actions.keys.some(({ id, shown }) => id === 'first_person' && !shown));
    await page.touchscreen.tap(320, 100);
    await hear(host, 'pressed ahead 1');
    await waitFor(async () => {
        await page.mouse.click(320, 330);
        return host.lines.includes('pressed floor 1');
    });
    assert.deepEqual(page.problems, []);
});
