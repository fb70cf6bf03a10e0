// Notices, questions and the like. Text reaches the page only as text nodes.
import { asSentence, byId, make, setText } from '../../web/page/dom.js';

export { byId, make, setText };

const NOTICE_MS = 12_000;

/** @param {unknown} error */
export const messageOf = (error) => asSentence(error instanceof Error ? error.message : String(error));

/** Does the work, and tells the user if it fails. @param {() => unknown} work */
export async function attempt(work) {
    try {
        await work();
    } catch (error) {
        notify(messageOf(error), { key: 'failure', isBad: true });
    }
}

/** @param {string | Node} label @param {() => unknown} action @param {Partial<HTMLButtonElement>} [properties] */
export function button(label, action, properties = {}) {
    return make('button', { type: 'button', onclick: () => attempt(action), ...properties }, label);
}

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
    byId(id).addEventListener('click', () => attempt(action));
}

/** Backquotes mark code in the command table's help. @param {string} help */
export function helpText(help) {
    return help.split('`').map((part, i) => (i % 2 ? make('code', {}, part) : part));
}

/** @param {string} key */
export function dismiss(key) {
    document.getElementById(`notice-${key}`)?.remove();
}

/**
 * A notice replaces the last with its key. Only good news with nothing to choose goes by itself.
 * @param {string} text
 * @param {{key?: string, isBad?: boolean, stays?: boolean, actions?: Record<string, () => unknown>}} [options]
 */
export function notify(text, { key = 'news', isBad = false, stays = isBad, actions = {} } = {}) {
    dismiss(key);
    const notice = make('div', {
        id: `notice-${key}`,
        className: `notice ${isBad ? 'bad' : ''}`,
        role: isBad ? 'alert' : 'status',
    });
    const choose = (/** @type {() => unknown} */ action) => () => (notice.remove(), action());
    const buttons = Object.entries(actions).map(([label, action]) => button(label, choose(action)));
    notice.append(
        make('p', {}, text),
        ...buttons,
        button('✕', () => notice.remove(), { ariaLabel: 'Close this message', className: 'plain' }),
    );
    byId('notices').append(notice);
    if (!stays && !buttons.length) setTimeout(() => notice.remove(), NOTICE_MS);
}

/**
 * Opens a dialog that is removed when it closes. Its form's submit buttons close it, and set its `returnValue`.
 * @param {string} title @param {(Node | string)[]} content
 */
export function openDialog(title, ...content) {
    const dialog = make('dialog', { ariaLabel: title });
    const close = button('✕', () => dialog.close(), { ariaLabel: 'Close', className: 'plain close' });
    const form = make('form', { method: 'dialog' }, make('h2', {}, title), ...content, close);
    dialog.append(form);
    dialog.addEventListener('close', () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
}

/** @param {HTMLDialogElement} dialog @returns {Promise<string>} */
const answerOf = (dialog) =>
    new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue)));

/**
 * Gives the choice, or "" if the dialog is closed. The first is the safe one.
 * @param {string} title @param {string} text @param {string[]} choices
 */
export function choose(title, text, choices) {
    const buttons = choices.map((value, i) => make('button', { value, className: i ? '' : 'primary' }, value));
    return answerOf(openDialog(title, make('p', {}, text), make('div', { className: 'row' }, ...buttons)));
}

/**
 * Gives a name in which `problemOf` finds nothing wrong, or null.
 * @param {string} title @param {string} value @param {(name: string) => string} problemOf
 */
export async function askName(title, value, problemOf) {
    const input = make('input', { value, ariaLabel: 'Name', autocapitalize: 'off', spellcheck: false });
    const problem = make('p', { className: 'problem', role: 'alert' });
    const dialog = openDialog(
        title,
        input,
        problem,
        make('div', { className: 'row' }, make('button', { value: 'ok', className: 'primary' }, 'OK')),
    );
    input.setSelectionRange(0, value.lastIndexOf('.'));
    dialog.addEventListener('submit', (event) => {
        problem.textContent = problemOf(input.value.trim());
        if (problem.textContent) event.preventDefault();
    });
    return (await answerOf(dialog)) ? input.value.trim() : null;
}

/**
 * A dialog of large buttons, each with a line that explains it.
 * @param {string} title @param {[string, string, () => unknown][]} items
 */
export function openMenu(title, items) {
    const buttons = items.map(([label, about, action]) => {
        const item = button(make('strong', {}, label), () => (dialog.close(), action()), { className: 'menu-item' });
        item.append(make('span', { className: 'quiet' }, about));
        return item;
    });
    const dialog = openDialog(title, ...buttons);
}

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
    const href = URL.createObjectURL(blob);
    make('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {(files: File[]) => unknown} use */
export function chooseFiles(use) {
    const chooser = byId('chooser', HTMLInputElement);
    chooser.value = '';
    chooser.onchange = () => attempt(() => use([...(chooser.files ?? [])]));
    chooser.click();
}

/**
 * Puts new children in a list, and the focus back on the one that has the `data-key` it was on.
 * @param {HTMLElement} list @param {Node[]} children
 */
export function refill(list, children) {
    const focused = document.activeElement;
    const key = focused instanceof HTMLElement && list.contains(focused) ? focused.dataset.key : undefined;
    list.replaceChildren(...children);
    const again = key && list.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @template {HTMLElement} T @param {string} key @param {T} element */
export function keyed(key, element) {
    element.dataset.key = key;
    return element;
}
