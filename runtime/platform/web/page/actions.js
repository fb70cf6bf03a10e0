// Makes buttons from the lists of actions that the viewer reports.
import { make, setText, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

/** Tells `press` when the button goes down and comes up. @param {HTMLElement} button @param {(down: boolean) => void} press */
export function onHold(button, press) {
    /** @param {boolean} down */
    const set = (down) => {
        button.classList.toggle('held', down);
        press(down);
    };
    button.addEventListener('pointerdown', ({ pointerId }) => {
        button.setPointerCapture(pointerId);
        set(true);
    });
    button.addEventListener('lostpointercapture', () => set(false));
    button.addEventListener('contextmenu', (event) => event.preventDefault());
    // A screen reader clicks with no pointer.
    button.addEventListener('click', ({ detail }) => detail || [true, false].forEach(set));
    return button;
}

/** @param {Engine} engine @param {import('./engine.js').ActionList} list @param {string} id */
function actionButton(engine, list, id) {
    /** @param {import('./engine.js').State} state */
    const rowsIn = ({ actions }) => actions[list].filter((row) => row.id === id);
    const [{ cap, held }] = rowsIn(engine.state);
    const words = make('span', {});
    const button = make('button', { type: 'button' }, words);
    button.dataset.action = id;
    if (cap) button.append(make('kbd', { ariaHidden: 'true' }, cap));
    if (held) onHold(button, (down) => engine.hold(id, down));
    else button.onclick = () => engine.act(id);
    watch(engine, ['actions'], (state) => {
        const row = rowsIn(state).find(({ shown }) => shown);
        button.hidden = !row;
        if (!row) return;
        setText(words, row.label.charAt(0).toUpperCase() + row.label.slice(1));
        if (row.pressed !== undefined) button.setAttribute('aria-pressed', String(row.pressed));
    });
    return button;
}

/**
 * One button for each id in the list. It is hidden or relabelled, never replaced, so it keeps the focus or a finger.
 * @param {Engine} engine @param {import('./engine.js').ActionList} list
 */
export function actionButtons(engine, list) {
    const ids = new Set(engine.state.actions[list].flatMap(({ id }) => id ?? []));
    return new Map([...ids].map((id) => [id, actionButton(engine, list, id)]));
}

/** Whether the help lists that action at present. @param {import('./engine.js').State} state @param {string} id */
export function isOffered({ actions }, id) {
    return actions.keys.some((row) => row.id === id && row.shown);
}
