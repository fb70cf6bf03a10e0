// The studio on a plain server, under a sub-path, and what a user does to its page.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after } from 'node:test';
import { build, openPage, waitFor, withQuery } from './harness.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
export const studioFile = (name) => fs.readFileSync(path.join(build, 'studio', name));

/** `replaced` maps a file's name to other content, or to null for none. `asked` gathers the names that were served. */
export async function serveStudio(replaced = {}) {
    const site = { replaced, asked: [], isDown: false };
    const server = http.createServer((request, response) => {
        if (site.isDown) return request.socket.destroy();
        const name = /^\/class\/studio\/([\w.-]*)(\?|$)/.exec(request.url)?.[1] || 'index.html';
        const isThere = fs.existsSync(path.join(build, 'studio', name)) && replaced[name] !== null;
        site.asked.push(name);
        response.writeHead(isThere ? 200 : 404, {
            'Content-Type': TYPES[path.extname(name)] ?? 'application/octet-stream',
        });
        response.end(isThere ? (replaced[name] ?? studioFile(name)) : '');
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    after(() => server.close().closeAllConnections());
    return Object.assign(site, { url: withQuery(`http://127.0.0.1:${server.address().port}/class/studio/`) });
}

export const whenOpen = (page) => page.locator('main:not([inert])').waitFor();

export async function openStudio(url, options) {
    const page = await openPage(url, { viewport: { width: 900, height: 520 }, ...options });
    await whenOpen(page);
    return page;
}

/** Another tab of the same profile. */
export async function openTab(page, url) {
    const tab = await page.context().newPage();
    await tab.goto(url);
    await whenOpen(tab);
    return tab;
}

export const press = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
export const see = (page, text) => page.getByText(text).first().waitFor();
export const whenSaved = (page) => page.locator('#saved', { hasText: /^Saved in/ }).waitFor();
export const fileNames = (page) => page.locator('#files button').allTextContents();

/** Only the lines in and near the view are in the page. */
export const script = async (page) =>
    (await page.locator('.cm-line:not(:has(.cm-placeholder))').allTextContents()).join('\n');
export const whenScriptIs = (page, text) =>
    waitFor(async () => (await script(page)) === text, `the script ${JSON.stringify(text)}`);

export async function write(page, text, where = 'Control+a') {
    await page.getByRole('textbox', { name: 'Script' }).press(where);
    await page.keyboard.insertText(text);
}

export const append = (page, text) => write(page, text, 'Control+End');

/** Runs the script, and gives its mistakes. */
export async function run(page) {
    await page.keyboard.press('Control+Enter');
    await page.locator('#scene[aria-busy=false]').waitFor();
    return page.locator('#mistakes li > :first-child').allTextContents();
}

/** Drops files, given as {name: bytes}, on the page. */
export function drop(page, files) {
    return page.evaluate(
        (files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document
                .querySelector('.cm-content')
                .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        },
        Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]),
    );
}

/** Presses the button, and gives the path of the file that comes. */
export async function downloadBy(page, name, folder) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
    const saved = path.join(folder, file.suggestedFilename());
    await file.saveAs(saved);
    return saved;
}
