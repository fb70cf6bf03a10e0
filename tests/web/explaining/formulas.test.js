// Formulas in browsers: as outlines that a live page carries, and set by MathJax in the page and in the studio.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { openPage, scratch, troupe, waitFor, writeFile } from '../harness.js';
import { downloadBy, openStudio, press, run, serveStudio, whenOpen, write } from '../studio_page.js';

const WIDTH = 'proc width {formula} { lassign [GetObjectBounds $formula] left - - right; format %.2f [expr {$right - $left}] }\n';
const PLACE = '-billboard 0 -size 1 -at {0 0 -90}';

function runTroupe(...words) {
    const env = { ...process.env, XDG_CACHE_HOME: `${scratch}/cache` };
    const { status, stdout, stderr } = spawnSync(troupe, words, { cwd: scratch, env, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    return stdout;
}

async function openFile(t, file) {
    const lines = [];
    const prepare = (page) => page.on('console', (message) => message.type() === 'log' && lines.push(message.text()));
    const page = await openPage(`${pathToFileURL(file)}?quality=low`, { prepare, viewport: { width: 320, height: 240 } });
    t.after(() => page.context().close());
    assert.ok(await page.evaluate(async () => Boolean(await window.playing)), await page.innerText('body'));
    const hear = async (count) => (await waitFor(() => lines.length >= count || page.problems.length), [...lines, ...page.problems]);
    return Object.assign(page, { hear, hasMathJax: () => page.evaluate(() => 'typesetFormula' in window) });
}

function openExport(t, name, script) {
    runTroupe('export', writeFile(`${name}.tcl`, WIDTH + script), '--live', '--frames', '1', '-o', `${name}.html`);
    return openFile(t, `${scratch}/${name}.html`);
}

test('a page carries the formulas that are written out, and no MathJax', async (t) => {
    const page = await openExport(
        t,
        'written',
        String.raw`puts [width [CreateFormula {\rule{5em}{1em}} -name law ${PLACE}]]
        on mouseup { SetObject law -text {\rule{10em}{1em}}; puts [width law] }`,
    );
    await page.mouse.click(160, 120);
    assert.deepEqual(await page.hear(2), ['6.00', '12.00']);
    assert.ok(!fs.readFileSync(`${scratch}/written.html`, 'utf8').includes('"mathJax":"'));
});

test('one file starts MathJax at the first formula that it works out, and sets it as the desktop does', async (t) => {
    const show = String.raw`foreach tex {{\frac{a}{b} \ce{H2O}} {\text{скорость}} {x + \nosuch}} {
        catch { SetObject law -text "1 + $tex"; width law } result
        puts "$result"
    }`;
    const start = `CreateFormula x -name law ${PLACE}\n`;
    const desktop = runTroupe('run', '--headless', writeFile('desktop.tcl', WIDTH + start + show)).split('\n');
    const page = await openExport(t, 'computed', `${start} on mouseup {${show}}`);
    assert.ok(!(await page.hasMathJax()));
    await page.mouse.click(160, 120);
    const [mathematics, russian, mistake] = await page.hear(3);
    assert.deepEqual([mathematics, mistake], [desktop[0], desktop[2]]);
    assert.ok(Math.abs(russian / desktop[1] - 1) < 0.15, `${russian} and ${desktop[1]}`);
});

test('the studio sets formulas offline, shows their mistakes, and writes a page that has them', async (t) => {
    const site = await serveStudio();
    const page = await openStudio(site.url);
    t.after(() => page.context().close());
    await page.locator('#offline:not([hidden])').waitFor({ state: 'attached' });
    site.isDown = true;
    await page.reload();
    await whenOpen(page);
    await write(page, String.raw`CreateFormula {x + \nosuch}`);
    assert.match((await run(page)).join(), /undefined control sequence \\nosuch/);
    await write(page, String.raw`${WIDTH}puts "width [width [CreateFormula {\rule{5em}{1em}} ${PLACE}]]"`);
    assert.deepEqual(await run(page), []);
    await page.getByText('width 6.00').waitFor({ state: 'attached' });
    await press(page, 'Download');
    const published = await openFile(t, await downloadBy(page, /^Live page/, scratch));
    assert.deepEqual(await published.hear(1), ['width 6.00']);
});
