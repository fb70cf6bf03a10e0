// A piece that stores wishes, and the steps that the tests of a live page's storage share.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after } from 'node:test';
import { openPage, scratch, troupe, waitFor, withQuery, writeFile } from './harness.js';
import { say } from './page.js';

// `diary` is long enough to be stored as a snapshot and splices. /fill adds more than a small quota holds.
export const WISHES = `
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

const server = http.createServer((request, response) => {
    const file = path.join(scratch, new URL(request.url, 'http://server').pathname);
    if (!file.endsWith('.html')) return response.writeHead(204).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close());

/** Exports the text as FOLDER/main.tcl, and gives the page's path. */
export function publish(folder, text) {
    const page = path.join(scratch, folder, 'piece.html');
    execFileSync(troupe, ['export', writeFile(`${folder}/main.tcl`, text), '--live', '-o', page], { stdio: 'pipe' });
    return page;
}

export const served = (file, host = '127.0.0.1') => withQuery(`http://${host}:${server.address().port}/${path.relative(scratch, file)}`);
export const wishesFile = publish('wishes', WISHES);

function listen(page) {
    page.lines = [];
    page.on('console', (message) => page.lines.push(message.text()));
}

/** The next line that the script prints with that first word, less the word. */
export async function printed(page, word) {
    const line = await waitFor(() => page.lines.splice(0).find((each) => each.startsWith(`${word} `)), word);
    await page.locator('#cover').waitFor({ state: 'detached' });
    return line.slice(word.length + 1);
}

export async function open(t, url, prepare) {
    const viewport = { width: 400, height: 300 };
    const page = await openPage(url, { viewport, prepare: (opening) => (listen(opening), prepare?.(opening)) });
    t.after(() => page.context().close());
    return page;
}

export async function openTab(context, url) {
    const page = await context.newPage();
    listen(page);
    await page.goto(url);
    return page;
}

export const reload = async (page) => (await page.reload(), printed(page, 'found'));
export const told = (page, text) => page.getByRole('log').getByText(text).waitFor();
export const notice = (page, text) => page.locator('#storage-notice', { hasText: text });

export async function wish(page, text, number) {
    await say(page, '/wish');
    await page.locator('#answer').fill(text);
    await page.keyboard.press('Enter');
    await told(page, `Wish ${number} is afloat`);
}
