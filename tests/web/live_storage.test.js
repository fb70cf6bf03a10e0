// What a live page keeps in the browser, and what it says when it cannot. tests/browsers/ has the rarer cases.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { waitFor, withQuery } from './harness.js';
import { notice, open, openTab, printed, publish, reload, served, told, wish, WISHES, wishesFile } from './live_storage.js';
import { outcome, say } from './page.js';

const BUILDING = `
    CreateCube 300 1 300 -at {0 -0.5 0} -solid 1
    SetWorld -build everyone -dig everyone
    on command -name far {user} {
        SetObjectPosition [UserAvatar $user] 88 0 88
        Tell $user Arrived
    }
    on command -name dig {user} { RaiseGround 20 20 4 3; Tell $user Dug }
    on command -name count {} {
        set builds [lmap each [FindObjectsNear {88 0 88} 200] { if {![GetObject $each -build]} continue }]
        puts "count [llength $builds] [expr {[GetPlotOwner 88 88] != 0}] [format %.2f [GetGroundHeight 20 20]]"
    }
`;

/** Notes how many bytes the page gives to IndexedDB. */
function countBytes() {
    const { put } = IDBObjectStore.prototype;
    window.bytesPut = 0;
    IDBObjectStore.prototype.put = function (value, key) {
        window.bytesPut += value.length ?? 0;
        return put.call(this, value, key);
    };
}

async function bytesPutBy(page, action) {
    await page.evaluate(() => (window.bytesPut = 0));
    await action();
    return waitFor(() => page.evaluate(() => window.bytesPut));
}

test('a wish outlasts a reload and a crash, costs a small write, and belongs to one piece', async (t) => {
    const url = withQuery(pathToFileURL(wishesFile));
    const page = await open(t, url, (opening) => opening.addInitScript(countBytes));
    assert.equal(await printed(page, 'found'), '{} {} 0');
    await wish(page, 'pão', 1);
    assert.equal(await reload(page), '{pão} {pão} 1');
    const bytes = await bytesPutBy(page, () => wish(page, '雪', 2));
    assert.ok(bytes < 200, `a wish wrote ${bytes} bytes`);
    assert.deepEqual(page.problems, []);

    const session = await page.context().newCDPSession(page);
    session.send('Page.crash').catch(() => {});
    await page.waitForEvent('crash');
    const next = await openTab(page.context(), url);
    assert.equal(await printed(next, 'found'), '{pão 雪} {pão雪} 1');
    assert.equal(await notice(next).count(), 0);

    await next.goto(withQuery(pathToFileURL(publish('other', WISHES))));
    assert.equal(await printed(next, 'found'), '{} {} 0');
});

test('the full player finds the variables of the small one, and keeps builds, claims, earthworks and undo', async (t) => {
    const url = served(publish('growing', WISHES));
    const page = await open(t, url, (opening) => opening.addInitScript(countBytes));
    const count = async () => (await say(page, '/count'), printed(page, 'count'));
    const goFar = async () => (await say(page, '/far'), told(page, 'Arrived'));
    await printed(page, 'found');
    await wish(page, 'walls', 1);
    publish('growing', WISHES + BUILDING);
    assert.equal(await reload(page), '{walls} {walls} 1');

    await say(page, '/dig');
    await told(page, 'Dug');
    await goFar();
    await Promise.all([outcome(page, 'This plot is yours'), say(page, '/claim')]);
    for (const key of ['v', 'b', '5', ']', ']']) await page.keyboard.press(key);
    await page.keyboard.press('p');
    await waitFor(async () => (await count()) === '1 1 3.00');
    await reload(page);
    await goFar();
    await waitFor(async () => (await count()) === '1 1 3.00');

    const bytes = await bytesPutBy(page, () => Promise.all([outcome(page, 'Undone: building'), say(page, '/undo')]));
    assert.ok(bytes < 15 * 4096, `an undo wrote ${bytes} bytes`);
    await Promise.all([outcome(page, 'Undone: claiming'), say(page, '/undo')]);
    await say(page, '/undo');
    await waitFor(async () => (await count()) === '0 0 0.00');
    await reload(page);
    await goFar();
    assert.equal(await count(), '0 0 0.00');
    assert.deepEqual(page.problems, []);
});

test('a second tab says that it is not saving, and never writes over the first', async (t) => {
    const first = await open(t, served(wishesFile));
    await printed(first, 'found');
    await wish(first, 'one', 1);
    const second = await openTab(first.context(), served(wishesFile));
    assert.equal(await printed(second, 'found'), '{one} {one} 0');
    await notice(second, 'Changes are not being saved: this piece is open in another tab.').waitFor();
    await wish(second, 'stray', 2);
    await wish(first, 'two', 2);
    await first.close();
    await notice(second, 'has been changed in another tab; reload').waitFor();
    assert.match(await reload(second), /^\{one two\} \{onetwo\}/);
    assert.equal(await notice(second).count(), 0);
});

test('while the storage is full the piece plays on, and its changes are stored once there is room', async (t) => {
    const url = served(wishesFile);
    const { origin } = new URL(url);
    let session;
    const page = await open(t, url, async (opening) => {
        session = await opening.context().newCDPSession(opening);
        await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 300_000 });
    });
    await printed(page, 'found');
    await say(page, '/fill');
    await notice(page, "Changes are not being saved: this browser's storage is full.").waitFor();
    await told(page, 'Filled');
    await wish(page, 'room', 1);
    await session.send('Storage.overrideQuotaForOrigin', { origin });
    await notice(page).waitFor({ state: 'detached' });
    assert.match(await reload(page), /^\{room\} \{0\.\d+/);
});
