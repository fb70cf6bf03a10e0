// The controls on a touch screen: sticks, buttons to jump and fly, and buttons for the script's keys.
import { actionButtons, onHold } from './actions.js';
import { byId, disclose, isTyping, make, setText, watch } from './dom.js';
import { preventFlings } from './flings.js';

/**
 * @typedef {import('./engine.js').Engine} Engine
 *
 * @typedef {object} KeyLine as in ui/game/key_help.h
 * @property {string} cap
 * @property {string} text
 * @property {string} [key] that its button presses
 * @property {'left' | 'right'} [stick] that it explains, in place of a key
 *
 * @typedef {object} Game what the script wants of keys and sticks
 * @property {KeyLine[]} help
 * @property {KeyLine[]} buttons
 * @property {boolean} needsKeyboard it may want keys that have no button
 * @property {boolean} left it reads that stick
 * @property {boolean} right
 */

/** As shares of the stick's radius. */
const DEAD_ZONE = 0.15;
const KNOB_TRAVEL = 0.6;

const LETTER_ROWS = ['1234567890', 'QWERTYUIOP', 'ASDFGHJKL', 'ZXCVBNM'];
const MAIN_KEYS = [
    ['←', 'ArrowLeft'],
    ['↑', 'ArrowUp'],
    ['↓', 'ArrowDown'],
    ['→', 'ArrowRight'],
    ['Shift', 'ShiftLeft'],
    ['Enter', 'Enter'],
    ['Space', 'Space'],
];

/** Shows the touch controls to whoever last touched, and keeps the page within what an on-screen keyboard leaves. */
export function fitToDevice() {
    const { classList, style } = document.documentElement;
    classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
    let isTouch = classList.contains('touch');
    const follow = () => setTimeout(() => classList.toggle('touch', isTouch));
    // On release, so that nothing moves from under a press. A tap finds its button again for the click, so that waits too.
    addEventListener('pointerup', ({ pointerType, target }) => {
        isTouch = pointerType !== 'mouse';
        if (!isTouch || !(target instanceof Element && target.closest('button'))) follow();
    });
    addEventListener('click', follow, { capture: true });
    for (const change of ['focusin', 'focusout']) addEventListener(change, () => classList.toggle('typing', isTyping()));
    const seen = window.visualViewport;
    if (!seen) return;
    const fit = () => {
        // Someone who has zoomed in wants the page to stay where it is.
        const isZoomed = seen.scale > 1.01;
        style.setProperty('--seen-top', isZoomed ? null : `${seen.offsetTop}px`);
        style.setProperty('--seen-height', isZoomed ? null : `${seen.height}px`);
    };
    seen.addEventListener('resize', fit);
    seen.addEventListener('scroll', fit);
}

/** @param {Engine} engine @param {'left' | 'right'} side @param {HTMLElement} stick */
function setUpStick(engine, side, stick) {
    const knob = make('div', { className: 'knob' });
    const caption = make('bdi', {});
    stick.append(knob, caption);
    preventFlings(stick);
    /** @param {number} right @param {number} down each in radii */
    const push = (right, down) => {
        const reach = Math.hypot(right, down);
        const scale = reach < DEAD_ZONE ? 0 : 1 / Math.max(reach, KNOB_TRAVEL);
        const travel = (scale * KNOB_TRAVEL * stick.offsetWidth) / 2;
        knob.style.transform = `translate(${right * travel}px, ${down * travel}px)`;
        engine.play('stick', { side, tilt: { x: right * scale, y: -down * scale }, isAtRim: reach >= 1 });
    };
    /** @param {PointerEvent} event */
    const follow = (event) => {
        const { left, top, width } = stick.getBoundingClientRect();
        if (!stick.hasPointerCapture(event.pointerId) || !width) return;
        push((2 * (event.clientX - left)) / width - 1, (2 * (event.clientY - top)) / width - 1);
    };
    stick.addEventListener('pointerdown', (event) => {
        stick.setPointerCapture(event.pointerId);
        follow(event);
    });
    stick.addEventListener('pointermove', follow);
    stick.addEventListener('lostpointercapture', () => push(0, 0));
    watch(engine, ['game', 'walks'], ({ game, walks }) => {
        stick.hidden = !game[side] && !(walks && side === 'left');
        setText(caption, game.help.flatMap((line) => (line.stick === side ? [line.text] : [])).join(', '));
    });
}

/** A button stays for as long as its key has one, so that it keeps a finger that is on it. @param {Engine} engine */
function setUpKeyButtons(engine) {
    const keys = byId('keys');
    /** @type {Map<string, HTMLElement>} */
    let shown = new Map();
    /** @param {string} key */
    const buttonFor = (key) =>
        shown.get(key) ?? onHold(make('button', { type: 'button' }, make('bdi', {})), (down) => engine.play('key', { key, down }));
    watch(engine, ['game'], ({ game }) => {
        const wanted = new Map(game.buttons.map(({ key = '' }) => [key, buttonFor(key)]));
        const gone = [...shown].filter(([key]) => !wanted.has(key));
        shown = wanted;
        for (const [, button] of gone) button.remove();
        for (const [place, button] of [...wanted.values()].entries()) {
            setText(button.children[0], game.buttons[place].text);
            button.style.order = String(place - wanted.size);
            if (!button.isConnected) keys.append(button);
        }
        keys.hidden = !wanted.size;
        // A button that has left the page is not told of its finger's release.
        for (const [key, button] of gone) if (button.classList.contains('held')) engine.play('key', { key, down: false });
    });
}

/** An on-screen keyboard, for a script that may want keys that have no button. @param {Engine} engine */
function setUpLetters(engine) {
    /** @param {string[][]} keys */
    const row = (keys) => {
        const buttons = keys.map(([label, code]) => onHold(make('button', { type: 'button' }, label), (down) => engine.key(code, down)));
        return make('div', { className: 'row' }, ...buttons);
    };
    /** @param {string} sign */
    const keyFor = (sign) => [sign, `${sign <= '9' ? 'Digit' : 'Key'}${sign}`];
    const letters = byId('letters');
    letters.append(...LETTER_ROWS.map((signs) => row([...signs].map(keyFor))), row(MAIN_KEYS));
    /** @param {boolean} wantsLetters */
    const show = (wantsLetters) => {
        const { needsKeyboard } = engine.state.game;
        byId('keys-button').hidden = !needsKeyboard;
        disclose(byId('keys-button'), letters, needsKeyboard && wantsLetters);
    };
    byId('keys-button').onclick = () => show(letters.hidden);
    watch(engine, ['game'], () => show(!letters.hidden));
}

/** @param {Engine} engine */
export function setUpTouch(engine) {
    setUpStick(engine, 'left', byId('stick'));
    setUpStick(engine, 'right', byId('right-stick'));
    setUpKeyButtons(engine);
    setUpLetters(engine);
    for (const id of ['moves', 'keys', 'letters']) preventFlings(byId(id));
    byId('moves').append(...actionButtons(engine, 'moves').values());
    watch(engine, ['walks'], ({ walks }) => (byId('moves').hidden = !walks));
}
