// What compiling to WebAssembly must keep: the land's bits, and a small download.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build, openPage, waitFor } from './harness.js';

test("heights and trees have the desktop's bits, also 1,000 km out", async () => {
    const probe = path.join(build, 'tests/web/land_probe');
    const desktop = execFileSync(probe, { encoding: 'utf8' }).trim().split('\n');
    const page = await openPage('about:blank');
    const browser = [];
    page.on('console', (message) => browser.push(message.text()));
    await page.addScriptTag({ path: `${probe}.js` });
    await waitFor(() => browser.includes('done') || page.problems.length);
    assert.deepEqual(browser, desktop);
    assert.equal(desktop.filter((line) => /, \d{3,} trees/.test(line)).length, 8);
    await page.close();
});

test('the viewer is under 1 MB compressed', (t) => {
    const folder = path.join(build, 'web');
    const files = fs.readdirSync(folder);
    const bytes = files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(path.join(folder, file))).length, 0);
    t.diagnostic(`${bytes} bytes in ${files.length} files`);
    assert.ok(files.includes('viewer.wasm'));
    assert.ok(bytes < 1_000_000, `${bytes} bytes`);
});
