// Lays the page's own elements over a script's controls, and over the object that has the focus, for screen readers, input
// methods and phones' keyboards. Keys and pointers on them go to the viewer, so they work as they do in a window. Their
// own events count where there is neither, as when a screen reader sets a value.
import { byId, focusWorld, isComposing, make, setText, watch } from './dom.js';
import { preventFlings } from './flings.js';

/** @typedef {import('./engine.js').Engine} Engine */

/**
 * @typedef {[x: number, y: number, width: number, height: number]} Area in CSS pixels from the canvas's top left
 *
 * @typedef {object} Item a control, a panel, or a text or picture in a panel
 * @property {number} id
 * @property {number} panel the id of the one that it is in, or 0
 * @property {"slider" | "toggle" | "segments" | "list" | "field" | "button" | "panel" | "text"} kind
 * @property {string} key the same after the script has been reloaded
 * @property {string} label
 * @property {boolean} enabled
 * @property {Area} area
 * @property {Area} visible what is not scrolled out of view
 * @property {Area} [box] a slider's track, or a field's frame
 * @property {string} [value]
 * @property {string} [display] a slider's value with its unit
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step] 0 for any
 * @property {string[]} [choices]
 * @property {Area[]} [segments]
 *
 * @typedef {{stagePanel: Area, items: Item[]}} Mirrors in reading order
 *
 * @typedef {object} Focus
 * @property {number} control the id of the one that has it, or 0
 * @property {boolean} awaited the control that has it has gone with a reload, and may come back
 * @property {{id: number, name: string, hint: string, area: Area}} [object]
 *
 * @typedef {object} Mirror
 * @property {Item} item
 * @property {HTMLElement} frame covers what is visible of it, and holds its elements
 * @property {HTMLElement} outer the frame; or for a panel, the group that holds that and its parts
 * @property {string} shown the item as it was last shown, in JSON
 */

/** How much of each `deltaMode` makes a notch: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

const BROWSER_KEYS = ['F5', 'F6', 'F11', 'F12'];

/** The elements that the browser works by itself. */
const NATIVE = 'input[type=text], select';

/** @param {?EventTarget} target */
const isInQuestion = (target) => target instanceof Node && byId('question').contains(target);

/** @param {HTMLElement} element @param {Area} area @param {Area} [within] */
function place(element, [x, y, width, height], [left, top] = [0, 0, 0, 0]) {
    Object.assign(element.style, { left: `${x - left}px`, top: `${y - top}px`, width: `${width}px`, height: `${height}px` });
}

/**
 * Gives the frame that many elements, and keeps those that it has, with the focus.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} frame @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function elementsOf(frame, tag, properties, count = 1) {
    while (frame.children.length > count) frame.lastElementChild?.remove();
    while (frame.children.length < count) frame.append(make(tag, properties));
    return /** @type {HTMLElementTagNameMap[Tag][]} */ ([...frame.children]);
}

/** Setting a text that is being typed would move the caret. @param {HTMLInputElement} input @param {string} value */
function showTyped(input, value) {
    if (input.value === value || input.dataset.composing) return;
    const { selectionStart, selectionEnd } = input;
    const isAtEnd = selectionStart === input.value.length;
    input.value = value;
    if (!isAtEnd && input === document.activeElement) input.setSelectionRange(selectionStart, selectionEnd);
}

let radioGroups = 0;

