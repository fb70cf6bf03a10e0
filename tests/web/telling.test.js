// What a visitor is told, and when: hidden words once they show, and that a line of chat went nowhere.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { find, pagePicture, spot } from './desktop.js';
import { build, hostScript, launch, waitFor } from './harness.js';
import { join, say } from './page.js';

const isMagenta = (r, g, b) => r > 200 && g < 60 && b > 200;

test('a hidden text reaches the page only when it is shown, and is then drawn', async (t) => {
    const host = await hostScript(`
        SetStage -background black
        SetCameraPosition 0 0 10
        CameraPointAt 0 0 0
        CreateText "Wombat" -name answer -size 2 -color magenta -visible 0
        on command -name show { SetObject answer -visible 1 }
    `);
    let received = '';
    const listen = (socket) => socket.on('framereceived', ({ payload }) => (received += payload));
    const page = await join(t, host.url, 'Kit', { prepare: (blank) => blank.on('websocket', listen) });
    assert.equal(spot(await pagePicture(page), isMagenta), null);
    assert.ok(!received.includes('Wombat'));
    await say(page, '/show');
    await find(() => pagePicture(page), isMagenta);
    assert.ok(received.includes('Wombat'));
});

test('a line that went into a dead connection is named, and one that arrived is not', async (t) => {
    const host = await hostScript('SetWorld');
    const relay = launch(`${build}/tests/support/relay`, [String(host.port)]);
    const page = await join(t, host.url.replace(`:${host.port}`, `:${await relay.next()}`), 'Kit');
    const log = page.getByRole('log');
    await say(page, 'arrived');
    await log.getByText('arrived').waitFor();
    relay.child.stdin.write('stall 60000\n');
    await say(page, 'lost');
    await waitFor(async () => (await page.inputValue('#chat-line')) === '');
    relay.child.stdin.write('cut\n');
    const warnings = log.getByText('may not have been sent');
    await warnings.waitFor();
    assert.deepEqual(await warnings.allTextContents(), ['The connection broke, so this may not have been sent: lost']);
});
