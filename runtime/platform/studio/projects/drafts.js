// Text that has been typed and has not reached its store yet. localStorage is written within the keystroke,
// so it covers a tab that dies during a save, and a store that cannot be reached.
import { randomId } from './database.js';

const FORMAT = 1;
// A longer text would make each keystroke slow.
const MAX_DRAFT_LENGTH = 500_000;

/**
 * `base` is the version of the stored file that the text was typed over.
 * @typedef {{path: string, text: string, base: string | null}} Draft
 */

export class Drafts {
    #tab = randomId();
    #prefix;

    /** @param {string} project */
    constructor(project) {
        this.#prefix = `troupe-studio-draft/${FORMAT}/${encodeURIComponent(project)}/`;
    }

    /** @param {Draft} draft */
    keep(draft) {
        try {
            if (draft.text.length > MAX_DRAFT_LENGTH) this.drop(draft.path);
            else localStorage.setItem(`${this.#prefix}${this.#tab}/${draft.path}`, JSON.stringify(draft));
        } catch {
            // The store is the one whose failure is told to the user.
        }
    }

    /** @param {string} path */
    drop(path) {
        try {
            localStorage.removeItem(`${this.#prefix}${this.#tab}/${path}`);
        } catch {
            // Then there is no draft either.
        }
    }

    /** Hands over what earlier tabs left. @param {(draft: Draft) => void} recover */
    takeOver(recover) {
        let keys;
        try {
            keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
        } catch {
            return;
        }
        for (const key of keys) {
            const draft = localStorage.getItem(key);
            localStorage.removeItem(key);
            if (draft) recover(JSON.parse(draft));
        }
    }
}
