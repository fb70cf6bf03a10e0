// Work in the studio is never lost. Saving does not depend on the player, so these pages are served without it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { packLink } from '../../runtime/platform/studio/projects/link.js';
import { launch, scratch, troupe, waitFor, writeFile } from './harness.js';
import * as studio from './studio_page.js';

const { append, downloadBy, drop, fileNames, openTab, press, script, see, whenOpen, whenSaved, whenScriptIs, write } =
    studio;
const { url } = await studio.serveStudio({ 'player-full.wasm': null });

async function open(t, address = url, options = {}) {
    const page = await studio.openStudio(address, options);
    t.after(() => page.context().close());
    return page;
}

async function openWith(t, text) {
    const page = await open(t);
    await write(page, text);
    await whenSaved(page);
    return page;
}

/** Until `release` is called in the page, its saves and those of other tabs wait. */
function holdDatabase(page) {
    return page.evaluate(
        () =>
            new Promise((held) => {
                indexedDB.open('troupe-studio').onsuccess = ({ target }) => {
                    const table = target.result.transaction('entries', 'readwrite').objectStore('entries');
                    let isHeld = true;
                    window.release = () => (isHeld = false);
                    const spin = () => isHeld && (table.count().onsuccess = () => (held(), spin()));
                    spin();
                };
            }),
    );
}

test('typing survives a crash of the tab, even in the middle of a save', async (t) => {
    const page = await openWith(t, 'puts saved');
    await holdDatabase(page);
    await append(page, '; puts typed');
    await see(page, 'Saving…');
    const session = await page.context().newCDPSession(page);
    await Promise.all([page.waitForEvent('crash'), void session.send('Page.crash').catch(() => {})]);
    const tab = await openTab(page, url);
    assert.equal(await script(tab), 'puts saved; puts typed');
    await whenSaved(tab);
});

test('a second tab follows the first, and when both type at once both texts are kept', async (t) => {
    const first = await openWith(t, 'puts one');
    const second = await openTab(first, url);
    await write(second, 'puts two');
    await whenScriptIs(first, 'puts two');

    await holdDatabase(first);
    await write(first, 'puts first');
    await write(second, 'puts second');
    await first.evaluate(() => window.release());
    const texts = [];
    for (const tab of [first, second]) await waitFor(async () => (await fileNames(tab)).length === 2);
    const alerts = await Promise.all([first, second].map((tab) => tab.getByText('Both are kept').count()));
    assert.deepEqual(alerts.toSorted(), [0, 1]);
    for (const name of await fileNames(first)) {
        await press(first, name);
        texts.push(await script(first));
    }
    assert.deepEqual(texts.sort(), ['puts first', 'puts second']);
});

test("someone's link becomes a new project, and a broken one changes nothing", async (t) => {
    const page = await openWith(t, 'puts mine');
    const name = '<img src=x onerror=alert(1)>';
    await page.getByLabel('Project name').fill(name);
    const link = await packLink({ name, main: 'main.tcl', files: { 'main.tcl': 'puts theirs' } });
    await page.goto(url + link.slice(0, -9));
    await see(page, 'This link is broken');
    assert.equal(await script(page), 'puts mine');

    await page.goto(url + link);
    await see(page, 'came from a link');
    await page.reload();
    await whenScriptIs(page, 'puts theirs');
    await press(page, 'Projects and examples');
    await see(page, 'Open now');
    assert.deepEqual(await page.locator('#project-list strong').allTextContents(), [`${name} 2`, name]);
    await page.locator('#project-list .menu-item').last().click();
    await whenScriptIs(page, 'puts mine');
});

test('a full storage is said, the work can be downloaded, and saving goes on when there is room', async (t) => {
    const page = await open(t);
    const session = await page.context().newCDPSession(page);
    const { origin } = new URL(url);
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
    await write(page, 'puts precious');
    await see(page, 'Your work is not being saved. This browser has no room left.');
    assert.equal(fs.readFileSync(await downloadBy(page, 'Download my work', scratch), 'utf8'), 'puts precious');
    page.on('dialog', (question) => question.accept());
    await page.reload();
    await whenScriptIs(page, 'puts precious');
    await session.send('Storage.overrideQuotaForOrigin', { origin });
    await whenSaved(page);
});

