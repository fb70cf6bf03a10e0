// The script of the sandboxed frame: runs the player, and answers scene.js.
/* global createPlayerModule */
import { FORMULA_SCHEME, formulaSource } from '../../live/page/formulas.js';
import { LIBRARY_FOLDER, MOVIE_FOLDER } from '../../live/page/manifest.js';
import { createSpeaker, openPage, setUpControls } from '../../live/page/page.js';
import { createPlayer } from '../../live/page/player.js';
import { Storage } from '../../live/page/storage.js';
import { Channel, messageOf } from './channel.js';
import { isCooked } from './cook.js';
import { Guard } from './guard.js';
import { InspectorOverlay } from './inspector_overlay.js';
import { lineWriter, RateLimit } from './output.js';
import { recordFilm, takePicture } from './recording.js';

/** @typedef {import('./assets.js').Request} Request */

/** Where files are checked, apart from those that are playing. */
const CHECK_FOLDER = '/check';
/** In seconds, how much longer than a run's allowance the player may keep the thread. */
const GRACE = 3;
/** In milliseconds. After a frame that took longer, the studio's page gets as long, since it may share the thread. */
const SLOW_FRAME = 250;

const canvas = openPage();
const speaker = createSpeaker();
const overlay = new InspectorOverlay(point);
const typeset = formulaSource(() => page.call('mathJax'));
/** @type {Map<string, Uint8Array>} */
const files = new Map();
/** @type {Map<string, Uint8Array>} */
const samples = new Map();
/** @type {Map<string, Uint8Array>} */
const assets = new Map();
/** @type {Map<string, Uint8Array>} */
let checkedFiles = new Map();
/** @type {import('../../live/page/player.js').Player} */
let player;
/** @type {Storage} */
let storage;
/** The address of the C `tr_authoring`. */
let authoring = 0;
let hasControls = false;
let hasHalted = false;
let filming = new AbortController();

/**
 * Asks live/authoring/authoring.c.
 * @param {string} type
 */
function ask(type, fields = {}) {
    const { viewer } = player;
    const send = () => player.withJson({ type, ...fields }, (at, size) => viewer._tr_authoring_ask(authoring, at, size));
    return JSON.parse(viewer.UTF8ToString(player.call(send)));
}

/**
 * As `ask`, for what changes the picture.
 * @param {string} type
 */
function act(type, fields = {}) {
    if (!player.isRunning) throw new Error('Run the script first.');
    player.wake();
    return ask(type, fields);
}

/** @param {string} reason */
function halt(reason) {
    if (hasHalted) return;
    hasHalted = true;
    let place = '';
    try {
        place = player.viewer.UTF8ToString(player.viewer._tr_authoring_running_place(authoring));
    } catch {
        // Its memory is too damaged to say.
    }
    page.tell('halt', place ? `${place}: ${reason}` : reason);
    player.leave();
}

/**
 * At once if it is here, since a top level that has to wait for an asset is run again.
 * @param {Request} request
 */
function assetFor(request) {
    if (request.location.startsWith(FORMULA_SCHEME)) return typeset(request.location);
    const key = `${request.asTerrain} ${request.location}`;
    return assets.get(key) ?? page.call('asset', request).then((bytes) => (assets.set(key, bytes), bytes));
}

/** @param {boolean} hasData */
function openStorage(hasData) {
    const backend = { read: () => page.call('readData'), write: (/** @type {unknown} */ changes) => page.call('writeData', changes) };
    return hasData ? Storage.open(backend, (message) => page.tell('trouble', message)) : new Storage();
}

/** @param {Guard} guard */
function listenToPlayer(guard) {
    const faults = new RateLimit();
    player.on('output', (line) => page.tell('output', line));
    player.on('answer', (answer) => page.tell('answer', answer));
    player.on('fault', (fault) => faults.take() && page.tell('fault', fault));
    player.on('crash', ({ message }) => halt(message));
    player.on('frame', () => {
        if (overlay.isOn && player.isRunning) overlay.outline(ask('outline').path ?? '');
        if (guard.busy < SLOW_FRAME) return;
        player.isResting = true;
        setTimeout(() => ((player.isResting = false), player.wake()), guard.busy);
    });
}

/** @param {{module: Uint8Array, samples: string[], hasData: boolean, quality: ?string, allowance: number}} options */
async function open({ module, hasData, quality, allowance, ...options }) {
    const seconds = allowance + GRACE;
    const isInScript = () => Boolean(authoring && player.viewer._tr_authoring_is_in_script(authoring));
    const guard = new Guard(seconds, isInScript, () => halt(`stopped for keeping the browser busy for more than ${seconds} s at a time`));
    const [wasm, opened] = await Promise.all([Guard.compile(module), openStorage(hasData)]);
    storage = opened;
    player = await new Promise((resolve, reject) => {
        const settings = {
            /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} receive */
            instantiateWasm: (imports, receive) => (guard.instantiate(wasm, imports).then(receive).catch(reject), {}),
            stdout: lineWriter((line) => player?.viewer.onOutput(line, false)),
            stderr: lineWriter((line) => player?.viewer.onOutput(line, true)),
        };
        /** @type {import('../../live/page/assets.js').AssetSource} */
        const source = (location, asTerrain) => assetFor({ location, asTerrain });
        const given = { wasm, settings, storage, speaker, quality, allowance, assets: source, isRestricted: true };
        createPlayer(canvas, { createModule: createPlayerModule, ...given }).then(resolve, reject);
    });
    authoring = player.viewer._tr_authoring_open(player.visit);
    for (const location of options.samples) samples.set(location, new Uint8Array());
    listenToPlayer(guard);
}

