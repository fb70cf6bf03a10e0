// The dialog of projects, examples and the bin, and the open project's name.
import { attempt, button, byId, choose, chooseFiles, keyed, make, messageOf, onClick, refill, setText } from './dom.js';
import { restoreFile } from './files.js';
import { openBlank, openExample, openFiles, openLast, openProject, projectName } from './opening.js';
import { loadExamples } from './resources.js';
import { mayLeave } from './saving.js';
import { remember } from './settings.js';

/** @typedef {import('./studio.js').Studio} Studio */
/** @typedef {import('../projects/database.js').Project} Project */

const dialog = () => byId('projects-dialog', HTMLDialogElement);
/** @param {number} time */
const when = (time) => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
/** @param {() => unknown} action */
const andClose = (action) => () => (dialog().close(), action());

/**
 * For what leaves the dialog open, where a notice would be hidden behind it.
 * @param {Studio} studio @param {() => Promise<unknown>} action
 */
const andRefresh = (studio, action) => async () => {
    const problem = await action().then(() => '', messageOf);
    await showProjects(studio);
    if (problem) setText(byId('projects-problem'), problem);
    if (!dialog().contains(document.activeElement)) byId('new-project').focus();
};

/** @param {Studio} studio @param {Project} project */
async function deleteProject(studio, project) {
    const isOpen = project.id === studio.project.id;
    if (isOpen && !(await mayLeave(studio))) return;
    await studio.database.update(project.id, { deleted: Date.now() });
    if (!isOpen) return;
    remember('project', null);
    await openLast(studio);
}

/** @param {Studio} studio @param {Project} project */
function projectRow(studio, project) {
    const isOpen = project.id === studio.project.id;
    const open = async () => {
        if (isOpen || !(await mayLeave(studio))) return;
        if (!(await openProject(studio, project))) throw new Error(`“${project.name}” could not be read.`);
    };
    const opener = button(make('strong', {}, project.name), andClose(open), {
        className: 'menu-item',
        ariaCurrent: String(isOpen),
    });
    opener.append(make('span', { className: 'quiet' }, isOpen ? 'Open now' : when(project.changed)));
    const remove = button(
        'Delete',
        andRefresh(studio, () => deleteProject(studio, project)),
        { ariaLabel: `Delete ${project.name}`, className: 'plain' },
    );
    return make('li', {}, keyed(project.id, opener), remove);
}

/** @param {Studio} studio @param {string} name @param {() => Promise<unknown>} restore */
function binRow(studio, name, restore) {
    return make(
        'li',
        {},
        make('span', {}, name),
        button('Bring back', andRefresh(studio, restore), { ariaLabel: `Bring back ${name}` }),
    );
}

/** @param {Studio} studio */
async function showProjects(studio) {
    const { database, isFolder } = studio;
    setText(byId('projects-problem'), '');
    byId('my-projects').hidden = isFolder;
    try {
        const projects = isFolder ? [] : await database.projects();
        const files = await database.filesInBin(studio.project.id);
        refill(
            byId('project-list'),
            projects.filter(({ deleted }) => !deleted).map((project) => projectRow(studio, project)),
        );
        const bin = [
            ...projects
                .filter(({ deleted }) => deleted)
                .map(({ id, name }) => binRow(studio, name, () => database.update(id, { deleted: undefined }))),
            ...files.map((file) => binRow(studio, file.path, () => restoreFile(studio, file))),
        ];
        refill(byId('bin-list'), bin);
        byId('bin').hidden = !bin.length;
    } catch (error) {
        if (!isFolder) setText(byId('projects-problem'), messageOf(error));
    }
}

/** @param {Studio} studio */
async function showExamples(studio) {
    const examples = await loadExamples();
    for (const kind of ['example', 'scene']) {
        const cards = examples
            .filter((example) => example.kind === kind)
            .map(({ name, about, picture }) => {
                const card = button(
                    make('strong', {}, name),
                    andClose(() => openExample(studio, name)),
                    { className: 'card' },
                );
                if (picture) card.prepend(make('img', { loading: 'lazy', src: picture, alt: '' }));
                card.append(make('span', { className: 'quiet' }, about));
                return make('li', {}, card);
            });
        if (!byId(`${kind}-list`).childElementCount) byId(`${kind}-list`).append(...cards);
    }
}

/** @param {Studio} studio */
async function emptyBin(studio) {
    const text = 'Every deleted project and file will be gone for good.';
    if ((await choose('Empty the bin?', text, ['Keep them', 'Empty it'])) === 'Empty it')
        await studio.database.emptyBin();
}

/** @param {Studio} studio */
function showName(studio) {
    const field = byId('name', HTMLInputElement);
    const show = () => {
        if (document.activeElement !== field) field.value = studio.project.name;
        field.readOnly = studio.isFolder;
        document.title = `${studio.project.name} – Troupe studio`;
    };
    studio.on('view', show);
    field.addEventListener('input', () => attempt(() => studio.updateProject({ name: projectName(field.value) })));
    field.addEventListener(
        'keydown',
        (event) => event.key === 'Enter' && !event.isComposing && (event.preventDefault(), studio.editor.focus()),
    );
    field.addEventListener('blur', show);
}

/** @param {Studio} studio */
export function offerProjects(studio) {
    showName(studio);
    onClick('projects', async () => {
        await showProjects(studio);
        dialog().showModal();
        await showExamples(studio);
    });
    onClick('close-projects', () => dialog().close());
    onClick(
        'new-project',
        andClose(() => openBlank(studio).then(studio.editor.focus)),
    );
    onClick(
        'open-files',
        andClose(() => chooseFiles((files) => openFiles(studio, files))),
    );
    onClick(
        'empty-bin',
        andRefresh(studio, () => emptyBin(studio)),
    );
}
