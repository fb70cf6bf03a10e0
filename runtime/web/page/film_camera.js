// Turns the mouse, fingers and keys into moves of the free camera.

const PIXELS_A_NOTCH = 100;
const LINES_A_NOTCH = 3;
const NOTCHES_A_DOUBLING = 5.4;
const SLACK_PIXELS = 4;
const SHORTEST_PRESS = 1 / 30;

/** What a second of each key does. Letters go by their place on the keyboard. */
const KEYS = new Map([
    ['ArrowLeft', ['orbit', 0.5, 0]],
    ['ArrowRight', ['orbit', -0.5, 0]],
    ['ArrowUp', ['orbit', 0, 0.4]],
    ['ArrowDown', ['orbit', 0, -0.4]],
    ['KeyW', ['move', 0, 0, 0.8]],
    ['KeyS', ['move', 0, 0, -0.8]],
    ['KeyA', ['move', -0.8, 0, 0]],
    ['KeyD', ['move', 0.8, 0, 0]],
    ['KeyE', ['move', 0, 0.8, 0]],
    ['KeyQ', ['move', 0, -0.8, 0]],
    ['+', ['zoom', 8]],
    ['=', ['zoom', 8]],
    ['-', ['zoom', -8]],
]);

function followPointers(canvas, cinema) {
    const pointers = new Map();
    const placeOf = (event) => ({ x: event.clientX, y: event.clientY });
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
    const zoom = (event) => {
        event.preventDefault();
        cinema.zoom(-event.deltaY / (event.deltaMode ? LINES_A_NOTCH : PIXELS_A_NOTCH));
    };
    canvas.addEventListener('wheel', zoom, { passive: false });
}

/**
 * Gives a function to call on each frame, with the seconds since the last.
 * @param {HTMLCanvasElement} canvas
 * @param {import('./film_cinema.js').Cinema} cinema
 */
export function steerCamera(canvas, cinema) {
    const held = new Map();
    const apply = ([action, ...rates], seconds) => cinema[action](...rates.map((rate) => rate * seconds));
    followPointers(canvas, cinema);
    addEventListener('keydown', (event) => {
        const effect = KEYS.get(event.code) ?? KEYS.get(event.key);
        if (!effect || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        // A tap may be over before the next frame.
        if (!event.repeat) apply(effect, SHORTEST_PRESS);
        held.set(event.code, effect);
    });
    addEventListener('keyup', (event) => held.delete(event.code));
    addEventListener('blur', () => held.clear());
    return (seconds) => held.forEach((effect) => apply(effect, seconds));
}
