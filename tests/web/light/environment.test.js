// SetStage -environment in a hosted world, an exported film and a live page, against `troupe render`'s picture.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { difference, openCanvas } from '../canvas.js';
import { openPage, scratch, startHost, troupe, waitFor, writeFile } from '../harness.js';

const viewport = { width: 320, height: 120 };
const run = (...words) => execFileSync(troupe, words, { cwd: scratch });

// Orange and blue squares, and a small sun.
const pixels = Array.from({ length: 64 * 32 }, (_, i) => {
    if (i === 8 * 64 + 44) return [255, 255, 255, 136];
    return ((i >> 3) + (i >> 9)) % 2 ? [200, 90, 20, 128] : [20, 90, 200, 127];
});
writeFile('squares.hdr', Buffer.from([...Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n'), ...pixels.flat()]));
const script = writeFile(
    'balls.tcl',
    `SetStage -size 320x120 -environment squares.hdr -orbit 0
    foreach {x metal roughness} {-2.1 1 0  0 1 0.45  2.1 0 1} {
        CreateSphere 1 -at [list $x 0 0] -color white -metal $metal -roughness $roughness
    }
    SetObject camera -at {0 0 8} -fov 18
    CameraPointAt 0 0 0
    Wait 1`,
);
run('render', script, '-o', 'desktop.png', '--quality', 'high', '--duration', '0.1');
const wanted = fs.readFileSync(path.join(scratch, 'desktop.png'));

/** Without what the page lays over the picture. */
async function assertMatches(t, page) {
    await page.evaluate(() => {
        for (const each of document.querySelectorAll('body *')) each.style.visibility = 'hidden';
        document.querySelector('canvas').style.cssText =
            'visibility: visible; position: fixed; left: 0; top: 0; width: 100vw; height: 100vh; max-width: none; max-height: none';
    });
    let found;
    await waitFor(async () => (found = await difference(page, wanted, await page.screenshot())).mean < 1.5, 'the picture');
    t.diagnostic(`mean ${found.mean.toFixed(2)}`);
    assert.deepEqual(page.problems, []);
}

test('a visitor', async (t) => {
    const host = await startHost(script);
    const page = await openCanvas(host, 'high', { viewport });
    t.after(() => page.close().then(() => host.stop()));
    await assertMatches(t, page);
});

test('an exported film', async (t) => {
    run('export', script, '-o', 'film');
    const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
    const server = http.createServer((request, response) => {
        const file = path.join(scratch, 'film', new URL(request.url, 'http://any').pathname);
        if (!fs.existsSync(file)) return response.writeHead(404).end();
        response.writeHead(200, { 'content-type': types[path.extname(file)] ?? 'application/octet-stream' });
        return response.end(fs.readFileSync(file));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const page = await openPage(`http://127.0.0.1:${server.address().port}/index.html?quality=high&paused`, { viewport });
    t.after(() => page.context().close().then(() => server.close().closeAllConnections()));
    await assertMatches(t, page);
});

test('a live page', async (t) => {
    run('export', script, '--live', '-o', 'live.html');
    const page = await openPage(`${pathToFileURL(path.join(scratch, 'live.html'))}?quality=high`, { viewport });
    t.after(() => page.context().close());
    await assertMatches(t, page);
});
