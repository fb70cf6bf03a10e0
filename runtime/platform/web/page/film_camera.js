// Turns the mouse, fingers and keys into moves of the free camera.
import { preventFlings } from './flings.js';

/** @typedef {import('./film_cinema.js').Cinema} Cinema */
/** @typedef {{ x: number, y: number, isDragging?: boolean }} Place */
/** @typedef {(cinema: Cinema, seconds: number) => void} Effect */

const PIXELS_A_NOTCH = 100;
const LINES_A_NOTCH = 3;
const NOTCHES_A_DOUBLING = 5.4;
const SLACK_PIXELS = 4;
const SHORTEST_PRESS = 1 / 30;

/**
 * What holding each key does. Letters go by their place on the keyboard.
 * @type {Map<string, Effect>}
 */
const KEYS = new Map([
    ['ArrowLeft', (cinema, seconds) => cinema.orbit(0.5 * seconds, 0)],
    ['ArrowRight', (cinema, seconds) => cinema.orbit(-0.5 * seconds, 0)],
    ['ArrowUp', (cinema, seconds) => cinema.orbit(0, 0.4 * seconds)],
    ['ArrowDown', (cinema, seconds) => cinema.orbit(0, -0.4 * seconds)],
    ['KeyW', (cinema, seconds) => cinema.move(0, 0, 0.8 * seconds)],
    ['KeyS', (cinema, seconds) => cinema.move(0, 0, -0.8 * seconds)],
    ['KeyA', (cinema, seconds) => cinema.move(-0.8 * seconds, 0, 0)],
    ['KeyD', (cinema, seconds) => cinema.move(0.8 * seconds, 0, 0)],
    ['KeyE', (cinema, seconds) => cinema.move(0, 0.8 * seconds, 0)],
    ['KeyQ', (cinema, seconds) => cinema.move(0, -0.8 * seconds, 0)],
    ['+', (cinema, seconds) => cinema.zoom(8 * seconds)],
    ['=', (cinema, seconds) => cinema.zoom(8 * seconds)],
    ['-', (cinema, seconds) => cinema.zoom(-8 * seconds)],
]);

/**
 * @param {HTMLElement} canvas
 * @param {Cinema} cinema
 */
function followPointers(canvas, cinema) {
    /** @type {Map<number, Place>} */
    const pointers = new Map();
    /** @param {PointerEvent} event */
    const placeOf = (event) => ({ x: event.clientX, y: event.clientY });
    /** @type {(a: Place, b: Place) => number} */
    const distance = (a, b) => Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);
    canvas.addEventListener('pointerdown', (event) => {
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, placeOf(event));
    });
    canvas.addEventListener('pointermove', (event) => {
        const from = pointers.get(event.pointerId);
        const to = { ...placeOf(event), isDragging: true };
        if (!from || (!from.isDragging && distance(from, to) < SLACK_PIXELS)) return;
        pointers.set(event.pointerId, to);
        const dx = (to.x - from.x) / canvas.clientHeight;
        const dy = (to.y - from.y) / canvas.clientHeight;
        const other = [...pointers.values()].find((each) => each !== to);
        if (other) {
            cinema.zoom(NOTCHES_A_DOUBLING * Math.log2(distance(to, other) / distance(from, other)));
            cinema.move(-dx / 2, dy / 2, 0);
        } else if (event.buttons > 1 || event.shiftKey) {
            cinema.move(-dx, dy, 0);
        } else {
            cinema.orbit(dx, dy);
        }
    });
    canvas.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const zoom = (event) => {
        event.preventDefault();
        cinema.zoom(-event.deltaY / (event.deltaMode ? LINES_A_NOTCH : PIXELS_A_NOTCH));
    };
    canvas.addEventListener('wheel', zoom, { passive: false });
}

/**
 * Gives a function to call on each frame, with the seconds since the last.
 * @param {HTMLElement} canvas
 * @param {Cinema} cinema
 * @returns {(seconds: number) => void}
 */
export function steerCamera(canvas, cinema) {
    /** @type {Map<string, Effect>} */
    const held = new Map();
    followPointers(canvas, cinema);
    preventFlings(canvas);
    addEventListener('keydown', (event) => {
        const effect = KEYS.get(event.code) ?? KEYS.get(event.key);
        if (!effect || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        // A tap may be over before the next frame.
        if (!event.repeat) effect(cinema, SHORTEST_PRESS);
        held.set(event.code, effect);
    });
    addEventListener('keyup', (event) => held.delete(event.code));
    addEventListener('blur', () => held.clear());
    return (seconds) => held.forEach((effect) => effect(cinema, seconds));
}
