// What the storage relies on in each browser's IndexedDB and Web Locks, without a player.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { root, waitFor, writeFile } from '../web/harness.js';
import { served, testInBrowsers } from './harness.js';

for (const name of ['storage.js', 'storage_indexeddb.js']) {
    writeFile(name, fs.readFileSync(`${root}/runtime/platform/live/page/${name}`));
}
writeFile(
    'tabs.html',
    `<!doctype html><link rel="icon" href="data:,"><script type="module">
    import { Storage } from './storage.js';
    import { IndexedDbBackend } from './storage_indexeddb.js';
    window.openTab = async (id) => {
        const tab = { backend: new IndexedDbBackend(id), told: null };
        const storage = await Storage.open(tab.backend, (message) => (tab.told = message));
        tab.get = (key) => storage.get(key)?.[0] ?? null;
        tab.put = (key, byte) => (storage.set(key, Uint8Array.of(byte)), storage.commit(storage.settled + 1));
        tab.save = (key, byte) => (tab.put(key, byte), storage.flush());
        return tab;
    };
    </script>`,
);

testInBrowsers('only one tab stores, and what it changes as it leaves is kept', async (page) => {
    const holds = (condition) => waitFor(() => page.evaluate(condition));
    await page.goto(served('tabs.html'));
    await page.evaluate(async () => {
        window.first = await window.openTab('piece');
        await window.first.save('a', 1);
        window.second = await window.openTab('piece');
        window.third = await window.openTab('piece');
        await window.second.save('b', 2);
    });
    assert.match(await page.evaluate(() => window.second.told), /open in another tab/);

    await page.evaluate(() => window.first.backend.close());
    await holds(() => window.second.told === null);
    await page.evaluate(() => window.second.backend.close());
    await holds(() => window.third.told.includes('has been changed in another tab'));
    await page.evaluate(async () => {
        await window.third.save('stray', 3);
        window.third.backend.close();
        const last = await window.openTab('piece');
        addEventListener('pagehide', () => last.put('c', 4));
    });

    await page.reload();
    const found = await page.evaluate(async () => ['a', 'b', 'stray', 'c'].map((await window.openTab('piece')).get));
    assert.deepEqual(found, [1, 2, null, 4]);
});
