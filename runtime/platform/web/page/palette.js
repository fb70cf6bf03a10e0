// The build palette, and the box that asks for a build's text, destination or model.
import { actionButtons, isOffered } from './actions.js';
import { asSentence, byId, chooseFile, disclose, focusWorld, make, onEntry, setText, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

/** @param {Engine} engine @param {HTMLElement} button */
function setUpPicking(engine, button) {
    button.title = 'Then click something that you built';
    // A double click leaves it on.
    button.onclick = ({ detail }) => (detail > 1 && engine.state.hand?.picking) || engine.act('pick');
    watch(engine, ['hand'], ({ hand }) => byId('world').classList.toggle('picking', Boolean(hand?.picking)));
}

/** @param {import('./engine.js').State} state */
function describeHand({ hand, palette }) {
    if (!hand || hand.selected) return '';
    if (hand.picking) return 'Click or tap the build that you want to change.';
    const help = palette.find(({ item }) => item === hand.item)?.help ?? '';
    if (!hand.digs) return help;
    return `${help} It is ${hand.across} m across${hand.height === undefined ? '' : `, by ${hand.height} m`}.`;
}

/** @param {Engine} engine */
function setUpItems(engine) {
    const items = byId('palette-items');
    watch(engine, ['palette'], ({ palette }) => {
        const buttons = palette.map(({ item, name }, place) => {
            const key = place < 10 ? [make('kbd', { ariaHidden: 'true' }, String((place + 1) % 10))] : [];
            return make('button', { type: 'button', onclick: () => engine.choose(item) }, name, ...key);
        });
        items.replaceChildren(...buttons);
    });
    watch(engine, ['palette', 'hand'], (state) => {
        const { hand, palette } = state;
        const chosen = hand?.picking ? null : hand?.item;
        palette.forEach(({ item }, place) => items.children[place].setAttribute('aria-pressed', String(item === chosen)));
        items.hidden = Boolean(hand?.selected);
        setText(byId('palette-title'), hand?.selected ? 'Change this build' : 'Build');
        setText(byId('palette-help'), describeHand(state));
        disclose(byId('build-button'), byId('palette'), Boolean(hand));
    });
}

/** @param {Engine} engine */
function setUpDetails(engine) {
    const dialog = byId('detail', HTMLDialogElement);
    const line = byId('detail-line', HTMLInputElement);
    /** @param {boolean} wasTaken */
    const explain = (wasTaken) => setText(byId('detail-trouble'), wasTaken ? '' : asSentence(engine.state.outcome?.text ?? ''));
    onEntry(line, () => explain(engine.setDetail(line.value)));
    byId('detail-browse').onclick = () => chooseFile((file) => engine.useModel(file).then(explain));
    byId('detail-cancel').onclick = dialog.oncancel = () => engine.act('cancel');
    watch(engine, ['detail'], ({ detail }) => {
        if (!detail) return dialog.close();
        setText(byId('detail-text'), detail.question);
        byId('detail-browse').hidden = detail.kind !== 'source';
        line.value = detail.text;
        explain(true);
        if (!dialog.open) dialog.showModal();
        line.select();
    });
}

/** @param {Engine} engine */
export function setUpPalette(engine) {
    const button = byId('build-button');
    button.onclick = () => engine.act('build');
    watch(engine, ['actions'], (state) => {
        const mayBuild = isOffered(state, 'build');
        if (!mayBuild && document.activeElement === button) focusWorld();
        button.hidden = !mayBuild;
    });
    setUpItems(engine);
    setUpDetails(engine);
    const edits = actionButtons(engine, 'edit');
    setUpPicking(engine, /** @type {HTMLElement} */ (edits.get('pick')));
    byId('palette-tools').append(...actionButtons(engine, 'adjust').values());
    byId('palette-actions').append(...edits.values(), ...actionButtons(engine, 'place').values());
    byId('palette-actions').lastElementChild?.classList.add('primary');
}
