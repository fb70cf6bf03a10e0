// A script's controls and the keyboard focus in a page: by mouse, by touch, by keys alone and by a screen reader.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { find, pagePicture } from './desktop.js';
import { hostScript, root, startHost, waitFor, writeFile } from './harness.js';
import { arrival, button, join } from './page.js';

const PENDULUM = `${root}/tests/fixtures/pendulum.tcl`;
const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

const isGreen = (r, g, b) => g > 200 && r < 60 && b < 60;
const slider = (page, name) => page.getByRole('slider', { name });
const valueOf = (page, name) => slider(page, name).getAttribute('aria-valuetext');
const focusedName = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function within(element, share = 0.5) {
    const { x, y, width, height } = await element.boundingBox();
    return { x: x + share * width, y: y + height / 2 };
}

function mouseOf(page) {
    const move = ({ x, y }) => page.mouse.move(x, y);
    return { down: (at) => move(at).then(() => page.mouse.down()), move, up: () => page.mouse.up() };
}

async function fingerOf(page) {
    const session = await page.context().newCDPSession(page);
    const send = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
    return { down: (at) => send('touchStart', at), move: (at) => send('touchMove', at), up: () => send('touchEnd') };
}

async function stroke(pointer, from, ...path) {
    await pointer.down(from);
    for (const at of path) await pointer.move(at);
    await pointer.up();
}

async function expectLines(host, ...lines) {
    for (const line of lines) assert.equal(await host.next(), line);
}

for (const [device, options, pointerOf] of [['mouse', {}, mouseOf], ['finger', PHONE, fingerOf]]) {
    test(`a ${device} works the pendulum`, async (t) => {
        const host = await startHost(PENDULUM);
        t.after(() => host.stop());
        const page = await join(t, host.url, 'Kit', options);
        const pointer = await pointerOf(page);
        await stroke(pointer, await within(page.getByRole('switch', { name: 'Swinging' })));
        await stroke(pointer, await within(button(page, 'Reset')));
        await expectLines(host, 'running 0');

        // It answers while the host is stopped.
        const world = Number(fs.readFileSync(`/proc/${host.child.pid}/task/${host.child.pid}/children`, 'utf8'));
        process.kill(world, 'SIGSTOP');
        try {
            await stroke(pointer, await within(slider(page, 'length'), 0.2), await within(slider(page, 'length'), 1));
            assert.equal(await valueOf(page, 'length'), '2.5 m');
        } finally {
            process.kill(world, 'SIGCONT');
        }
        await host.next(/^length 2.5$/);

        const { height } = await page.locator('#canvas').boundingBox();
        const bob = await find(() => pagePicture(page), isGreen);
        await stroke(pointer, bob, { x: bob.x - 30, y: bob.y }, { x: 10, y: 0.45 * height });
        assert.match(await host.next(), /^dropped at -\d\d$/);
        await page.getByRole('switch', { checked: true }).waitFor();
        assert.deepEqual(page.problems, []);
    });
}

test('the keyboard alone works the pendulum, and is not trapped', async (t) => {
    const host = await startHost(PENDULUM);
    t.after(() => host.stop());
    const page = await join(t, host.url, 'Kit');
    await slider(page, 'length').waitFor();
    const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
        return (await focusedName(page)).trim();
    };
    assert.equal(await press('Tab', 'ArrowRight'), 'length');
    await expectLines(host, 'length 1.6');
    assert.equal(await press('Tab', 'Home'), 'gravity');
    await expectLines(host, 'gravity 1.0');
    assert.equal(await press('Tab', 'Space'), 'Swinging');
    await expectLines(host, 'running 0');
    assert.equal(await press('Tab', 'Enter'), 'Reset');
    assert.equal(await press('Tab', ...Array(16).fill('ArrowLeft')), 'bob');
    assert.equal(await page.locator('#announcement').textContent(), 'bob: Arrows move it, Enter drops it');
    await press('Enter');
    assert.match(await host.next(/^dropped/), /^dropped at -\d\d$/);

    assert.equal(await press('Tab'), 'Chat');
    const back = [];
    while (back.length < 6) back.push(await press('Shift+Tab'));
    assert.deepEqual(back, ['bob', 'Reset', 'Swinging', 'gravity', 'length', 'The world']);
    assert.equal(await press('Tab', 'Escape', 'Tab'), 'Chat');
    assert.equal(await press('Shift+Tab', 'Escape'), 'The world');
    await press('Shift+Tab');
    assert.equal(await page.locator('#mirrors :focus').count(), 0);
    assert.deepEqual(page.problems, []);
});

