// Carries what is half typed, in hand or not yet saved across a reload of the page. So that the next person at a shared
// computer sees none of it, it is kept in the tab alone, and given back only after a reload and to the same user.
import { byId } from './dom.js';
import { keep, recall } from './identity.js';

/** @typedef {import('./engine.js').Engine} Engine */

const FIELDS = ['chat-line', 'answer', 'detail-line'];

/** @param {string} text */
const store = (text) => keep('drafts', text, 'sessionStorage');

/** A browser that is short of memory may discard a hidden tab, and loads it again when it is shown. */
function isReload() {
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    return entry?.type === 'reload' || ('wasDiscarded' in document && document.wasDiscarded === true);
}

/** Ids alone would not do, since one address may serve many worlds in turn. @param {Engine} engine */
function author({ state: { user, people } }) {
    const self = people.find(({ id }) => id === user);
    return self && `${user} ${self.name}`;
}

/** @param {Engine} engine @param {string} by */
function save(engine, by) {
    const drafts = engine.drafts();
    if (!drafts) return;
    const [chat, , reply] = FIELDS.map((id) => byId(id, HTMLInputElement).value);
    store(JSON.stringify({ by, chat, focus: document.activeElement?.id, drafts: { ...drafts, reply } }));
}

/** @param {HTMLInputElement} line */
function goOnTyping(line) {
    line.focus();
    line.setSelectionRange(line.value.length, line.value.length);
}

/** @param {Engine} engine @param {string} by */
function restore(engine, by) {
    const kept = JSON.parse(recall('drafts', 'sessionStorage') || '{}');
    store('');
    if (kept.by !== by) return;
    engine.restore(kept.drafts);
    byId('chat-line', HTMLInputElement).value = kept.chat;
    byId('answer', HTMLInputElement).value = engine.state.answer;
    // Once the join screen has gone, which gives the focus to the world.
    if (FIELDS.includes(kept.focus)) queueMicrotask(() => goOnTyping(byId(kept.focus, HTMLInputElement)));
}

/** @param {Engine} engine */
export function setUpDrafts(engine) {
    if (!isReload()) store('');
    let by = '';
    engine.on('state', () => {
        const [before, now] = [by, engine.state.hasBeenPresent && author(engine)];
        by = now || before;
        if (by && !before) restore(engine, by);
    });
    document.addEventListener('visibilitychange', () => by && (document.hidden ? save(engine, by) : store('')));
    // In the capture phase, before anything makes the engine leave.
    addEventListener('pagehide', ({ persisted }) => (persisted ? store('') : by && save(engine, by)), { capture: true });
    engine.on('leave', () => {
        for (const id of FIELDS) byId(id, HTMLInputElement).value = '';
        byId('chat-log').replaceChildren();
    });
}
