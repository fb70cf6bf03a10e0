// Turns the mouse, fingers and keys into moves of the free camera.
import { preventFlings } from './flings.js';

/** @typedef {import('./film_player.js').Player} Player */
/** @typedef {{ x: number, y: number, isDragging?: boolean }} Place */
/** @typedef {(player: Player, seconds: number) => void} Effect */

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
    ['ArrowLeft', (player, seconds) => player.orbit(0.5 * seconds, 0)],
    ['ArrowRight', (player, seconds) => player.orbit(-0.5 * seconds, 0)],
    ['ArrowUp', (player, seconds) => player.orbit(0, 0.4 * seconds)],
    ['ArrowDown', (player, seconds) => player.orbit(0, -0.4 * seconds)],
    ['KeyW', (player, seconds) => player.move(0, 0, 0.8 * seconds)],
    ['KeyS', (player, seconds) => player.move(0, 0, -0.8 * seconds)],
    ['KeyA', (player, seconds) => player.move(-0.8 * seconds, 0, 0)],
    ['KeyD', (player, seconds) => player.move(0.8 * seconds, 0, 0)],
    ['KeyE', (player, seconds) => player.move(0, 0.8 * seconds, 0)],
    ['KeyQ', (player, seconds) => player.move(0, -0.8 * seconds, 0)],
    ['+', (player, seconds) => player.zoom(8 * seconds)],
    ['=', (player, seconds) => player.zoom(8 * seconds)],
    ['-', (player, seconds) => player.zoom(-8 * seconds)],
]);

/**
 * @param {HTMLElement} canvas
 * @param {Player} player
 */
function followPointers(canvas, player) {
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
            player.zoom(NOTCHES_A_DOUBLING * Math.log2(distance(to, other) / distance(from, other)));
            player.move(-dx / 2, dy / 2, 0);
        } else if (event.buttons > 1 || event.shiftKey) {
            player.move(-dx, dy, 0);
        } else {
            player.orbit(dx, dy);
        }
    });
    canvas.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const zoom = (event) => {
        event.preventDefault();
        player.zoom(-event.deltaY / (event.deltaMode ? LINES_A_NOTCH : PIXELS_A_NOTCH));
    };
    canvas.addEventListener('wheel', zoom, { passive: false });
}

/**
 * Gives a function to call on each frame, with the seconds since the last.
 * @param {HTMLElement} canvas
 * @param {Player} player
 * @returns {(seconds: number) => void}
 */
export function steerCamera(canvas, player) {
    /** @type {Map<string, Effect>} */
    const held = new Map();
    followPointers(canvas, player);
    preventFlings(canvas);
    addEventListener('keydown', (event) => {
        const effect = KEYS.get(event.code) ?? KEYS.get(event.key);
        if (!effect || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        // A tap may be over before the next frame.
        if (!event.repeat) effect(player, SHORTEST_PRESS);
        held.set(event.code, effect);
    });
    addEventListener('keyup', (event) => held.delete(event.code));
    addEventListener('blur', () => held.clear());
    return (seconds) => held.forEach((effect) => effect(player, seconds));
}