/** Each fills in a frame, and gives its elements. @type {Record<Item["kind"], (frame: HTMLElement, item: Item) => HTMLElement[]>} */
const FILLERS = {
    slider(frame, { min, max, step, value, display = '' }) {
        const [input] = elementsOf(frame, 'input', { type: 'range' });
        Object.assign(input, { min, max, step: step || 'any', value });
        input.setAttribute('aria-valuetext', display);
        return [input];
    },
    toggle(frame, { value }) {
        const [input] = elementsOf(frame, 'input', { type: 'checkbox' });
        input.setAttribute('role', 'switch');
        input.checked = value === '1';
        return [input];
    },
    segments(frame, { label, value, choices = [] }) {
        frame.setAttribute('role', 'radiogroup');
        frame.setAttribute('aria-label', label);
        const name = (frame.dataset.group ??= `choice-${++radioGroups}`);
        const inputs = elementsOf(frame, 'input', { type: 'radio', name }, choices.length);
        for (const [i, choice] of choices.entries()) Object.assign(inputs[i], { value: choice, checked: choice === value });
        return inputs;
    },
    list(frame, { value = '', choices = [] }) {
        const [select] = elementsOf(frame, 'select', {});
        for (const [i, option] of elementsOf(select, 'option', {}, choices.length).entries()) {
            setText(option, choices[i]);
            option.value = choices[i];
        }
        select.value = value;
        return [select];
    },
    field(frame, { value = '' }) {
        const [input] = elementsOf(frame, 'input', { type: 'text', dir: 'auto', autocomplete: 'off', enterKeyHint: 'done' });
        showTyped(input, value);
        return [input];
    },
    button: (frame) => elementsOf(frame, 'button', { type: 'button' }),
    text: (frame) => elementsOf(frame, 'p', {}),
    panel: () => [],
};

/** @param {Mirror} mirror @param {number} top of the canvas, in the window */
function fill({ item, frame, outer }, top) {
    const { kind, label, area, visible, box = area, segments, choices } = item;
    place(frame, visible);
    frame.style.setProperty('--foot', `${top + box[1] + box[3]}px`);
    if (kind === 'panel' && label) outer.setAttribute('aria-label', label);
    for (const [i, element] of FILLERS[kind](frame, item).entries()) {
        place(element, segments?.[i] ?? box, visible);
        if (kind === 'button' || kind === 'text') setText(element, label);
        else element.setAttribute('aria-label', kind === 'segments' ? (choices?.[i] ?? '') : label);
        element.toggleAttribute('disabled', kind !== 'text' && !item.enabled);
    }
}

/** @param {Item} item @returns {Mirror} */
function createMirror(item) {
    const frame = make('div', { className: 'mirror' });
    const outer = item.kind === 'panel' ? make('div', {}, frame) : frame;
    if (item.kind === 'panel') outer.setAttribute('role', 'group');
    return { item, frame, outer, shown: '' };
}

/** Moving an element takes the focus from it, so that one stays. @param {HTMLElement} parent @param {HTMLElement[]} wanted */
function arrange(parent, wanted) {
    let next = parent.firstElementChild;
    for (const element of wanted) {
        if (element === next || (element.parentElement === parent && element.contains(document.activeElement))) next = element.nextElementSibling;
        else parent.insertBefore(element, next);
    }
}

class MirrorLayer {
    /** By kind, key and rank among those that share them, so that a reload keeps the elements. @type {Map<string, Mirror>} */
    #mirrors = new Map();
    #engine;
    #root = byId('mirrors');
    #stagePanel = make('div', { className: 'mirror' });
    #controls = make('div', {});
    /** Stands for the focused object. @type {HTMLButtonElement | undefined} */
    #object;
    /** The last stop of the Tab key here, from which the browser goes on to the toolbar, and to which it comes back. */
    #end = make('span', { tabIndex: 0 });
    #isMovingFocus = false;
    /** The press that the viewer has. @type {PointerEvent | undefined} */
    #press;
    /** The latest input was a pointer's, so the focus needs no ring. */
    #wasPointed = false;
    /** The latest key was an Escape here, so Tab skips the rest, of which there may be hundreds. */
    #hasEscaped = false;
    /** What had the keyboard's focus when a question took it. @type {{mirror?: Mirror, object?: number} | undefined} */
    #beforeQuestion;
    /** The mirrors as they were last shown, and whether a control was awaited. @type {[Mirrors?, boolean?]} */
    #shown = [];

