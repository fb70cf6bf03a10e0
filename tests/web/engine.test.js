// What engine.js lets a page do.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { hostScript, sleep, waitFor } from './harness.js';
import { visit } from './visitor.js';

const WORLD = `
SetWorld -spawn {0 0 0}
CreateCube 60 1 60 -at {0 -0.5 0} -solid 1
CreateCube 40 20 1 -at {0 10 -20} -name wall
on mouseup -object wall {user button} { Tell $user "clicked $button" }
on keydown -key apostrophe {user key} { Tell $user "pressed $key" }
on command -name quiz {user} { Tell $user "answered [Ask $user {7 x 8?}]" }
on command -name count {user words} {
    Tell $user "$words: [llength [lmap each [FindObjectsNear {0 0 0} 15] { if {$each eq [UserAvatar $user]} continue }]]"
}`;

let host;
let kit;
let countings = 0;

before(async () => {
    host = await hostScript(WORLD);
    kit = await visit(host.url, 'Kit');
});

after(() => kit?.page.close());

const position = async () => (await kit.call('measure')).position;

/** How many builds the host has: all that is near, but for the floor. */
async function countBuilds() {
    const label = `count${++countings}`;
    await kit.call('say', `/count ${label}`);
    const news = await waitFor(async () => (await kit.heard('news')).find(({ text }) => text.startsWith(`${label}: `)));
    return Number(news.text.split(' ').pop()) - 1;
}

async function save(method, ...args) {
    assert.equal(await kit.call(method, ...args), true);
    const { outcome } = await waitFor(async () => {
        const state = await kit.state();
        return state.pending === 0 && state;
    });
    assert.notEqual(outcome?.failed, true, outcome?.text);
}

async function choose(name) {
    if (!(await kit.state()).hand) await kit.call('act', 'build');
    await kit.call('act', 'cancel');
    await kit.call('choose', (await kit.state()).palette.find((item) => item.name === name).item);
}

test('the state tells who is here, and a secret is given to keep', async () => {
    const { people, user, walks, hand } = await kit.state();
    assert.deepEqual(people.map(({ id, name }) => [id, name]), [[user, 'Kit']]);
    assert.deepEqual({ walks, hand }, { walks: true, hand: null });
    assert.equal((await kit.heard('secret')).length, 1);
});

test('a world that stands still is not drawn again', async () => {
    await kit.call('act', 'first_person'); // or they would see their own figure breathe
    await waitFor(async () => {
        const { drawings } = await kit.call('measure');
        await sleep(1000);
        return drawings > 0 && (await kit.call('measure')).drawings === drawings;
    });
    await kit.call('act', 'first_person');
});

test('chat comes back as it was said, and what cannot be sent is refused', async () => {
    assert.equal(await kit.call('say', 'こんにちは 👩‍👩‍👧 "<b>" \\'), true);
    assert.equal((await kit.hears('こんにちは 👩‍👩‍👧 "<b>" \\')).name, 'Kit');
    await kit.page.evaluate(() => window.engine.say('half \ud83d'));
    await kit.hears('half \ufffd');
    assert.equal(await kit.call('say', 'x'.repeat(3000)), false);
    assert.deepEqual((await kit.state()).outcome, { text: 'That is too long to send.', failed: true });
});

test('a question is answered', async () => {
    await kit.call('say', '/quiz');
    await kit.until(({ question }) => question === '7 x 8?');
    await kit.call('answer', '56');
    await kit.hears('answered 56');
});

test('keys go by position, and the page is asked to open the chat and the help', async () => {
    await kit.tap('Quote');
    await kit.hears('pressed apostrophe');
    assert.equal(await kit.call('key', 'MediaPlayPause', true), false);
    await kit.tap('Slash');
    await kit.tap('F1');
    assert.deepEqual(await kit.heard('open'), [{ kind: 'chat', text: '/' }, { kind: 'help', text: '' }]);
});

test('an action is asked for by id, and only one that applies is done', async () => {
    assert.equal(await kit.call('act', 'no_such_action'), false);
    assert.equal(await kit.call('act', 'place'), false);
    assert.equal(await kit.call('hold', 'sink', true), false);
    const [, ground] = await position();
    await kit.call('hold', 'jump', true);
    await waitFor(async () => (await position())[1] > ground + 0.1);
    await kit.call('hold', 'jump', false);
});

test('a click reaches the script, and a drag looks around', async () => {
    await kit.call('pointerDown', 100, 40, 2);
    await kit.call('pointerUp', 100, 40, 2);
    await kit.hears('clicked 3');
    const { yaw } = await kit.call('measure');
    await kit.call('pointerDown', 100, 40);
    await kit.call('pointerMove', 140, 40);
    await kit.call('pointerUp', 140, 40);
    assert.notEqual((await kit.call('measure')).yaw, yaw);
    await kit.call('drag', -40, 0);
    assert.ok(Math.cos((((await kit.call('measure')).yaw - yaw) * Math.PI) / 180) > 0.9999);
});

test('keys and the stick walk', async () => {
    await kit.call('key', 'KeyW', true);
    await waitFor(async () => (await position())[2] < -1);
    await kit.call('key', 'KeyW', false);
    await kit.call('play', 'stick', { side: 'left', tilt: { x: 0.5, y: 0 } });
    await waitFor(async () => (await position())[0] > 1);
    await kit.call('play', 'stick', { side: 'left', tilt: { x: 0, y: 0 } });
});

test('a build is placed, selected, deleted and brought back', async () => {
    await choose('cube');
    await kit.call('say', '/scale 3 3 3');
    await save('act', 'place');
    assert.equal(await countBuilds(), 1);
    await waitFor(async () => {
        await kit.call('pointerDown', 205, 80, 2);
        await kit.call('pointerUp', 205, 80, 2);
        return (await kit.state()).hand.selected;
    });
    await save('act', 'delete');
    assert.equal(await countBuilds(), 0);
    await save('act', 'undo');
    assert.equal(await countBuilds(), 1);
});

test('a detail is asked for until it makes sense', async () => {
    await choose('teleport');
    assert.equal((await kit.state()).detail.kind, 'destination');
    assert.equal(await kit.call('setDetail', 'yonder'), false);
    assert.equal((await kit.state()).detail.text, 'yonder');
    assert.equal(await kit.call('setDetail', '1 0 2'), true);
    assert.equal((await kit.state()).detail, null);
});

test('a model is uploaded, and comes back as an asset although the first fetch fails', async () => {
    await kit.page.route('**/assets/*', (route) => route.fulfill({ body: '' }), { times: 1 });
    const { done } = (await kit.state()).loading;
    await choose('model');
    assert.equal(await kit.call('setDetail', '/etc/hostname'), false);
    const offer = (size) => {
        const text = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
        return window.engine.useModel(new File([text, new Uint8Array(size).fill(10)], '三角 1.obj'));
    };
    assert.equal(await kit.page.evaluate(offer, 33 << 20), false);
    assert.equal(await kit.page.evaluate(offer, 100_000), true);
    await save('act', 'place');
    assert.equal(await countBuilds(), 2);
    await kit.until(({ loading }) => loading.done > done && loading.done === loading.total);
    assert.deepEqual(kit.page.problems, []);
});

test('a wrong invitation is turned away, with the reason', async () => {
    const stranger = await visit(`${host.base}#token=wrong`, 'Sam', { presence: 'turnedAway' });
    assert.match((await stranger.state()).trouble, /invitation|link/);
    await stranger.page.close();
});
