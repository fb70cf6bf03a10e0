// What the page's parts share. Text reaches the page only as text nodes.

/** @typedef {import('./engine.js').Engine} Engine */
/** @typedef {import('./engine.js').State} State */

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}.`);
    return /** @type {Kind} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** A name that keeps its own direction, and cannot turn the rest round. @param {string} name @param {string} color */
export function nameTag(name, color) {
    const tag = make('bdi', {}, name);
    tag.style.color = color;
    return tag;
}

/** Unchanged text is left alone, or a screen reader would say it again. @param {Element} element @param {string} text */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/** The engine's reasons are phrases. @param {string} phrase */
export function asSentence(phrase) {
    return phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.!?…]$/.test(phrase) ? '' : '.');
}

/**
 * Calls now, and whenever one of those members of the state changes.
 * @param {Engine} engine @param {(keyof State)[]} members @param {(state: State) => void} show
 */
export function watch(engine, members, show) {
    let shown = engine.state;
    show(shown);
    engine.on('state', () => {
        const before = shown;
        shown = engine.state;
        if (members.some((member) => shown[member] !== before[member])) show(shown);
    });
}

/** Safari ends a composition before it tells of the key that did so, and marks that key 229. @param {KeyboardEvent} event */
export function isComposing(event) {
    return event.isComposing || event.keyCode === 229;
}

/**
 * Enter and Escape count only when they are not an input method's.
 * @param {HTMLInputElement} line @param {() => void} submit @param {() => void} [cancel]
 */
export function onEntry(line, submit, cancel) {
    line.form?.addEventListener('submit', (event) => {
        event.preventDefault();
        submit();
    });
    line.addEventListener('keydown', (event) => {
        if (event.key === 'Enter' && isComposing(event)) event.preventDefault();
        if (event.key === 'Escape' && !isComposing(event)) cancel?.();
    });
}

export function focusWorld() {
    byId('canvas').focus({ preventScroll: true });
}

export function isTyping() {
    return document.activeElement instanceof HTMLInputElement && document.activeElement.type === 'text';
}

export function usesTouch() {
    return document.documentElement.classList.contains('touch');
}

/** @param {HTMLElement} button @param {HTMLElement} panel @param {boolean} isOpen */
export function disclose(button, panel, isOpen) {
    if (!isOpen && panel.contains(document.activeElement)) focusWorld();
    panel.hidden = !isOpen;
    button.setAttribute('aria-expanded', String(isOpen));
}

/** @param {(file: File) => void} use */
export function chooseFile(use) {
    const chooser = byId('file', HTMLInputElement);
    chooser.value = '';
    chooser.onchange = () => chooser.files?.[0] && use(chooser.files[0]);
    chooser.click();
}
