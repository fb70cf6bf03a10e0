// The screen before the world, and after it: the name prompt, progress, and why one cannot come in.
import { asSentence, byId, focusWorld, onEntry, setText, watch } from './dom.js';

/** @param {string} title @param {string} text @param {?string} part the id of what shows under the text */
function show(title, text, part) {
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    byId('world').inert = true;
    byId('join-screen').hidden = false;
    setText(byId('join-screen-title'), title);
    setText(byId('join-screen-text'), text);
    for (const id of ['name-form', 'loading', 'retry']) byId(id).hidden = id !== part;
}

function enter() {
    if (byId('join-screen').hidden) return;
    byId('join-screen').hidden = true;
    byId('world').inert = false;
    (byId('question').hidden ? focusWorld : () => byId('answer').focus())();
}

/** @param {string} title @param {string} text */
export function showTrouble(title, text, way = 'Try again') {
    show(title, text, 'retry');
    setText(byId('retry'), way);
    byId('retry').onclick = () => location.reload();
    byId('retry').focus();
}

/** @param {string} text @param {number} [share] from 0 to 1, if it is known */
export function showProgress(text, share) {
    show('On your way', '', 'loading');
    setText(byId('progress-text'), text);
    if (share === undefined) byId('progress').removeAttribute('value');
    else byId('progress', HTMLProgressElement).value = share;
}

/** @param {string} suggestion @returns {Promise<string>} */
export function askName(suggestion, title = 'Welcome', text = '') {
    const line = byId('name', HTMLInputElement);
    show(title, text, 'name-form');
    line.value = suggestion;
    line.focus();
    line.select();
    return new Promise((resolve) =>
        onEntry(line, () => {
            line.value = line.value.trim();
            if (line.reportValidity()) resolve(line.value);
        }),
    );
}

/** An engine joins only once, so another name takes a new page. @param {string} name @param {string} reason */
async function askAnotherName(name, reason) {
    const url = new URL(location.href);
    url.searchParams.set('name', await askName(name, 'Try another name', reason));
    history.replaceState(null, '', url);
    location.reload();
}

/** @param {import('./engine.js').State} state @param {string} name */
function showRefusal({ trouble, hasBeenPresent }, name) {
    const reason = asSentence(trouble ?? 'the host gave no reason');
    if (hasBeenPresent) showTrouble('You have left this world', reason);
    else if (/^(A nickname|That name)/.test(reason)) askAnotherName(name, reason);
    else showTrouble('You cannot come in', reason);
}

/** @param {import('./engine.js').State} state */
function showArrival({ presence, trouble, loading: { done, total } }) {
    if (presence === 'connecting') showProgress(trouble ? `${asSentence(trouble)} Still trying…` : 'Connecting…');
    else showProgress('Loading the world…', total ? done / total : undefined);
}

/** @param {import('./engine.js').Engine} engine @param {string} name */
export function followPresence(engine, name) {
    watch(engine, ['presence'], (state) => state.presence === 'turnedAway' && showRefusal(state, name));
    watch(engine, ['presence', 'hasBeenPresent', 'trouble', 'loading'], (state) => {
        if (state.presence !== 'turnedAway') (state.hasBeenPresent ? enter : showArrival)(state);
    });
    engine.on('crash', () => showTrouble('Something went wrong', 'The viewer has stopped. What was saved is safe.'));
}
