// The page around a player: the viewer's markup, style and parts, less what makes no sense for someone alone.
import { isOffered } from '../../web/page/actions.js';
import { setUpChat } from '../../web/page/chat.js';
import { setUpKeyboard, setUpPointers } from '../../web/page/controls.js';
import { byId, make, setText, watch } from '../../web/page/dom.js';
import { setUpGamepads } from '../../web/page/gamepads.js';
import { setUpHelp } from '../../web/page/help.js';
import viewerMarkup from '../../web/page/index.html';
import { setUpLayout } from '../../web/page/layout.js';
import mirrorsStyle from '../../web/page/mirrors.css';
import { setUpMirrors } from '../../web/page/mirrors.js';
import { setUpLinks, setUpNotices } from '../../web/page/notices.js';
import { setUpPalette } from '../../web/page/palette.js';
import { setUpPointerLock } from '../../web/page/pointer_lock.js';
import { setUpQuestions } from '../../web/page/question.js';
import { Speaker } from '../../web/page/speaker.js';
import viewerStyle from '../../web/page/style.css';
import { fitToDevice, setUpTouch } from '../../web/page/touch.js';
import liveStyle from './live.css';

/** @typedef {import('./player.js').Player} Player */

const PARTS = [
    setUpKeyboard,
    setUpPointers,
    setUpPointerLock,
    setUpGamepads,
    setUpTouch,
    setUpMirrors,
    setUpChat,
    setUpQuestions,
    setUpPalette,
    setUpNotices,
    setUpLinks,
    setUpHelp,
    setUpLayout,
    setUpToolbar,
];

const ONLY_WHEN_HOSTED = '#join-screen, #leaving, .leave, #people-button, #fault .quiet';

/**
 * A sandboxed frame may not submit forms, and gets no event for trying. Enter in a field clicks the form's button too.
 * @param {HTMLFormElement} form
 */
function submitByScript(form) {
    form.addEventListener('click', (event) => {
        if (!(event.target instanceof Element) || event.target.closest('button')?.type !== 'submit') return;
        event.preventDefault();
        if (form.method === 'dialog') form.closest('dialog')?.close();
        else form.dispatchEvent(new Event('submit', { cancelable: true }));
    });
}

/** Fills the document's body, and returns the canvas to give to createPlayer. */
export function openPage() {
    const { body } = new DOMParser().parseFromString(viewerMarkup, 'text/html');
    for (const part of body.querySelectorAll(ONLY_WHEN_HOSTED)) part.remove();
    document.head.append(make('style', {}, viewerStyle, mirrorsStyle, liveStyle));
    // In another site's frame, adding these to the document is reported as an error. They are for when a dialog opens.
    const focusedFirst = body.querySelectorAll('[autofocus]');
    for (const element of focusedFirst) element.removeAttribute('autofocus');
    for (const form of body.querySelectorAll('form')) submitByScript(form);
    document.body.prepend(...body.children);
    for (const element of focusedFirst) element.setAttribute('autofocus', '');
    setText(byId('canvas-help'), 'Tab leads to the controls and the objects that you can use. F1 lists any other keys.');
    fitToDevice();
    return byId('canvas', HTMLCanvasElement);
}

/** After openPage: the speaker to give to createPlayer, which the page's button mutes. */
export function createSpeaker() {
    const speaker = new Speaker();
    speaker.onChange = () => byId('mute-button').setAttribute('aria-pressed', String(speaker.isSilent));
    byId('mute-button').onclick = () => speaker.toggle();
    return speaker;
}

/** Once, when the player is first running: hands it the keyboard, pointers and gamepads. @param {Player} player */
export function setUpControls(player) {
    byId('world').inert = false;
    for (const setUp of PARTS) setUp(player);
}

/** As in a window, a piece that has no use for the chat or the help shows no sign of them. @param {Player} player */
function setUpToolbar(player) {
    watch(player, ['actions'], (state) => {
        byId('chat-button').hidden = !isOffered(state, 'chat');
        byId('help-button').hidden = byId('mute-button').hidden = !isOffered(state, 'help');
    });
}

/**
 * Covers the piece with a card.
 * @param {string} title @param {string} text
 * @param {HTMLElement[]} parts that go under the text
 * @returns {HTMLElement} to be removed by the caller
 */
export function showCover(title, text, ...parts) {
    document.getElementById('cover')?.remove();
    const message = make('p', { dir: 'auto' });
    message.setAttribute('role', 'alert');
    const card = make('div', { className: 'card' }, make('h1', { dir: 'auto' }, title), message, ...parts);
    const cover = document.body.appendChild(make('section', { id: 'cover' }, card));
    setText(message, text);
    return cover;
}
