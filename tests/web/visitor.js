// A visitor with nothing but engine.js and a canvas, for the tests of that API.
import { openPage, waitFor } from './harness.js';

/** Lets a test take away animation frames and slow timers to one a minute, as a browser does to a hidden tab. */
function allowHiding() {
    const { requestAnimationFrame: animate, setTimeout: later } = window;
    let held = null;
    window.requestAnimationFrame = (call) => (held ? held.push(call) : animate(call));
    window.setTimeout = (call, delay) => later(call, held ? 60_000 : delay);
    Object.defineProperty(document, 'hidden', { get: () => held !== null });
    window.setHidden = (isHidden) => {
        held?.forEach((call) => animate(call));
        held = isHidden ? [] : null;
        document.dispatchEvent(new Event('visibilitychange'));
    };
}

async function join(credentials) {
    const { createEngine } = await import(new URL('visit.js', location.href).href);
    const canvas = document.createElement('canvas');
    Object.assign(canvas.style, { width: '320px', height: '180px' });
    document.body.replaceChildren(canvas);
    window.engine = await createEngine(canvas, { quality: 'low' });
    window.heard = { news: [], secret: [], open: [], state: [] };
    for (const name in window.heard) window.engine.on(name, (value) => window.heard[name].push(value));
    window.engine.join(credentials);
}

/** Joins by the link, and waits to be present. `prepare` is as for `openPage`. */
export async function visit(link, name, { prepare, secrets, presence = 'present' } = {}) {
    const url = new URL(link);
    const fields = new URLSearchParams(url.hash.slice(1));
    const page = await openPage(url.href, {
        async prepare(blank) {
            await blank.addInitScript(allowHiding);
            await blank.route('**/main.js', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
            await prepare?.(blank);
        },
    });
    await page.evaluate(join, { name, secrets, token: fields.get('token'), adminKey: fields.get('admin') });
    const visitor = {
        page,
        call: (method, ...args) => page.evaluate(([what, given]) => window.engine[what](...given), [method, args]),
        state: () => page.evaluate(() => window.engine.state),
        heard: (event) => page.evaluate((what) => window.heard[what], event),
        until: (holds) => waitFor(async () => holds(await visitor.state()), String(holds)),
        hears: (text) => waitFor(async () => (await visitor.heard('news')).find((news) => news.text === text), text),
        async tap(code) {
            await visitor.call('key', code, true);
            await visitor.call('key', code, false);
        },
    };
    await visitor.until((state) => state.presence === presence);
    return visitor;
}
