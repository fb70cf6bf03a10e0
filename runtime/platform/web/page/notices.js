// What the page tells: the title, the connection, outcomes and faults, who is here, and where a link leads.
import { asSentence, byId, disclose, make, nameTag, setText, watch } from './dom.js';

/** @typedef {import('./engine.js').Engine} Engine */

/** @param {Engine} engine */
export function setUpNotices(engine) {
    watch(engine, ['title'], ({ title }) => {
        document.title = title || 'Troupe';
        setText(byId('title'), title ?? '');
    });
    watch(engine, ['presence', 'hasBeenPresent', 'trouble'], ({ presence, hasBeenPresent, trouble }) => {
        const isBroken = hasBeenPresent && presence === 'connecting';
        setText(byId('connection'), isBroken ? `${trouble ? asSentence(trouble) : ''} Reconnecting…` : '');
    });
    watch(engine, ['outcome', 'pending'], ({ outcome, pending }) => {
        const failure = outcome?.failed && asSentence(outcome.text);
        setText(byId('outcome'), failure || (pending ? 'Saving…' : (outcome?.text ?? '')));
        byId('outcome').classList.toggle('bad', Boolean(failure));
    });
    watch(engine, ['fault'], ({ fault }) => {
        byId('fault').hidden = !fault;
        setText(byId('fault-text'), fault ?? '');
    });
    addEventListener('beforeunload', (event) => {
        if (engine.state.pending && engine.state.presence !== 'turnedAway') event.preventDefault();
    });
}

/** @param {Engine} engine */
export function setUpPeople(engine) {
    const button = byId('people-button');
    button.onclick = () => disclose(button, byId('people'), byId('people').hidden);
    watch(engine, ['people', 'user'], ({ people, user }) => {
        const rows = people.map(({ id, name, color, roles, away }) => {
            const notes = [id === user && 'you', ...roles, away && 'away'].filter(Boolean).join(', ');
            return make('li', {}, nameTag(name, color), ' ', make('span', { className: 'quiet' }, notes));
        });
        byId('people-list').replaceChildren(...rows);
        setText(byId('people-count'), String(people.length));
    });
}

/** As the browser would read it, and so in ASCII, where no letter can pass for another. @param {?string} link */
function webAddress(link) {
    try {
        const url = new URL(link ?? '');
        return ['http:', 'https:'].includes(url.protocol) ? url.href : null;
    } catch {
        return null;
    }
}

/** @param {Engine} engine */
export function setUpLinks(engine) {
    const dialog = byId('link', HTMLDialogElement);
    byId('link-open').onclick = () => engine.act('open_link');
    byId('link-stay').onclick = dialog.oncancel = () => engine.act('refuse_link');
    dialog.addEventListener('keydown', ({ code }) => {
        const id = engine.actionForKey(code);
        if (id === 'open_link' || id === 'refuse_link') engine.act(id);
    });
    watch(engine, ['link'], ({ link }) => {
        const address = webAddress(link);
        setText(byId('link-url'), address ?? '');
        if (!address) dialog.close();
        else if (!dialog.open) dialog.showModal();
    });
}
