// Opens projects: stored ones, a served folder, and new ones from an example, a link or files.
import { unzipSync } from 'fflate';
import { BrowserStore, PROJECT_FORMAT, randomId } from '../projects/database.js';
import { isProjectLink, unpackLink } from '../projects/link.js';
import { baseName, decode, encode, isScript, isSourced, pathProblem, plainName } from '../projects/text.js';
import { MAX_PROJECT_BYTES, Workspace } from '../projects/workspace.js';
import { choose, notify } from './dom.js';
import { sizeProblem } from './files.js';
import { loadExamples } from './resources.js';
import { mayLeave } from './saving.js';
import { recall, remember } from './settings.js';

/** @typedef {import('./studio.js').Studio} Studio */
/** @typedef {import('../projects/database.js').Project} Project */
/** @typedef {{name: string, main: string, files: Map<string, Uint8Array>, isFromLink?: boolean}} Content */

const MAX_ZIP_FILES = 1000;

/** @param {string} name */
export const projectName = (name) => [...name.replace(/[\p{Cc}\s]+/gu, ' ').trim()].slice(0, 60).join('') || 'My scene';
/** @param {Record<string, string>} texts */
const encodeAll = (texts) => new Map(Object.entries(texts).map(([path, text]) => [path, encode(text)]));

/** @param {Studio} studio @param {Workspace} workspace @param {string[]} recovered */
function openLoaded(studio, workspace, recovered) {
    studio.open(workspace);
    if (recovered.length)
        notify(`Some typing had not been saved last time. It is safe in ${recovered.join(', ')}.`, { stays: true });
    if (workspace.leftOut.length)
        notify(
            `The studio left these out, since they are too big or cannot be read: ${workspace.leftOut.join(', ')}.`,
            { key: 'size', stays: true },
        );
}

/** False if nothing of it is there. @param {Studio} studio @param {Project} project */
export async function openProject(studio, project) {
    if (project.format > PROJECT_FORMAT)
        throw new Error(`“${project.name}” was saved by a newer studio. Reload this page while you are online.`);
    const workspace = new Workspace(project, new BrowserStore(studio.database, project));
    const recovered = await workspace.load();
    if (!workspace.files.size) return false;
    openLoaded(studio, workspace, recovered);
    return true;
}

/** @param {Studio} studio @param {import('../projects/store.js').Store & {id: string, name: string}} folder */
export async function openServedFolder(studio, folder) {
    const id = `folder:${folder.id}`;
    const last = recall('project');
    const workspace = new Workspace(
        { format: PROJECT_FORMAT, id, name: folder.name, main: last?.id === id ? last.main : '', changed: 0 },
        folder,
    );
    const recovered = await workspace.load();
    if (![...workspace.files.keys()].some(isScript)) workspace.offer('main.tcl', await starterScript());
    openLoaded(studio, workspace, recovered);
}

/**
 * In a served folder, a new project is a new script, or a new folder of files. A script may read all of the folder that
 * it is in, so one from a link always gets its own.
 * @param {Studio} studio @param {Content} content
 */
async function addToFolder(studio, { name, main, files, isFromLink }) {
    const { workspace } = studio;
    const hasOwnFolder = isFromLink || files.size > 1;
    // The workspace lacks stored files that are too big or too many.
    const stored = hasOwnFolder ? await workspace.store.list() : [];
    const taken = [...workspace.files.keys(), ...stored.map(({ path }) => path)];
    const stem = plainName(name).toLowerCase();
    let folder = stem;
    for (let n = 2; taken.some((path) => `${path}/`.startsWith(`${folder}/`)); n++)
        folder = `${stem}-${n}`;
    let script = '';
    for (const [path, bytes] of files) {
        const added = workspace.add(hasOwnFolder ? `${folder}/${path}` : `${stem}.tcl`, bytes);
        if (path === main) script = added;
    }
    studio.show(script);
    await studio.updateProject({ main: script });
}

/**
 * Never touches another project. False if the user chose to stay.
 * @param {Studio} studio @param {Content} content @param {{isKept: boolean}} options What is not kept is stored at its first change.
 */
export async function createProject(studio, content, { isKept }) {
    if (studio.isFolder) return addToFolder(studio, content).then(() => true);
    if (!(await mayLeave(studio))) return false;
    const names = (await studio.database.projects().catch(() => []))
        .filter(({ deleted }) => !deleted)
        .map(({ name }) => name);
    let name = projectName(content.name);
    for (let n = 2; names.includes(name); n++) name = `${projectName(content.name)} ${n}`;
    const project = { format: PROJECT_FORMAT, id: randomId(), name, main: content.main, changed: Date.now() };
    const workspace = new Workspace(project, new BrowserStore(studio.database, project));
    for (const [path, bytes] of content.files) workspace.offer(path, bytes);
    studio.open(workspace);
    if (isKept) await workspace.save();
    return true;
}

