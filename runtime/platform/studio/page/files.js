// The row of files above the editor, and making, renaming, deleting and dropping in files.
import { baseName, folderOf, isScript, isSourced, isText, pathProblem, plainName } from '../projects/text.js';
import { MAX_FILE_BYTES, MAX_PROJECT_BYTES, MAX_TEXT_BYTES } from '../projects/workspace.js';
import { isGltf } from '../scene/gltf.js';
import {
    askName,
    attempt,
    button,
    byId,
    choose,
    chooseFiles,
    download,
    keyed,
    make,
    notify,
    onClick,
    openMenu,
    refill,
} from './dom.js';

/** @typedef {import('./studio.js').Studio} Studio */

const PICTURE = /\.(png|jpe?g|gif|webp|bmp|avif)$/i;
const SOUND = /\.(wav|ogg|oga|opus|mp3|m4a|flac)$/i;
const MODEL = /\.(glb|gltf|obj|fbx|dae|stl|ply|3ds)$/i;
const GLTF_BUFFER = /\.bin$/i;

/** The Tcl word by which the script that runs names the file. @param {Studio} studio @param {string} path */
function wordFor(studio, path) {
    const folder = folderOf(studio.project.main);
    const relative = path.startsWith(folder) ? path.slice(folder.length) : folder.replace(/[^/]+/g, '..') + path;
    return relative.replace(/[\s$[\]{};]/g, '\\$&');
}

/** The line that puts the file to use, or "". @param {Studio} studio @param {string} path */
function exampleFor(studio, path) {
    const word = wordFor(studio, path);
    if (PICTURE.test(path)) return `CreateCube 2 2 2 -at {0 1 0} -color white -texture ${word}`;
    if (SOUND.test(path)) return `PlaySound ${word}`;
    return isGltf(path) || (MODEL.test(path) && studio.isFolder) ? `LoadModel ${word} -fit 2` : '';
}

/** Why a file cannot be taken in, or "". @param {string} name @param {number} size @param {number} room */
export function sizeProblem(name, size, room) {
    const limit = isScript(name) ? MAX_TEXT_BYTES : MAX_FILE_BYTES;
    if (size > limit) return `${name} is too big. It can be at most ${limit >> 20} MB.`;
    return size > room ? `There is no room for ${name}. A project can hold ${MAX_PROJECT_BYTES >> 20} MB.` : '';
}

