// Locks the pointer when the viewer asks, for mouse look.
import { byId, watch } from './dom.js';

/** @param {import('./engine.js').Engine} engine */
export function setUpPointerLock(engine) {
    const canvas = byId('canvas');
    const isLocked = () => document.pointerLockElement === canvas;
    const refuse = () => void engine.play('freed', { wasRefused: true });
    // The viewer asks while it is told of a click, which is when a browser allows it.
    watch(engine, ['locksPointer'], ({ locksPointer }) => {
        if (!locksPointer) return isLocked() ? document.exitPointerLock() : undefined;
        if (!canvas.requestPointerLock) return queueMicrotask(refuse);
        // A refusal also comes as an event, in browsers that give no promise too.
        Promise.resolve(canvas.requestPointerLock()).catch(() => {});
    });
    document.addEventListener('pointerlockerror', refuse);
    document.addEventListener('pointerlockchange', () => {
        if (!isLocked()) engine.play('freed');
        else if (!engine.state.locksPointer) document.exitPointerLock();
    });
    // The chat, a dialog or a control has taken the keyboard.
    addEventListener('focusin', ({ target }) => target !== canvas && isLocked() && document.exitPointerLock());

    /**
     * Takes the event before the canvas's own listeners, which need a pointer that has a place.
     * @template {keyof WindowEventMap} Type @param {Type} type @param {(event: WindowEventMap[Type]) => unknown} [take]
     */
    const divert = (type, take) => {
        /** @param {WindowEventMap[Type]} event */
        const listener = (event) => {
            if (!isLocked() || ('pointerType' in event && event.pointerType !== 'mouse')) return;
            event.stopPropagation();
            take?.(event);
        };
        addEventListener(type, listener, { capture: true });
    };
    // Pointer events tell only of the first button to go down and the last to come up.
    divert('pointerdown');
    divert('pointerup');
    divert('pointermove', ({ movementX, movementY }) => engine.play('motion', { dx: movementX, dy: movementY }));
    divert('mousedown', ({ button }) => engine.play('button', { button: button + 1, down: true }));
    divert('mouseup', ({ button }) => engine.play('button', { button: button + 1, down: false }));
}