    /** @param {Engine} engine */
    constructor(engine) {
        this.#engine = engine;
        this.#root.append(this.#stagePanel, this.#controls, this.#end);
        this.#listenToPointers();
        this.#listenToElements();
        this.#listenToFocus();
        addEventListener('keydown', (event) => this.#pressKey(event), { capture: true });
        watch(engine, ['mirrors', 'focus'], ({ mirrors, focus }) => mirrors && focus && this.#show(mirrors, focus));
    }

    /** @param {string} event */
    #send(event, fields = {}) {
        return this.#engine.workMirror({ event, ...fields });
    }

    /** @param {?EventTarget} target */
    #mirrorOf(target) {
        const frame = target instanceof Element && target.closest('.mirror');
        return [...this.#mirrors.values()].find((mirror) => mirror.frame === frame);
    }

    /** @param {Mirrors} mirrors @param {Focus} focus */
    #show(mirrors, focus) {
        this.#quietly(() => {
            if (mirrors !== this.#shown[0] || focus.awaited !== this.#shown[1]) this.#showControls(mirrors, focus.awaited);
            this.#shown = [mirrors, focus.awaited];
            this.#showObject(focus.object);
            this.#followFocus(focus);
        });
    }

    /** Changes of the focus that come from the viewer are not reported back to it. @param {() => void} change */
    #quietly(change) {
        const before = this.#isMovingFocus;
        this.#isMovingFocus = true;
        change();
        this.#isMovingFocus = before;
    }

    /** @param {Mirrors} mirrors @param {boolean} keepsFocused */
    #showControls({ stagePanel, items }, keepsFocused) {
        const { top } = this.#root.getBoundingClientRect();
        const old = this.#mirrors;
        /** @type {Map<string, number>} */
        const ranks = new Map();
        /** @type {Map<number, {parent: HTMLElement, parts: HTMLElement[]}>} */
        const groups = new Map([[0, { parent: this.#controls, parts: [] }]]);
        this.#mirrors = new Map();
        place(this.#stagePanel, stagePanel);
        for (const item of items) {
            const name = `${item.kind} ${item.key}`;
            ranks.set(name, (ranks.get(name) ?? 0) + 1);
            const key = `${ranks.get(name)} ${name}`;
            const mirror = Object.assign(old.get(key) ?? createMirror(item), { item });
            old.delete(key);
            this.#mirrors.set(key, mirror);
            const shown = JSON.stringify([item, top]);
            if (shown !== mirror.shown) fill(mirror, top);
            mirror.shown = shown;
            (groups.get(item.panel) ?? groups.get(0))?.parts.push(mirror.outer);
            if (item.kind === 'panel') groups.set(item.id, { parent: mirror.outer, parts: [mirror.frame] });
        }
        for (const [key, mirror] of old) {
            const hasFocus = mirror.outer.contains(document.activeElement);
            if (hasFocus && keepsFocused) this.#mirrors.set(key, mirror);
            else mirror.outer.remove();
            if (hasFocus && !keepsFocused) focusWorld();
        }
        for (const { parent, parts } of groups.values()) arrange(parent, parts);
    }

    /** A screen reader speaks when the focus comes to another element, so each object gets its own. @param {Focus["object"]} object */
    #showObject(object) {
        const before = this.#object;
        if (before?.value !== (object && String(object.id))) {
            this.#object = object && make('button', { type: 'button', className: 'focused-object', value: String(object.id) });
            if (this.#object) this.#end.before(this.#object);
            if (before === document.activeElement && !object) focusWorld();
            before?.remove();
        }
        if (!object || !this.#object) return;
        setText(this.#object, object.name);
        place(this.#object, object.area);
        if (this.#object.title && this.#object.title !== object.hint) setText(byId('announcement'), `${object.name}: ${object.hint}`);
        this.#object.title = object.hint;
    }

    /** @param {Focus} focus */
    #followFocus({ control, awaited }) {
        const frame = [...this.#mirrors.values()].find(({ item }) => item.id === control)?.frame;
        const wanted = this.#object ?? frame?.querySelector(':checked:is(input)') ?? frame?.firstElementChild;
        const active = document.activeElement;
        if (wanted instanceof HTMLElement && wanted !== active) wanted.focus({ preventScroll: true });
        if (!wanted && !awaited && this.#controls.contains(active)) focusWorld();
    }

    #listenToFocus() {
        this.#root.addEventListener('focusin', ({ target }) => {
            if (this.#isMovingFocus || !(target instanceof Element)) return;
            if (target === this.#end && !this.#send('last')) focusWorld();
            const id = this.#mirrorOf(target)?.item.id;
            if (id) this.#send('focus', { id, shown: !this.#press && !this.#wasPointed });
        });
        this.#root.addEventListener('focusout', ({ target, relatedTarget }) => {
            // It stays where it is while they are in another window, and on a control that the script has disabled.
            const stays = target === document.activeElement || (target instanceof Element && target.matches(':disabled'));
            const isWithin = relatedTarget instanceof Node && this.#root.contains(relatedTarget);
            if (this.#isMovingFocus || stays || isWithin) return;
            const isKept = isInQuestion(relatedTarget) && !this.#wasPointed;
            this.#beforeQuestion = isKept ? { mirror: this.#mirrorOf(target), object: this.#engine.state.focus.object?.id } : undefined;
            this.#send('blur');
        });
        byId('question').addEventListener('focusout', ({ relatedTarget }) => {
            if (relatedTarget && !isInQuestion(relatedTarget)) this.#leaveQuestion(relatedTarget === byId('canvas'));
        });
        // The browser gives the focus to the world as the join screen goes, and when they come back from a dialog.
        byId('canvas').addEventListener('focus', () => this.#isMovingFocus || queueMicrotask(() => this.#refresh()));
    }

    /** Waits for the viewer's news to end, in which the next question may come. @param {boolean} isForWorld */
    #leaveQuestion(isForWorld) {
        queueMicrotask(() => {
            if (isInQuestion(document.activeElement)) return;
            const { mirror, object } = this.#beforeQuestion ?? {};
            this.#beforeQuestion = undefined;
            if (!isForWorld || document.activeElement !== byId('canvas')) return;
            if (mirror?.frame.isConnected) this.#send('focus', { id: mirror.item.id, shown: true });
            else if (object) this.#send('object', { id: object });
        });
    }

    #refresh() {
        const { mirrors, focus } = this.#engine.state;
        this.#shown = [];
        if (mirrors && focus) this.#show(mirrors, focus);
    }

    /** @param {KeyboardEvent} event @param {boolean} hasEscaped */
    #pressTab(event, hasEscaped) {
        const { shiftKey } = event;
        const isOnCanvas = event.target === byId('canvas');
        if (this.#engine.state.hand || (isOnCanvas && shiftKey)) return;
        event.stopPropagation();
        if (!isOnCanvas || !hasEscaped) this.#send('tab', { shifted: shiftKey });
        if (!event.repeat) this.#send('key', { code: 'Tab' });
        const { control, object } = this.#engine.state.focus;
        if (control || object || shiftKey) event.preventDefault();
        else this.#quietly(() => this.#end.focus({ preventScroll: true }));
    }

    /** @param {KeyboardEvent} event */
    #pressKey(event) {
        const { target, code, key, repeat, shiftKey, ctrlKey, altKey, metaKey } = event;
        if (!(target instanceof Element) || byId('world').inert || ctrlKey || altKey || metaKey) return;
        const isHere = this.#root.contains(target) || (target === document.body && this.#engine.state.focus.control);
        const hasEscaped = this.#hasEscaped;
        this.#hasEscaped = code === 'Escape' && Boolean(isHere);
        if (code === 'Tab' && !isComposing(event) && (isHere || target === byId('canvas'))) return this.#pressTab(event, hasEscaped);
        if (!isHere) return;
        event.stopPropagation();
        if (isComposing(event) || BROWSER_KEYS.includes(code)) return;
        if (key === 'Enter' && target.matches('input[type=text]')) this.#send('enter');
        else if (code !== 'Escape' && target.matches(NATIVE) && !/^F\d/.test(code)) return;
        else if (repeat || this.#send('key', { code, shifted: shiftKey })) event.preventDefault();
    }

    #listenToElements() {
        const root = this.#root;
        /** @param {Event} event */
        const report = ({ target }) => {
            const mirror = this.#mirrorOf(target);
            if (!mirror || !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
            const { id, kind } = mirror.item;
            const text = kind === 'toggle' ? String(Number(target.matches(':checked'))) : target.value;
            if (kind === 'field' && this.#engine.state.focus.control !== id) this.#send('focus', { id });
            this.#send(kind === 'field' ? 'type' : 'set', { id, text });
            // The viewer may have kept another value than the element's.
            mirror.shown = '';
            this.#refresh();
        };
        root.addEventListener('input', report);
        root.addEventListener('compositionstart', ({ target }) => target instanceof HTMLElement && (target.dataset.composing = 'yes'));
        root.addEventListener('compositionend', (event) => {
            if (event.target instanceof HTMLElement) delete event.target.dataset.composing;
            report(event);
        });
        root.addEventListener('click', ({ target }) => {
            const item = this.#mirrorOf(target)?.item;
            if (target === this.#object) this.#send('use');
            else if (item?.kind === 'button') this.#send('set', { id: item.id, text: '' });
        });
    }

    /** @param {string} name @param {MouseEvent} event */
    #point(name, event, fields = {}) {
        const { left, top } = this.#root.getBoundingClientRect();
        const finger = event instanceof PointerEvent && event.pointerType !== 'mouse';
        return this.#send(name, { x: event.clientX - left, y: event.clientY - top, button: this.#press?.button ?? 0, finger, ...fields });
    }

    #listenToPointers() {
        const root = this.#root;
        /** @param {Event} event */
        const isNative = ({ target }) => target instanceof Element && target.matches(NATIVE);
        let isClickHandled = false;
        preventFlings(root);
        root.addEventListener('pointerdown', (event) => {
            if (this.#press && root.hasPointerCapture(this.#press.pointerId)) return;
            if (this.#press) this.#point('cancel', event);
            this.#press = event;
            isClickHandled = !isNative(event);
            // A finger on a field or a list may yet scroll the panel.
            if (isClickHandled || event.pointerType !== 'mouse') this.#point('down', event);
            if (!isClickHandled) return;
            root.setPointerCapture(event.pointerId);
            if (!root.contains(document.activeElement)) focusWorld();
        });
        root.addEventListener('pointermove', (event) => (!this.#press || this.#press.pointerId === event.pointerId) && this.#point('move', event));
        /** @param {PointerEvent} event */
        const lift = (event) => {
            const press = this.#press;
            if (press?.pointerId !== event.pointerId) return;
            this.#point(event.type === 'pointerup' && !isNative(press) ? 'up' : 'cancel', event);
            // A tap gives the focus just after this, and that too is no keyboard's doing.
            this.#press = undefined;
            this.#wasPointed = true;
        };
        addEventListener('pointerup', lift);
        addEventListener('pointercancel', lift);
        addEventListener('keydown', () => (this.#wasPointed = false), { capture: true });
        root.addEventListener('pointerleave', (event) => this.#press || this.#point('leave', event));
        // The viewer has the press, so the element must neither act on it nor take the focus.
        for (const type of ['mousedown', 'touchstart', 'contextmenu']) {
            root.addEventListener(type, (event) => isNative(event) || !event.cancelable || event.preventDefault(), { passive: false });
        }
        /** A click with no count is a screen reader's. @param {MouseEvent} event */
        const ignoreHandled = (event) => {
            if (!isClickHandled || !event.detail) return;
            event.preventDefault();
            event.stopImmediatePropagation();
        };
        root.addEventListener('click', ignoreHandled, { capture: true });
        /** @param {WheelEvent} event */
        const turnWheel = (event) => {
            event.preventDefault();
            this.#point('wheel', event, { notches: -event.deltaY / NOTCH[event.deltaMode] });
        };
        root.addEventListener('wheel', turnWheel, { passive: false });
    }
}

/** @param {Engine} engine */
export function setUpMirrors(engine) {
    return new MirrorLayer(engine);
}
