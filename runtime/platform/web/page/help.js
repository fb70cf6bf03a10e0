// The help, which lists only what works in this world and on this device.
import { byId, chooseFile, make, usesTouch } from './dom.js';

/** @typedef {Pick<import('./engine.js').Action, 'cap' | 'label' | 'shown'>} Row */

/** @param {string} id @param {Row[]} actions */
function list(id, actions) {
    const rows = actions.flatMap(({ cap, label, shown }) => (shown ? [make('dt', {}, cap ?? ''), make('dd', {}, make('bdi', {}, label))] : []));
    byId(id).replaceChildren(...rows);
}

/** On a touch screen, the buttons speak for themselves. @param {import('./touch.js').Game} game @returns {Row[]} */
function scriptsRows({ help, needsKeyboard }) {
    if (!usesTouch()) return help.map(({ cap, text }) => ({ cap, label: text, shown: true }));
    const sticks = help.map(({ stick, text }) => ({ cap: stick === 'left' ? 'Stick' : 'Right stick', label: text, shown: Boolean(stick) }));
    return [...sticks, { cap: 'Keys', label: 'more keys for this game', shown: needsKeyboard }];
}

/** @param {import('./engine.js').Engine} engine */
export function setUpHelp(engine) {
    const dialog = byId('help', HTMLDialogElement);
    const open = () => {
        const { keys, gestures, commands } = engine.state.actions;
        list('help-keys', [...scriptsRows(engine.state.game), ...(usesTouch() ? gestures : keys)]);
        list('help-commands', commands);
        byId('wear').hidden = !engine.state.walks;
        if (!dialog.open) dialog.showModal();
    };
    byId('help-button').onclick = open;
    engine.on('open', ({ kind }) => kind === 'help' && open());
    dialog.addEventListener('keydown', (event) => {
        if (engine.actionForKey(event.code) !== 'help') return;
        event.preventDefault();
        event.stopPropagation();
        if (!event.repeat) dialog.close();
    });
    byId('wear').onclick = () => {
        dialog.close();
        chooseFile((file) => engine.wear(file));
    };
}
