// Plots and formulas in an exported film and on a host, against `troupe render`. Set TROUPE_PICTURES to a folder to keep the pictures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { difference, openCanvas } from './canvas.js';
import { openPage, scratch, startHost, troupe, waitFor, writeFile } from './harness.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const viewport = { width: 640, height: 360 };
const folder = process.env.TROUPE_PICTURES ?? scratch;
const run = (...words) => execFileSync(troupe, words, { cwd: scratch });

/** The picture after so many seconds. */
function render(script, seconds, { width, height } = viewport) {
    const file = path.join(folder, `${path.parse(script).name}-${seconds}-desktop.png`);
    run('render', script, '-o', file, '--size', `${width}x${height}`, '--quality', 'low', '--duration', String(seconds));
    return fs.readFileSync(file);
}

/** Letters are drawn by different libraries, so a few pixels differ. A missing formula is more than that. */
async function isAlike(page, first, second) {
    const { mean, apart } = await difference(page, first, second);
    return mean <= 0.3 && apart <= 0.15;
}

const SCENE = `
    SetStage -background #10141f
    CreateAxes -name axes -x {-3 3 1} -y {-3 3 1} -z {-1 1 1} -titles {x y {$z_0$}}
    set height 1
    PlotFunction axes {$height * sin($x) * cos($y)} -name land -colormap viridis -grid 12
    CreateFormula {z = \\sin x \\cos y} -name law -anchor topleft -size 1.2
    CreateAxes -name chart -anchor topright -x {0 30 10} -y {-1 1 1} -titles {step loss}
    PlotPoints chart {} -name losses -as line -color tomato
    FrameObjects axes -from {1 0.9 1.4}
`;

const DESCENT = writeFile(
    'descent.tcl',
    `${SCENE}
    CreateFormula {p \\gets p - \\eta \\nabla z} -name rule -anchor left -drawn 0
    AnimateObject rule -drawn 1 -over 1
    for {set step 0} {$step < 30} {incr step} { AddPlotPoint losses $step [expr {cos($step / 10.0)}]; Wait 0.3 }
    AnimateObject law -text {z = (x^2 + y^2) / 9 - 1} -over 4 -wait 0
    AnimateObject land -formula {($x**2 + $y**2) / 9 - 1} -over 4
    Wait 1`,
);
run('export', DESCENT, '-o', 'descent');

test('a film with a surface that morphs is far under 1 MB beyond its player', (t) => {
    const names = fs.readdirSync(path.join(scratch, 'descent')).filter((name) => /\.(reel|asset)$/.test(name));
    const bytes = names.reduce((sum, name) => sum + fs.statSync(path.join(scratch, 'descent', name)).size, 0);
    t.diagnostic(`${bytes} bytes in ${names.length} files`);
    assert.ok(names.length > 1 && bytes < 300_000, `${bytes} bytes`);
});

test('the film shows plots, morphs and formulas as they were, seeking either way', async (t) => {
    const server = http.createServer((request, response) => {
        const file = path.join(scratch, 'descent', new URL(request.url, 'http://any').pathname);
        if (!fs.existsSync(file)) return response.writeHead(404).end();
        return response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' }).end(fs.readFileSync(file));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}/index.html?quality=low&paused`;
    const page = await openPage(url, { viewport: { width: 640, height: 600 } });
    t.after(() => page.context().close().then(() => server.close()));
    let before;
    for (const seconds of [15, 12, 4]) {
        await page.getByRole('slider').fill(String(seconds));
        const { width, height } = await page.locator('#picture').boundingBox();
        const wanted = render(DESCENT, seconds, { width: Math.round(width), height: Math.round(height) });
        const look = () => page.locator('#picture').screenshot({ path: path.join(folder, `descent-${seconds}-browser.png`) });
        await waitFor(async () => isAlike(page, wanted, await look()), `the picture at ${seconds} s`);
        assert.ok(!before || !(await isAlike(page, wanted, before)), 'the tolerance tells the moments apart');
        before = wanted;
    }
    assert.deepEqual(page.problems, []);
});

test('a visitor sees plots and formulas, and how they change', async (t) => {
    const change = 'set ::height -0.6; AddPlotPoint losses 0 1; AddPlotPoint losses 30 -1; SetObject law -text {z = -0.6}';
    const scene = `${SCENE}
        for {set i 0} {$i < 1500} {incr i} { lappend dots [list [expr {2.8 * sin($i)}] [expr {2.8 * cos($i * 0.3)}] 0.9] }
        PlotPoints axes $dots -color white -width 0.08
    `;
    const script = writeFile('hosted.tcl', `${scene}\non chat {} { ${change} }`);
    const host = await startHost(script);
    const page = await openCanvas(host, 'low', { viewport });
    t.after(() => page.close().then(() => host.stop()));
    const pictures = [render(script, 0.1), render(writeFile('changed.tcl', scene + change), 0.1)];
    assert.ok(!(await isAlike(page, ...pictures)));
    for (const [index, wanted] of pictures.entries()) {
        const look = () => page.screenshot({ path: path.join(folder, `hosted-${index}-browser.png`) });
        await waitFor(async () => isAlike(page, wanted, await look()), `picture ${index}`);
        await page.evaluate(() => window.engine.say('change'));
    }
    assert.deepEqual(page.problems, []);
});
