// Starts the studio.
import { openFolder } from '../projects/folder_store.js';
import { attempt, byId, messageOf, notify, setText } from './dom.js';
import { offerDownloads } from './downloads.js';
import { acceptDrops, addFiles, showFiles } from './files.js';
import { offerHelp } from './help.js';
import { Inspector } from './inspector.js';
import { arrangePage } from './layout.js';
import { showMessages } from './messages.js';
import { showMistakes } from './mistakes.js';
import { workOffline } from './offline.js';
import { isZip, openAddress, openFiles, openLast, openServedFolder } from './opening.js';
import { offerProjects } from './projects_dialog.js';
import { loadCommandTable } from './resources.js';
import { Runner } from './runner.js';
import { mayLeave, watchSaving } from './saving.js';
import { Studio } from './studio.js';

/** @param {Studio} studio @param {Runner} runner */
function bindKeys(studio, runner) {
    const onKey = (/** @type {KeyboardEvent} */ event) => {
        if (!(event.ctrlKey || event.metaKey) || event.altKey || !studio.isOpen) return;
        if (event.key === 'Enter') runner.run();
        // The browser would offer to save the studio's own page.
        else if (event.key === 's') studio.workspace.save();
        else return;
        event.preventDefault();
        event.stopPropagation();
    };
    addEventListener('keydown', onKey, true);
}

/** @param {Studio} studio */
async function openFirstProject(studio) {
    const folder = await openFolder();
    if (folder) await openServedFolder(studio, folder);
    await attempt(() => openAddress(studio));
    if (!studio.isOpen) await openLast(studio);
    addEventListener('hashchange', () => attempt(() => openAddress(studio)));
}

/** Both wait for the first picture, so as not to hold it up. @param {Studio} studio */
function keepForLater(studio) {
    // Another program may have a served folder's port tomorrow, and must not find a worker in front of it.
    if (studio.isFolder) return;
    studio.addEventListener('ran', () => workOffline(() => mayLeave(studio)), { once: true });
    // A browser that is short of room clears sites that have not asked for this. Firefox asks the user, so wait for an edit.
    studio.addEventListener('change', () => navigator.storage?.persist?.().catch(() => {}), { once: true });
}

async function start() {
    const studio = new Studio();
    const runner = new Runner(studio);
    arrangePage();
    showFiles(studio);
    showMistakes(studio);
    showMessages(studio, runner);
    new Inspector(studio, runner);
    offerProjects(studio);
    offerDownloads(studio, runner);
    watchSaving(studio);
    bindKeys(studio, runner);
    acceptDrops((files) => (files.some(isZip) ? openFiles(studio, files) : addFiles(studio, files)));
    runner.on('drag', () => (byId('drop').hidden = false));
    attempt(async () => {
        studio.table = await loadCommandTable();
        offerHelp(studio);
    });
    await openFirstProject(studio);
    keepForLater(studio);
    for (const part of document.querySelectorAll('[inert]')) part.removeAttribute('inert');
}

start().catch((error) => {
    setText(byId('scene-status'), '');
    notify(`The studio could not start. ${messageOf(error)}`, {
        isBad: true,
        actions: { 'Try again': () => location.reload() },
    });
});
