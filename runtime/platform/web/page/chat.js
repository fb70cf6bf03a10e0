// What has been said, and the line to say more.
import { byId, focusWorld, isComposing, make, nameTag, onEntry } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

const MOST_ENTRIES = 500;
const MOST_RECALLED = 100;
const ENTRY_MS = 14000;

/** @param {import('./engine.js').News} news */
function entryFor({ kind, name, color, to, text }) {
    if (kind === 'tell') return make('p', { className: 'tell', dir: 'auto' }, text);
    if (kind === 'notice') return make('p', { className: 'note' }, text);
    if (kind !== 'chat' && kind !== 'private') return null;
    const heading = make('b', {}, nameTag(name, color));
    if (kind === 'private') heading.append(' › ', nameTag(to, color));
    return make('p', { className: kind }, heading, ' ', make('span', { dir: 'auto' }, text));
}

/** @param {HTMLElement} log @param {HTMLElement} entry */
function addEntry(log, entry) {
    const isReadingBack = byId('chat').matches(':focus-within') && log.scrollHeight - log.scrollTop > log.clientHeight + 8;
    log.append(entry);
    if (log.childElementCount > MOST_ENTRIES) log.firstElementChild?.remove();
    if (!isReadingBack) log.scrollTop = log.scrollHeight;
    setTimeout(() => entry.classList.add('old'), ENTRY_MS);
}

/** Up and Down go through earlier lines. @param {HTMLInputElement} line @returns {(sent: string) => void} */
function recallLines(line) {
    /** @type {string[]} */
    const lines = [];
    let back = 0;
    let draft = '';
    line.addEventListener('keydown', (event) => {
        const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!step || isComposing(event)) return;
        event.preventDefault();
        if (!back) draft = line.value;
        back = Math.max(0, Math.min(back + step, lines.length));
        line.value = back ? lines[back - 1] : draft;
    });
    line.addEventListener('blur', () => (back = 0));
    return (sent) => {
        if (sent !== lines[0]) lines.unshift(sent);
        lines.splice(MOST_RECALLED);
    };
}

/** @param {Engine} engine */
export function setUpChat(engine) {
    const log = byId('chat-log');
    const line = byId('chat-line', HTMLInputElement);
    const remember = recallLines(line);
    const showLatest = () => (log.scrollTop = log.scrollHeight);
    const close = () => {
        line.value = '';
        focusWorld();
        showLatest();
    };
    const send = () => {
        const text = line.value.trim();
        if (text && !engine.say(text)) return;
        if (text) remember(text);
        close();
    };
    onEntry(line, send, close);
    line.addEventListener('focus', showLatest);
    line.addEventListener('keydown', (event) => {
        const pages = { PageUp: -0.8, PageDown: 0.8 }[event.key];
        if (pages && !isComposing(event)) log.scrollBy(0, pages * log.clientHeight);
    });
    new ResizeObserver(showLatest).observe(log);
    byId('chat-button').onclick = () => (document.activeElement === line ? focusWorld() : line.focus());
    engine.on('open', ({ kind, text }) => {
        if (kind !== 'chat') return;
        line.focus();
        if (text) line.value = text;
    });
    engine.on('news', (news) => {
        const entry = news.text && entryFor(news);
        if (entry) addEntry(log, entry);
    });
}
