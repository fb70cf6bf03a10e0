// Building in the page, by mouse and by finger, with the slips that people make.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { hostScript, root, waitFor, writeFile } from './harness.js';
import { button, join, outcome, PHONE, say, stateOf } from './page.js';

const WORLD = `
    SetWorld -build everyone -spawn {0 0 0}
    CreateCube 200 1 200 -at {0 -0.5 0} -solid 1
    on command -name count {} {
        puts "builds [llength [lmap each [FindObjectsNear {0 0 0} 30] { if {![GetObject $each -build]} continue }]]"
    }
`;

async function countBuilds(page, host) {
    await waitFor(async () => (await stateOf(page)).pending === 0);
    await say(page, '/count');
    return Number((await host.next(/^builds/)).split(' ')[1]);
}

/** The events carry their times, so a slow machine is as quick. */
async function doubleTap(page, x, y) {
    const input = await page.context().newCDPSession(page);
    const start = Date.now() / 1000;
    const send = (type, i) =>
        input.send('Input.dispatchTouchEvent', { type, touchPoints: i % 2 ? [] : [{ x, y }], timestamp: start + i / 20 });
    await Promise.all(['touchStart', 'touchEnd', 'touchStart', 'touchEnd'].map(send));
}

const isChanging = async (page) => (await stateOf(page)).hand?.selected;

test('on a phone, a double tap builds once, and a missed Change… builds nothing', async (t) => {
    const host = await hostScript(WORLD);
    const page = await join(t, host.url, 'Thumb', PHONE);
    await page.keyboard.press('v');
    await button(page, 'Build').tap();
    await button(page, 'wall').tap();
    for (let i = 0; i < 10; i++) await page.keyboard.press(']');
    await Promise.all([outcome(page, 'Saved'), doubleTap(page, 180, 420)]);
    assert.equal(await countBuilds(page, host), 1);

    await button(page, 'Change…').tap();
    await Promise.all([outcome(page, 'There is no build there'), page.touchscreen.tap(200, 620)]);
    assert.equal(await button(page, 'Change…').getAttribute('aria-pressed'), 'true');
    await waitFor(async () => (await isChanging(page)) || (await page.touchscreen.tap(180, 320), isChanging(page)));
    assert.equal(await button(page, 'Text…').count(), 0);
    assert.equal(await button(page, 'Leads to…').count(), 0);

    // Undo or Redo takes the place of Cancel.
    const { x, y, width, height } = await button(page, 'Cancel').boundingBox();
    await doubleTap(page, x + width / 4, y + height / 2);
    await button(page, 'Undo').waitFor();
    assert.equal(await countBuilds(page, host), 1);
    await Promise.all([outcome(page, 'Undone: building the wall'), button(page, 'Undo').tap()]);
    await Promise.all([outcome(page, 'Redone: building the wall'), button(page, 'Redo').tap()]);
    assert.deepEqual(page.problems, []);
});

test('a right-click changes a build with the palette closed, and a double click on Save builds nothing', async (t) => {
    const host = await hostScript(WORLD);
    const page = await join(t, host.url, 'Mouse');
    for (const key of ['v', 'b', '5', ']', ']', ']', ']']) await page.keyboard.press(key);
    await Promise.all([outcome(page, 'Saved'), page.keyboard.press('p')]);
    const rightClick = () => waitFor(async () => (await page.mouse.click(300, 170, { button: 'right' }), isChanging(page)));
    await rightClick();
    await page.keyboard.press('r');
    await button(page, 'Save').dblclick();
    assert.equal(await countBuilds(page, host), 1);

    await page.keyboard.press('Escape');
    await page.locator('#palette').waitFor({ state: 'hidden' });
    await rightClick();
    await page.keyboard.press('e');
    await button(page, 'Save').click();
    await page.locator('#palette').waitFor({ state: 'hidden' });
    await Promise.all([outcome(page, 'Undone: changing the wall'), say(page, '/undo')]);
    assert.deepEqual(page.problems, []);
});

test('a worn model that lacks its materials is explained, and undone', async (t) => {
    const page = await join(t, (await hostScript(WORLD)).url, 'Model');
    await button(page, 'Help').click();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Wear a model…').click()]);
    await chooser.setFiles(writeFile('hat.obj', 'mtllib hat.mtl\nusemtl felt\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'));
    await page.getByRole('log').getByText(/hat\.mtl.*one zip file/).waitFor();
    await Promise.all([outcome(page, 'Undone: wearing the model'), say(page, '/undo')]);
});

test("an admin's Escape leaves a hosted battle going", async (t) => {
    const host = await hostScript(`${fs.readFileSync(`${root}/scenes/tanks.tcl`)}\non stopmovie { puts stopped }\non chat {} { Wait 0.2; puts heard }`);
    const page = await join(t, host.admin, 'Chief');
    await page.keyboard.press('Escape');
    await say(page, 'still here');
    assert.equal(await host.next(/^(stopped|heard)/), 'heard');
});
