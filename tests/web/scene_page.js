// The studio's Scene on a bare page, with nothing of the editor around it.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after } from 'node:test';
import { build, openPage, root } from './harness.js';

const FOLDERS = { source: path.join(root, 'runtime/platform'), built: path.join(build, 'studio') };

/** The paths that the server has been asked for. */
export const requests = [];

const server = http.createServer((request, response) => {
    const [, folder, ...parts] = new URL(request.url, 'http://127.0.0.1').pathname.split('/');
    requests.push(request.url);
    const file = FOLDERS[folder] && path.join(FOLDERS[folder], ...parts);
    response.setHeader('Content-Type', file ? 'text/javascript' : 'text/html');
    response.end(file ? fs.readFileSync(file) : '<!doctype html><body style="margin: 0; height: 100vh">');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close().closeAllConnections());

export const base = `http://127.0.0.1:${server.address().port}`;

/** Runs in the page. Sets `scene`, `heard` (each event's details, by type), `project` and `middleOf`. */
export async function setUp(options) {
    const { Scene } = await import('/source/studio/scene/scene.js');
    const player = async (name) => new Uint8Array(await (await fetch(`/built/${name}`)).arrayBuffer());
    const blobs = await (await fetch('/built/samples.json')).json();
    const resources = { player, samples: async () => Object.keys(blobs), bundled: (name) => player(blobs[name]) };
    const scene = new Scene(document.body, resources, options);
    const heard = {};
    for (const type of ['fault', 'output', 'answer', 'pick', 'moved', 'halt', 'rerun', 'drag']) {
        heard[type] = [];
        scene.addEventListener(type, ({ detail }) => heard[type].push(detail));
    }
    const bytesOf = (content) => (typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content));
    const project = (text, others = {}) => {
        const files = new Map(Object.entries({ 'main.tcl': text, ...others }).map(([name, content]) => [name, bytesOf(content)]));
        return { id: 'first', title: 'First', script: 'main.tcl', files };
    };
    const middleOf = async (blob) => {
        const picture = await createImageBitmap(blob);
        const context = new OffscreenCanvas(1, 1).getContext('2d');
        context.drawImage(picture, -(picture.width >> 1), -(picture.height >> 1));
        return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    };
    Object.assign(window, { scene, heard, project, middleOf });
}

export async function openScene(options = {}) {
    const page = await openPage(`${base}/`, { viewport: { width: 320, height: 240 } });
    await page.evaluate(setUp, { quality: 'low', ...options });
    return Object.assign(page, {
        /** `others` maps paths to texts, or to arrays of bytes. */
        run: (text, others) => page.evaluate(([...given]) => window.scene.run(window.project(...given)), [text, others]),
        call: (method, ...args) => page.evaluate(([method, args]) => window.scene[method](...args), [method, args]),
        heard: (type) => page.evaluate((type) => window.heard[type], type),
        /** The colour in the middle of `picture()`. */
        middle: () => page.evaluate(async () => window.middleOf(await window.scene.picture())),
        /** What the message window would show for a command. */
        async answer(command) {
            const before = await page.evaluate(() => window.heard.answer.length);
            await page.call('evaluate', command);
            return (await (await page.waitForFunction((index) => window.heard.answer[index], before)).jsonValue()).text;
        },
    });
}