test('with no storage the studio works, says so, and asks before the work is left', async (t) => {
    const refuse = () => {
        const get = () => {
            throw new DOMException('Denied', 'SecurityError');
        };
        for (const name of ['indexedDB', 'localStorage', 'sessionStorage'])
            Object.defineProperty(window, name, { get });
    };
    const page = await open(t, url, { prepare: (page) => page.addInitScript(refuse) });
    await write(page, 'puts precious');
    await see(page, 'This browser is not letting the studio keep anything.');
    await press(page, 'Projects and examples');
    await press(page, 'New project');
    assert.equal(fs.readFileSync(await downloadBy(page, 'Download it first', scratch), 'utf8'), 'puts precious');
    await whenScriptIs(page, '');
});

test('files are dropped in, renamed, deleted and brought back, and leave and return as a zip', async (t) => {
    const page = await openWith(t, 'puts main');
    const [main] = await fileNames(page);
    await drop(page, { 'my notes.tcl': Buffer.from('\ufeffputs "é"\r\nputs 2', 'utf16le'), 'essay.docx': 'PK' });
    await whenScriptIs(page, 'puts "é"\nputs 2');
    await see(page, 'The studio cannot use essay.docx');
    await page.evaluate(() => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', 'x'.repeat(2 << 20));
        document.querySelector('.cm-content').dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
    });
    await see(page, 'That is too much text.');
    await drop(page, { 'cut.zip': 'PK' });
    await see(page, 'cut.zip is damaged');
    await press(page, 'Rename or delete this file');
    await press(page, /^Rename Give/);
    await page.getByLabel('Name', { exact: true }).fill(main);
    await press(page, 'OK');
    await see(page, `There is already a file called ${main}`);
    await page.getByLabel('Name', { exact: true }).fill('a');
    await press(page, 'OK');
    await press(page, 'a.tcl');
    await press(page, 'Rename or delete this file');
    await press(page, /^Delete You/);
    await see(page, 'Deleted a.tcl');

    await page.reload();
    await whenOpen(page);
    assert.deepEqual(await fileNames(page), [main]);
    await press(page, 'Projects and examples');
    for (const name of ['Bring back a.tcl', 'Delete My scene', 'Bring back My scene', /^My scene/])
        await press(page, name);
    await whenScriptIs(page, 'puts main');
    await press(page, 'Download');
    await drop(page, { 'Copy.zip': fs.readFileSync(await downloadBy(page, /^Script and files/, scratch)) });
    await waitFor(async () => (await page.getByLabel('Project name').inputValue()) === 'Copy');
    assert.equal(await script(page), 'puts main');
    await press(page, 'a.tcl');
    assert.equal(await script(page), 'puts "é"\nputs 2');
});

test('a zip of a folder runs the script that sources the others, and dropped files go beside that', async (t) => {
    const page = await open(t);
    const zip = zipSync({ 'game/enemy.tcl': Buffer.from('puts enemy'), 'game/play.tcl': Buffer.from('source enemy.tcl') });
    await drop(page, { 'game.zip': zip });
    await whenScriptIs(page, 'source enemy.tcl');
    await drop(page, { 'boom.wav': 'RIFF' });
    await press(page, 'Use it in my script');
    await whenScriptIs(page, 'source enemy.tcl\nPlaySound boom.wav\n');
    await press(page, 'game/boom.wav');
    await page.locator('#undo').waitFor({ state: 'hidden' });
});

test("a served folder's real files are saved, and edits made outside are taken in or kept apart", async (t) => {
    const file = writeFile('served/main.tcl', 'puts one\r\n');
    const server = launch(troupe, ['studio', path.dirname(file), '--listen', '127.0.0.1:0']);
    const address = (await server.next(/^listening on /)).split(' ').pop();
    const page = await open(t, address, { prepare: (page) => page.route('**/*.wasm', (route) => route.abort()) });
    await append(page, 'puts two');
    await whenSaved(page);
    assert.equal(fs.readFileSync(file, 'utf8'), 'puts one\r\nputs two');
    fs.writeFileSync(file, 'puts outside');
    await whenScriptIs(page, 'puts outside');

    await page.route('**/folder/**', (route) => route.abort());
    await write(page, 'puts inside');
    await see(page, 'Your work is not being saved. The folder cannot be reached.');
    fs.writeFileSync(file, 'puts meanwhile');
    await page.unroute('**/folder/**');
    await see(page, 'Both are kept');
    await whenSaved(page);
    const read = (name) => fs.readFileSync(path.join(path.dirname(file), name), 'utf8');
    assert.deepEqual(['main.tcl', 'main-mine.tcl'].map(read), ['puts meanwhile', 'puts inside']);
    await press(page, 'Use mine as main.tcl');
    await see(page, 'main.tcl has your changes now');
    assert.deepEqual(['main.tcl', 'main-other.tcl'].map(read), ['puts inside', 'puts meanwhile']);
});
