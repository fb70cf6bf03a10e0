// Chromium and Firefox, driven by Puppeteer, and a plain server on loopback for them to visit. Playwright can drive only
// its own build of Firefox, while WebDriver BiDi drives Debian's.
//
// BROWSERS=firefox runs only that one. PICTURES=FOLDER keeps a picture of each page as its test left it.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { browserOptions, findProgram, scratch, troupe, waitFor } from '../web/harness.js';

const PATIENCE_MS = 90_000;
const BROWSERS = (process.env.BROWSERS ?? 'chromium,firefox').split(',');
const SUB_PATH = '/some/where/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

// It is Firefox's proxy too, and as that it refuses everything, so that Firefox reaches no other machine.
const server = http.createServer((request, response) => {
    const name = request.url.startsWith(SUB_PATH) && new URL(request.url, 'http://any').pathname.slice(SUB_PATH.length);
    const file = name && path.join(scratch, name.replace(/\/$/, '/index.html'));
    if (!file || !fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' });
    return response.end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
after(() => server.close().closeAllConnections());

const FIREFOX_PREFERENCES = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': port,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': port,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.trr.mode': 5,
    'network.dns.disablePrefetch': true,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'dom.push.connection.enabled': false,
    'app.normandy.enabled': false,
    'browser.region.update.enabled': false,
    'browser.region.network.url': '',
    'extensions.systemAddon.update.enabled': false,
    'media.gmp-manager.updateEnabled': false,
    'toolkit.telemetry.enabled': false,
    'dom.w3c_touch_events.enabled': 1,
    'webgl.force-enabled': true,
};

/** Firefox has WebGL only with a display. */
async function launchFirefox(t, options) {
    const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp']);
    t.after(() => xvfb.kill());
    const display = `:${String((await once(xvfb.stdout, 'data'))[0]).trim()}`;
    return puppeteer.launch({
        ...options,
        browser: 'firefox',
        executablePath: process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox'),
        headless: false,
        extraPrefsFirefox: FIREFOX_PREFERENCES,
        env: { ...process.env, DISPLAY: display, HOME: scratch, MOZ_ENABLE_WAYLAND: '0' },
    });
}

function launchChromium(t, options) {
    const { executablePath, args } = browserOptions();
    return puppeteer.launch({ ...options, executablePath, args: [...args, '--no-sandbox'] });
}

/** The address of a folder or file in the scratch folder. */
export const served = (name) => `http://127.0.0.1:${port}${SUB_PATH}${name}`;

export function exportLive(script, output, ...words) {
    const { status, stderr } = spawnSync(troupe, ['export', script, '--live', '-o', output, ...words], {
        cwd: scratch,
        env: { ...process.env, XDG_CACHE_HOME: `${scratch}/cache` },
        encoding: 'utf8',
    });
    assert.equal(status, 0, stderr);
}

/**
 * A test in each browser, with a new profile. The body gets Puppeteer's page, whose `lines` gathers the console's
 * messages. An error there fails the test.
 */
export function testInBrowsers(name, body) {
    for (const kind of BROWSERS) {
        test(`${name}, in ${kind}`, async (t) => {
            const options = { defaultViewport: { width: 640, height: 400 }, timeout: PATIENCE_MS };
            const browser = await (kind === 'firefox' ? launchFirefox : launchChromium)(t, options);
            const page = Object.assign((await browser.pages())[0], { lines: [] });
            const problems = [];
            page.setDefaultTimeout(PATIENCE_MS);
            page.on('console', (message) => (message.type() === 'error' ? problems : page.lines).push(message.text()));
            page.on('pageerror', (error) => problems.push(String(error)));
            try {
                await body(page);
                assert.deepEqual(problems, []);
            } finally {
                for (const problem of problems) t.diagnostic(problem);
                await keepPicture(page, `${name.replace(/\W+/g, '-')}-${kind}`).finally(() => browser.close());
            }
        });
    }
}

async function keepPicture(page, name) {
    if (process.env.PICTURES) await page.screenshot({ path: path.join(process.env.PICTURES, `${name}.png`) });
}

/** Opens a live page, and waits until it plays. */
export async function play(page, url) {
    page.lines.length = 0;
    await page.goto(`${url}?quality=low`);
    const trouble = await page.evaluate(async () => ((await window.playing) ? '' : document.body.innerText));
    assert.equal(trouble, '');
}

/** The words after the first, of the latest line that the script printed with that first word. */
export function printed(page, first) {
    return page.lines.findLast((line) => line.startsWith(`${first} `))?.split(' ').slice(1);
}

/** The middle of an element. Controls are drawn in the canvas, under elements that cannot be seen. */
export function middleOf(page, selector, text = '') {
    const find = (selector, text) => {
        const named = (element) => (element.getAttribute('aria-label') ?? element.textContent).includes(text);
        const box = [...document.querySelectorAll(selector)].find(named)?.getBoundingClientRect();
        return box?.width && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    };
    return waitFor(() => page.evaluate(find, selector, text), `${selector} ${text}`);
}

/** The middle of the pixels that pass the test, which is given their red, green and blue; or null if none does. */
export async function middleOfColor(page, passes) {
    const picture = await page.screenshot({ encoding: 'base64' });
    const { width, pixels } = await page.evaluate(async (picture) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (c) => c.charCodeAt(0))]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
        pen.drawImage(image, 0, 0);
        const { data } = pen.getImageData(0, 0, image.width, image.height);
        return { width: image.width, pixels: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join('')) };
    }, picture);
    const bytes = Buffer.from(pixels, 'base64');
    let [x, y, count] = [0, 0, 0];
    for (let i = 0; i < bytes.length / 4; i++) {
        if (passes(...bytes.subarray(4 * i, 4 * i + 3))) [x, y, count] = [x + (i % width), y + Math.floor(i / width), count + 1];
    }
    return count ? [Math.round(x / count), Math.round(y / count)] : null;
}
