// Hands the keyboard, the mouse and fingers on the world to the engine.
import { byId, focusWorld, watch } from './dom.js';
import { preventFlings } from './flings.js';

/** @typedef {import('./engine.js').Engine} Engine */

const BROWSER_KEYS = ['F5', 'F6', 'F11', 'F12'];
const CONTROL_KEYS = ['Tab', 'Enter', 'NumpadEnter', 'Space'];

/** How much of each `deltaMode` makes a notch: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** Two presses within both are a double click or a double tap. */
const DOUBLE_MS = 500;
const DOUBLE_PIXELS = 12;

/** In CSS pixels: half a fingertip. */
const TOUCH_SLOP = 22;

/** @param {PointerEvent} a @param {PointerEvent} b */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** Fields, dialogs and the browser's shortcuts keep their keys. @param {KeyboardEvent} event */
function isForWorld({ target, code, ctrlKey, altKey, metaKey, defaultPrevented }) {
    if (defaultPrevented || !(target instanceof Element) || byId('world').inert) return false;
    if (target.closest('input, dialog, #chat-log, #mirrors')) return false;
    if (target.closest('button') && CONTROL_KEYS.includes(code)) return false;
    return !metaKey && (!(ctrlKey || altKey) || /^(Control|Alt|Shift)/.test(code));
}

/** @param {Engine} engine */
export function setUpKeyboard(engine) {
    const held = new Set();
    addEventListener('keydown', (event) => {
        const { code, repeat } = event;
        // A key that was walking when a question came must not fill in the answer.
        if (repeat && held.has(code)) event.preventDefault();
        // While Command is down, macOS tells of no other key's release.
        if (event.key === 'Meta') engine.releaseKeys();
        if (repeat || !isForWorld(event)) return;
        const staysHere = code === 'Tab' ? engine.state.hand : !BROWSER_KEYS.includes(code);
        if (!engine.key(code, true) || !staysHere) return;
        held.add(code);
        event.preventDefault();
    });
    addEventListener('keyup', ({ code }) => {
        held.delete(code);
        engine.key(code, false);
    });
    addEventListener('blur', () => {
        held.clear();
        engine.releaseKeys();
    });
    addEventListener('focusin', ({ target }) => {
        if (target instanceof Element && target.closest('input, dialog')) engine.releaseKeys();
    });
    // A clicked button does not take the focus, or Space would press it again instead of jumping.
    byId('overlays').addEventListener('mousedown', (event) => {
        if (event.target instanceof Element && event.target.closest('button')) event.preventDefault();
    });
}

/** The first half of a double click may put another button, or the world, under the second, which must then do nothing. */
function ignoreStrayPresses() {
    /** @type {{event: PointerEvent, on: Element | null} | undefined} */
    let last;
    let isStray = false;
    /** @param {Event} event */
    const ignore = (event) => {
        if (!isStray) return;
        event.stopPropagation();
        event.preventDefault();
    };
    /** @param {PointerEvent} event */
    const notePress = (event) => {
        const on = event.target instanceof Element ? event.target.closest('button') : null;
        isStray = Boolean(
            last?.on &&
                last.on !== on &&
                event.timeStamp - last.event.timeStamp < DOUBLE_MS &&
                distance(event, last.event) < DOUBLE_PIXELS,
        );
        last = { event, on };
        ignore(event);
    };
    addEventListener('pointerdown', notePress, { capture: true });
    // A click with no count is a key's or a screen reader's.
    addEventListener('click', (event) => event.detail && ignore(event), { capture: true });
}

/** One pointer clicks, drags or looks around, and two pinch. @param {Engine} engine */
export function setUpPointers(engine) {
    const canvas = byId('canvas');
    preventFlings(canvas);
    ignoreStrayPresses();
    watch(engine, ['walks'], ({ walks }) => byId('world').classList.toggle('staged', !walks));
    watch(engine, ['cursor'], ({ cursor }) => (canvas.style.cursor = cursor));
    /** @type {Map<number, PointerEvent>} */
    const pressed = new Map();
    let isPinching = false;
    /** A finger that has moved an object keeps it, though a palm or a thumb brushes the screen. */
    let isDragging = false;
    /** @param {PointerEvent} event */
    const isExtra = ({ pointerId }) => isDragging && !pressed.has(pointerId);
    const spread = () => {
        const [a, b] = pressed.values();
        return Math.max(distance(a, b), 1);
    };
    canvas.addEventListener('pointerdown', (event) => {
        if (isExtra(event)) return;
        focusWorld();
        canvas.setPointerCapture(event.pointerId);
        pressed.set(event.pointerId, event);
        isPinching = pressed.size > 1;
        if (isPinching) return engine.pointerCancel();
        engine.pointerMove(event.offsetX, event.offsetY);
        engine.pointerDown(event.offsetX, event.offsetY, event.button, event.pointerType === 'touch' ? TOUCH_SLOP : 0);
    });
    canvas.addEventListener('pointermove', (event) => {
        const press = pressed.get(event.pointerId);
        if (!press && pressed.size) return;
        if (press && engine.state.cursor === 'grabbing') isDragging ||= distance(press, event) > DOUBLE_PIXELS;
        if (!isPinching) return engine.pointerMove(event.offsetX, event.offsetY);
        if (pressed.size < 2) return;
        const before = spread();
        pressed.set(event.pointerId, event);
        engine.pinch(spread() / before);
    });
    /** @param {PointerEvent} event */
    const lift = (event) => {
        const press = pressed.get(event.pointerId);
        if (!press) return;
        pressed.delete(event.pointerId);
        if (isPinching || event.type !== 'pointerup') engine.pointerCancel();
        else engine.pointerUp(event.offsetX, event.offsetY, press.button);
        isPinching &&= pressed.size > 0;
        isDragging = false;
    };
    canvas.addEventListener('pointerup', lift);
    canvas.addEventListener('pointercancel', lift);
    canvas.addEventListener('lostpointercapture', lift);
    canvas.addEventListener('pointerleave', (event) => isExtra(event) || engine.pointerCancel());
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    // The mouse event that follows a tap would take the focus back from a question that the tap brought up.
    canvas.addEventListener('mousedown', (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const turnWheel = (event) => {
        event.preventDefault();
        engine.wheel(-event.deltaY / NOTCH[event.deltaMode]);
    };
    canvas.addEventListener('wheel', turnWheel, { passive: false });
}
