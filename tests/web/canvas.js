// The viewer on a bare canvas, with nothing of the page around it, and ways to judge what it draws.
import { execFileSync } from 'node:child_process';
import { openPage } from './harness.js';

/** Runs in the page. Keeps the source of each shader, and the size of each uniform block. */
function watchPrograms() {
    const gl = WebGL2RenderingContext.prototype;
    const { shaderSource, uniformBlockBinding } = gl;
    Object.assign(window, { fragmentShaders: [], blockSizes: [] });
    gl.shaderSource = function (shader, source) {
        if (this.getShaderParameter(shader, gl.SHADER_TYPE) === gl.FRAGMENT_SHADER) window.fragmentShaders.push(source);
        shaderSource.call(this, shader, source);
    };
    gl.uniformBlockBinding = function (program, block, binding) {
        window.blockSizes.push(this.getActiveUniformBlockParameter(program, block, gl.UNIFORM_BLOCK_DATA_SIZE));
        uniformBlockBinding.call(this, program, block, binding);
    };
}

/** Joins the host. WebGL's complaints, which are only warnings, count among the page's `problems`. */
export async function openCanvas(host, quality, { initScript, ...options } = {}) {
    const prepare = async (page) => {
        await page.route('**/main.js', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
        await page.addInitScript(watchPrograms);
        if (initScript) await page.addInitScript(initScript);
        page.on('console', (message) => {
            if (/GL_INVALID|WebGL: (?!CONTEXT_LOST)|GL ERROR|RENDER WARNING/.test(message.text())) {
                page.problems.push(message.text());
            }
        });
    };
    const page = await openPage(host.base, { prepare, ...options });
    const token = new URLSearchParams(new URL(host.url).hash.slice(1)).get('token');
    await page.evaluate(
        async ([quality, token]) => {
            const { createEngine } = await import('./visit.js');
            const canvas = document.createElement('canvas');
            canvas.style.cssText = 'position: fixed; left: 0; top: 0; width: 100vw; height: 100vh';
            document.body.replaceChildren(canvas);
            window.engine = await createEngine(canvas, { quality, radar: false });
            window.engine.on('crash', (error) => console.error(error.stack));
            window.engine.join({ name: 'Kit', token });
        },
        [quality, token],
    );
    return page;
}

/** Runs in the page. */
async function compare(pictures) {
    const [a, b] = await Promise.all(
        pictures.map(async (base64) => {
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
            const pen = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
            pen.drawImage(image, 0, 0);
            return pen.getImageData(0, 0, image.width, image.height).data;
        }),
    );
    let sum = 0;
    let apart = 0;
    for (let at = 0; at < a.length; at += 4) {
        const gaps = [0, 1, 2].map((i) => Math.abs(a[at + i] - b[at + i]));
        sum += gaps[0] + gaps[1] + gaps[2];
        apart += Math.max(...gaps) > 32;
    }
    return { mean: sum / (a.length * 0.75), apart: (100 * apart) / (a.length / 4) };
}

/** Of two PNGs: the `mean` difference of a channel, out of 255, and the percentage of pixels more than 32 `apart`. */
export function difference(page, first, second) {
    return page.evaluate(compare, [first.toString('base64'), second.toString('base64')]);
}

/** How many vectors a fragment shader takes in, giving each variable a whole one. */
export function countVaryings(source) {
    const input = source.replace(/^#(version|line) .*/gm, '');
    const code = execFileSync('cpp', ['-P', '-undef'], { input, encoding: 'utf8' });
    let count = 0;
    for (const [, type, names] of code.matchAll(/^(?:flat |centroid )?in (\w+) ([^;]*);/gm)) {
        if (!/^(float|vec\d)$/.test(type) || names.includes('[')) throw new Error(`cannot count ${type} ${names}`);
        count += names.split(',').length;
    }
    return count;
}
