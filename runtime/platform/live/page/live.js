// A live page: loads the piece that it carries, and plays it.
/* global createPlayerModule */
import { asSentence, byId, focusWorld, make, setText } from '../../web/page/dom.js';
import { restOutOfView, shareScrolling } from './embedding.js';
import { FORMULA_SCHEME, formulaSource } from './formulas.js';
import { readPiece } from './manifest.js';
import { createSpeaker, openPage, setUpControls, showCover } from './page.js';
import { createPlayer } from './player.js';
import { openStorage } from './storage.js';
import { storageNotice } from './storage_notice.js';

/** @typedef {import('./player.js').Player} Player */

const OTHER_BROWSERS = 'Try an up-to-date Firefox, Chrome, Edge or Safari.';
const FAULT_MS = 10000;

/** @param {string} label @param {() => void} onclick */
const button = (label, onclick) => make('button', { type: 'button', className: 'primary', onclick }, label);

/** @param {string} title @param {string} text */
function showTrouble(title, text) {
    byId('world').inert = true;
    showCover(title, text, button('Try again', () => location.reload()));
}

/** @param {unknown} error */
function explainFailure(error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    if (name === 'NoWebGL') {
        const advice = 'Turning on graphics acceleration in its settings may help.';
        showTrouble('This browser cannot show 3D', `It has no WebGL 2, or has that turned off. ${advice}\n\n${OTHER_BROWSERS}`);
    } else if (name === 'NoWebAssembly') {
        showTrouble('This browser cannot play the piece', `It has no WebAssembly, or has that turned off.\n\n${OTHER_BROWSERS}`);
    } else {
        showTrouble('The piece could not start', asSentence(message));
    }
}

function loadPiece() {
    const progress = make('progress', { ariaLabel: 'Loading' });
    showCover(document.title, 'Loading…', progress);
    return readPiece((received, expected) => (progress.value = received / expected));
}

/** @param {import('./manifest.js').Piece} piece @returns {import('./assets.js').AssetSource} */
function assetsOf({ assets, terrains, readMathJax }) {
    const lack = 'this page cannot set new formulas; export the script again, with --include mathjax';
    const typeset = formulaSource(readMathJax ?? (() => Promise.reject(new Error(lack))));
    return (location, asTerrain) => {
        const bytes = (asTerrain ? terrains : assets).get(location);
        if (!bytes && location.startsWith(FORMULA_SCHEME)) return typeset(location);
        if (!bytes) throw new Error('it is not in this page; export the script again, and name it with --include');
        return bytes;
    };
}

/** A top level's fault stays on show. A page has no terminal, so any other is shown for a while too. @param {Player} player */
function showFaults(player) {
    const notice = make('p', { id: 'passing-fault', className: 'notice bad' });
    let timer = 0;
    notice.setAttribute('role', 'alert');
    byId('notices').append(notice);
    player.on('fault', (text) => {
        setText(notice, text);
        clearTimeout(timer);
        timer = setTimeout(() => setText(notice, ''), FAULT_MS);
    });
}

/** @param {Player} player @param {import('./manifest.js').Piece} piece */
function offerReplay(player, piece) {
    const again = async () => {
        byId('cover').remove();
        await player.run(piece);
        focusWorld();
    };
    player.on('end', () => showCover('The end', '', button('Play again', again)));
}

/** A top level holds up the page, which should first show that it is busy. */
function painted() {
    const LONGEST_WAIT_MS = 100;
    return new Promise((resolve) => {
        requestAnimationFrame(() => setTimeout(resolve));
        setTimeout(resolve, LONGEST_WAIT_MS);
    });
}

async function start() {
    const canvas = openPage();
    const piece = await loadPiece();
    const player = await createPlayer(canvas, {
        createModule: createPlayerModule,
        wasm: piece.module,
        assets: assetsOf(piece),
        storage: await openStorage(piece.id, storageNotice(document.body)),
        quality: new URLSearchParams(location.search).get('quality'),
        speaker: createSpeaker(),
    });
    player.on('output', ({ text, isError }) => (isError ? console.error : console.log)(text));
    showFaults(player);
    await painted();
    const { fault } = await player.run(piece);
    if (!player.isRunning) throw new Error(fault ?? '');
    byId('cover').remove();
    player.on('crash', ({ message }) => showTrouble('The piece has stopped', message));
    setUpControls(player);
    offerReplay(player, piece);
    restOutOfView(player);
    // Taking the focus would scroll the page around a frame, and take its keys.
    if (window === parent) focusWorld();
    else shareScrolling(player);
    addEventListener('pagehide', ({ persisted }) => persisted || player.stop());
    return player;
}

/** The player, once it is playing, for the page's tests and its author's console. */
Object.assign(window, { playing: start().catch(explainFailure) });
