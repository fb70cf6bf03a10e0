// Who the visitor is. As on the desktop, each name is a user of its own, so pupils can share a computer.

/** Worlds behind one proxy share a store, and differ in their folders. */
const WORLD = new URL('.', location.href).pathname;

/** The store may be turned off, in which case even naming it throws. @param {string} what */
export function recall(what) {
    try {
        return localStorage.getItem(`troupe ${WORLD} ${what}`) ?? '';
    } catch {
        return '';
    }
}

/** @param {string} what @param {string} value @returns {boolean} whether it was kept */
export function keep(what, value) {
    try {
        localStorage.setItem(`troupe ${WORLD} ${what}`, value);
        return true;
    } catch {
        return false;
    }
}

export function linkFields() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
function shelfFor(name) {
    return `secrets ${name.trim().normalize('NFKC').toLowerCase()}`;
}

/** The latest first. One address may serve many worlds in turn, so older ones stay. @param {string} name */
function secretsOf(name) {
    return recall(shelfFor(name)).split(' ').filter(Boolean);
}

/** @param {string} name @returns {import('./engine.js').Credentials} */
export function credentialsFor(name) {
    const fields = linkFields();
    return {
        name: name || undefined,
        token: fields.get('token') ?? undefined,
        adminKey: fields.get('admin') ?? undefined,
        secrets: [...fields.getAll('secret'), ...secretsOf(name)],
    };
}

/** What is left in the address bar is then safe to pass on, or to show on a projector. */
function hidePersonalKeys() {
    const fields = linkFields();
    fields.delete('secret');
    fields.delete('admin');
    history.replaceState(null, '', Object.assign(new URL(location.href), { hash: String(fields) }));
}

/**
 * Keeps the secret under the name that they gave, and under each that they come to have.
 * @param {import('./engine.js').Engine} engine @param {string} givenName
 */
export function keepIdentity(engine, givenName) {
    let secret = '';
    let keptName = '';
    /** @param {string} name */
    const keepAs = (name) => keep(shelfFor(name), [...new Set([secret, ...secretsOf(name)])].join(' '));
    const followName = () => {
        const name = engine.state.people.find(({ id }) => id === engine.state.user)?.name;
        if (!secret || !name || name === keptName) return;
        keptName = name;
        if (keepAs(name) && keep('name', name)) hidePersonalKeys();
    };
    engine.on('state', followName);
    engine.on('secret', (issued) => {
        secret = issued;
        keptName = '';
        if (givenName) keepAs(givenName);
        followName();
    });
}
