// Holds the open project, and tells the page's parts when it changes.
import { CodeEditor } from '../editor/code_editor.js';
import { BrowserStore, Database } from '../projects/database.js';
import { encode, isScript } from '../projects/text.js';
import { MAX_TEXT_BYTES } from '../projects/workspace.js';
import { byId, dismiss, notify } from './dom.js';
import { remember } from './settings.js';

/** @typedef {import('../projects/workspace.js').Workspace} Workspace */
/** @typedef {import('../projects/database.js').Project} Project */

/** A longer text would be saved, and could not be edited when it was next opened. @param {import('@codemirror/state').Text} doc */
function fitsInFile(doc) {
    if (3 * doc.length < MAX_TEXT_BYTES || encode(doc.toString()).length + doc.lines <= MAX_TEXT_BYTES) return true;
    notify(`That is too much text. A file can hold ${MAX_TEXT_BYTES >> 20} MB of it.`, { key: 'size', isBad: true });
    return false;
}

/**
 * Its events:
 * - "open": another project is open.
 * - "view": the list of files, the one that is shown, or the project's name may have changed.
 * - "change": what would be run has changed.
 * - "saving": the workspace has begun or ended a save.
 * - "conflict", {path, copy}: see WorkspaceListener.
 * - "cursor", an EditorState.
 */
export class Studio extends EventTarget {
    database = new Database();
    /** @type {import('../scene/scene.js').CommandTable | null} */
    table = null;
    /** The file that is shown. */
    path = '';
    /** @type {Workspace | null} */
    #workspace = null;

    editor = new CodeEditor(byId('editor'), {
        edited: (path, text) => {
            this.#workspace?.edit(path, text);
            this.emit('change');
        },
        allows: fitsInFile,
        moved: (state) => this.emit('cursor', state),
        sources: () => ({ table: this.table, paths: [...this.workspace.files.keys()] }),
    });

    get isOpen() {
        return this.#workspace !== null;
    }

    get workspace() {
        if (!this.#workspace) throw new Error('No project is open yet.');
        return this.#workspace;
    }

    get project() {
        return this.workspace.project;
    }

    get isFolder() {
        return this.isOpen && !(this.workspace.store instanceof BrowserStore);
    }

    /** Names the scene and its `Persist` data. In a folder, each script has its own. */
    get sceneId() {
        return this.isFolder ? `${this.project.id}/${this.project.main}` : this.project.id;
    }

    /** The files that leave with a link or a download. A folder may hold much that has nothing to do with the script. */
    get publishedPaths() {
        return this.isFolder ? this.workspace.usedBy(this.project.main) : [...this.workspace.files.keys()];
    }

    /** @param {string} type @param {unknown} [detail] */
    emit(type, detail) {
        this.dispatchEvent(new CustomEvent(type, { detail }));
    }

    /** @param {string} type @param {(detail: any) => unknown} listener */
    on(type, listener) {
        this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
    }

    /** @param {Workspace} workspace */
    open(workspace) {
        this.#workspace = workspace;
        const ifOpen = (/** @type {() => void} */ work) => workspace === this.#workspace && work();
        workspace.listener = {
            filesChanged: () => ifOpen(() => this.filesChanged()),
            savingChanged: () => ifOpen(() => this.emit('saving')),
            conflict: (path, copy) => ifOpen(() => this.#followCopy(path, copy)),
        };
        // Their buttons would act on the project that is being left.
        for (const key of ['news', 'conflict', 'size']) dismiss(key);
        this.editor.closeAll();
        this.path = '';
        this.#settle();
        remember('project', workspace.project);
        this.emit('open');
        this.emit('saving');
    }

    /** @param {string} path */
    show(path) {
        this.path = path;
        const text = this.workspace.files.get(path)?.text;
        if (typeof text === 'string') this.editor.show(path, text);
        this.emit('view');
    }

    filesChanged() {
        this.#settle();
        this.emit('change');
    }

    /** @param {Partial<Project>} changes */
    async updateProject(changes) {
        const { project } = this;
        remember('project', Object.assign(project, changes));
        this.emit('view');
        if (changes.main) this.emit('change');
        if (this.isFolder) return;
        await this.workspace.save();
        // If the browser will not keep this, it will not keep the files either, and that has been said.
        await this.database.update(project.id, changes).catch(() => {});
    }

    /** @param {string} from @param {string} to */
    async rename(from, to) {
        await this.workspace.rename(from, to);
        this.editor.rename(from, to);
        if (this.path === from) this.path = to;
        const updated = this.project.main === from && this.updateProject({ main: to });
        this.filesChanged();
        await updated;
    }

    /** Adds lines to the script that is shown, or else to the one that runs. @param {string} text */
    append(text) {
        if (!isScript(this.path)) this.show(this.project.main);
        this.editor.append(text);
    }

    /** The script that runs and the file that is shown may have been deleted or renamed elsewhere. */
    #settle() {
        const { files, project } = this.workspace;
        const scripts = [...files.keys()].filter((path) => isScript(path) && files.get(path)?.text !== null).sort();
        if (!scripts.includes(project.main)) {
            project.main =
                scripts.find((path) => path === 'main.tcl') ??
                scripts.find((path) => !path.includes('/')) ??
                scripts[0];
        }
        project.main ??= this.workspace.offer('main.tcl', encode(''));
        this.show(files.has(this.path) ? this.path : project.main);
    }

    /**
     * Typing goes on in the copy, so no keystroke lands in the other writer's text.
     * @param {string} path @param {string} copy
     */
    #followCopy(path, copy) {
        this.editor.rename(path, copy);
        if (this.path === path) this.path = copy;
        this.filesChanged();
        this.emit('conflict', { path, copy });
    }
}
