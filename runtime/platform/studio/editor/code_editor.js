// CodeMirror, with a document and a history for each open file.
import { acceptCompletion, autocompletion, completionStatus } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, redo, undo } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Annotation, EditorState } from '@codemirror/state';
import * as View from '@codemirror/view';
import { escapePattern, isScript } from '../projects/text.js';
import { completeFrom } from './completion.js';
import { tcl } from './language.js';

const { Decoration, EditorView, MatchDecorator, ViewPlugin, keymap } = View;

const FIRST_LINES =
    'Type your script here. For a start, try:\n\nCreateCube 1 1 1 -color tomato\nSetCameraPosition 2 2 3\nCameraPointAt 0 0 0';

/** Marks a change that came from the store, and so is not to be saved. */
const fromStore = Annotation.define();

/** @param {string} color */
function swatch(color) {
    const isColor = /^#?\w+$/.test(color) && CSS.supports('color', color) && color !== 'inherit';
    return isColor ? { class: 'swatch', style: `--swatch: ${color}` } : undefined;
}

const colorFinder = new MatchDecorator({
    regexp: /(?<=\s-(?:\w*color|background|specular|ambient|emissive)\s+)#?\w+/g,
    decoration: ([color]) => (swatch(color) ? Decoration.mark({ attributes: swatch(color) }) : null),
});

const swatches = ViewPlugin.define(
    (view) => ({
        marks: colorFinder.createDeco(view),
        update(update) {
            this.marks = colorFinder.updateDeco(update, this.marks);
        },
    }),
    { decorations: (plugin) => plugin.marks },
);

/** @param {import('@codemirror/autocomplete').Completion} completion */
function swatchInList({ type, label }) {
    if (type !== 'color') return null;
    const element = document.createElement('span');
    element.className = 'swatch';
    element.style.setProperty('--swatch', label);
    return element;
}

/**
 * One change that spans all the differences, so that a cursor outside them stays put.
 * @param {string} before @param {string} after
 */
function difference(before, after) {
    const shorter = Math.min(before.length, after.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && before[from] === after[from]) from++;
    while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

/**
 * The first word on the line that the message quotes, or else the whole line.
 * @param {import('@codemirror/state').Line} line @param {string} message
 */
function rangeOf(line, message) {
    const word = /"([^"]+)"/.exec(message)?.[1] ?? '';
    const column = word ? line.text.search(new RegExp(`(?<![\\w-])${escapePattern(word)}(?!\\w)`)) : -1;
    if (column >= 0) return { from: line.from + column, to: line.from + column + word.length, isWord: true };
    return { from: line.to - line.text.trimStart().length, to: line.to, isWord: false };
}

/**
 * @typedef {object} EditorHooks
 * @property {(path: string, text: string) => void} edited
 * @property {(doc: import('@codemirror/state').Text) => boolean} allows Whether the text may grow to this.
 * @property {(state: EditorState) => void} moved The cursor or the text has changed.
 * @property {Parameters<typeof completeFrom>[0]} sources
 */

export class CodeEditor {
    /** The file that is shown, or "". */
    path = '';
    /** The files that are not shown. @type {Map<string, EditorState>} */
    #states = new Map();
    #hooks;
    #view;

    /** @param {HTMLElement} parent @param {EditorHooks} hooks */
    constructor(parent, hooks) {
        this.#hooks = hooks;
        this.#view = new EditorView({ parent });
    }

