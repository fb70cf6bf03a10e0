// What may be typed next, and what the command at the cursor does, from the command table.
import { TCL_COMMANDS, levelsAt } from './language.js';

/** @typedef {import('../scene/scene.js').CommandTable} CommandTable */
/** @typedef {import('@codemirror/autocomplete').Completion} Completion */
/** @typedef {{name: string, type?: string, help?: string, choices?: string[]}} Option */
/** @typedef {{name: string, usage: string, help: string, example?: string}} Topic */
/** @typedef {{table: CommandTable, paths: string[], text: string}} Sources */

/** @param {string} help */
export const firstSentence = (help) => /^.*?\.(?=\s+[A-Z`]|$)/s.exec(help)?.[0] ?? help;
/** @param {string | undefined} help */
const asInfo = (help) => help && firstSentence(help).replaceAll('`', '');
/** @param {Iterable<string>} labels @param {string} [type] @returns {Completion[]} */
const asChoices = (labels, type) => [...new Set(labels)].map((label) => ({ label, type }));
/** @param {string} text @param {RegExp} pattern */
const findAll = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
/** @param {CommandTable} table @param {string} name */
const findCommand = (table, name) => table.commands.find((command) => command.name === name || command.alias === name);
/** @param {CommandTable} table @param {string[]} words */
const findEvent = (table, words) =>
    words[0] === 'on' ? table.events.find((event) => event.name === words[1]) : undefined;

/** @param {CommandTable} table @param {string[]} words @returns {Option[]} */
function optionsOf(table, words) {
    const event = findEvent(table, words);
    if (event) return event.filters.map((name) => ({ name: name.replace(/^-?/, '-'), type: name.replace(/^-/, '') }));
    const command = findCommand(table, words[0]);
    return command ? [...command.options, ...(command.takesProperties ? table.properties : [])] : [];
}

/** @param {Sources} sources @param {Option | undefined} option */
function valuesOf({ table, paths, text }, option) {
    const type = option?.type ?? '';
    if (option?.choices?.length) return asChoices(option.choices);
    if (type === 'color') return asChoices(table.colors, 'color');
    if (/^-?key$/.test(option?.name ?? '')) return asChoices(table.keys);
    if (/^-?property$/.test(option?.name ?? ''))
        return table.properties.map(({ name, help }) => ({ label: name, info: asInfo(help) }));
    if (/^(objects?|selection|spot|camera|light)$/.test(type)) {
        const tags = findAll(text, /\s-tag\s+([\w-]+)/g).map((tag) => `@${tag}`);
        return asChoices([...findAll(text, /\s-name\s+([\w-]+)/g), ...tags]);
    }
    return /image|file/.test(`${type} ${option?.name}`) ? asChoices(paths) : [];
}

/**
 * The parameter that follows these words, if no option has come yet.
 * @param {CommandTable} table @param {string[]} words
 */
function nextParameter(table, words) {
    if (words.some((word) => /^-[a-z]/.test(word))) return undefined;
    let count = 1;
    return findCommand(table, words[0])?.parameters.find((parameter) => (count += parameter.words) > words.length);
}

/**
 * @param {Sources} sources
 * @param {string[]} words Those before the one being typed.
 * @param {string} typed
 * @returns {Completion[]}
 */
function choicesFor(sources, words, typed) {
    const { table, text } = sources;
    if (!words.length) {
        const commands = table.commands.map(({ name, help }) => ({ label: name, info: asInfo(help) }));
        return [...commands, ...asChoices([...TCL_COMMANDS, ...findAll(text, /\bproc\s+([\w:]+)/g)])];
    }
    if (words[0] === 'source') return asChoices(sources.paths);
    if (words[0] === 'on' && words.length === 1)
        return table.events.map(({ name, help }) => ({ label: name, info: asInfo(help) }));
    const options = optionsOf(table, words);
    const wanted = options.find(({ name }) => name === words.at(-1)) ?? nextParameter(table, words);
    const values = valuesOf(sources, wanted);
    if (values.length && (!typed.startsWith('-') || values[0].label.startsWith('-'))) return values;
    // Where a value is due, a lone "-" starts a negative number.
    if (!(wanted ? /^-[a-z]+$/i : /^(-[a-z]*)?$/i).test(typed)) return [];
    return options.map(({ name, help }) => ({ label: name, info: asInfo(help) }));
}

/** @param {Sources} sources @param {import('./language.js').Level[]} levels */
function choicesAt(sources, levels) {
    const [outer, level] = [levels.at(-2), levels.at(-1)];
    if (!level) return { typed: '', options: [] };
    const typed = level.inWord ? level.words[level.words.length - 1] : '';
    const words = level.inWord ? level.words.slice(0, -1) : level.words;
    const variable = /\$\w*$/.exec(typed)?.[0];
    const fields = levels.flatMap((each) => findEvent(sources.table, each.words)?.fields ?? []);
    if (variable) {
        const names = [...findAll(sources.text, /\b(?:set|foreach|incr|lappend|Persist)\s+(\w+)/g), ...fields];
        const used = findAll(sources.text, /\$(\w+)/g).filter((name) => `$${name}` !== variable);
        return { typed: variable, options: asChoices([...names, ...used].map((name) => `$${name}`)) };
    }
    const event = outer && findEvent(sources.table, outer.words);
    const mayBeFields =
        event &&
        outer.words.indexOf('{') === outer.words.length - 1 &&
        words.every((word) => event.fields.includes(word));
    const options = level.isScript ? choicesFor(sources, words, typed) : [];
    return {
        typed,
        options: mayBeFields ? [...event.fields.map((label) => ({ label, boost: 1 })), ...options] : options,
    };
}

/**
 * @param {() => {table: CommandTable | null, paths: string[]}} getSources
 * @returns {import('@codemirror/autocomplete').CompletionSource}
 */
export function completeFrom(getSources) {
    return ({ state, pos, explicit }) => {
        const { table, paths } = getSources();
        if (!table) return null;
        const { typed, options } = choicesAt({ table, paths, text: state.doc.toString() }, levelsAt(state.doc, pos));
        // Once a word is whole the list closes, so that Enter starts a new line.
        if (!explicit && (!typed || /^[-\d.]*\d/.test(typed) || options.some(({ label }) => label === typed)))
            return null;
        return { from: pos - typed.length, options };
    };
}

/**
 * The innermost command of Troupe's at the cursor, and the property there if it is at one.
 * @param {CommandTable} table @param {import('@codemirror/state').EditorState} state
 * @returns {{topic: Topic, option?: Option} | null}
 */
export function topicAt(table, state) {
    const { head } = state.selection.main;
    const rest = /^[\w-]*/.exec(state.sliceDoc(head, head + 40))?.[0] ?? '';
    for (const { words, isScript } of levelsAt(state.doc, head + rest.length).reverse()) {
        const topic = isScript && (findEvent(table, words) ?? findCommand(table, words[0] ?? ''));
        if (topic)
            return {
                topic,
                option: optionsOf(table, words).find(({ name, help }) => help && words.slice(-2).includes(name)),
            };
    }
    return null;
}
