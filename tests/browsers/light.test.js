// Lit scenes as live pages, against `troupe render`'s pictures.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { difference } from '../web/canvas.js';
import { scratch, troupe, waitFor, writeFile } from '../web/harness.js';
import { exportLive, served, testInBrowsers } from './harness.js';

const STILL_LIFE = `
    SetStage -environment studio -bloom 0.3 -background #202430
    CreateCube 8 0.1 6 -at {0 -0.05 0} -color #888 -roughness 0.3
    CreateSphere 0.5 -at {-1.5 0.5 0} -metal 1 -roughness 0.05 -color white
    CreateTorus 0.45 0.15 -at {1.5 0.6 0} -metal 1 -roughness 0.3 -color gold
    CreateSphere 0.4 -at {0.6 0.4 1.4} -glass 1
    CreateTorus 0.2 0.05 -at {-0.6 0.25 1.5} -color cyan -glow 4
    LoadModel robot.gltf -fit 1.8
    AddSpotLight 2 5 2 -2 -5 -2 -cone 50 -shadow 1 -softness 0.3
    SetCameraPosition 0 2 6
    CameraPointAt 0 0.7 0
    SetObject camera -fov 35 -focus 6 -aperture 1
    on exitframe {frame} { if {$frame == 5} { puts drawn } }`;

const script = writeFile('still.tcl', STILL_LIFE);
exportLive(script, 'still', '--frames', '1');

for (const quality of ['low', 'high']) {
    const desktop = `${scratch}/${quality}.png`;
    execFileSync(troupe, ['render', script, '-o', desktop, '--size', '640x400', '--quality', quality, '--frames', '1']);
    testInBrowsers(`metal, glass, glow and a lamp's shadow at ${quality} match the desktop`, async (page) => {
        await page.setViewport({ width: 640, height: 400 });
        await page.goto(`${served('still/')}?quality=${quality}`);
        await waitFor(() => page.lines.includes('drawn'), 'the first frames');
        await page.evaluate(() => {
            for (const element of document.body.querySelectorAll('*')) {
                element.style.visibility = element.matches('canvas') ? 'visible' : 'hidden';
            }
        });
        const picture = Buffer.from(await page.screenshot());
        const { mean, apart } = await difference(page, picture, fs.readFileSync(desktop));
        console.log(`${quality}: the mean difference is ${mean.toFixed(2)}`);
        assert.ok(mean < 1 && apart < 1, `the mean difference is ${mean}, and ${apart}% of pixels are far apart`);
    });
}
