// The panels below the scene, the bar between the editor and the scene, and the scene at full size.
import { byId, onClick } from './dom.js';
import { recall, remember } from './settings.js';

const PANELS = ['help', 'messages', 'objects'];

/** @param {string} name */
export const isPanelShown = (name) => !byId(name).hidden;

/** The document hears "panel". @param {string} shown */
export function showPanel(shown) {
    for (const name of PANELS) {
        byId(name).hidden = name !== shown;
        Object.assign(byId(`${name}-tab`), { ariaSelected: String(name === shown), tabIndex: name === shown ? 0 : -1 });
    }
    byId(`${shown}-tab`).classList.remove('unread');
    document.dispatchEvent(new Event('panel'));
}

function arrangeTabs() {
    for (const [i, name] of PANELS.entries()) {
        onClick(`${name}-tab`, () => showPanel(name));
        byId(`${name}-tab`).addEventListener('keydown', ({ key }) => {
            const step = { ArrowLeft: PANELS.length - 1, ArrowRight: 1 }[key];
            if (!step) return;
            const next = PANELS[(i + step) % PANELS.length];
            showPanel(next);
            byId(`${next}-tab`).focus();
        });
    }
}

function arrangeDivider() {
    const divider = byId('divider');
    const place = (/** @type {number} */ percent) => {
        divider.ariaValueNow = String(Math.round(Math.max(25, Math.min(75, percent))));
        document.body.style.setProperty('--split', `${divider.ariaValueNow}%`);
        remember('split', Number(divider.ariaValueNow));
    };
    place(recall('split') ?? 50);
    divider.addEventListener('pointerdown', (event) => divider.setPointerCapture(event.pointerId));
    divider.addEventListener(
        'pointermove',
        (event) => divider.hasPointerCapture(event.pointerId) && place((100 * event.clientX) / innerWidth),
    );
    divider.addEventListener('keydown', ({ key }) =>
        place(Number(divider.ariaValueNow) + ({ ArrowLeft: -5, ArrowRight: 5 }[key] ?? 0)),
    );
}

export function arrangePage() {
    arrangeTabs();
    arrangeDivider();
    onClick('big', () => (byId('big').ariaPressed = String(document.body.classList.toggle('big'))));
}
