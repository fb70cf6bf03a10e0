// Who the visitor is. As on the desktop, each name is a user of its own, so pupils can share a computer.
import { byId } from './dom.js';
import { showTrouble } from './gate.js';

/** @typedef {'localStorage' | 'sessionStorage'} Store */

/** @type {Store} */
const BROWSER = 'localStorage';
/** @type {Store} */
const TAB = 'sessionStorage';

/** Worlds behind one proxy share a store, and differ in their folders. */
const PREFIX = `troupe ${new URL('.', location.href).pathname} `;

/** The admins' secrets that their owners have asked the browser to keep. */
const TRUSTED = 'secrets-trusted';

/** The store may be turned off, in which case even naming it throws. @param {string} what */
export function recall(what, store = BROWSER) {
    try {
        return window[store].getItem(PREFIX + what) ?? '';
    } catch {
        return '';
    }
}

/** @param {string} what @param {string} value @returns {boolean} whether it was kept */
export function keep(what, value, store = BROWSER) {
    try {
        if (value) window[store].setItem(PREFIX + what, value);
        else window[store].removeItem(PREFIX + what);
        return true;
    } catch {
        return false;
    }
}

export function lastName() {
    return recall('name', TAB) || recall('name');
}

export function linkFields() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
function shelfFor(name) {
    return `secrets ${name.trim().normalize('NFKC').toLowerCase()}`;
}

/** @param {Store} store */
function shelvesIn(store) {
    try {
        const keys = Object.keys(window[store]).filter((key) => key.startsWith(`${PREFIX}secrets`));
        return keys.map((key) => key.slice(PREFIX.length));
    } catch {
        return [];
    }
}

/** The latest first. One address may serve many worlds in turn, so older ones stay. @param {string} shelf */
function secretsOn(shelf, store = BROWSER) {
    return recall(shelf, store).split(' ').filter(Boolean);
}

/** @param {string} secret @param {string} shelf */
function shelve(secret, shelf, store = BROWSER) {
    return keep(shelf, [...new Set([secret, ...secretsOn(shelf, store)])].join(' '), store);
}

/** Under every name that it has had. @param {string} secret @param {Store} store */
function forget(secret, store) {
    if (secretsOn(shelfFor(recall('name', store)), store).includes(secret)) keep('name', '', store);
    for (const shelf of shelvesIn(store)) {
        const others = secretsOn(shelf, store).filter((other) => other !== secret);
        keep(shelf, others.join(' '), store);
    }
}

/** @param {string} name @returns {import('./engine.js').Credentials} */
export function credentialsFor(name) {
    const fields = linkFields();
    return {
        name: name || undefined,
        token: fields.get('token') ?? undefined,
        adminKey: fields.get('admin') ?? undefined,
        secrets: [...fields.getAll('secret'), ...secretsOn(shelfFor(name), TAB), ...secretsOn(shelfFor(name))],
    };
}

/** What is left in the address bar is then safe to pass on, or to show on a projector. */
function hidePersonalKeys() {
    const fields = linkFields();
    fields.delete('secret');
    fields.delete('admin');
    history.replaceState(null, '', Object.assign(new URL(location.href), { hash: String(fields) }));
}

/** So that loading the page again asks for a name. @param {import('./engine.js').Engine} engine */
function leave(engine) {
    engine.leave();
    hidePersonalKeys();
    const url = new URL(location.href);
    url.searchParams.delete('name');
    history.replaceState(null, '', url);
}

/**
 * Someone who was kept here as an ordinary visitor may have become an admin since, elsewhere.
 * @param {string} secret an admin's @param {string} name
 */
function isPickedUpUnasked(secret, name) {
    const fields = linkFields();
    const granted = [...fields.getAll('secret'), ...secretsOn(shelfFor(name), TAB), ...secretsOn(TRUSTED)];
    return !fields.get('admin') && !granted.includes(secret);
}

/**
 * Keeps the secret under the name that they gave, and under each that they come to have. An admin's stays in the tab.
 * @param {import('./engine.js').Engine} engine @param {string} givenName
 */
export function keepIdentity(engine, givenName) {
    let secret = '';
    let kept = '';
    const isTrusted = () => secretsOn(TRUSTED).includes(secret);
    const follow = () => {
        const self = engine.state.people.find(({ id }) => id === engine.state.user);
        if (!secret || !self) return;
        const isAdmin = self.roles.includes('admin');
        if (!kept && isAdmin && isPickedUpUnasked(secret, givenName)) {
            leave(engine);
            showTrouble("That name is an admin's", 'If it is yours, come in by the admin link or your own /link.');
            return;
        }
        const store = isAdmin && !isTrusted() ? TAB : BROWSER;
        const keeping = [secret, store, isAdmin, self.name].join(' ');
        if (keeping === kept) return;
        kept = keeping;
        byId('admin-note').hidden = !isAdmin;
        byId('trust').setAttribute('aria-pressed', String(isTrusted()));
        forget(secret, store === TAB ? BROWSER : TAB);
        if (givenName) shelve(secret, shelfFor(givenName), store);
        if (shelve(secret, shelfFor(self.name), store) && keep('name', self.name, store)) hidePersonalKeys();
    };
    engine.on('state', follow);
    engine.on('secret', (issued) => {
        secret = issued;
        follow();
    });
    byId('trust').onclick = () => {
        if (isTrusted()) forget(secret, BROWSER);
        else shelve(secret, TRUSTED);
        follow();
    };
    for (const button of document.querySelectorAll('.leave')) {
        button.addEventListener('click', () => {
            byId('help', HTMLDialogElement).close();
            byId('leaving', HTMLDialogElement).showModal();
        });
    }
    byId('forget').onclick = () => {
        leave(engine);
        for (const store of [BROWSER, TAB]) forget(secret, store);
        showTrouble('You have left', 'This browser has forgotten you.', 'Join as someone else');
    };
}