/** @param {Studio} studio @param {File} file */
async function addFile(studio, file) {
    const { workspace } = studio;
    const problem = sizeProblem(file.name, file.size, MAX_PROJECT_BYTES - workspace.size);
    if (problem) throw new Error(problem);
    const isUsable = isText(file.name) || isGltf(file.name) || [PICTURE, SOUND, GLTF_BUFFER].some((kind) => kind.test(file.name));
    if (!studio.isFolder && !isUsable) {
        const advice = MODEL.test(file.name)
            ? 'Save the model as .glb, and add that.'
            : 'It takes scripts (.tcl), pictures (such as .png and .jpg), sounds (such as .mp3 and .wav) and models (.glb).';
        throw new Error(`The studio cannot use ${file.name}. ${advice}`);
    }
    const bytes = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name} could not be read.`)));
    // Beside the script that runs, which reads nothing outside its own folder.
    const path = workspace.add(folderOf(studio.project.main) + plainName(file.name), new Uint8Array(bytes));
    const example = exampleFor(studio, path);
    if (isText(path)) studio.show(path);
    /** @type {Record<string, () => unknown>} */
    const actions = {};
    if (example) actions['Use it in my script'] = () => studio.append(example);
    if (isScript(path)) actions['Run it'] = () => studio.updateProject({ main: path });
    notify(`Added ${path}.`, { actions });
}

/** @param {Studio} studio @param {File[]} files */
export async function addFiles(studio, files) {
    for (const file of files) await attempt(() => addFile(studio, file));
}

/**
 * @param {Studio} studio @param {string} title @param {string} path Its name now, or one to suggest.
 * @param {string} [folder] The start of the path, which is not asked for.
 */
async function askPath(studio, title, path, folder = '') {
    const extension = /\.[^./]*$/.exec(path)?.[0] ?? '';
    const complete = (/** @type {string} */ name) => name && folder + name + (/\.\w+$/.test(name) ? '' : extension);
    const name = await askName(title, path.slice(folder.length), (typed) => {
        const wanted = complete(typed);
        if (wanted !== path && studio.workspace.files.has(wanted)) return `There is already a file called ${wanted}.`;
        if (typed && isText(path) !== isText(wanted)) return `Its name must end in ${extension}.`;
        return (
            pathProblem(wanted) ||
            (path === studio.project.main && !isScript(wanted) ? 'Its name must end in .tcl.' : '')
        );
    });
    return name && complete(name);
}

/** @param {Studio} studio */
async function newScript(studio) {
    const folder = folderOf(studio.project.main);
    const path = await askPath(studio, 'Name the new script', studio.workspace.freePath(`${folder}script.tcl`), folder);
    if (!path) return;
    studio.show(studio.workspace.add(path, new Uint8Array()));
    studio.editor.focus();
    if (!isScript(path)) return;
    const { main } = studio.project;
    const source = () => (studio.show(main), studio.append(`source ${wordFor(studio, path)}`));
    notify(`${main} is the script that runs. What is ${path} for?`, {
        actions: { [`Make it part of ${main}`]: source, 'Run it instead': () => studio.updateProject({ main: path }) },
    });
}

/** @param {Studio} studio @param {string} path */
async function renameFile(studio, path) {
    const to = await askPath(studio, `Rename ${path}`, path);
    if (to && to !== path) await studio.rename(path, to);
}

/** @param {Studio} studio @param {import('../projects/database.js').DeletedFile} file */
export async function restoreFile({ workspace, database }, { key, path, bytes }) {
    const restored = workspace.add(path, bytes);
    await workspace.save();
    if (key !== undefined && !workspace.problem) await database.takeFromBin(key);
    return restored;
}

/** @param {Studio} studio @param {string} path */
export async function deleteFile(studio, path) {
    const { workspace } = studio;
    const bytes = workspace.files.get(path)?.bytes;
    if (!bytes) return;
    if (![...workspace.files.keys()].some((other) => other !== path && isScript(other))) {
        throw new Error(`${path} is the only script here, and a project needs one.`);
    }
    const file = { project: studio.project.id, path, bytes, deleted: Date.now() };
    const key = await studio.database.putInBin(file).catch(() => undefined);
    if (key === undefined && !studio.isFolder) {
        const choice = await choose(`Delete ${path}?`, 'It cannot be kept in the bin, so it will be gone for good.', [
            'Keep it',
            'Delete it',
        ]);
        if (choice !== 'Delete it') return;
    }
    await workspace.remove(path);
    studio.filesChanged();
    studio.emit('saving');
    notify(`Deleted ${path}.`, {
        actions: { 'Bring it back': async () => studio.show(await restoreFile(studio, { ...file, key })) },
    });
}

/** @param {Studio} studio */
function openFileMenu(studio) {
    const { path, project, workspace } = studio;
    /** @type {Parameters<typeof openMenu>[1]} */
    const items = [
        ['Rename', 'Give it another name.', () => renameFile(studio, path)],
        [
            'Download',
            'Keep a copy on your computer.',
            () => download(baseName(path), blobOf(workspace.files.get(path)?.bytes)),
        ],
        ['Delete', 'You can bring it back from the bin.', () => deleteFile(studio, path)],
    ];
    if (isScript(path) && path !== project.main) {
        items.unshift(['Run this script', `Instead of ${project.main}.`, () => studio.updateProject({ main: path })]);
    }
    openMenu(path, items);
}

/** @param {Uint8Array | undefined} bytes */
export const blobOf = (bytes) =>
    new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes ?? new Uint8Array())], {
        type: 'application/octet-stream',
    });

/**
 * In a folder, a script that no other one sources is a scene of its own.
 * @param {Studio} studio @param {string} path
 */
function chooseFile(studio, path) {
    studio.show(path);
    if (!studio.isFolder || !isScript(path) || path === studio.project.main) return;
    /** @type {[string, string | null][]} */
    const texts = [...studio.workspace.files].map(([each, { text }]) => [each, text]);
    return isSourced(path, texts) || studio.updateProject({ main: path });
}

/** @param {Studio} studio */
function showTabs(studio) {
    const paths = [...studio.workspace.files.keys()].sort(
        (a, b) => Number(isScript(b)) - Number(isScript(a)) || a.localeCompare(b),
    );
    const tabs = paths.map((path) => {
        const isMain = path === studio.project.main;
        const properties = {
            ariaCurrent: String(path === studio.path),
            className: isMain ? 'main' : '',
            title: isMain ? 'This is the script that runs' : '',
        };
        return keyed(
            path,
            button(path, () => chooseFile(studio, path), properties),
        );
    });
    refill(byId('files'), tabs);
    tabs[paths.indexOf(studio.path)]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** Shows a picture or a sound in the editor's place. @param {Studio} studio */
function watchPreview(studio) {
    /** @type {unknown} */
    let shown;
    let src = '';
    studio.on('view', () => {
        const { path } = studio;
        const file = studio.workspace.files.get(path);
        const isEditable = typeof file?.text === 'string';
        byId('editor').hidden = !isEditable;
        byId('preview').hidden = isEditable;
        // They would change a script that cannot be seen.
        for (const id of ['undo', 'redo']) byId(id).hidden = !isEditable;
        if (isEditable || (file?.bytes === shown && byId('preview').title === path)) return;
        shown = file?.bytes;
        URL.revokeObjectURL(src);
        src = URL.createObjectURL(blobOf(file?.bytes));
        const media = PICTURE.test(path)
            ? make('img', { src, alt: path })
            : SOUND.test(path)
              ? make('audio', { src, controls: true })
              : '';
        const example = exampleFor(studio, path);
        const use = [
            make('pre', {}, example),
            button('Use it in my script', () => studio.append(example), { className: 'primary' }),
        ];
        byId('preview').title = path;
        byId('preview').replaceChildren(media, ...(example ? use : ['This file cannot be edited here.']));
    });
}

/**
 * A cover goes over the page during a drag, since the scene's frame would otherwise take the drop.
 * @param {(files: File[]) => unknown} use
 */
export function acceptDrops(use) {
    const cover = byId('drop');
    /** @param {'dragenter' | 'dragover' | 'drop'} type @param {(files: File[]) => void} handle */
    const onFiles = (type, handle) =>
        addEventListener(
            type,
            (event) => {
                if (!event.dataTransfer?.types.includes('Files')) return;
                event.preventDefault();
                event.stopPropagation();
                handle([...event.dataTransfer.files]);
            },
            true,
        );
    for (const type of /** @type {const} */ (['dragenter', 'dragover'])) onFiles(type, () => (cover.hidden = false));
    for (const type of ['dragleave', 'pointermove']) cover.addEventListener(type, () => (cover.hidden = true));
    onFiles('drop', (files) => {
        cover.hidden = true;
        attempt(() => use(files));
    });
}

/** @param {Studio} studio */
export function showFiles(studio) {
    studio.on('view', () => showTabs(studio));
    watchPreview(studio);
    onClick('file-menu', () => openFileMenu(studio));
    onClick('undo', studio.editor.undo);
    onClick('redo', studio.editor.redo);
    onClick('add', () =>
        openMenu('Add to this project', [
            [
                'A picture, sound, model or script',
                'From your computer. You can also drop files on this page.',
                () => chooseFiles((files) => addFiles(studio, files)),
            ],
            ['A new script', 'An empty file to write in.', () => newScript(studio)],
        ]),
    );
}
