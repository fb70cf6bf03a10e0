// `troupe export --live` as one file, opened from disk.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { openPage, root, scratch, troupe, waitFor, writeFile } from './harness.js';

const TITLE = '</title></script><!-- & é';

function exportTo(output) {
    const words = ['export', 'piece/main.tcl', '--live', '-o', output, '--', writeFile('far/note.txt', 'given')];
    const env = { ...process.env, XDG_CACHE_HOME: `${scratch}/cache` };
    const { status, stderr } = spawnSync(troupe, words, { cwd: scratch, env, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
}

writeFile(
    'piece/main.tcl',
    `SetStage -title {${TITLE}}
     source ../common/old.tcl
     puts "$word [read [open [lindex $argv 0]]]"
     CreateCube 4 4 4 -name box -at {0 0 -5}
     on mouseup -object box {
         SetObject box -texture "pictures/a leaf.png"
         PlaySound thud.wav
         LoadRooms annex.dat
         puts "[clock format 0 -format %H:%M -timezone :Asia/Kolkata] [encoding convertfrom cp1250 \\xb3]"
         puts "clicked [read [open words.txt]]"
     }`,
);
writeFile('common/old.tcl', Buffer.from('set word caf\xe9\r\n', 'latin1'));
writeFile('piece/words.txt', '</script>');
writeFile('piece/pictures/a leaf.png', fs.readFileSync(`${root}/lib/assets/leaf.png`));

test('one file plays from disk, with what its handlers use, and asks for nothing else', async (t) => {
    exportTo('piece.html');
    const [lines, requests] = [[], []];
    const url = `${pathToFileURL(path.join(scratch, 'piece.html'))}?quality=low`;
    const prepare = (page) => {
        page.on('console', (message) => message.type() === 'log' && lines.push(message.text()));
        page.on('request', (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
    };
    const page = await openPage(url, { prepare, viewport: { width: 320, height: 240 } });
    t.after(() => page.context().close());
    assert.ok(await page.evaluate(async () => Boolean(await window.playing)), await page.innerText('body'));
    await page.mouse.click(160, 120);
    await waitFor(() => lines.length === 3 || page.problems.length);
    assert.deepEqual(page.problems, []);
    assert.deepEqual(lines, ['café given', '05:30 ł', 'clicked </script>']);
    assert.deepEqual(requests, [url]);
    assert.equal(await page.title(), TITLE);
});

test('a folder that is opened from disk says what to do', async (t) => {
    exportTo('folder');
    const page = await openPage(String(pathToFileURL(path.join(scratch, 'folder/index.html'))));
    t.after(() => page.context().close());
    await page.getByText('export it as one .html file').waitFor();
});

test('a caption is spoken by the sound that the page carries, or else by a voice on the device', async (t) => {
    writeFile(
        'piece/main.tcl',
        `CreateCube 4 4 4 -name box -at {0 0 -5}
         on mouseup -object box {
             puts [format %.1f [GetObject [Caption "Hi" -voice en -wait 0] -lifetime]]
             Wait 1
             Caption "Number [expr {6 * 7}]" -voice en-GB -wait 0
         }`,
    );
    exportTo('spoken.html');
    const listen = () => {
        const { start } = AudioBufferSourceNode.prototype;
        AudioBufferSourceNode.prototype.start = function (...when) {
            globalThis.wasHeard ||= this.buffer.getChannelData(0).some((sample) => sample > 0.05);
            start.apply(this, when);
        };
        globalThis.SpeechSynthesisUtterance = function (text) {
            this.text = text;
        };
        speechSynthesis.getVoices = () => [{ lang: 'en-GB' }, { lang: 'de', localService: true }, { lang: 'en-US', localService: true }];
        speechSynthesis.speak = ({ text, lang }) => console.log(`${lang}: ${text}`);
    };
    const lines = [];
    const prepare = (page) => page.on('console', (message) => message.type() === 'log' && lines.push(message.text())).addInitScript(listen);
    const page = await openPage(`${pathToFileURL(path.join(scratch, 'spoken.html'))}?quality=low`, { prepare, viewport: { width: 320, height: 240 } });
    t.after(() => page.context().close());
    await page.evaluate(async () => void (await window.playing));
    // A loaded machine may drop the samples of so short a word.
    await waitFor(async () => {
        const wanted = lines.length + 2;
        await page.mouse.click(160, 60);
        await waitFor(() => lines.length >= wanted || page.problems.length);
        return page.evaluate(() => globalThis.wasHeard);
    }, 'the speech');
    assert.deepEqual({ lines: lines.slice(0, 2), problems: page.problems }, { lines: ['0.6', 'en-US: Number 42'], problems: [] });
});