const QUIZ = `
    fconfigure stdout -buffering line
    SetCameraPosition 0 0 5
    proc quiz {user} { puts [Ask $user First? -choices {a b}][Ask $user Second? -choices {c d}] }
    CreateSlider n 0 10 -step 1
    CreateButton Quiz { quiz $user }
    CreateCube 1 1 1 -name sphinx
    on mouseup -object sphinx {user} { quiz $user }
`;

test('a clicked slider takes the arrows, and the focus comes back from questions to what asked them', async (t) => {
    const host = await hostScript(QUIZ);
    t.after(() => host.stop());
    const page = await join(t, host.url, 'Kit');
    await stroke(mouseOf(page), await within(slider(page, 'n')));
    await page.locator('#mirrors input:focus').waitFor();
    await page.keyboard.press('ArrowRight');
    assert.equal(await valueOf(page, 'n'), '6');
    for (const name of ['Quiz', 'sphinx']) {
        await page.keyboard.press('Tab');
        await page.keyboard.press('Enter');
        for (const question of ['First?', 'Second?']) {
            await page.locator('#question:focus', { hasText: question }).waitFor();
            await page.keyboard.press('2');
        }
        await expectLines(host, 'bd');
        await page.locator('#mirrors :focus', { hasText: name }).waitFor();
    }
    assert.deepEqual(page.problems, []);
});

const FORM = `
    fconfigure stdout -buffering line
    CreateField words -label {<b>Name</b>}
    CreateChoice side {Left Right}
    CreateChoice day {Monday Tuesday Wednesday Thursday Friday Saturday Sunday}
    CreateSlider n 0 10 -step 1
    CreateButton Send { puts "sent $words $side $day $n" }
    CreateButton Off {} -enabled 0
    puts ready
`;

test('an input method and a screen reader work the mirrors, and others follow', async (t) => {
    const host = await hostScript(FORM);
    t.after(() => host.stop());
    const page = await join(t, host.url, 'Kit', { viewport: { width: 640, height: 480 } });
    const field = page.getByRole('textbox', { name: '<b>Name</b>' });
    await field.click();
    await page.keyboard.type('w [a] ');
    const session = await page.context().newCDPSession(page);
    await session.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
    await session.send('Input.insertText', { text: '日本' });

    // A screen reader neither presses keys nor points.
    await page.getByRole('radio', { name: 'Right' }).evaluate((radio) => radio.click());
    await page.getByRole('combobox', { name: 'day' }).selectOption('Friday');
    await slider(page, 'n').fill('4');
    await button(page, 'Send').evaluate((send) => send.click());
    assert.equal(await host.next(/^sent/), 'sent w [a] 日本 Right Friday 4');
    assert.ok(await button(page, 'Off').isDisabled());

    const other = await join(t, host.url, 'Ada');
    await field.fill('again');
    await waitFor(async () => (await other.getByRole('textbox', { name: 'Name' }).inputValue()) === 'again');
    assert.deepEqual(page.problems, []);
});

test('a half typed field outlasts a reload of the script, and of the page', async (t) => {
    const script = writeFile('form.tcl', FORM);
    const host = await startHost(script);
    t.after(() => host.stop());
    const page = await join(t, host.url, 'Kit');
    await page.getByRole('textbox', { name: 'Name' }).click();
    await page.keyboard.type('pen');
    writeFile('form.tcl', `CreateToggle added\n${FORM}`);
    await page.getByRole('switch', { name: 'added' }).waitFor();
    await page.keyboard.type('du');
    await page.reload();
    await arrival(page);
    await page.locator('#mirrors input:focus').waitFor();
    await page.keyboard.type('lum');
    await button(page, 'Send').evaluate((send) => send.click());
    assert.equal(await host.next(/^sent/), 'sent pendulum Left Monday 0');
});

test("a panel's formula is drawn, and a screen reader gets its TeX as it changes", async (t) => {
    const host = await hostScript(String.raw`CreatePanel -name card -anchor left
        CreateFormula {E = mc^2} -name law -parent card
        CreateButton Next {AnimateObject law -text {\color{lime} \blacksquare} -over 0.2}`);
    t.after(() => host.stop());
    const page = await join(t, host.url, 'Kit');
    await page.getByText('E = mc^2').waitFor({ state: 'attached' });
    await stroke(mouseOf(page), await within(button(page, 'Next')));
    await page.getByText('blacksquare').waitFor({ state: 'attached' });
    await find(() => pagePicture(page), isGreen);
});
