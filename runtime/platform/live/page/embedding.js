// Lets a piece share a page: it leaves scrolling to the page around its frame, and rests while it is out of view.
import { byId } from '../../web/page/dom.js';

/** @typedef {import('./player.js').Player} Player */

/**
 * A finger on something that can be dragged or worked is the piece's, as is the wheel with Ctrl, which a trackpad's pinch
 * sends too. A piece that uses the wheel, or drags anywhere, gets those once it has been clicked or tapped, until the user
 * moves on. The rest scrolls.
 * @param {Player} player
 */
export function shareScrolling(player) {
    const { viewer, visit } = player;
    const canvas = byId('canvas');
    let isEngaged = false;
    let takesFinger = false;
    document.documentElement.classList.add('embedded');
    addEventListener('pointerup', () => (isEngaged = true), { capture: true });
    document.documentElement.addEventListener('pointerleave', ({ pointerType }) => (isEngaged &&= pointerType !== 'mouse'));
    addEventListener('blur', () => (isEngaged = false));
    new IntersectionObserver(() => (isEngaged = false), { threshold: 0.5 }).observe(canvas);

    /** Listens before the piece's own parts do. @type {AddEventListenerOptions} */
    const first = { capture: true, passive: false };
    /** @param {WheelEvent} event */
    const routeWheel = (event) => {
        if (!player.isRunning || !(event.ctrlKey || viewer._tr_live_takes_wheel(visit, isEngaged))) event.stopPropagation();
    };
    /** It follows the `pointerdown` that the player has heard. @param {TouchEvent} event */
    const judgeFinger = ({ target, touches }) => {
        takesFinger = target !== canvas || touches.length > 1 || (player.isRunning && viewer._tr_live_takes_finger(visit, isEngaged));
    };
    addEventListener('wheel', routeWheel, first);
    addEventListener('touchstart', judgeFinger, first);
    addEventListener('touchmove', (event) => takesFinger || event.stopPropagation(), first);
}

/** No frame is played while the tab is hidden or the canvas is scrolled away. @param {Player} player */
export function restOutOfView(player) {
    let isOnScreen = true;
    const follow = () => {
        player.isResting = document.hidden || !isOnScreen;
        if (!player.isResting) player.wake();
    };
    document.addEventListener('visibilitychange', follow);
    new IntersectionObserver((entries) => {
        isOnScreen = Boolean(entries.at(-1)?.isIntersecting);
        follow();
    }).observe(byId('canvas'));
    follow();
}
