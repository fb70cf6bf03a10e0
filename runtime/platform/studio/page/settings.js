// Small things that are nice to remember, and no loss where the browser refuses to.

/** This tab's own value comes before the last that any tab stored. @param {string} name @returns {any} */
export function recall(name) {
    try {
        const key = `troupe-studio/${name}`;
        return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? 'null');
    } catch {
        return null;
    }
}

/** @param {string} name @param {unknown} value Null forgets it. */
export function remember(name, value) {
    try {
        for (const storage of [sessionStorage, localStorage]) {
            if (value === null) storage.removeItem(`troupe-studio/${name}`);
            else storage.setItem(`troupe-studio/${name}`, JSON.stringify(value));
        }
    } catch {
        // The default serves.
    }
}
