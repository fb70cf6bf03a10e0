// The studio's own files, which lie beside its page.

/**
 * @typedef {object} Example
 * @property {string} name
 * @property {'example' | 'scene' | 'starter'} kind
 * @property {string} about
 * @property {string} main
 * @property {Record<string, string>} files
 * @property {string} [picture]
 */

/** @param {string} name */
async function fetchBytes(name) {
    try {
        const response = await fetch(name);
        if (response.ok) return new Uint8Array(await response.arrayBuffer());
    } catch {
        // Told below, as a refusal is.
    }
    throw new Error(`A part of the studio (${name}) could not be loaded. Check that you are online, and try again.`);
}

/** Fetches it once, or again after a failure. @param {string} name */
function jsonLoader(name) {
    /** @type {Promise<any> | null} */
    let loading = null;
    return () => {
        loading ??= fetchBytes(name).then((bytes) => JSON.parse(new TextDecoder().decode(bytes)));
        loading.catch(() => (loading = null));
        return loading;
    };
}

/** @type {() => Promise<Example[]>} */
export const loadExamples = jsonLoader('examples.json');
/** @type {() => Promise<import('../scene/scene.js').CommandTable>} */
export const loadCommandTable = jsonLoader('commands.json');
/** The file that holds each of Troupe's own assets, cooked. @type {() => Promise<Record<string, string>>} */
const loadSamples = jsonLoader('samples.json');

/** @type {import('../scene/scene.js').Resources} */
export const resources = {
    player: fetchBytes,
    samples: async () => Object.keys(await loadSamples()),
    async bundled(name) {
        const samples = await loadSamples();
        return Object.hasOwn(samples, name) ? fetchBytes(samples[name]) : null;
    },
};
