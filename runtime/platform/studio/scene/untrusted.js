// The frame runs a stranger's script, so the studio's page believes nothing about the shape or the size of what it sends.
import { MOVIE_FOLDER, resolveLocation } from '../../live/page/manifest.js';

const LONGEST_TEXT = 4000;
const LONGEST_LIST = 500;

/** @param {unknown} value */
export function text(value) {
    if (typeof value !== 'string') return '';
    return value.length > LONGEST_TEXT ? `${value.slice(0, LONGEST_TEXT)}…` : value;
}

/** @param {unknown} value */
export const count = (value) => (Number.isSafeInteger(value) ? Math.max(0, Number(value)) : 0);

/**
 * @template Item
 * @param {unknown} value
 * @param {(item: any) => Item} read
 */
export const list = (value, read) => (Array.isArray(value) ? value.slice(0, LONGEST_LIST).map(read) : []);

/**
 * The path within the project, or null for a location outside it.
 * @param {string} location
 */
export function projectPath(location) {
    const path = resolveLocation(location);
    return path.startsWith(`${MOVIE_FOLDER}/`) ? path.slice(MOVIE_FOLDER.length + 1) : null;
}

/**
 * Reads "file:line: message", "file: message" or a bare message.
 * @param {unknown} value
 * @param {Map<string, unknown>} files The project's.
 * @returns {import('./scene.js').Finding}
 */
export function finding(value, files) {
    const whole = text(value);
    for (const place of whole.matchAll(/(?::(\d+))?: /g)) {
        const file = projectPath(whole.slice(0, place.index));
        if (file === null || !files.has(file)) continue;
        return { file, line: count(Number(place[1])) || null, message: whole.slice(place.index + place[0].length) };
    }
    return { file: null, line: null, message: whole };
}

/** @param {any} value */
export const objects = (value) => ({
    objects: list(value?.objects, (object) => ({
        id: count(object?.id),
        name: text(object?.name),
        kind: text(object?.kind),
        parts: count(object?.parts),
    })),
    total: count(value?.total),
});

/**
 * @param {any} value
 * @returns {?import('./scene.js').Description}
 */
export function description(value) {
    if (!count(value?.id)) return null;
    return {
        id: value.id,
        path: text(value.path),
        kind: text(value.kind),
        ancestors: list(value.parents, count).reverse(),
        properties: list(value.properties, (property) => ({
            name: text(property?.name),
            value: text(property?.value),
            notable: property?.notable === true,
        })),
    };
}

/**
 * @param {unknown} value
 * @param {string[]} types Those that it may have.
 */
export function blob(value, types) {
    const type = value instanceof Blob && value.type.split(';')[0];
    if (!type || !types.includes(type)) throw new Error('The scene gave a file of the wrong kind.');
    return new Blob([value], { type });
}

/**
 * Changes to a project's stored data.
 * @param {unknown} value
 */
export function changes(value) {
    /** @param {[unknown, unknown]} change */
    const isSound = ([key, bytes]) => typeof key === 'string' && (bytes === null || bytes instanceof Uint8Array);
    if (!(value instanceof Map) || ![...value].every(isSound)) throw new Error('the scene sent damaged data');
    return value;
}
