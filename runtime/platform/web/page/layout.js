// Shares the screen with the script: tells the viewer where the page's bars are, and puts the notices and the
// conversation where the viewer finds room for them.
import { byId, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */
/** @typedef {import('./engine.js').Area} Area */

const BARS = ['toolbar', 'stick', 'buttons', 'keys', 'letters'];
const PANELS = ['people', 'palette'];

/** @param {string} id @returns {Area} */
function areaOf(id) {
    const origin = byId('canvas').getBoundingClientRect();
    const { x, y, width, height } = byId(id).getBoundingClientRect();
    return { x: x - origin.x, y: y - origin.y, width, height };
}

/** The overlays' padding is the safe area's insets. @returns {Area} */
function safeArea() {
    const { x, y, width, height } = areaOf('overlays');
    const { paddingLeft, paddingTop, paddingRight, paddingBottom } = getComputedStyle(byId('overlays'));
    const [left, top, right, bottom] = [paddingLeft, paddingTop, paddingRight, paddingBottom].map(parseFloat);
    return { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom };
}

/** @returns {import('./engine.js').Layout} */
function measure() {
    return {
        bounds: safeArea(),
        inner: areaOf('between-bars'),
        bars: BARS.map(areaOf),
        panels: PANELS.map(areaOf),
        notices: areaOf('notices'),
        em: parseFloat(getComputedStyle(document.documentElement).fontSize),
        isChatting: byId('chat').contains(document.activeElement),
    };
}

/** @param {import('./engine.js').State} state */
function place({ places: { notices, conversation } }) {
    const origin = byId('canvas').getBoundingClientRect();
    /** @param {Area} area */
    const corner = ({ x, y }) => ({ left: `${origin.x + x}px`, top: `${origin.y + y}px` });
    const { width, height } = conversation;
    Object.assign(byId('notices').style, corner(notices));
    Object.assign(byId('conversation').style, corner(conversation), { width: `${width}px`, height: `${height}px` });
    byId('overlays').classList.toggle('crowded', !height);
}

/** @param {Engine} engine */
export function setUpLayout(engine) {
    const tell = () => {
        const layout = measure();
        engine.layOut(layout);
        place(engine.state);
        // Not at once, since an observer must not resize what it observes.
        requestAnimationFrame(() => byId('notices').style.setProperty('--widest', `${layout.inner.width - 2 * layout.em}px`));
    };
    const observer = new ResizeObserver(tell);
    for (const id of ['canvas', 'between-bars', 'notices', ...BARS, ...PANELS]) observer.observe(byId(id));
    byId('chat').addEventListener('focusin', tell);
    // The focus arrives somewhere only after this event.
    byId('chat').addEventListener('focusout', () => setTimeout(tell));
    window.visualViewport?.addEventListener('scroll', tell);
    watch(engine, ['places'], place);
}
