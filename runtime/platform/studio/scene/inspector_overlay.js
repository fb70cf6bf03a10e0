// Lies over the scene while it is inspected: takes the pointer in place of the script, and outlines the chosen object.

const SVG = 'http://www.w3.org/2000/svg';

export class InspectorOverlay {
    #element = document.createElementNS(SVG, 'svg');
    #path = this.#element.appendChild(document.createElementNS(SVG, 'path'));

    /** @param {(input: {x: number, y: number, shifted: boolean, down?: boolean}) => void} point */
    constructor(point) {
        const element = document.body.appendChild(this.#element);
        element.style.cssText =
            'position: fixed; inset: 0; width: 100%; height: 100%; z-index: 100; cursor: crosshair; touch-action: none; ' +
            'stroke: #ffcc5c; stroke-width: 2; stroke-linecap: round; filter: drop-shadow(0 0 1px #000); display: none';
        /** @param {PointerEvent} event */
        const placeOf = (event) => ({ x: event.clientX, y: event.clientY, shifted: event.shiftKey });
        element.onpointerdown = (event) => {
            if (!event.isPrimary) return;
            element.setPointerCapture(event.pointerId);
            point({ ...placeOf(event), down: true });
        };
        element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && point(placeOf(event));
        element.onpointerup = element.onpointercancel = (event) => event.isPrimary && point({ ...placeOf(event), down: false });
        element.addEventListener('wheel', (event) => {
            event.preventDefault();
            document.querySelector('canvas')?.dispatchEvent(new WheelEvent('wheel', event));
        });
    }

    get isOn() {
        return this.#element.style.display !== 'none';
    }

    set isOn(isOn) {
        this.#element.style.display = isOn ? 'block' : 'none';
    }

    /** @param {string} data Of an SVG path. */
    outline(data) {
        if (this.#path.getAttribute('d') !== data) this.#path.setAttribute('d', data);
    }
}
