// The message window: what the script prints, and a line for typing commands to the running scene.
import { attempt, byId, make, onClick } from './dom.js';
import { isPanelShown } from './layout.js';

const MAX_LINES = 500;
const MAX_LINE_LENGTH = 2000;

/** Lines reach the page once a frame, however fast a script prints. */
class Log {
    #element = byId('log');
    /** @type {{text: string, className: string}[]} */
    #waiting = [];

    /** @param {string} text @param {'' | 'typed' | 'problem'} className */
    add(text, className) {
        if (!this.#waiting.length) requestAnimationFrame(() => this.#flush());
        if (this.#waiting.push({ text: text.slice(0, MAX_LINE_LENGTH), className }) > 2 * MAX_LINES)
            this.#waiting.splice(0, MAX_LINES);
    }

    clear() {
        this.#waiting = [];
        this.#element.replaceChildren();
        byId('messages-tab').classList.remove('unread');
    }

    #flush() {
        const log = this.#element;
        if (!this.#waiting.length) return;
        const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
        log.append(...this.#waiting.splice(0).map(({ text, className }) => make('div', { className }, text)));
        while (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
        if (isAtEnd) log.scrollTop = log.scrollHeight;
        byId('messages-tab').classList.toggle('unread', !isPanelShown('messages'));
    }
}

/** @param {import('../scene/scene.js').Scene} scene @param {HTMLInputElement} line @param {Log} log */
async function complete(scene, line, log) {
    const typed = line.value;
    const { start, words } = await scene.complete(typed);
    if (!words.length || line.value !== typed) return;
    let common = words[0];
    while (!words.every((word) => word.startsWith(common))) common = common.slice(0, -1);
    if (start + common.length >= typed.length)
        line.value = typed.slice(0, start) + common + (words.length === 1 ? ' ' : '');
    if (words.length > 1) log.add(words.join('  '), 'typed');
}

/** @param {import('../scene/scene.js').Scene} scene @param {Log} log */
function offerPrompt(scene, log) {
    const line = byId('command', HTMLInputElement);
    /** @type {string[]} */
    const history = [];
    let recalled = 0;
    let unfinished = '';
    line.form?.addEventListener('submit', (event) => {
        event.preventDefault();
        const command = unfinished + line.value;
        log.add(`${unfinished ? '…' : '›'} ${line.value}`, 'typed');
        if (line.value) recalled = history.push(line.value);
        line.value = unfinished = '';
        attempt(async () => (await scene.evaluate(command)) || (unfinished = `${command}\n`));
    });
    line.addEventListener('keydown', (event) => {
        const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (step) line.value = history[(recalled = Math.max(0, Math.min(history.length, recalled + step)))] ?? '';
        // Tab moves on as usual unless there is a word to complete.
        else if (event.key === 'Tab' && !event.shiftKey && /\S$/.test(line.value))
            attempt(() => complete(scene, line, log));
        else if (event.key === 'Escape') attempt(() => ((line.value = unfinished = ''), scene.interrupt()));
        else return;
        event.preventDefault();
    });
}

/** @param {import('./studio.js').Studio} studio @param {import('./runner.js').Runner} runner */
export function showMessages(studio, runner) {
    const log = new Log();
    runner.on('output', ({ text, isError }) => log.add(text, isError ? 'problem' : ''));
    runner.on('answer', ({ text, failed }) => text && log.add(text, failed ? 'problem' : ''));
    studio.on('running', () => log.clear());
    onClick('clear-log', () => log.clear());
    document.addEventListener('panel', () => (byId('log').scrollTop = byId('log').scrollHeight));
    offerPrompt(runner.scene, log);
}
