// The line of help below the editor, and the panel in which every command can be looked up.
import { firstSentence, topicAt } from '../editor/completion.js';
import { button, byId, helpText, make } from './dom.js';
import { showPanel } from './layout.js';

/** @typedef {import('./studio.js').Studio} Studio */
/** @typedef {import('../editor/completion.js').Topic} Topic */

/** @param {import('../scene/scene.js').CommandTable} table @returns {(Topic & {group: string})[]} */
function topicsOf(table) {
    return [
        ...table.commands,
        ...table.events.map((event) => ({ ...event, name: `on ${event.name}`, group: 'Events' })),
        ...table.properties.map(({ name, help }) => ({ name, help, usage: name, group: 'Properties' })),
    ];
}

/** @param {Studio} studio @param {Topic} topic */
function showTopic(studio, { usage, help, example }) {
    const back = button('← All commands', () => search(studio, ''), { className: 'plain' });
    const heading = make('h3', { tabIndex: -1 }, make('code', {}, usage));
    const use = example
        ? [make('pre', {}, example), button('Add this to my script', () => studio.append(example))]
        : [];
    byId('help-text').replaceChildren(heading, make('p', {}, ...helpText(help)), ...use, back);
    showPanel('help');
    byId('help-text').scrollTop = 0;
    heading.focus();
}

/** @param {Studio} studio @param {string} query */
function search(studio, query) {
    byId('help-search', HTMLInputElement).value = query;
    const words = query.toLowerCase().replaceAll('colour', 'color').split(/\s+/).filter(Boolean);
    const has = (/** @type {string} */ text) =>
        words.every((word) => text.toLowerCase().replaceAll('colour', 'color').includes(word));
    /** @type {Map<string, HTMLElement[]>} */
    const groups = new Map(words.length ? [['In the name', []]] : []);
    for (const topic of studio.table ? topicsOf(studio.table) : []) {
        if (!has(`${topic.name} ${topic.help} ${topic.group}`)) continue;
        const group = words.length && has(topic.name) ? 'In the name' : topic.group;
        groups.set(group, [
            ...(groups.get(group) ?? []),
            button(topic.name, () => showTopic(studio, topic), { className: 'chip' }),
        ]);
    }
    const sections = [...groups].flatMap(([group, chips]) =>
        chips.length ? [make('h3', {}, group), make('div', { className: 'row' }, ...chips)] : [],
    );
    byId('help-text').replaceChildren(
        ...(sections.length ? sections : ['Nothing has those words in it. Try one word, such as “sound”.']),
    );
}

/** Call it once the studio has its table. @param {Studio} studio */
export function offerHelp(studio) {
    const hint = byId('hint');
    const welcome = [...hint.childNodes];
    /** @type {Topic | undefined} */
    let topic;
    studio.on('cursor', (state) => {
        const found = studio.table && topicAt(studio.table, state);
        topic = found?.topic;
        if (!found) return hint.replaceChildren(...welcome);
        const { option } = found;
        const about = option?.help ? `\`${option.name}\` ${option.help}` : firstSentence(found.topic.help);
        const text = make(
            'div',
            {},
            make('code', { className: 'usage' }, found.topic.usage),
            make('p', {}, ...helpText(about)),
        );
        hint.replaceChildren(
            text,
            button('More', () => showTopic(studio, found.topic), { ariaLabel: `More about ${found.topic.name}` }),
        );
    });
    addEventListener('keydown', (event) => {
        if (event.key !== 'F1') return;
        event.preventDefault();
        if (topic) return showTopic(studio, topic);
        showPanel('help');
        byId('help-search').focus();
    });
    const field = byId('help-search', HTMLInputElement);
    field.addEventListener('input', () => search(studio, field.value));
    search(studio, '');
}
