// What a live page keeps in the browser, and what it says when it cannot.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ELSEWHERE, openPage, scratch, troupe, waitFor, withQuery, writeFile } from './harness.js';
import { outcome, say } from './page.js';

// `diary` is long enough to be stored as a snapshot and splices. /fill adds more than a small quota holds.
const WISHES = `
    Persist wishes {}
    Persist stops 0
    Persist diary [string repeat "dear diary " 3000]
    on command -name wish {user} {
        lappend wishes [Ask $user "What do you wish for?"]
        append diary [lindex $wishes end]
        Tell $user "Wish [llength $wishes] is afloat"
    }
    on command -name fill {user} {
        for {set i 0} {$i < 50000} {incr i} { append diary [expr {rand()}] }
        Tell $user Filled
    }
    on stopmovie { incr stops }
    puts "found {$wishes} {[string range $diary 33000 33020]} $stops"
`;

const BUILDING = `
    CreateTerrain -seed 7
    SetWorld -build everyone
    on command -name dig {user} { RaiseGround 20 20 4 3; Tell $user Dug }
    on command -name count {} {
        set builds [lmap each [FindObjectsNear {0 0 0} 200] { if {![GetObject $each -build]} continue }]
        puts "count [llength $builds] [expr {[GetPlotOwner 0 0] != 0}] [format %.2f [GetGroundHeight 20 20]]"
    }
`;

const server = http.createServer((request, response) => {
    const file = path.join(scratch, new URL(request.url, 'http://server').pathname);
    if (!file.endsWith('.html')) return response.writeHead(204).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close());

/** Exports the text as FOLDER/main.tcl, and gives the page's path. */
function publish(folder, text) {
    const page = path.join(scratch, folder, 'piece.html');
    execFileSync(troupe, ['export', writeFile(`${folder}/main.tcl`, text), '--live', '-o', page], { stdio: 'pipe' });
    return page;
}

const served = (file, host = '127.0.0.1') => withQuery(`http://${host}:${server.address().port}/${path.relative(scratch, file)}`);
const wishesFile = publish('wishes', WISHES);

function listen(page) {
    page.lines = [];
    page.on('console', (message) => page.lines.push(message.text()));
}

/** The next line that the script prints with that first word, less the word. */
async function printed(page, word) {
    const line = await waitFor(() => page.lines.splice(0).find((each) => each.startsWith(`${word} `)), word);
    await page.locator('#cover').waitFor({ state: 'detached' });
    return line.slice(word.length + 1);
}

async function open(t, url, prepare) {
    const viewport = { width: 400, height: 300 };
    const page = await openPage(url, { viewport, prepare: (opening) => (listen(opening), prepare?.(opening)) });
    t.after(() => page.context().close());
    return page;
}

async function openTab(context, url) {
    const page = await context.newPage();
    listen(page);
    await page.goto(url);
    return page;
}

const reload = async (page) => (await page.reload(), printed(page, 'found'));
const told = (page, text) => page.getByRole('log').getByText(text).waitFor();
const notice = (page, text) => page.locator('#storage-notice', { hasText: text });

async function wish(page, text, number) {
    await say(page, '/wish');
    await page.locator('#answer').fill(text);
    await page.keyboard.press('Enter');
    await told(page, `Wish ${number} is afloat`);
}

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
    await printed(page, 'found');
    await wish(page, 'walls', 1);
    publish('growing', WISHES + BUILDING);
    assert.equal(await reload(page), '{walls} {walls} 1');
    const natural = Number((await count()).split(' ')[2]);
    const [flat, raised] = [natural, natural + 3].map((height) => height.toFixed(2));

    await say(page, '/dig');
    await told(page, 'Dug');
    await Promise.all([outcome(page, 'Saved'), say(page, '/claim')]);
    for (const key of ['v', 'b', '5', ']', ']']) await page.keyboard.press(key);
    await page.keyboard.press('p');
    await waitFor(async () => (await count()) === `1 1 ${raised}`);
    await reload(page);
    await waitFor(async () => (await count()) === `1 1 ${raised}`);

    const bytes = await bytesPutBy(page, () => Promise.all([outcome(page, 'Undone: building'), say(page, '/undo')]));
    assert.ok(bytes < 15 * 4096, `an undo wrote ${bytes} bytes`);
    await Promise.all([outcome(page, 'Undone: claiming'), say(page, '/undo')]);
    await say(page, '/undo');
    await waitFor(async () => (await count()) === `0 0 ${flat}`);
    await reload(page);
    assert.equal(await count(), `0 0 ${flat}`);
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

test('without locks, the tab that stores something first is the one that saves', async (t) => {
    const first = await open(t, served(wishesFile, ELSEWHERE));
    await printed(first, 'found');
    await wish(first, 'one', 1);
    const second = await openTab(first.context(), served(wishesFile, ELSEWHERE));
    await printed(second, 'found');
    await wish(second, 'two', 2);
    await wish(first, 'stray', 2);
    await notice(first, 'has been changed in another tab; reload').waitFor();
    assert.equal(await reload(first), '{one two} {onetwo} 0');
    assert.equal(await reload(first), '{one two} {onetwo} 1');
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

test('a sandboxed frame says that it has no storage, and plays', async (t) => {
    const frame = `<iframe sandbox="allow-scripts" src="${served(wishesFile)}" width="380" height="280"></iframe>`;
    const page = await open(t, served(writeFile('outer.html', frame)));
    assert.equal(await printed(page, 'found'), '{} {} 0');
    const inner = page.frameLocator('iframe');
    await notice(inner, 'Changes are not being saved: this browser gives the page no storage.').waitFor();
    await inner.getByRole('button', { name: 'OK' }).click();
    assert.equal(await notice(inner).count(), 0);
});

/** In the page: sets a record of the one stored piece if given a text for it, and gives the text that it had. */
async function swapRecord([key, text]) {
    const ended = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await ended(indexedDB.open((await indexedDB.databases())[0].name));
    const records = database.transaction('records', 'readwrite').objectStore('records');
    const old = await ended(records.get(key));
    await ended(records.put(new TextEncoder().encode(text), key));
    database.close();
    return new TextDecoder().decode(old);
}

test('damaged data and those of a newer Troupe are left as they are', async (t) => {
    const page = await open(t, served(wishesFile));
    await printed(page, 'found');
    await wish(page, 'one', 1);
    assert.equal(await page.evaluate(swapRecord, ['format', '2']), '1');
    assert.equal(await reload(page), '{} {} 0');
    await notice(page, 'newer version of Troupe').waitFor();
    await wish(page, 'stray', 1);

    assert.equal(await page.evaluate(swapRecord, ['format', '1']), '2');
    await page.evaluate(swapRecord, ['splice:0:diary', 'far past its end']);
    assert.equal(await reload(page), '{} {} 0');
    await notice(page, 'the variable "diary"').waitFor();
    await wish(page, 'stray', 1);
    assert.equal(await page.evaluate(swapRecord, ['variable:wishes', '']), 'one');
});
