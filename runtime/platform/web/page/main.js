// The page of a hosted world: asks for a name while the viewer loads, then joins.
import { setUpChat } from './chat.js';
import { setUpKeyboard, setUpPointers } from './controls.js';
import { asSentence, byId } from './dom.js';
import { setUpDrafts } from './drafts.js';
import { setUpGamepads } from './gamepads.js';
import { askName, followPresence, showProgress, showTrouble } from './join_screen.js';
import { setUpHelp } from './help.js';
import { credentialsFor, keep, keepIdentity, openSession, recall } from './identity.js';
import { setUpLayout } from './layout.js';
import { setUpMirrors } from './mirrors.js';
import { setUpLinks, setUpNotices, setUpPeople } from './notices.js';
import { setUpPalette } from './palette.js';
import { setUpPointerLock } from './pointer_lock.js';
import { setUpQuestions } from './question.js';
import { Speaker } from './speaker.js';
import { fitToDevice, setUpTouch } from './touch.js';

const PARTS = [
    setUpKeyboard,
    setUpPointers,
    setUpPointerLock,
    setUpGamepads,
    setUpTouch,
    setUpMirrors,
    setUpChat,
    setUpQuestions,
    setUpDrafts,
    setUpPalette,
    setUpPeople,
    setUpNotices,
    setUpLinks,
    setUpHelp,
    setUpLayout,
];

const OTHER_WAYS = 'Try an up-to-date Firefox, Chrome, Edge or Safari, or join with the Troupe program.';

function createSpeaker() {
    const speaker = new Speaker();
    speaker.onChange = () => byId('mute-button').setAttribute('aria-pressed', String(speaker.isSilent));
    speaker.muted = Boolean(recall('muted'));
    byId('mute-button').onclick = () => {
        speaker.toggle();
        keep('muted', speaker.muted ? 'yes' : '');
    };
    return speaker;
}

/** @param {?string} quality */
async function loadEngine(quality) {
    if (typeof WebAssembly !== 'object') throw Object.assign(new Error(), { name: 'NoWebAssembly' });
    const options = { quality, speaker: createSpeaker() };
    const { createEngine } = await import('./visit.js');
    return createEngine(byId('canvas', HTMLCanvasElement), options);
}

/** @param {unknown} error */
function explainFailure(error) {
    const name = error instanceof Error ? error.name : '';
    if (name === 'NoWebGL') {
        const advice = 'Turning on graphics acceleration in its settings may help.';
        showTrouble('This browser cannot show 3D', `It has no WebGL 2, or has that turned off. ${advice}\n\n${OTHER_WAYS}`);
    } else if (name === 'NoWebAssembly') {
        showTrouble('This browser cannot run the world', `It has no WebAssembly, or has that turned off.\n\n${OTHER_WAYS}`);
    } else {
        showTrouble('The viewer did not load', `Check your connection, then try again.\n\n${OTHER_WAYS}`);
        reportError(error);
    }
}

/** A personal link, or the page before a reload, says who they are by itself. It never ends if the link is spent. */
async function chooseName() {
    const { refusal, name, needsName, suggestion } = await openSession();
    if (refusal) await new Promise(() => showTrouble('You cannot come in', asSentence(refusal), 'Go on without it'));
    const chosen = needsName ? await askName(suggestion) : name;
    showProgress('Loading the viewer…');
    return chosen;
}

async function start() {
    const query = new URLSearchParams(location.search);
    fitToDevice();
    // Pasting the whole invitation over a part of it changes only the fragment, which loads nothing.
    addEventListener('hashchange', () => location.reload());
    const [name, engine] = await Promise.all([chooseName(), loadEngine(query.get('quality'))]);
    engine.join(credentialsFor(name));
    for (const setUp of PARTS) setUp(engine);
    followPresence(engine, name);
    keepIdentity(engine, name);
    return engine;
}

/** The engine, once it is joining. */
export const joining = start().catch(explainFailure);
