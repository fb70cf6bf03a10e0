// The help, which lists only what works in this world and on this device.
import { byId, chooseFile, make, usesTouch } from './dom.js';

/** @typedef {import('./engine.js').State} State */
/** @typedef {[string, string, boolean][]} Hints each is what to do, what it does, and whether it applies */

/** @param {State} state @returns {Hints} */
function touchHints({ walks, readsKeys, readsMouse }) {
    return [
        ['Stick', 'walk; at the rim, run', walks],
        ['Drag', 'look around', walks || !readsKeys],
        ['Pinch', 'nearer, further', walks || !readsKeys],
        ['Tap', 'use something', walks || readsMouse],
        ['Keys', 'more keys for this game', readsKeys],
    ];
}

/** @param {State} state @returns {Hints} */
function keyHints({ walks, readsKeys, readsMouse, mayFly, mayBuild, mayDig }) {
    return [
        ['W A S D', 'walk', walks],
        ['Arrows', 'walk and turn', walks],
        ['Shift', 'run', walks],
        ['Space', 'jump', walks],
        ['Drag', 'look around', walks || !readsKeys],
        ['Click', 'use something', walks || readsMouse],
        ['V', 'first or third person', walks],
        ['Wheel', 'nearer, further', walks || !readsKeys],
        ['F', 'fly or land; C sinks', walks && mayFly],
        ['B', 'build', walks && (mayBuild || mayDig)],
        ['Right-click', 'change your build', walks && mayBuild],
        [!walks && readsKeys ? 'F2' : 'Enter', 'chat', true],
        ['Tab', 'go to the buttons', true],
        ['F1', 'this help', true],
    ];
}

/** @param {State} state @returns {Hints} */
function commandHints({ walks, mayBuild, mayDig }) {
    const builds = walks && (mayBuild || mayDig);
    return [
        ['/nick', 'change your name', true],
        ['/msg', 'speak to one person', true],
        ['/look', 'change your figure', walks],
        ['/home', 'back to the start', walks],
        ['/undo', 'your last edit', walks],
        ['/redo', 'what you last undid', walks],
        ['/claim', 'the land you stand on', builds],
        ['/unclaim', 'give it up', builds],
        ['/link', 'be you elsewhere', true],
        ['/help', 'all the others', true],
    ];
}

/** @param {string} id @param {Hints} hints */
function list(id, hints) {
    const rows = hints.flatMap(([how, what, applies]) => (applies ? [make('dt', {}, how), make('dd', {}, what)] : []));
    byId(id).replaceChildren(...rows);
}

/** @param {import('./engine.js').Engine} engine */
export function setUpHelp(engine) {
    const dialog = byId('help', HTMLDialogElement);
    const open = () => {
        list('help-keys', (usesTouch() ? touchHints : keyHints)(engine.state));
        list('help-commands', commandHints(engine.state));
        byId('wear').hidden = !engine.state.walks;
        if (!dialog.open) dialog.showModal();
    };
    byId('help-button').onclick = open;
    engine.on('open', ({ kind }) => kind === 'help' && open());
    dialog.addEventListener('keydown', (event) => {
        if (event.code !== 'F1') return;
        event.preventDefault();
        event.stopPropagation();
        if (!event.repeat) dialog.close();
    });
    byId('wear').onclick = () => {
        dialog.close();
        chooseFile((file) => engine.wear(file));
    };
}
