// The script's question, with a line for the answer or a button for each choice.
import { byId, focusWorld, isTyping, make, onEntry, setText, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

/** Two presses within both are a double click or a double tap. */
const DOUBLE_MS = 500;
const DOUBLE_PIXELS = 12;

/** The first choices have a digit each. */
const DIGITS = 9;

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Enter does not count, since it often brings the question up itself. @returns {() => boolean} whether a key is down */
function watchKeys() {
    const held = new Set();
    addEventListener('keydown', ({ code, key }) => key === 'Enter' || held.add(code), { capture: true });
    // While Command is down, macOS tells of no other key's release.
    addEventListener('keyup', ({ code, key }) => (key === 'Meta' ? held.clear() : held.delete(code)), { capture: true });
    addEventListener('blur', () => held.clear());
    return () => held.size > 0;
}

/**
 * The first half of a double click may bring up a question, which the second must not answer.
 * @param {HTMLElement} form @returns {() => void} to call when a question comes
 */
function ignoreStrayClicks(form) {
    /** @type {PointerEvent | undefined} */
    let last;
    let isNew = false;
    let isStray = false;
    /** @param {PointerEvent} press */
    const note = (press) => {
        const distance = last ? Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY) : Infinity;
        isStray = isNew && distance < DOUBLE_PIXELS && press.timeStamp - (last?.timeStamp ?? 0) < DOUBLE_MS;
        isNew = false;
        last = press;
    };
    /** A click with no count is a key's or a screen reader's. @param {MouseEvent} click */
    const filter = (click) => {
        // If it is still new, the press came before the question.
        if (!click.detail || !(isStray || isNew)) return;
        click.preventDefault();
        click.stopPropagation();
    };
    addEventListener('pointerdown', note, { capture: true });
    form.addEventListener('click', filter, { capture: true });
    return () => void (isNew = true);
}

/** @param {Engine} engine @param {string} choice @param {number} index */
function choiceButton(engine, choice, index) {
    const button = make('button', { type: 'button', onclick: () => engine.chooseAnswer(index) }, make('bdi', {}, choice));
    if (index < DIGITS) {
        button.append(make('kbd', { ariaHidden: 'true' }, String(index + 1)));
        button.setAttribute('aria-keyshortcuts', String(index + 1));
    }
    return button;
}

/** Keys that mean nothing here go on to the world. @param {Engine} engine @param {KeyboardEvent} event */
function takeChoiceKey(engine, event) {
    const { key, code, repeat, target } = event;
    const buttons = [...byId('choices').querySelectorAll('button')];
    if (!buttons.length || event.ctrlKey || event.altKey || event.metaKey) return;
    const digit = Number(/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1] ?? 0);
    const isOnButton = target instanceof HTMLButtonElement;
    const step = STEPS[key] ?? (key === 'Enter' && !isOnButton ? 1 : 0);
    if (key === 'Tab' || (isOnButton && (key === 'Enter' || key === ' '))) {
        // The browser works these.
        if (repeat && key !== 'Tab') event.preventDefault();
        return event.stopPropagation();
    }
    if (!step && !digit && key !== 'Escape') return;
    event.preventDefault();
    event.stopPropagation();
    const at = buttons.findIndex((button) => button === target);
    if (repeat && key === 'Enter') return;
    if (step) buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
    else if (!repeat && digit) engine.chooseAnswer(digit - 1);
    else if (!repeat) engine.answer('');
}

/** @param {Engine} engine */
export function setUpQuestions(engine) {
    const form = byId('question');
    const line = byId('answer', HTMLInputElement);
    const isKeyHeld = watchKeys();
    const noteQuestion = ignoreStrayClicks(form);
    const pass = () => engine.answer('');
    // The card takes the focus, not a choice, so that no key meant for the world gives an answer.
    const focus = () => (line.hidden ? form : line).focus();
    let shown = '';
    onEntry(line, () => line.value.trim() && engine.answer(line.value), pass);
    byId('pass').onclick = pass;
    engine.on('open', ({ kind }) => kind === 'answer' && focus());
    line.addEventListener('input', () => engine.draftAnswer(line.value));
    form.addEventListener('keydown', (event) => takeChoiceKey(engine, event));
    watch(engine, ['question', 'choices'], ({ question, choices, answer }) => {
        const [before, isAsked] = [shown, typeof question === 'string'];
        shown = JSON.stringify([question, choices]);
        if (shown === before) return;
        const hadFocus = form.contains(document.activeElement);
        if (hadFocus && !isAsked) focusWorld();
        form.hidden = !isAsked;
        setText(byId('question-text'), question ?? '');
        byId('choices').replaceChildren(...choices.map((choice, index) => choiceButton(engine, choice, index)));
        byId('choices').hidden = !choices.length;
        line.hidden = byId('send-answer').hidden = choices.length > 0;
        line.value = isAsked ? answer : '';
        form.scrollTop = 0;
        noteQuestion();
        // Someone who is typing, or walking, goes on with that; Enter takes them to the question.
        const takesFocus = hadFocus || !(isTyping() || (choices.length && isKeyHeld()));
        if (isAsked && takesFocus) focus();
        setText(byId('question-alert'), isAsked && !takesFocus ? `Question: ${question}` : '');
    });
    watch(engine, ['questionNote', 'choices'], ({ questionNote }) => {
        setText(byId('question-note'), questionNote ?? '');
        setText(byId('pass'), questionNote ? 'Close' : 'Pass');
        if (questionNote && byId('choices').contains(document.activeElement)) form.focus();
        for (const button of byId('choices').querySelectorAll('button')) button.disabled = Boolean(questionNote);
    });
}
