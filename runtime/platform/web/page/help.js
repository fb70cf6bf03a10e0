// The help, which lists only what works in this world and on this device.
import { byId, chooseFile, make, usesTouch } from './dom.js';

/** @param {string} id @param {import('./engine.js').Action[]} actions */
function list(id, actions) {
    const rows = actions.flatMap(({ cap, label, shown }) => (shown ? [make('dt', {}, cap ?? ''), make('dd', {}, label)] : []));
    byId(id).replaceChildren(...rows);
}

/** @param {import('./engine.js').Engine} engine */
export function setUpHelp(engine) {
    const dialog = byId('help', HTMLDialogElement);
    const open = () => {
        const { keys, gestures, commands } = engine.state.actions;
        list('help-keys', usesTouch() ? gestures : keys);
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
