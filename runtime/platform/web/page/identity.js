// Who the visitor is. As on the desktop, each name is a user of its own, so pupils can share a computer. The next person
// at that computer must get no roles from it, so whatever gives roles is kept only in this page's memory.
import { redeem } from './connection.js';
import { byId } from './dom.js';
import { showProgress, showTrouble } from './join_screen.js';

/**
 * @typedef {object} Session what a reload hands on to the next page
 * @property {string} [name]
 * @property {string} [secret] as the host gave it
 * @property {string} [admin] a one-time admin key
 */

/** @typedef {'localStorage' | 'sessionStorage'} Store */

/** Worlds behind one proxy share a store, and differ in their folders. */
const PREFIX = `troupe ${new URL('.', location.href).pathname} `;

/** The secrets whose owners have asked the browser to keep them with their roles. */
const TRUSTED = 'secrets-trusted';

/** Before a secret, it tells the host that anyone could have typed the name that it was kept under. */
const REMEMBERED = 'remembered-';

/** In seconds: the browser deletes the key to a handed-on session after this long, whether or not a page has taken it. */
const HANDOVER_LIFE = 60;

/** In milliseconds: how long before a reload began the last page may have ended, as when one reload cuts short another. */
const HANDOVER_SLACK = 3000;

/** In seconds; browsers keep no cookie for longer. */
const DEVICE_LIFE = 400 * 24 * 60 * 60;

/** @type {Session} */
let session = {};

/** The store may be turned off, in which case even naming it throws. @param {string} what @param {Store} store */
export function recall(what, store = 'localStorage') {
    try {
        return window[store].getItem(PREFIX + what) ?? '';
    } catch {
        return '';
    }
}

/** @param {string} what @param {string} value @param {Store} store @returns {boolean} whether it was kept */
export function keep(what, value, store = 'localStorage') {
    try {
        if (value) window[store].setItem(PREFIX + what, value);
        else window[store].removeItem(PREFIX + what);
        return true;
    } catch {
        return false;
    }
}

/** @param {string} name */
function cookie(name) {
    const pairs = document.cookie.split('; ');
    return pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) ?? '';
}

/** @param {string} name @param {string} value @param {number} seconds */
function setCookie(name, value, seconds) {
    document.cookie = `${name}=${value}; max-age=${seconds}; samesite=lax`;
}

/** @param {number} count */
function randomBytes(count) {
    return crypto.getRandomValues(new Uint8Array(count));
}

