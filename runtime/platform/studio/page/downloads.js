// The ways that a project leaves the studio: a link, its files, a live page, a picture and a film.
import { zipSync } from 'fflate';
import { packLink } from '../projects/link.js';
import { isScript, plainName } from '../projects/text.js';
import { button, download, make, notify, onClick, openDialog, openMenu, choose, dismiss } from './dom.js';
import { blobOf } from './files.js';

/** @typedef {import('./studio.js').Studio} Studio */
/** @typedef {import('./runner.js').Runner} Runner */

// Chat and mail programs begin to cut links at about this length.
const LONG_LINK = 8000;

/** @param {Studio} studio @param {string} extension */
const fileName = ({ project }, extension) => `${plainName(project.name)}.${extension}`;

/** One script as itself, or several files as a zip whose first is the script that runs. @param {Studio} studio */
export function downloadProject(studio) {
    const { files } = studio.workspace;
    const unsaved = [...files.keys()].filter((path) => files.get(path)?.isUnsaved);
    const paths = new Set([studio.project.main, ...studio.publishedPaths, ...unsaved]);
    const bytesOf = (/** @type {string} */ path) => files.get(path)?.bytes ?? new Uint8Array();
    if (paths.size === 1) return download(fileName(studio, 'tcl'), blobOf(bytesOf(studio.project.main)));
    const entries = Object.fromEntries([...paths].map((path) => [path, bytesOf(path)]));
    download(fileName(studio, 'zip'), blobOf(zipSync(entries, { level: 0 })));
}

/** @param {Studio} studio */
async function share(studio) {
    const { name, main } = studio.project;
    const texts = studio.publishedPaths.map((path) => [path, studio.workspace.files.get(path)?.text]);
    const files = Object.fromEntries(texts.filter(([, text]) => typeof text === 'string'));
    const leftOut = studio.publishedPaths.filter((path) => !Object.hasOwn(files, path));
    const link = location.origin + location.pathname + (await packLink({ name, main, files }));
    const field = make('input', { value: link, readOnly: true, ariaLabel: 'Link', onfocus: () => field.select() });
    const result = make('span', { role: 'status' });
    const copy = async () => {
        field.select();
        const isCopied = await navigator.clipboard?.writeText(link).then(
            () => true,
            () => false,
        );
        result.textContent = isCopied || document.execCommand('copy') ? 'Copied.' : 'Press Ctrl+C to copy it.';
    };
    const warnings = [
        leftOut.length &&
            `A link holds only text, so it leaves out ${leftOut.join(', ')}. To send everything, download a live page.`,
        link.length > LONG_LINK &&
            'This link is long, and some apps cut long links. If it does not open, send a download instead.',
        /^(localhost|127\.|\[::1\])/.test(location.hostname) &&
            'This studio runs on your own computer, so its links open only here. For other people, download a live page.',
    ];
    openDialog(
        'Share a link',
        make(
            'p',
            {},
            `Whoever opens it gets their own copy of ${Object.keys(files).join(', ')}. After you make changes, share a new link.`,
        ),
        field,
        make('div', { className: 'row' }, button('Copy the link', copy, { className: 'primary' }), result),
        ...warnings.flatMap((text) => (text ? [make('p', { className: 'warning' }, text)] : [])),
    );
}

/** @param {Studio} studio @param {Runner} runner */
async function downloadLivePage(studio, runner) {
    const [name, paths] = [fileName(studio, 'html'), studio.publishedPaths];
    if (runner.hasFailed) {
        const text = 'Your script has a mistake that stops it, so the page would not play.';
        if ((await choose('Mend it first?', text, ['Go back', 'Download it anyway'])) !== 'Download it anyway') return;
    }
    download(name, await runner.scene.livePage(runner.sceneProject(paths)));
    notify(`Downloaded ${name}. Anyone who has it can read what is in it: ${paths.join(', ')}.`);
}

/** @param {Studio} studio @param {Runner} runner */
async function downloadFilm(studio, runner) {
    const text = 'The scene starts again, and all that happens in it is filmed. You can play while it is filmed.';
    const seconds = parseInt(await choose('How long a film?', text, ['5 seconds', '15 seconds', '60 seconds']));
    if (!seconds) return;
    await runner.run();
    runner.focusScene();
    const ending = new AbortController();
    notify(`Filming for ${seconds} seconds…`, { key: 'film', actions: { 'Stop now': () => ending.abort() } });
    try {
        const film = await runner.scene.film({ seconds, signal: ending.signal });
        download(fileName(studio, film.type.includes('mp4') ? 'mp4' : 'webm'), film);
    } finally {
        dismiss('film');
    }
}

/** @param {Studio} studio @param {Runner} runner */
export function offerDownloads(studio, runner) {
    onClick('share', () => share(studio));
    onClick('download', () => {
        const isOneScript = studio.publishedPaths.length === 1 && isScript(studio.publishedPaths[0]);
        openMenu('Download', [
            [
                'Live page',
                'One file that plays your scene in any browser, even with no internet.',
                () => downloadLivePage(studio, runner),
            ],
            [
                isOneScript ? 'Script' : 'Script and files',
                'A safe copy, which you can open in the studio again.',
                () => downloadProject(studio),
            ],
            [
                'Picture',
                'The scene as it looks now.',
                async () => download(fileName(studio, 'png'), await runner.scene.picture()),
            ],
            ['Film', 'A video of the scene, with its sound.', () => downloadFilm(studio, runner)],
        ]);
    });
}
