// Dragging by mouse and finger.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { find, pagePicture, spot } from './desktop.js';
import { hostScript, waitFor } from './harness.js';
import { join, PHONE } from './page.js';

const isMagenta = (r, g, b) => r > 200 && g < 60 && b > 200;
const isLime = (r, g, b) => r < 60 && g > 200 && b < 60;

// The lime dot shows whether the view has turned.
const TABLE = `
    SetStage -background gray
    SetCameraPosition 0 0 5
    CreateCube 0.2 0.2 0.2 -at {-0.5 0.8 2} -color lime -unlit 1
    CreateCube 0.2 0.2 0.001 -name card -color magenta -unlit 1 -draggable view
    on drop -object card { puts "dropped [GetObjectPosition card]" }
`;

const look = (page, matches) => find(() => pagePicture(page), matches);
const cursorIs = (page, name) =>
    waitFor(async () => (await page.locator('#canvas').evaluate(({ style }) => style.cursor)) === name, name);
const nextDrop = async (host) => (await host.next(/^dropped/)).split(' ').slice(1).map(Number);

async function showsCardAt(page, { x, y }) {
    await waitFor(async () => {
        const card = spot(await pagePicture(page), isMagenta);
        return card && Math.hypot(card.x - x, card.y - y) < 4;
    }, `the card at ${x} ${y}`);
}

test('a mouse drags at once, lets go outside the page, and moves and scrolls for the script', async (t) => {
    const host = await hostScript(`${TABLE}
        on mousemove {x y} { puts "moved [expr {round($x)}] [expr {round($y)}]" }
        on wheel {amount} { puts "turned $amount" }
    `);
    let isHeldBack = false;
    const heldBack = [];
    const prepare = (blank) =>
        blank.routeWebSocket(/socket$/, (socket) => {
            const server = socket.connectToServer();
            socket.onMessage((message) => (isHeldBack ? heldBack.push(() => server.send(message)) : server.send(message)));
        });
    const page = await join(t, host.url, 'Kit', { prepare });
    const [card, dot] = [await look(page, isMagenta), await look(page, isLime)];
    await page.mouse.move(card.x, card.y);
    await cursorIs(page, 'grab');

    isHeldBack = true;
    await page.mouse.down();
    await page.mouse.move(card.x + 100, card.y - 40);
    await showsCardAt(page, { x: card.x + 100, y: card.y - 40 });
    await cursorIs(page, 'grabbing');
    isHeldBack = false;
    for (const send of heldBack) send();

    await page.mouse.move(900, card.y);
    await page.mouse.up();
    const [x] = await nextDrop(host);
    const { width, height } = await page.locator('#canvas').boundingBox();
    assert.ok(Math.abs(x - (5 * Math.tan(Math.PI / 6) * width) / height) < 0.1, `dropped at ${x}, not at the edge`);

    await page.mouse.move(card.x - 0.2 * height, card.y + 0.1 * height);
    await host.next(/^moved -2 -1$/);
    await cursorIs(page, '');
    await page.mouse.wheel(0, -200);
    assert.equal(await host.next(/^turned/), 'turned 2.0');
    assert.deepEqual(await look(page, isLime), dot);
    assert.deepEqual(page.problems, []);
});

test('a finger that just misses a small object taps its square but drags the object, until its own touch ends', async (t) => {
    const host = await hostScript(`${TABLE}
        on mouseup -object [CreateCube 1 1 0.001 -at {0 0 -0.1} -color navy] { puts "tapped the square" }
    `);
    const page = await join(t, host.url, 'Kit', PHONE);
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => input.send('Input.dispatchTouchEvent', { type, touchPoints });
    const [card, dot] = [await look(page, isMagenta), await look(page, isLime)];
    await page.touchscreen.tap(card.x + 24, card.y);
    await host.next(/^tapped the square/);
    await touch('touchStart', { x: card.x + 24, y: card.y });
    await cursorIs(page, 'grabbing');
    const [finger, palm] = [{ x: card.x + 54, y: card.y + 20, id: 0 }, { x: 40, y: 500, id: 1 }];
    await touch('touchMove', finger);
    await showsCardAt(page, { x: card.x + 30, y: card.y + 20 });
    await touch('touchStart', finger, palm);
    await touch('touchMove', finger, { ...palm, x: 80 });
    await touch('touchEnd', { ...palm, x: 80 });
    await touch('touchMove', { ...finger, x: card.x + 84, y: card.y + 90 });
    await showsCardAt(page, { x: card.x + 60, y: card.y + 90 });
    await touch('touchCancel');
    const [x, y] = await nextDrop(host);
    assert.ok(Math.abs(y / x + 1.5) < 0.05, `dropped at ${x} ${y}`);
    assert.deepEqual(await look(page, isLime), dot);
});
