// Reads Tcl a word at a time, for highlighting, indenting and telling which command the cursor is in.
// CodeMirror's own Tcl mode takes "#333" and every quoted string for a comment, and knows nothing of words.
import { HighlightStyle, StreamLanguage, StringStream, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';

/**
 * What one pair of braces, brackets or quotes holds. `words` are those of its command so far; `inWord` says that the last is unfinished.
 * @typedef {{closer: string, isScript: boolean, words: string[], inWord: boolean}} Level
 * @typedef {{levels: Level[], isContinued: boolean}} State
 */

export const TCL_COMMANDS =
    `after append apply array break catch concat continue dict error eval expr for foreach format
    global if incr info join lappend lassign lindex linsert list llength lmap lrange lrepeat lreplace lreverse lsearch lset lsort
    namespace proc puts regexp regsub return scan set source split string subst switch try unset upvar variable while`.split(
        /\s+/,
    );

const VARIABLE = /^\$(\{[^}]*\}|(\w|::)+)/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
// No command has more words that matter here, and a long list of data would make each copy of the state slow.
const MAX_WORDS = 100;
const MAX_LOOK_BACK = 50_000;

/** @param {string} closer @param {boolean} isScript @returns {Level} */
const makeLevel = (closer, isScript) => ({ closer, isScript, words: [], inWord: false });
/** @returns {State} */
const startState = () => ({ levels: [makeLevel('', true)], isContinued: false });
/** @param {State} state */
const innermost = (state) => state.levels[state.levels.length - 1];

/** Whether a brace after these words opens a body, as far as the words can tell. @param {Level} level */
function opensScript({ isScript, words }) {
    const last = words.at(-1) ?? '';
    if (!isScript || /^-[a-z]/.test(last) || ['if', 'elseif', 'while'].includes(last)) return false;
    if (['proc', 'foreach', 'lmap'].includes(words[0])) return words.length > 2;
    return !['expr', 'set', 'list', 'puts', 'lappend', 'lassign', 'return'].includes(words[0]);
}

/** @param {Level} level @param {string} text */
function addToWord(level, text) {
    if (level.inWord) level.words[level.words.length - 1] += text;
    else if (level.words.push(text) > MAX_WORDS) level.words.splice(1, 2);
    level.inWord = true;
}

/** @param {State} state */
function startLine(state) {
    const level = innermost(state);
    if (!state.isContinued) level.words = [];
    level.inWord = state.isContinued = false;
}

/** @param {State} state @param {string} opener @param {string} closer @param {boolean} isScript */
function open(state, opener, closer, isScript) {
    addToWord(innermost(state), opener);
    state.levels.push(makeLevel(closer, isScript));
    return opener === '"' ? 'string' : 'bracket';
}

/** @param {Level} level @param {string} word */
function styleOfWord({ isScript, words }, word) {
    if (NUMBER.test(word)) return 'number';
    if (/^-[a-z]/i.test(word)) return 'propertyName';
    if (/^@./.test(word)) return 'labelName';
    if (!isScript) return null;
    if (words.length > 1)
        return (words[0] === 'on' && words.length === 2) || ['else', 'elseif'].includes(word) ? 'keyword' : null;
    if (word === 'on' || TCL_COMMANDS.includes(word)) return 'keyword';
    return /^[A-Z]/.test(word) ? 'className' : null;
}

/** @param {StringStream} stream @param {State} state */
function readQuoted(stream, state) {
    if (stream.eat('"')) state.levels.pop();
    else if (!stream.match(/^(\\.|[^\\"$[])+/)) stream.next();
    return 'string';
}

/** @param {StringStream} stream @param {State} state @returns {string | null} */
function token(stream, state) {
    if (stream.sol()) startLine(state);
    const level = innermost(state);
    if (stream.eat('[')) return open(state, '[', ']', true);
    if (stream.match(VARIABLE)) {
        addToWord(level, stream.current());
        return 'variableName';
    }
    if (level.closer === '"') return readQuoted(stream, state);
    if (stream.match(/^(\s+|;|\\$)/)) {
        if (stream.current() === ';') level.words = [];
        state.isContinued = stream.current() === '\\';
        level.inWord = false;
        return null;
    }
    const isColorInList = stream.string[stream.pos - 1] === '{' && stream.match(/^#[\da-f]{3,8}\b/i, false);
    if (level.isScript && !level.words.length && !isColorInList && stream.match(/^#.*/)) return 'comment';
    if (stream.eat('{')) return open(state, '{', '}', opensScript(level));
    if (!level.inWord && stream.eat('"')) return open(state, '"', '"', false);
    if (stream.match(/^[\]}]/)) {
        const index = state.levels.map(({ closer }) => closer).lastIndexOf(stream.current());
        if (index > 0 && (stream.current() === '}' || level.closer === ']')) state.levels.length = index;
        return 'bracket';
    }
    if (!stream.match(/^(\\.|[^\s\\;$[\]{}])+/)) stream.next();
    addToWord(level, stream.current());
    return styleOfWord(level, stream.current());
}

/**
 * What is open at the end of the text, outermost first; nothing in a comment.
 * @param {import('@codemirror/state').Text} doc @param {number} position
 */
export function levelsAt(doc, position) {
    const state = startState();
    let style = null;
    for (const line of doc.sliceString(Math.max(0, position - MAX_LOOK_BACK), position).split('\n')) {
        const stream = new StringStream(line, 4, 4);
        if (!line) startLine(state);
        for (style = null; !stream.eol(); stream.start = stream.pos) style = token(stream, state);
    }
    return style === 'comment' ? [] : state.levels;
}

const language = StreamLanguage.define({
    name: 'tcl',
    startState,
    token,
    copyState: (state) => ({ ...state, levels: state.levels.map((level) => ({ ...level, words: [...level.words] })) }),
    indent: (state, after, { unit }) =>
        unit * Math.max(0, state.levels.length - 1 + Number(state.isContinued) - Number(/^[}\]]/.test(after))),
    languageData: { commentTokens: { line: '#' }, indentOnInput: /^\s*\}$/ },
});

const STYLES = /** @type {const} */ ([
    'comment',
    'string',
    'number',
    'keyword',
    'className',
    'propertyName',
    'variableName',
    'labelName',
]);

export const tcl = [
    language,
    syntaxHighlighting(HighlightStyle.define(STYLES.map((name) => ({ tag: tags[name], class: `tcl-${name}` })))),
];
