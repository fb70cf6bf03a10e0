// What only other browsers, drivers and devices do, played by stand-ins.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openCanvas } from './canvas.js';
import { hostScript, openPage, waitFor, withQuery } from './harness.js';

const host = await hostScript('CreateCube 1 1 1');

/** Runs in the page: a driver that offers the choice, and notes each that is made. */
function offerProvokingVertex() {
    const gl = WebGL2RenderingContext.prototype;
    const { getExtension } = gl;
    window.conventions = [];
    const extension = { FIRST_VERTEX_CONVENTION_WEBGL: 'first', provokingVertexWEBGL: (it) => window.conventions.push(it) };
    gl.getExtension = function (name) {
        return name === 'WEBGL_provoking_vertex' ? extension : getExtension.call(this, name);
    };
}

test('flat varyings come from the first vertex where the driver prefers it, also in a restored context', async (t) => {
    const page = await openCanvas(host, 'low', { initScript: offerProvokingVertex });
    t.after(() => page.close());
    assert.deepEqual(await page.evaluate(() => window.conventions), ['first']);
    await page.evaluate(() => {
        const canvas = document.querySelector('canvas');
        const context = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        canvas.addEventListener('webglcontextlost', () => setTimeout(() => context.restoreContext()));
        context.loseContext();
    });
    await waitFor(() => page.evaluate(() => window.conventions.join() === 'first,first'));
});

/** Runs in the page: a driver by that name, which notes the kind of GPU that is asked for. */
function poseAsRadeon() {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
        return name === 0x9246 ? 'Radeon' : getParameter.call(this, name);
    };
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, options) {
        window.preference ??= options?.powerPreference;
        return getContext.call(this, type, options);
    };
}

test('a page asks for the faster GPU, and says what it draws with when its address asks', async (t) => {
    const prepare = (page) => page.addInitScript(poseAsRadeon);
    const page = await openPage(withQuery(host.url, { name: 'Ada', quality: 'low', device: '' }), { prepare });
    t.after(() => page.close());
    await page.getByText('Troupe draws with Radeon, a GPU.').waitFor();
    assert.equal(await page.evaluate(() => window.preference), 'high-performance');
});

test('sound goes on with no further gesture after its device fails or is taken away', async (t) => {
    const page = await openPage(`${host.base}healthz`);
    t.after(() => page.close());
    await page.evaluate(async () => {
        window.AudioContext = class extends AudioContext {
            constructor(options) {
                super(options);
                window.latest = this;
            }
        };
        window.speaker = new (await import('./speaker.js')).Speaker();
    });
    await page.mouse.click(5, 5);
    const plays = () => waitFor(() => page.evaluate(() => window.speaker.wanted(48000) > 0));
    await plays();
    await page.evaluate(() => window.latest.suspend());
    await plays();
    await page.evaluate(() => (window.failed = window.latest).dispatchEvent(new Event('error')));
    await waitFor(() => page.evaluate(() => window.latest !== window.failed));
    await plays();
});

/** Runs in the page. */
function poseAsSafari15() {
    Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' });
    CSS.supports = () => false;
}

/** What the film player's page allows, under its own policy alone, as on any other server. */
async function filmPageAllows(t, initScript) {
    const prepare = async (page) => {
        if (initScript) await page.addInitScript(initScript);
        await page.route('**/film.html', async (route) => {
            await route.fulfill({ response: await route.fetch(), headers: { 'content-type': 'text/html' } });
        });
        const body = `const allows = (act) => { try { act(); return true; } catch { return false; } };
            window.allowed = {
                eval: allows(() => eval('1')),
                wasm: allows(() => new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))),
            };`;
        await page.route('**/film.js', (route) => route.fulfill({ contentType: 'text/javascript', body }));
    };
    const page = await openPage(`${host.base}film.html`, { prepare });
    t.after(() => page.close());
    await waitFor(() => page.evaluate(() => window.allowed));
    return page.evaluate(() => window.allowed);
}

test('a film’s page allows eval only in Safari before 16, which needs it for WebAssembly', async (t) => {
    assert.deepEqual(await filmPageAllows(t), { eval: false, wasm: true });
    assert.deepEqual(await filmPageAllows(t, poseAsSafari15), { eval: true, wasm: true });
});
