// Reads gamepads, which a browser tells of only when asked.
import { byId } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

/** In the standard mapping. */
const BUTTONS = { count: 16, a: 0, b: 1, up: 12, down: 13, left: 14, right: 15 };

/** Tilts are rounded to these many parts of one, so that a stick's noise does not keep the viewer awake. */
const STEPS = 200;

/** Another mapping may be a wheel or a throttle, whose axes rest far from the middle. @returns {Gamepad[]} */
function connectedPads() {
    try {
        return navigator.getGamepads().flatMap((pad) => (pad?.connected && pad.mapping === 'standard' ? [pad] : []));
    } catch {
        // Some browsers have none for a page that is in a frame, or that came without TLS.
        return [];
    }
}

/** @param {Gamepad} pad */
function stateOf({ buttons, axes }) {
    /** @param {number} axis */
    const stick = (axis) => ({ x: Math.round((axes[axis] ?? 0) * STEPS) / STEPS, y: Math.round(-(axes[axis + 1] ?? 0) * STEPS) / STEPS });
    const bits = buttons.slice(0, BUTTONS.count).reduce((all, { pressed }, place) => all | (Number(pressed) << place), 0);
    return { buttons: bits, left: stick(0), right: stick(2) };
}

/** A question and a dialog are the page's own, so the page works them. @param {number} pressed bits that are new */
function workCard(pressed) {
    const dialog = document.querySelector('dialog[open]');
    const card = dialog ?? (byId('question').hidden ? null : byId('question'));
    if (!card) return false;
    /** @param {number[]} places */
    const has = (...places) => places.some((place) => (pressed >> place) & 1);
    const buttons = [...card.querySelectorAll('button')].filter((button) => button.offsetParent && !button.disabled);
    const at = buttons.findIndex((button) => button === document.activeElement);
    const step = Number(has(BUTTONS.right, BUTTONS.down)) - Number(has(BUTTONS.left, BUTTONS.up));
    const focusVisibly = /** @type {FocusOptions} */ ({ focusVisible: true });
    if (step) buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus(focusVisibly);
    else if (has(BUTTONS.a)) buttons[at]?.click();
    else if (has(BUTTONS.b) && dialog instanceof HTMLDialogElement) dialog.close();
    else if (has(BUTTONS.b)) byId('pass').click();
    return true;
}

/** @param {Engine} engine */
export function setUpGamepads(engine) {
    let animation = 0;
    let told = '[]';
    let held = 0;
    /** Buttons that went down on a card are not the world's, even once it has gone. */
    let withheld = 0;
    const poll = () => {
        cancelAnimationFrame(animation);
        const pads = connectedPads().map(stateOf);
        const buttons = pads.reduce((all, pad) => all | pad.buttons, 0);
        const pressed = buttons & ~held;
        held = buttons;
        withheld = (withheld & buttons) | (pressed && workCard(pressed) ? pressed : 0);
        for (const pad of pads) pad.buttons &= ~withheld;
        const state = JSON.stringify(pads);
        if (state !== told) engine.play('gamepads', { pads });
        told = state;
        if (pads.length) animation = requestAnimationFrame(poll);
    };
    addEventListener('gamepadconnected', poll);
    addEventListener('gamepaddisconnected', poll);
    poll();
}
