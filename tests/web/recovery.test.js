// A visitor in a browser comes back by themselves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sleep, startHost, waitFor, writeFile } from './harness.js';
import { visit } from './visitor.js';

/** It changes all the time, so that what a tab has missed would pile up. */
const world = writeFile(
    'restless.tcl',
    `SetWorld -spawn {0 0 0}
    CreateCube 60 1 60 -at {0 -0.5 0} -solid 1
    for {set i 0} {$i < 50} {incr i} { CreateCube 1 1 1 -at [list $i 1 -25] -tag dice }
    on enterframe {frame} {
        if {$frame % 3} return
        DeleteObject [lindex [FindObjects @dice] 0]
        CreateCube 1 1 1 -at [list [expr {$frame % 50}] 1 -25] -tag dice
    }
    on command -name count {user words} {
        set others [lmap each [GetUsers] { UserAvatar $each }]
        Tell $user "$words: [expr {[llength [lmap each [FindObjectsNear {0 0 0} 15] {
            if {$each in $others} continue
        }]] - 1}]"
    }`,
);

const HIDDEN_MS = 62_000;
const MOST_GROWTH = 2 << 20;

async function countBuilds(visitor, label) {
    await visitor.call('say', `/count ${label}`);
    const isCount = ({ text }) => text.startsWith(`${label}: `);
    return Number((await waitFor(async () => (await visitor.heard('news')).find(isCount))).text.split(' ').pop());
}

const isSettled = ({ presence, pending }) => presence === 'present' && pending === 0;

test('after a restart they are the same user, and each edit is made once', async () => {
    const host = await startHost(world);
    const kit = await visit(host.url, 'Kit');
    const witness = await visit(host.url, 'Sam');
    const { user } = await kit.state();

    // The first edit is stored, but its answer is lost. The second is made while the host is away.
    await kit.call('act', 'build');
    await kit.page.evaluate(() => {
        const { viewer } = window.engine;
        const receive = viewer._tr_web_receive;
        viewer._tr_web_receive = () => {};
        window.listenAgain = () => (viewer._tr_web_receive = receive);
        window.engine.act('place');
    });
    let tries = 0;
    await waitFor(async () => (await sleep(500), await countBuilds(witness, `try${++tries}`)) === 1);
    await witness.page.close();
    await host.stop('SIGKILL');
    await kit.until(({ presence }) => presence === 'connecting');
    await kit.page.evaluate(() => window.listenAgain());
    await kit.call('act', 'further');
    await kit.call('act', 'place');
    assert.equal((await kit.state()).pending, 2);
    assert.equal(await kit.call('say', 'anyone?'), false);
    const before = await kit.call('measure');

    const again = await startHost(world, { port: host.port, data: host.data });
    await kit.until(isSettled);
    assert.equal((await kit.state()).user, user);
    assert.equal(await countBuilds(kit, 'afterwards'), 2);
    assert.ok((await kit.call('measure')).memory < before.memory + MOST_GROWTH);
    assert.deepEqual(kit.page.problems.filter((problem) => !problem.includes('WebSocket')), []);

    const secrets = await kit.heard('secret');
    await kit.page.close();
    const returned = await visit(again.url, 'Kit', { secrets: ['stale', ...secrets] });
    assert.equal((await returned.state()).user, user);
    await returned.page.close();
    await again.stop();
});

/** Each hides the tab, and gives what shows it again. */
const WAYS_TO_HIDE = {
    async throttled(page) {
        await page.evaluate(() => window.setHidden(true));
        return () => page.evaluate(() => window.setHidden(false));
    },
    async frozen(page) {
        const session = await page.context().newCDPSession(page);
        await session.send('Debugger.enable');
        const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
        await session.send('Debugger.pause');
        await paused;
        return () => session.send('Debugger.resume');
    },
};

async function hideForAMinute(t, way, restartsHost) {
    let host = await startHost(world);
    const kit = await visit(host.url, 'Kit');
    const { user } = await kit.state();
    await waitFor(async () => (await kit.call('measure')).drawings > 5);
    const before = await kit.call('measure');
    await kit.call('act', 'build');
    await kit.call('act', 'place');
    const show = await WAYS_TO_HIDE[way](kit.page);
    await sleep(HIDDEN_MS / 2);
    if (restartsHost) {
        await host.stop();
        host = await startHost(world, { port: host.port, data: host.data });
    }
    await sleep(HIDDEN_MS / 2);
    await show();

    // What a frozen tab believes is out of date until it has read what was waiting.
    let tries = 0;
    await waitFor(async () => {
        const text = `back ${++tries}`;
        await kit.call('say', text);
        await sleep(1500);
        return (await kit.heard('news')).some((news) => news.text === text);
    });
    await kit.until(isSettled);
    assert.equal((await kit.state()).user, user);
    assert.equal(await countBuilds(kit, 'afterwards'), 1);
    const after = await kit.call('measure');
    t.diagnostic(`memory went from ${before.memory} to ${after.memory} bytes`);
    assert.ok(after.memory < before.memory + MOST_GROWTH);
    assert.ok(after.objects < before.objects + 10);
    await kit.call('key', 'KeyS', true);
    await waitFor(async () => (await kit.call('measure')).position[2] > after.position[2] + 1);
    await waitFor(async () => (await kit.call('measure')).drawings > after.drawings);
    assert.deepEqual(kit.page.problems.filter((problem) => !problem.includes('WebSocket')), []);
    await kit.page.close();
    await host.stop();
}

test('a tab that is hidden for a minute recovers', { concurrency: true }, async (t) => {
    await Promise.all([
        t.test('with no frames and slow timers', (each) => hideForAMinute(each, 'throttled', false)),
        t.test('frozen', (each) => hideForAMinute(each, 'frozen', false)),
        t.test('with slow timers, while the host restarts', (each) => hideForAMinute(each, 'throttled', true)),
    ]);
});
