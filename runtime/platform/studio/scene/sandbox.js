// The iframe that a scene runs in. It has an origin of its own and no network, so it is beyond a service worker too, and is
// handed all of its code.
import { Channel } from './channel.js';

const POLICY =
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; " +
    "form-action 'none'; base-uri 'none'";

/** Runs the scripts that come in the first message, and leaves its port for them. */
const BOOTSTRAP = `addEventListener('message', function start({ source, data, ports }) {
    if (source !== parent) return;
    removeEventListener('message', start);
    window.studioPort = ports[0];
    for (const text of data) document.head.append(Object.assign(document.createElement('script'), { text }));
});`;

const DOCUMENT = `<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Scene</title><body><script>${BOOTSTRAP}</script>`;

/**
 * @param {HTMLElement} container
 * @param {Uint8Array[]} scripts
 * @param {Record<string, (argument: any) => unknown>} methods What the frame may call.
 */
export function openSandbox(container, scripts, methods) {
    const element = Object.assign(document.createElement('iframe'), { title: 'The scene', allow: 'autoplay *; gamepad *' });
    // Without allow-forms, the player's own chat and questions would get no submit event. The policy lets no form be sent.
    element.setAttribute('sandbox', 'allow-scripts allow-pointer-lock allow-forms');
    element.srcdoc = DOCUMENT;
    Object.assign(element.style, { display: 'block', width: '100%', height: '100%', border: '0' });
    const { port1, port2 } = new MessageChannel();
    const texts = scripts.map((bytes) => new TextDecoder().decode(bytes));
    // Only once, so that nothing is handed to a document that the frame goes on to.
    element.addEventListener('load', () => element.contentWindow?.postMessage(texts, '*', [port2]), { once: true });
    container.append(element);
    return { element, channel: new Channel(port1, methods) };
}
