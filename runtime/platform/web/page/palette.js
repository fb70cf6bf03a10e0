// The build palette, and the box that asks for a build's text, destination or model.
import { asSentence, byId, chooseFile, disclose, focusWorld, make, onEntry, setText, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */
/** @typedef {import('./engine.js').Hand} Hand */

/**
 * @typedef {object} Tool
 * @property {string | ((hand: Hand) => string)} label
 * @property {string} key
 * @property {() => unknown} use
 * @property {(hand: Hand) => unknown} [applies]
 * @property {(hand: Hand) => boolean} [isOn]
 */

/** @param {Hand} hand */
const builds = (hand) => !hand.digs;

/** @param {Engine} engine @returns {Tool[]} */
function adjustments(engine) {
    /** @param {import('./engine.js').Adjustment} how */
    const adjust = (how) => () => engine.adjust(how);
    /** @param {string} label @param {string} key @param {import('./engine.js').DetailKind} kind @returns {Tool} */
    const detail = (label, key, kind) => ({
        label,
        key,
        use: () => engine.askDetail(kind),
        applies: (hand) => hand.takes.includes(kind),
    });
    /** @param {Hand} hand */
    const hasHeight = (hand) => !hand.digs || hand.height !== undefined;
    return [
        detail('Text…', 'T', 'text'),
        detail('Leads to…', 'L', 'destination'),
        detail('Model…', 'L', 'source'),
        { label: 'Move', key: 'M', use: adjust('move'), applies: (hand) => hand.selected },
        { label: 'Colour', key: 'R', use: adjust('color'), applies: builds },
        { label: 'Turn left', key: 'Q', use: adjust('turnLeft'), applies: builds },
        { label: 'Turn right', key: 'E', use: adjust('turnRight'), applies: builds },
        { label: 'Smaller', key: '−', use: adjust('smaller') },
        { label: 'Larger', key: '+', use: adjust('larger') },
        { label: (hand) => (hand.digs ? 'Less' : 'Lower'), key: 'Z', use: adjust('lower'), applies: hasHeight },
        { label: (hand) => (hand.digs ? 'More' : 'Higher'), key: 'X', use: adjust('raise'), applies: hasHeight },
        { label: 'Nearer', key: '[', use: adjust('nearer'), applies: (hand) => hand.carried },
        { label: 'Further', key: ']', use: adjust('further'), applies: (hand) => hand.carried },
        {
            label: 'Grid',
            key: 'G',
            use: adjust('grid'),
            applies: (hand) => hand.carried && !hand.digs,
            isOn: (hand) => hand.snaps,
        },
    ];
}

/** @param {Engine} engine @returns {Tool[]} */
function actions(engine) {
    return [
        { label: 'Undo', key: 'U', use: () => engine.undo(), applies: (hand) => !hand.selected },
        { label: 'Redo', key: 'Y', use: () => engine.redo(), applies: (hand) => !hand.selected },
        { label: 'Delete', key: '', use: () => engine.adjust('delete'), applies: (hand) => hand.selected },
        { label: 'Cancel', key: '', use: () => engine.adjust('deselect'), applies: (hand) => hand.selected },
        { label: (hand) => (hand.selected ? 'Save' : hand.digs ? 'Dig' : 'Place'), key: 'P', use: () => engine.place() },
    ];
}

/** @param {Engine} engine @param {Tool} tool */
function toolButton(engine, { label, key, use, applies, isOn }) {
    const words = make('span', {});
    const button = make('button', { type: 'button', onclick: use }, words);
    if (key) button.append(make('kbd', { ariaHidden: 'true' }, key));
    watch(engine, ['hand'], ({ hand }) => {
        if (!hand) return;
        button.hidden = Boolean(applies && !applies(hand));
        setText(words, typeof label === 'string' ? label : label(hand));
        if (isOn) button.setAttribute('aria-pressed', String(isOn(hand)));
    });
    return button;
}

/** For those with no right button: clicks on the world take a build in hand, until one has. @param {Engine} engine */
function pickButton(engine) {
    const button = make('button', { type: 'button', title: 'Then click something that you built' }, 'Change…');
    // A double click leaves it on.
    button.onclick = ({ detail }) => engine.setPicking(detail > 1 || !engine.state.hand?.picking);
    watch(engine, ['hand', 'mayBuild'], ({ hand, mayBuild }) => {
        button.hidden = !hand || hand.selected || !mayBuild;
        button.setAttribute('aria-pressed', String(Boolean(hand?.picking)));
        byId('world').classList.toggle('picking', Boolean(hand?.picking));
    });
    return button;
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
    byId('detail-cancel').onclick = dialog.oncancel = () => engine.cancelDetail();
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
    button.onclick = () => engine.setBuilding(!engine.state.hand);
    watch(engine, ['walks', 'mayBuild', 'mayDig'], ({ walks, mayBuild, mayDig }) => {
        if (document.activeElement === button) focusWorld();
        button.hidden = !walks || !(mayBuild || mayDig);
    });
    setUpItems(engine);
    setUpDetails(engine);
    byId('palette-tools').append(...adjustments(engine).map((tool) => toolButton(engine, tool)));
    byId('palette-actions').append(pickButton(engine), ...actions(engine).map((tool) => toolButton(engine, tool)));
    byId('palette-actions').lastElementChild?.classList.add('primary');
}
