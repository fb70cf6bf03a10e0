// Every bundled example and scene, as a live page.
import fs from 'node:fs';
import { root, waitFor, writeFile } from '../web/harness.js';
import { exportLive, play, served, testInBrowsers } from './harness.js';

const scripts = ['examples', 'scenes'].flatMap((folder) =>
    fs.readdirSync(`${root}/${folder}`).map((name) => `${root}/${folder}/${name}`),
);

testInBrowsers('every example and scene starts with no fault', async (page) => {
    await page.setViewport({ width: 160, height: 120 });
    for (const script of scripts.filter((name) => name.endsWith('.tcl'))) {
        const text = `on exitframe {frame} { if {$frame == 1} { puts playing } }\n${fs.readFileSync(script, 'utf8')}`;
        exportLive(writeFile('example.tcl', text), 'example', '--frames', '1');
        await play(page, served('example/'));
        await waitFor(() => page.lines.includes('playing'), script);
    }
});
