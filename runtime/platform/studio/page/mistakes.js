// Findings and faults, on their lines and in a list below the editor.
import { button, byId, keyed, make, refill, setText } from './dom.js';

/** @typedef {import('../scene/scene.js').Finding} Finding */
/** @typedef {import('./studio.js').Studio} Studio */

const MAX_LISTED = 20;
const MAX_MESSAGE_LENGTH = 500;

/** @param {Studio} studio @param {Finding} finding */
function describe(studio, { file, line, message }) {
    const place = !line ? '' : file === studio.path ? `Line ${line}` : `${file}, line ${line}`;
    return { place, text: message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH)}…` : message };
}

/** @param {Studio} studio @param {Finding} finding @param {number} index */
function row(studio, finding, index) {
    const { file, line, message } = finding;
    const { place, text } = describe(studio, finding);
    if (!file || !line || !studio.workspace.files.has(file))
        return make('li', {}, make('span', {}, `${place} ${text}`));
    const go = (/** @type {string | undefined} */ replacement) => {
        studio.show(file);
        studio.editor.goTo(line, message, replacement);
    };
    const opener = keyed(
        String(index),
        button(make('strong', {}, place), () => go(undefined), { className: 'plain' }),
    );
    opener.append(' ', text);
    const suggestion = /"[^"]+".*did you mean "?([^\s"?]+)"?\?/.exec(text)?.[1];
    return make('li', {}, opener, suggestion ? button(`Change to ${suggestion}`, () => go(suggestion)) : '');
}

/** @param {Studio} studio */
export function showMistakes(studio) {
    /** @type {Finding[]} */
    let mistakes = [];
    const show = () => {
        studio.editor.mark(mistakes.filter(({ file }) => file === studio.editor.path));
        refill(
            byId('mistakes'),
            mistakes.slice(0, MAX_LISTED).map((finding, i) => row(studio, finding, i)),
        );
    };
    studio.on('view', show);
    studio.on('mistakes', (latest) => {
        const had = mistakes.length > 0;
        mistakes = latest;
        show();
        const first = mistakes.length ? describe(studio, mistakes[0]) : null;
        if (first || had) setText(byId('spoken'), first ? `Mistake. ${first.place} ${first.text}` : 'No mistakes now.');
    });
}