/** @param {{changed: [string, Uint8Array][], removed: string[], assetsChanged: boolean}} change */
function takeFiles({ changed, removed, assetsChanged }) {
    for (const path of removed) files.delete(path);
    for (const [path, bytes] of changed) files.set(path, bytes);
    for (const key of assets.keys()) if (assetsChanged && !key.includes(` ${LIBRARY_FOLDER}/`)) assets.delete(key);
}

/** A sample that is not cooked, such as a room file, is read as a file. @param {Request} request */
async function prefetch(request) {
    const bytes = await assetFor(request);
    if (samples.has(request.location) && !isCooked(bytes)) samples.set(request.location, bytes);
}

/** @param {{script: string, named: Request[]}} movie */
async function run({ script, named }) {
    await Promise.allSettled(named.map(prefetch));
    const outcome = await player.reload({ script, files: new Map([...samples, ...files]) });
    if (player.isRunning && !hasControls) setUpControls(player);
    hasControls ||= player.isRunning;
    if (outcome.ok) {
        ask('choose');
        speaker.wake();
        player.step(true);
    }
    return outcome;
}

/** @param {string} script */
function check(script) {
    const { FS } = player.viewer;
    for (const path of checkedFiles.keys()) if (!files.has(path)) FS.unlink(`${CHECK_FOLDER}/${path}`);
    for (const [path, bytes] of files) {
        if (checkedFiles.get(path) === bytes) continue;
        FS.mkdirTree(`${CHECK_FOLDER}/${path}`.replace(/\/[^/]*$/, ''));
        FS.writeFile(`${CHECK_FOLDER}/${path}`, bytes);
    }
    checkedFiles = new Map(files);
    const folder = FS.cwd();
    FS.mkdirTree(CHECK_FOLDER);
    FS.chdir(CHECK_FOLDER);
    const { report = '' } = ask('check', { script, library: LIBRARY_FOLDER });
    FS.chdir(folder);
    return report.replaceAll(`${CHECK_FOLDER}/`, `${MOVIE_FOLDER}/`).split('\n').filter(Boolean);
}

/** @param {object} input */
function point(input) {
    if (!player.isRunning) return;
    const { isClick, chosen, moved } = act('point', input);
    if (isClick) page.tell('pick', chosen);
    if (moved) page.tell('moved', moved);
}

/** @param {{id: number, name: string, value: string}} setting */
function setProperty(setting) {
    const { command, refusal } = act('set', setting);
    if (refusal) throw new Error(refusal);
    return command;
}

/** @param {{on: boolean, id: number}} choice */
function inspect({ on, id }) {
    overlay.isOn = on;
    ask('choose', { id });
    overlay.outline(ask('outline').path ?? '');
}

function picture() {
    act('redraw');
    player.isResting = false;
    player.step(true);
    return takePicture(canvas);
}

/** @param {number} seconds */
function film(seconds) {
    act('redraw');
    filming = new AbortController();
    return recordFilm(canvas, speaker.capture(), () => player.isRunning && act('redraw'), seconds, filming.signal);
}

const page = new Channel(/** @type {any} */ (window).studioPort, {
    open,
    files: takeFiles,
    run,
    check,
    setProperty,
    inspect,
    picture,
    film,
    endFilm: () => filming.abort(),
    stop: () => (player.stop(), storage.flush()),
    pause: (isPaused) => (player.paused = isPaused),
    evaluate: (command) => act('evaluate', { command }).isComplete,
    interrupt: () => ask('interrupt'),
    objects: (id) => ask('objects', { id }),
    describe: (id) => ask('describe', { id }),
    complete(typed) {
        const { kept = '', words } = ask('complete', { typed });
        return { start: kept.length, words };
    },
});

// The studio shows faults on their lines.
document.head.append(Object.assign(document.createElement('style'), { textContent: '#fault { display: none !important; }' }));
addEventListener(
    'keydown',
    (event) => {
        if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopImmediatePropagation();
        page.tell('rerun');
    },
    { capture: true },
);
addEventListener('dragenter', ({ dataTransfer }) => dataTransfer?.types.includes('Files') && page.tell('drag'));
addEventListener('error', (event) => {
    // A trap in a call that the player does not watch, such as one that brings it a key.
    if (event.error instanceof WebAssembly.RuntimeError) halt(messageOf(event.error));
    if (hasHalted) event.preventDefault(); // the studio has been told
});
