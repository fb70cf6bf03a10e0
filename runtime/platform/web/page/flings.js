// Keeps a quick drag from swallowing the next tap.

/**
 * For whatever a finger drags on. Chromium takes a quick drag for a fling in spite of `touch-action: none`, and spends
 * the next tap, wherever it lands, on stopping that.
 * @param {HTMLElement} element
 */
export function preventFlings(element) {
    element.addEventListener('touchmove', (event) => event.cancelable && event.preventDefault(), { passive: false });
}