/** @param {Uint8Array} bytes */
function inHex(bytes) {
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** By which moderators see that two users share a browser. It outlasts "Leave and forget me". */
function device() {
    const id = cookie('troupe-device') || inHex(randomBytes(16));
    setCookie('troupe-device', id, DEVICE_LIFE);
    return id;
}

/**
 * A page cannot tell a reload from leaving, and a tab's storage lasts as long as the tab can be reopened. So the session
 * is stored under a one-time pad, and the pad goes in a cookie that soon expires.
 */
function handOnSession() {
    if (!Object.values(session).some(Boolean)) return;
    const bytes = new TextEncoder().encode(JSON.stringify(session));
    const pad = randomBytes(bytes.length);
    const name = `troupe-${inHex(randomBytes(4))}`;
    setCookie(name, inHex(pad), HANDOVER_LIFE);
    const masked = Array.from(bytes, (byte, i) => byte ^ pad[i]);
    keep('session', JSON.stringify({ name, masked, at: Date.now() }), 'sessionStorage');
}

function isReload() {
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    return entry?.type === 'reload';
}

/** Only from the page that this one has just replaced by reloading. @returns {Session} */
function takeSession() {
    const { name, masked, at } = JSON.parse(recall('session', 'sessionStorage') || '{}');
    if (!name) return {};
    const pad = cookie(name).match(/../g);
    setCookie(name, '', 0);
    keep('session', '', 'sessionStorage');
    if (!pad || !isReload() || at < Date.now() - performance.now() - HANDOVER_SLACK) return {};
    const bytes = Uint8Array.from(pad, (digits, i) => parseInt(digits, 16) ^ masked[i]);
    return JSON.parse(new TextDecoder().decode(bytes));
}

function linkFields() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {(fields: URLSearchParams, query: URLSearchParams) => void} change */
function changeAddress(change) {
    const url = new URL(location.href);
    const fields = linkFields();
    change(fields, url.searchParams);
    history.replaceState(null, '', Object.assign(url, { hash: String(fields) }));
}

/** The browser's history has the link for good, so its keys are spent at once. @returns {Promise<string>} any refusal */
async function redeemLink() {
    const keys = { admin: linkFields().get('admin'), secret: linkFields().get('secret') };
    if (!keys.admin && !keys.secret) return '';
    showProgress('Connecting…');
    const { admin, secret, reason } = await redeem(keys);
    changeAddress((fields) => ['admin', 'secret'].forEach((key) => fields.delete(key)));
    if (!reason) session = { admin, secret };
    return reason ?? '';
}

/**
 * Takes all that is personal out of the address, which is then safe to pass on, or to show on a projector.
 * @returns {Promise<{refusal: string, name: string, needsName: boolean, suggestion: string}>}
 */
export async function openSession() {
    const given = new URLSearchParams(location.search).get('name')?.trim();
    changeAddress((_, query) => query.delete('name'));
    session = takeSession();
    addEventListener('pagehide', ({ persisted }) => {
        if (!persisted) handOnSession();
        session = {};
    });
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
    const refusal = await redeemLink();
    const name = (session.name = given || session.name) ?? '';
    // Enter on a pupil's name must not make that pupil the admin.
    return { refusal, name, needsName: !name && !session.secret, suggestion: session.admin ? '' : recall('name') };
}

/** @param {string} name */
function shelfFor(name) {
    return `secrets ${name.trim().normalize('NFKC').toLowerCase()}`;
}

function shelves() {
    try {
        const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}secrets`));
        return keys.map((key) => key.slice(PREFIX.length));
    } catch {
        return [];
    }
}

/** The latest first. One address may serve many worlds in turn, so older ones stay. @param {string} shelf */
function secretsOn(shelf) {
    return recall(shelf).split(' ').filter(Boolean);
}

/** @param {string} secret @param {string} shelf */
function shelve(secret, shelf) {
    return keep(shelf, [...new Set([secret, ...secretsOn(shelf)])].join(' '));
}

/** Under every name that it has had. @param {string} secret */
function forget(secret) {
    if (secretsOn(shelfFor(recall('name'))).includes(secret)) keep('name', '');
    for (const shelf of shelves()) {
        const others = secretsOn(shelf).filter((other) => other !== secret);
        keep(shelf, others.join(' '));
    }
}

/** @param {string} name @returns {import('./visit.js').Credentials} */
export function credentialsFor(name) {
    const trusted = secretsOn(TRUSTED);
    const goesAsItIs = (/** @type {string} */ secret) => trusted.includes(secret) || secret.startsWith(REMEMBERED);
    const kept = secretsOn(shelfFor(name)).map((secret) => (goesAsItIs(secret) ? secret : REMEMBERED + secret));
    return {
        name: name || undefined,
        token: linkFields().get('token') ?? undefined,
        adminKey: session.admin,
        secrets: session.secret ? [session.secret, ...kept] : kept,
        device: device(),
        resume: isReload(),
    };
}

/** @param {import('./engine.js').Engine} engine @param {() => void} forgetSelf */
function setUpLeaving(engine, forgetSelf) {
    for (const button of document.querySelectorAll('.leave')) {
        button.addEventListener('click', () => {
            byId('help', HTMLDialogElement).close();
            byId('leaving', HTMLDialogElement).showModal();
        });
    }
    byId('forget').onclick = () => {
        engine.leave();
        forgetSelf();
        session = {};
        showTrouble('You have left', 'This browser has forgotten you.', 'Join as someone else');
    };
    // The back-forward cache would show the page again just as it was left.
    addEventListener('pagehide', ({ persisted }) => {
        if (!persisted) return;
        engine.leave();
        showProgress('Loading the viewer…');
    });
    // Whoever has moved to another device has left this page behind, for anyone to reload.
    engine.on('state', ({ presence, trouble }) => {
        if (presence === 'turnedAway' && trouble?.includes('somewhere else')) session = {};
    });
}

/**
 * Keeps the secret's stand-in, which brings no roles, under the name that they gave and under each that they come to
 * have. Nothing of a moderator's is kept. The secret itself is kept only if they ask.
 * @param {import('./engine.js').Engine} engine @param {string} givenName
 */
export function keepIdentity(engine, givenName) {
    let secret = '';
    let remembered = '';
    let kept = '';
    const forgetSelf = () => [secret, remembered].forEach(forget);
    const isTrusted = () => secretsOn(TRUSTED).includes(secret);
    const follow = () => {
        const self = engine.state.people.find(({ id }) => id === engine.state.user);
        if (!secret || !self) return;
        const keeping = [secret, isTrusted(), self.roles, self.name].join(' ');
        if (keeping === kept) return;
        kept = keeping;
        byId('admin-note').hidden = !self.roles.length;
        byId('trust').setAttribute('aria-pressed', String(isTrusted()));
        if (!isTrusted() && self.roles.some((role) => role === 'admin' || role === 'moderator')) {
            forgetSelf();
            return;
        }
        const [wanted, unwanted] = isTrusted() ? [secret, remembered] : [remembered, secret];
        if (unwanted !== wanted) forget(unwanted);
        if (givenName) shelve(wanted, shelfFor(givenName));
        if (shelve(wanted, shelfFor(self.name))) keep('name', self.name);
    };
    engine.on('remembered', (issued) => (remembered = issued));
    engine.on('state', follow);
    engine.on('secret', (issued) => {
        session = { name: givenName, secret: issued };
        secret = issued;
        follow();
    });
    engine.on('token', (token) => changeAddress((fields) => fields.set('token', token)));
    byId('trust').onclick = () => {
        if (isTrusted()) forget(secret);
        else shelve(secret, TRUSTED);
        follow();
    };
    setUpLeaving(engine, forgetSelf);
}
