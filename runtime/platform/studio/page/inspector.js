// The inspector: the scene's objects as a tree, and the properties of the one that is chosen.
import { attempt, button, byId, keyed, make, refill, setText } from './dom.js';
import { isPanelShown } from './layout.js';

/** @typedef {import('../scene/scene.js').Description} Description */

const REFRESH_MS = 700;

export class Inspector {
    #studio;
    #scene;
    #chosen = 0;
    #isInspecting = false;
    /** @type {Set<number>} */
    #expanded = new Set();
    #treeShown = '';
    /** The fields of the chosen object's properties. @type {Map<string, HTMLInputElement>} */
    #fields = new Map();
    #fieldsOf = 0;

    /** @param {import('./studio.js').Studio} studio @param {import('./runner.js').Runner} runner */
    constructor(studio, runner) {
        this.#studio = studio;
        this.#scene = runner.scene;
        runner.on('pick', ({ id }) => attempt(() => this.#choose(id)));
        runner.on('moved', ({ command }) => this.#offer(command));
        const restart = () => (this.#isInspecting || isPanelShown('objects')) && attempt(() => this.#choose(0));
        studio.on('ran', () => (this.#expanded.clear(), restart()));
        document.addEventListener('panel', restart);
        // While the scene is stopped or starting, there is nothing new to show.
        const poll = () =>
            this.#refresh()
                .catch(() => {})
                .then(() => setTimeout(poll, REFRESH_MS));
        poll();
    }

    /** @param {number} id */
    async #choose(id) {
        this.#chosen = id;
        byId('change').replaceChildren();
        this.#isInspecting = isPanelShown('objects');
        await this.#scene.inspect(this.#isInspecting, id);
        for (const ancestor of (id && (await this.#scene.describe(id))?.ancestors) || []) this.#expanded.add(ancestor);
        await this.#refresh();
        byId('tree').querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
    }

    async #refresh() {
        if (!isPanelShown('objects') || document.hidden) return;
        const rows = await this.#rows(undefined);
        const summary =
            rows.map((row) => row.textContent + row.querySelector('.object')?.getAttribute('data-key')).join() +
            this.#chosen;
        if (summary !== this.#treeShown) refill(byId('tree'), rows);
        this.#treeShown = summary;
        this.#showProperties(this.#chosen ? await this.#scene.describe(this.#chosen) : null);
    }

    /** @param {number | undefined} parent @returns {Promise<HTMLElement[]>} */
    async #rows(parent) {
        const { objects, total } = await this.#scene.objects(parent);
        const rows = [];
        for (const { id, name, kind, parts } of objects) {
            const isOpen = this.#expanded.has(id);
            const toggle = () => (this.#expanded[isOpen ? 'delete' : 'add'](id), this.#refresh());
            const opener = button(isOpen ? '▾' : '▸', toggle, {
                ariaLabel: `Parts of ${name || kind}`,
                ariaExpanded: String(isOpen),
                className: 'plain opener',
            });
            const label = button(name, () => this.#choose(id), {
                className: 'plain object',
                ariaCurrent: String(id === this.#chosen),
            });
            label.append(' ', make('span', { className: 'quiet' }, kind));
            const children = parts && isOpen ? make('ul', {}, ...(await this.#rows(id))) : '';
            rows.push(make('li', {}, parts ? keyed(`parts ${id}`, opener) : '', keyed(String(id), label), children));
        }
        if (total > objects.length) rows.push(make('li', { className: 'quiet' }, `and ${total - objects.length} more`));
        return rows;
    }

    /** @param {Description | null} object */
    #showProperties(object) {
        setText(
            byId('object-name'),
            object ? object.path : 'Click something in the scene, or in the list. Drag it to move it.',
        );
        if ((object?.id ?? 0) !== this.#fieldsOf) {
            this.#fieldsOf = object?.id ?? 0;
            this.#fields.clear();
            const properties = [...(object?.properties ?? [])].sort((a, b) => Number(b.notable) - Number(a.notable));
            byId('properties').replaceChildren(...properties.map((property) => this.#field(this.#fieldsOf, property)));
        }
        for (const { name, value } of object?.properties ?? []) {
            const field = this.#fields.get(name);
            if (field && field !== document.activeElement) field.value = value;
        }
    }

    /** @param {number} id @param {import('../scene/scene.js').Property} property */
    #field(id, { name, notable }) {
        const field = make('input', { autocapitalize: 'off', spellcheck: false });
        field.onchange = () => attempt(async () => this.#offer(await this.#scene.setProperty(id, name, field.value)));
        this.#fields.set(name, field);
        const title =
            this.#studio.table?.properties.find((property) => property.name === name)?.help.replaceAll('`', '') ?? '';
        return make('label', { title, className: notable ? '' : 'quiet' }, make('code', {}, name), field);
    }

    /** A change made here lasts only until the next run, unless it goes in the script. @param {string} command */
    #offer(command) {
        // An object with no name goes by its number, which is another's as soon as the script makes one before it.
        const setting = /^SetObject \d+(?:\/\S*)? (.*)/s.exec(command)?.[1];
        byId('change').replaceChildren(
            make('code', {}, setting ?? command),
            setting
                ? make('span', {}, 'To keep this, put it on the line that makes the object.')
                : button('Keep it in my script', () => this.#studio.append(command)),
        );
    }
}
