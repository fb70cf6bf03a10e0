// A live page whose storage has no locks, is absent, or holds what it cannot read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ELSEWHERE, writeFile } from '../web/harness.js';
import { notice, open, openTab, printed, reload, served, told, wish, wishesFile } from '../web/live_storage.js';
import { say } from '../web/page.js';

test('without locks, a tab does not write over what another has stored since it opened', async (t) => {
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

test('a sandboxed frame says that it has no storage, and plays', async (t) => {
    const frame = `<iframe sandbox="allow-scripts allow-forms" src="${served(wishesFile)}" width="380" height="280"></iframe>`;
    const page = await open(t, served(writeFile('outer.html', frame)));
    assert.equal(await printed(page, 'found'), '{} {} 0');
    const inner = page.frameLocator('iframe');
    assert.equal(await notice(inner).count(), 0);
    await inner.locator('#canvas').click();
    await say(page, '/fill');
    await told(inner, 'Filled');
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
