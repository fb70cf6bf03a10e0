// The controls on a touch screen: a stick, buttons to jump and fly, and keys for a script that reads them.
import { actionButtons, onHold } from './actions.js';
import { byId, disclose, isTyping, make, watch } from './dom.js';
import { preventFlings } from './flings.js';

/** @typedef {import('./engine.js').Engine} Engine */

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
    // On release, so that nothing moves from under a press.
    addEventListener('pointerup', ({ pointerType }) => setTimeout(() => classList.toggle('touch', pointerType !== 'mouse')));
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

/** @param {Engine} engine */
function setUpStick(engine) {
    const stick = byId('stick');
    /** @param {number} right @param {number} down each in radii */
    const push = (right, down) => {
        const reach = Math.hypot(right, down);
        const scale = reach < DEAD_ZONE ? 0 : 1 / Math.max(reach, KNOB_TRAVEL);
        const travel = (scale * KNOB_TRAVEL * stick.offsetWidth) / 2;
        byId('knob').style.transform = `translate(${right * travel}px, ${down * travel}px)`;
        engine.stick(right * scale, -down * scale, reach >= 1);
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
}

/** An on-screen keyboard, for a script that reads keys. @param {Engine} engine */
function setUpKeys(engine) {
    /** @param {string[][]} keys */
    const row = (keys) => {
        const buttons = keys.map(([label, code]) => onHold(make('button', { type: 'button' }, label), (down) => engine.key(code, down)));
        return make('div', { className: 'row' }, ...buttons);
    };
    /** @param {string} sign */
    const keyFor = (sign) => [sign, `${sign <= '9' ? 'Digit' : 'Key'}${sign}`];
    const letters = byId('letters');
    letters.append(...LETTER_ROWS.map((signs) => row([...signs].map(keyFor))));
    byId('keys').append(row(MAIN_KEYS));
    /** @param {boolean} wantsLetters */
    const show = (wantsLetters) => {
        const { readsKeys, walks } = engine.state;
        byId('keys-button').hidden = !readsKeys;
        disclose(byId('keys-button'), letters, readsKeys && wantsLetters);
        byId('keys').hidden = !readsKeys || (walks && !wantsLetters);
        byId('overlays').classList.toggle('keying', !byId('keys').hidden);
    };
    byId('keys-button').onclick = () => show(letters.hidden);
    watch(engine, ['readsKeys', 'walks'], () => show(!letters.hidden));
}

/** @param {Engine} engine */
export function setUpTouch(engine) {
    setUpStick(engine);
    setUpKeys(engine);
    for (const id of ['stick', 'moves', 'keys']) preventFlings(byId(id));
    byId('moves').append(...actionButtons(engine, 'moves').values());
    watch(engine, ['walks'], ({ walks }) => (byId('stick').hidden = byId('moves').hidden = !walks));
}