/** @param {Studio} studio @param {string} name */
export async function openExample(studio, name) {
    const example = (await loadExamples()).find((each) => each.name === name);
    if (!example) throw new Error(`There is no example called “${name}”.`);
    const title = example.kind === 'starter' ? 'My scene' : name.charAt(0).toUpperCase() + name.slice(1);
    if (
        !(await createProject(
            studio,
            { name: title, main: example.main, files: encodeAll(example.files) },
            { isKept: false },
        ))
    )
        return;
    remember('example', { id: studio.project.id, name });
}

async function starterScript() {
    const example = (await loadExamples()).find(({ kind }) => kind === 'starter');
    return encode(example?.files[example.main] ?? '');
}

/** @param {Studio} studio */
export function openBlank(studio) {
    return createProject(
        studio,
        { name: 'My scene', main: 'main.tcl', files: encodeAll({ 'main.tcl': '' }) },
        { isKept: false },
    );
}

/** What this tab had open, or else the latest project, or else the starter. @param {Studio} studio */
export async function openLast(studio) {
    const projects = await studio.database.projects().catch(() => []);
    const [last, example] = [recall('project'), recall('example')];
    const stored = projects.find(({ id }) => id === last?.id);
    // A project that never reached the database may have left drafts.
    const wanted = stored ?? (last && !last.id.startsWith('folder:') ? last : null);
    if (wanted && !wanted.deleted && wanted.format <= PROJECT_FORMAT && (await openProject(studio, wanted))) return;
    if (last && !stored && example?.id === last.id)
        return openExample(studio, example.name).catch(() => openBlank(studio));
    const latest = projects.find(({ deleted, format }) => !deleted && format <= PROJECT_FORMAT);
    if (latest && (await openProject(studio, latest))) return;
    await openExample(studio, 'starter').catch(() => openBlank(studio));
}

/**
 * Opens what the address names after its "#", and takes that out so that a reload makes no second copy.
 * @param {Studio} studio
 */
export async function openAddress(studio) {
    const { hash } = location;
    const example = /^#example=([\w-]+)$/.exec(hash)?.[1];
    if (!example && !isProjectLink(hash)) return;
    try {
        if (example) return await openExample(studio, example);
        const { name, main, files } = await unpackLink(hash);
        const question = `This link holds ${Object.keys(files).join(', ')}. Add a copy to your folder?`;
        if (studio.isFolder && (await choose('Open this link?', question, ['No', 'Add it'])) !== 'Add it') return;
        const content = { name, main, files: encodeAll(files), isFromLink: true };
        if (!(await createProject(studio, content, { isKept: true })) || studio.isFolder) return;
        notify(
            `“${studio.project.name}” came from a link. This copy is yours to change, and your other work is under Projects.`,
        );
    } finally {
        history.replaceState(null, '', location.pathname + location.search);
    }
}

/** @param {File} zip */
async function unzip(zip) {
    let room = MAX_PROJECT_BYTES;
    let count = 0;
    let problem = sizeProblem(zip.name, 0, room - zip.size);
    /** @param {import('fflate').UnzipFileInfo} entry */
    const filter = ({ name, originalSize }) => {
        if (problem || pathProblem(name) || name.startsWith('__MACOSX')) return false;
        problem =
            ++count > MAX_ZIP_FILES
                ? `${zip.name} holds more than ${MAX_ZIP_FILES} files.`
                : sizeProblem(name, originalSize, room);
        room -= originalSize;
        return !problem;
    };
    /** @type {Record<string, Uint8Array>} */
    let entries = {};
    try {
        if (!problem) entries = unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter });
    } catch {
        problem = `${zip.name} is damaged, and cannot be opened.`;
    }
    if (problem) throw new Error(problem);
    return new Map(Object.entries(entries));
}

/** @param {File} file */
export const isZip = (file) => /\.zip$/i.test(file.name);

/**
 * A new project from a zip, or from a script and the files that go with it.
 * @param {Studio} studio @param {File[]} chosen
 */
export async function openFiles(studio, chosen) {
    const zip = chosen.find(isZip);
    const files = zip ? await unzip(zip) : new Map();
    let room = MAX_PROJECT_BYTES;
    for (const file of zip ? [] : chosen) {
        const problem = sizeProblem(file.name, file.size, room) || pathProblem(file.name);
        if (problem) throw new Error(problem);
        files.set(file.name, new Uint8Array(await file.arrayBuffer()));
        room -= file.size;
    }
    const scripts = [...files.keys()].filter(isScript);
    /** @type {[string, string][]} */
    const texts = scripts.map((path) => [path, decode(files.get(path)).text]);
    const main = scripts.find((path) => !isSourced(path, texts)) ?? scripts[0];
    if (!main) throw new Error('There is no script in that. A script’s name ends in .tcl.');
    await createProject(
        studio,
        { name: baseName(zip?.name ?? main).replace(/\.\w+$/, ''), main, files },
        { isKept: true },
    );
}
