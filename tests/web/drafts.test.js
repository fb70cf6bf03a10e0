// What is half typed or not yet saved outlasts a broken connection, a restart and a reload, and is shown to nobody else.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { build, launch, startHost, waitFor, withQuery, writeFile } from './harness.js';
import { arrival, button, join, measure, outcome, say, stateOf } from './page.js';

const WORLD = `
    SetWorld -build everyone -spawn {0 0 0}
    CreateCube 200 1 200 -at {0 -0.5 0} -solid 1
    proc ask {user} { set answer [Ask $user "Your quest?"]; if {$answer ne ""} { puts "answered $answer" } }
    on command -name ask {user} { ask $user }
    on command -name heights {} {
        puts "heights [lmap each [FindObjectsNear {0 0 0} 30] {
            if {![GetObject $each -build]} continue
            lindex [GetObjectPosition $each] 1
        }]"
    }
    puts started
`;
const ASKING = `${WORLD}\non userjoin {user} { ask $user }`;

const answerBox = (page) => page.getByRole('textbox', { name: 'Your quest?' });
const restart = (script, host) => startHost(script, { port: host.port, data: host.data });

async function heights(page, host) {
    await waitFor(async () => (await stateOf(page)).pending === 0);
    await say(page, '/heights');
    return (await host.next(/^heights/)).split(' ').slice(1).filter(Boolean).map(Number);
}

async function reload(page) {
    page.once('dialog', (dialog) => dialog.accept());
    await page.reload();
    await arrival(page);
}

test('an answer is typed on through a network drop, a crash, a saved script and a reload', async (t) => {
    const script = writeFile('asking.tcl', ASKING);
    let host = await startHost(script);
    const relay = launch(`${build}/tests/support/relay`, [String(host.port)]);
    const page = await join(t, host.url.replace(`:${host.port}`, `:${await relay.next()}`), 'Arthur');
    await answerBox(page).waitFor();
    await page.keyboard.type('the ');
    const note = page.locator('#question-note');

    relay.child.stdin.write('stall 600000\ncut\n');
    await note.getByText('Reconnecting').waitFor();
    await page.keyboard.type('web ');
    relay.child.stdin.write('stall 0\n');
    await waitFor(async () => !(await stateOf(page)).questionNote);

    await host.stop('SIGKILL');
    await note.getByText('Reconnecting').waitFor();
    await page.keyboard.type('and ');
    await Promise.all([outcome(page, 'has not been sent'), page.keyboard.press('Enter')]);
    host = await restart(script, host);
    await waitFor(async () => !(await stateOf(page)).questionNote);

    fs.writeFileSync(script, `${ASKING}\nputs saved`);
    await host.next(/^saved/);
    await page.keyboard.type('bad ');
    assert.equal((await stateOf(page)).hand, null);

    await reload(page);
    await waitFor(async () => !(await stateOf(page)).questionNote);
    await page.keyboard.type('pups');
    await page.keyboard.press('Enter');
    assert.equal(await host.next(/^answered/), 'answered the web and bad pups');
});

test('a question that does not come back keeps the keyboard, and says so', async (t) => {
    const script = writeFile('once.tcl', WORLD);
    const host = await startHost(script);
    const page = await join(t, host.url, 'Robin');
    await say(page, '/ask');
    await answerBox(page).waitFor();
    await page.keyboard.type('to ');
    const before = await measure(page);
    fs.writeFileSync(script, `${WORLD}\nputs saved`);
    await page.getByText('This question has been withdrawn.').waitFor();
    await page.keyboard.type('swap bowls');
    await page.keyboard.press('Enter');
    await page.getByRole('log').getByText('your answer was not sent: to swap bowls').waitFor();
    assert.equal((await stateOf(page)).hand, null);
    assert.ok((await measure(page)).position.every((value, axis) => Math.abs(value - before.position[axis]) < 0.1));
});

test('an open change outlasts a crash, a saved script and a reload', async (t) => {
    const script = writeFile('changing.tcl', WORLD);
    let host = await startHost(script);
    const page = await join(t, host.url, 'Mason');
    for (const key of ['v', 'b', '5', ']', ']', ']', ']']) await page.keyboard.press(key);
    await Promise.all([outcome(page, 'Saved'), page.keyboard.press('p')]);
    await waitFor(async () => (await page.mouse.click(300, 170, { button: 'right' }), (await stateOf(page)).hand.selected));
    await page.keyboard.press('x');

    await host.stop('SIGKILL');
    await waitFor(async () => (await stateOf(page)).presence === 'connecting');
    host = await restart(script, host);
    await waitFor(async () => (await stateOf(page)).presence === 'present');
    await page.keyboard.press('x');
    fs.writeFileSync(script, `${WORLD}\nputs saved`);
    await host.next(/^saved/);
    await page.keyboard.press('x');
    await reload(page);
    await Promise.all([outcome(page, 'Saved'), button(page, 'Save').click()]);
    assert.deepEqual(await heights(page, host), [0.75]);
});

test('a reload keeps a chat line and an unanswered edit, and tells of an upload', async (t) => {
    const host = await startHost(writeFile('pending.tcl', WORLD));
    const page = await join(t, host.url, 'Quick');
    await page.evaluate(async () => {
        const engine = await (await import('./main.js')).joining;
        engine.viewer.connection.send = () => {};
        await engine.wear(new File(['v 0 0 0'], 'hat.obj'));
    });
    for (const key of ['b', 'p', 'F2']) await page.keyboard.press(key);
    await page.keyboard.type('as I was');
    await reload(page);
    await page.getByRole('log').getByText('while hat.obj was being uploaded').waitFor();
    await page.keyboard.type(' saying');
    assert.equal(await page.getByLabel('Say something').inputValue(), 'as I was saying');
    await page.keyboard.press('Escape');
    assert.deepEqual(await heights(page, host), [0.5]);
});

test('a draft is not there after leaving the page, or for someone else', async (t) => {
    const host = await startHost(writeFile('private.tcl', WORLD));
    const page = await join(t, host.url, 'Ann');
    const line = page.getByLabel('Say something');
    const stored = () => page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
    await line.fill('/msg Bo a secret');
    await page.goto('about:blank');
    await page.goto(withQuery(host.url, { name: 'Ann' }));
    await arrival(page);
    assert.equal(await line.inputValue(), '');
    assert.doesNotMatch(await stored(), /a secret/);

    await line.fill('/msg Bo a secret');
    await page.locator('#people-button').click();
    await page.locator('#people').getByRole('button', { name: 'Leave…' }).click();
    await button(page, 'Leave and forget me').click();
    assert.equal(await page.locator('#chat-line').inputValue(), '');
    await button(page, 'Join as someone else').click();
    await page.getByLabel('What should people call you?').waitFor();
    assert.doesNotMatch(await stored(), /a secret/);
});
