// The page's own parts keep clear of the script's screen objects, and a question's choices are buttons.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostScript, waitFor } from './harness.js';
import { button, join, measure, PHONE, say } from './page.js';

const SIZES = [[320, 568], [390, 700], [700, 390], [1280, 720]];
const PARTS = '#toolbar button, .stick, #buttons button, .notice, #chat, #question';

const OBEDIENT = 'on command -name do words { uplevel #0 [join $words] }\n';

const GAME = `${OBEDIENT}
    SetWorld
    DescribeKey f Fire
    foreach anchor {topleft top topright bottomleft bottomright} { CreateText $anchor -anchor $anchor -size 0.35 }
    Caption {A caption that is long enough to reach across a phone.} -over 9999 -wait 0`;

const SHOOTER = `${OBEDIENT}
    foreach key {1 2 3 4 5 6 7 8 9 f g h} { DescribeKey $key "Throw a grenade $key" }
    on enterframe { GetStick; GetStick right }
    foreach anchor {topleft topright bottomleft bottomright} { CreateText 100 -anchor $anchor }`;

const LESSON = `${OBEDIENT}
    CreateSlider length 0 1
    CreateToggle running
    CreateButton Next {} -anchor bottomleft
    CreateText Title -anchor topleft`;

const QUIZ = `${OBEDIENT}
    proc quiz {} {
        puts <[Ask [lindex [GetUsers] 0] Which? -choices {ash <b>oak elm fir yew}]>
        flush stdout
    }`;

const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Runs in the page: the parts that show, measured from the canvas's corner, and whether each is within the page. */
function findParts(selector) {
    // On a slow machine the chat's lines would expire first.
    for (const entry of document.querySelectorAll('#chat-log .old')) entry.classList.remove('old');
    const origin = document.querySelector('canvas').getBoundingClientRect();
    return [...document.querySelectorAll(selector)].flatMap((part) => {
        const { x, y, width, height, right, bottom } = part.getBoundingClientRect();
        const isInside = x >= 0 && y >= 0 && right <= innerWidth && bottom <= innerHeight;
        return width && height ? [{ name: part.id || part.textContent, x: x - origin.x, y: y - origin.y, width, height, isInside }] : [];
    });
}

async function findFaults(page, objectCount, needed) {
    const { radar, onScreen } = await measure(page);
    const parts = await page.evaluate(findParts, PARTS);
    if (radar.height) parts.push({ name: 'radar', ...radar, isInside: true });
    const objects = onScreen.filter(({ width }) => width > 0);
    const faults = needed.filter((name) => !parts.some((part) => part.name === name)).map((name) => `${name} is missing`);
    if (objects.length !== objectCount) faults.push(`${objects.length} objects show`);
    for (const [index, part] of parts.entries()) {
        if (!part.isInside) faults.push(`${part.name} leaves the page`);
        if (objects.some((object) => meet(part, object))) faults.push(`${part.name} covers an object`);
        for (const other of parts.slice(0, index)) if (meet(part, other)) faults.push(`${part.name} covers ${other.name}`);
    }
    return faults;
}

/** The page follows a change over several frames, so this waits for a drawing at the new size that has no fault. */
async function expectNothingCovered(page, objectCount, needed) {
    let faults = ['the picture has the wrong size'];
    const isClear = async () => {
        const isDrawn = await page.locator('canvas').evaluate((canvas) => canvas.width === canvas.clientWidth && canvas.height === canvas.clientHeight);
        return isDrawn && !(faults = await findFaults(page, objectCount, needed)).length;
    };
    await waitFor(isClear).catch(() => {});
    assert.deepEqual(faults, [], `at ${JSON.stringify(page.viewportSize())}`);
}

async function tryEverySize(page, sizes, objectCount, needed) {
    for (const [width, height] of sizes) {
        await page.setViewportSize({ width, height });
        await page.keyboard.press('F2');
        await expectNothingCovered(page, objectCount, ['chat']);
        await page.keyboard.insertText('/do Tell all [string repeat {A long story. } 40]');
        await page.keyboard.press('Enter');
        await expectNothingCovered(page, objectCount, ['chat', 'help-button', ...needed]);
    }
}

test("on a phone, nothing covers a game's texts or its caption", async (t) => {
    const page = await join(t, (await hostScript(GAME)).url, 'Kit', PHONE);
    await tryEverySize(page, SIZES.slice(0, 3), 6, ['radar', 'stick', 'Fire']);
    assert.deepEqual(page.problems, []);
});

test('two sticks and twelve buttons leave room for the texts', async (t) => {
    const page = await join(t, (await hostScript(SHOOTER)).url, 'Kit', PHONE);
    await tryEverySize(page, SIZES.slice(0, 3), 4, ['stick', 'right-stick', 'Throw a grenade h']);
});

test("nothing covers a lesson's controls, not even a question", async (t) => {
    const page = await join(t, (await hostScript(LESSON)).url, 'Kit');
    await tryEverySize(page, SIZES, 4, []);
    await say(page, '/do Ask [lindex [GetUsers] 0] {Which is slower?} -choices {Long Short {Both the same}}');
    for (const [width, height] of SIZES) {
        await page.setViewportSize({ width, height });
        await expectNothingCovered(page, 4, ['question']);
    }
    assert.deepEqual(page.problems, []);
});

test('a choice is made by mouse, finger or keys, and stays text', async (t) => {
    const host = await hostScript(QUIZ);
    const page = await join(t, host.url, 'Kit', { hasTouch: true });
    const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
    };
    const ways = [
        ['ash', () => button(page, 'ash').tap()],
        ['<b>oak', () => button(page, '<b>oak').click()],
        ['fir', () => press('w', 'Space', '4')],
        ['<b>oak', () => press('Tab', 'Tab', 'Enter')],
        ['yew', () => press('ArrowUp', 'Space')],
        ['', () => press('Escape')],
    ];
    for (const [expected, answer] of ways) {
        await page.keyboard.press('F2');
        await page.keyboard.insertText('/do quiz');
        // The question comes while the Enter that asked for it is still down, and repeating.
        await page.keyboard.down('Enter');
        await page.getByRole('form', { name: 'Which?' }).waitFor();
        await page.keyboard.down('Enter');
        await page.keyboard.up('Enter');
        await answer();
        assert.equal(await host.next(/^</), `<${expected}>`);
        await page.locator('#question').waitFor({ state: 'hidden' });
    }
    assert.deepEqual(page.problems, []);
});
