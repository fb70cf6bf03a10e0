// Says whether the work is saved, tries again when it is not, and looks for changes made elsewhere.
import { encode } from '../projects/text.js';
import { byId, choose, dismiss, notify, setText } from './dom.js';
import { downloadProject } from './downloads.js';
import { deleteFile } from './files.js';

/** @typedef {import('./studio.js').Studio} Studio */

const POLL_MS = 1500;

/** Whether the open project can be left: it is saved, or the user has been asked. @param {Studio} studio */
export async function mayLeave(studio) {
    if (!studio.isOpen || !studio.workspace.hasUnsaved) return true;
    await studio.workspace.save();
    if (!studio.workspace.hasUnsaved) return true;
    const text = `The latest changes to “${studio.project.name}” could not be saved. Download it, or they may be lost.`;
    const choice = await choose('Not saved', text, ['Download it first', 'Go on without it']);
    if (choice === 'Download it first') downloadProject(studio);
    return choice !== '';
}

/** @param {Studio} studio @param {{path: string, copy: string}} conflict */
function tellOfConflict(studio, { path, copy }) {
    const { workspace } = studio;
    const useMine = async () => {
        const [mine, theirs] = [copy, path].map((each) => workspace.files.get(each)?.text);
        if (typeof mine !== 'string' || typeof theirs !== 'string') return;
        const other = workspace.add(workspace.freePath(path, '-other'), encode(theirs));
        workspace.edit(path, mine);
        studio.show(path);
        await deleteFile(studio, copy);
        notify(`${path} has your changes now. The other ones are in ${other}.`, { stays: true });
    };
    const text = `${path} was changed in another tab or program while you typed. Both are kept: yours is now ${copy}.`;
    notify(text, { key: 'conflict', isBad: true, actions: { [`Use mine as ${path}`]: useMine } });
}

/** @param {Studio} studio */
function showStatus(studio) {
    let told = '';
    studio.on('open', () => (told = ''));
    studio.on('saving', () => {
        const { problem, hasUnsaved, isUntouched } = studio.workspace;
        const failure = (hasUnsaved && problem?.message) || '';
        const saved = isUntouched ? 'Saves as you type' : `Saved in ${studio.isFolder ? 'the folder' : 'this browser'}`;
        setText(byId('saved'), failure ? 'Not saved' : hasUnsaved ? 'Saving…' : saved);
        byId('saved').classList.toggle('problem', failure !== '');
        const actions = { 'Download my work': () => downloadProject(studio) };
        if (!failure) dismiss('storage');
        else if (failure !== told)
            notify(`Your work is not being saved. ${failure}`, { key: 'storage', isBad: true, actions });
        told = failure;
    });
}

/** @param {Studio} studio */
async function catchUp(studio) {
    if (!studio.isOpen || document.hidden) return;
    const { workspace, project } = studio;
    if (workspace.hasUnsaved) await workspace.save();
    try {
        await workspace.refresh();
        const stored = studio.isFolder ? null : await studio.database.project(project.id);
        if (!stored || stored.name === project.name || workspace.hasUnsaved) return;
        project.name = stored.name;
        studio.emit('view');
    } catch {
        // Nothing is at risk until there is something to save, and that failure is told.
    }
}

/** @param {Studio} studio */
export function watchSaving(studio) {
    showStatus(studio);
    studio.on('conflict', (conflict) => tellOfConflict(studio, conflict));
    const poll = () => catchUp(studio).then(() => setTimeout(poll, POLL_MS));
    poll();
    addEventListener('focus', () => catchUp(studio));
    document.addEventListener('visibilitychange', () => catchUp(studio));
    addEventListener('beforeunload', (event) => {
        if (studio.isOpen && studio.workspace.hasUnsaved && studio.workspace.problem) event.preventDefault();
    });
}
