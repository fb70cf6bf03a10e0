// Keeps one whole version of the studio, so that it starts with no network and its files always belong together.
/* global STUDIO_FILES */

/**
 * The build lists the files, and `version` is a hash of them all.
 * @type {{version: string, core: string[], rest: string[]}}
 */
// @ts-expect-error The build defines it.
const { version, core, rest } = STUDIO_FILES;
/** The page's types have no service worker's scope. @type {any} */
const worker = self;

// Several studios may share an origin, and so its caches.
const PREFIX = `troupe-studio ${worker.registration.scope} `;
const CACHE = PREFIX + version;

async function install() {
    const cache = await caches.open(CACHE);
    const request = (/** @type {string} */ path) => new Request(path, { cache: 'no-cache' });
    await cache.addAll(core.map((path) => request(path === 'index.html' ? './' : path)));
    // With little room, the studio still starts, and only some examples need the network.
    await Promise.allSettled(rest.map((path) => cache.add(request(path))));
}

async function activate() {
    for (const name of await caches.keys()) {
        if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
    }
    await worker.clients.claim();
}

/**
 * The page is kept under its folder's address, since many servers redirect "index.html" there.
 * @param {Request} request
 */
async function answer(request) {
    const address = new URL(request.url.replace(/[?#].*/, '').replace(/\/index\.html$/, '/'));
    return (await caches.match(address, { cacheName: CACHE, ignoreVary: true }).catch(() => null)) ?? fetch(request);
}

worker.addEventListener('install', (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener('activate', (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener('message', () => worker.skipWaiting());
worker.addEventListener('fetch', (/** @type {any} */ event) => {
    if (event.request.method === 'GET') event.respondWith(answer(event.request));
});
