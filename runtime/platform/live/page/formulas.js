// Sets formulas in the page. MathJax is large, so it is fetched only when the first is asked for.

/** As in script/loader.h: a formula's location is this, and then its TeX. */
export const FORMULA_SCHEME = 'tex:';

/**
 * Once MathJax has come, a formula is given at once, so that it follows a slider in the same frame.
 * @param {() => Promise<Uint8Array>} fetchScript gives formulas.js, which is import/tex/browser.js bundled
 * @returns {(location: string) => Uint8Array | Promise<Uint8Array>} gives the cooked outline, or throws what is wrong
 */
export function formulaSource(fetchScript) {
    const scope = /** @type {{typesetFormula?: (tex: string) => Uint8Array | string}} */ (globalThis);
    /** @type {?Promise<void>} */
    let loading = null;

    async function load() {
        const text = new TextDecoder().decode(await fetchScript());
        document.head.append(Object.assign(document.createElement('script'), { text }));
    }

    /** @param {string} location */
    function typeset(location) {
        const result = scope.typesetFormula?.(location.slice(FORMULA_SCHEME.length)) ?? 'MathJax could not start in this browser';
        if (typeof result === 'string') throw new Error(result);
        return result;
    }

    return (location) => {
        if (scope.typesetFormula) return typeset(location);
        loading ??= load().finally(() => (loading = null));
        return loading.then(() => typeset(location));
    };
}