    get isCompleting() {
        return completionStatus(this.#view.state) === 'active';
    }

    /** Undo takes back a text that came from elsewhere, as it does typing. @param {string} path @param {string} text */
    show(path, text) {
        if (path !== this.path) {
            if (this.path) this.#states.set(this.path, this.#view.state);
            this.path = path;
            this.#view.setState(this.#states.get(path) ?? this.#newState(text));
            this.#view.dispatch({ scrollIntoView: true });
            this.#hooks.moved(this.#view.state);
        }
        const shown = this.#view.state.doc.toString();
        if (shown === text) return;
        this.#view.dispatch({
            changes: difference(shown, text),
            annotations: [fromStore.of(true), isolateHistory.of('full')],
        });
    }

    /** The document and its history go with the file. @param {string} from @param {string} to */
    rename(from, to) {
        const state = this.#states.get(from);
        this.#states.delete(from);
        if (this.path === from) this.path = to;
        else if (state) this.#states.set(to, state);
    }

    closeAll() {
        this.#states.clear();
        this.path = '';
    }

    /** @param {{line: number | null, message: string}[]} mistakes Those of the file that is shown. */
    mark(mistakes) {
        const diagnostics = mistakes.flatMap(({ line, message }) =>
            line ? [{ ...rangeOf(this.#line(line), message), message, severity: /** @type {const} */ ('error') }] : [],
        );
        this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    }

    /**
     * Puts the cursor at a mistake, or puts `replacement` for the word that it quotes.
     * @param {number} line @param {string} message @param {string} [replacement]
     */
    goTo(line, message, replacement) {
        const { from, to, isWord } = rangeOf(this.#line(line), message);
        const changes = replacement && isWord ? { from, to, insert: replacement } : undefined;
        this.#view.dispatch({ changes, selection: { anchor: from }, scrollIntoView: true });
        this.focus();
    }

    /** Adds lines at the end, which is always outside any body. @param {string} text */
    append(text) {
        const { doc } = this.#view.state;
        const insert = `${doc.lineAt(doc.length).length ? '\n' : ''}${text}\n`;
        const selection = { anchor: doc.length + insert.length };
        this.#view.dispatch({
            changes: { from: doc.length, insert },
            selection,
            scrollIntoView: true,
            annotations: isolateHistory.of('full'),
        });
        this.focus();
    }

    undo = () => undo(this.#view);
    redo = () => redo(this.#view);
    focus = () => this.#view.focus();

    /** @param {number} number */
    #line(number) {
        const { doc } = this.#view.state;
        return doc.line(Math.max(1, Math.min(number, doc.lines)));
    }

    /** @param {View.ViewUpdate} update */
    #onUpdate({ docChanged, selectionSet, state, transactions }) {
        if (docChanged && !transactions.some((each) => each.annotation(fromStore)))
            this.#hooks.edited(this.path, state.doc.toString());
        if (docChanged || selectionSet) this.#hooks.moved(state);
    }

    /** @param {string} doc */
    #newState(doc) {
        const completion = autocompletion({
            override: [completeFrom(this.#hooks.sources)],
            icons: false,
            addToOptions: [{ render: swatchInList, position: 20 }],
        });
        const extensions = [
            isScript(this.path)
                ? [tcl, completion, swatches, indentOnInput(), bracketMatching(), View.placeholder(FIRST_LINES)]
                : [],
            [
                lintGutter(),
                View.lineNumbers(),
                View.highlightActiveLine(),
                View.highlightActiveLineGutter(),
                View.highlightSpecialChars(),
            ],
            [history(), indentUnit.of('    '), EditorView.lineWrapping, EditorView.darkTheme.of(true)],
            keymap.of([
                { key: 'Tab', run: acceptCompletion },
                indentWithTab,
                ...defaultKeymap,
                ...historyKeymap,
                ...searchKeymap,
            ]),
            EditorView.contentAttributes.of({ 'aria-label': 'Script', 'aria-describedby': 'editor-keys' }),
            EditorState.changeFilter.of(
                ({ newDoc, startState }) => newDoc.length <= startState.doc.length || this.#hooks.allows(newDoc),
            ),
            // Room below the cursor, so that the list of mistakes does not cover it on appearing.
            EditorView.scrollMargins.of(() => ({ bottom: 64 })),
            EditorView.updateListener.of((update) => this.#onUpdate(update)),
        ];
        return EditorState.create({ doc, extensions });
    }
}
