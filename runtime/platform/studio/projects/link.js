// A link that carries a project's scripts after its "#", which browsers never send to a server.
// It is "#project=1." and then, in base64url, a zlib stream of JSON. zlib's checksum shows a link that was cut or changed.
import { encode, isScript, isText, pathProblem } from './text.js';

const PREFIX = '#project=';
const FORMAT = 1;
export const MAX_LINK_BYTES = 1 << 20;
const MAX_LINK_FILES = 200;

const DAMAGED = 'This link is broken. Perhaps its end was cut off. Ask for it again, and copy all of it.';
const TOO_BIG = 'This link holds too much to open: more than 1 MB of text, or more than 200 files.';
const NEWER = 'This link was made by a newer studio. Reload this page while you are online, then try the link again.';

/** @typedef {{name: string, main: string, files: Record<string, string>}} SharedProject */

/** Its message is a sentence for the user. */
export class LinkError extends Error {}

/** @param {string} hash */
export const isProjectLink = (hash) => hash.startsWith(PREFIX);

/** The part of the link from its "#". @param {SharedProject} project */
export async function packLink(project) {
    const json = encode(JSON.stringify(project));
    if (json.length > MAX_LINK_BYTES || Object.keys(project.files).length > MAX_LINK_FILES) {
        throw new LinkError('This project is too big for a link. Download it and send the file instead.');
    }
    const packed = await new Response(
        new Blob([json]).stream().pipeThrough(new CompressionStream('deflate')),
    ).arrayBuffer();
    const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
    return `${PREFIX}${FORMAT}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** Feeds the stream in small pieces, so that it stops soon after the limit. @param {string} base64url */
async function inflate(base64url) {
    const packed = Uint8Array.from(atob(base64url.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
    let offset = 0;
    const pieces = new ReadableStream({
        pull: (stream) =>
            offset < packed.length ? stream.enqueue(packed.subarray(offset, (offset += 1024))) : stream.close(),
    });
    const reader = pieces.pipeThrough(new DecompressionStream('deflate')).getReader();
    const chunks = [];
    for (let size = 0, read; !(read = await reader.read()).done; chunks.push(read.value)) {
        if ((size += read.value.length) <= MAX_LINK_BYTES) continue;
        await reader.cancel();
        throw new LinkError(TOO_BIG);
    }
    return new Blob(chunks).text();
}

/** @param {any} value @returns {SharedProject} */
function validate({ name, main, files }) {
    const entries = Object.entries(files);
    if (entries.length > MAX_LINK_FILES) throw new LinkError(TOO_BIG);
    const isSound = entries.every(([path, text]) => typeof text === 'string' && isText(path) && !pathProblem(path));
    if (!isSound || typeof main !== 'string' || !isScript(main) || !Object.hasOwn(files, main))
        throw new LinkError(DAMAGED);
    return { name: typeof name === 'string' ? name : '', main, files };
}

/** Rejects with a LinkError. @param {string} hash */
export async function unpackLink(hash) {
    if (hash.length > 2 * MAX_LINK_BYTES) throw new LinkError(TOO_BIG);
    // A mail program may have wrapped the line, or taken in the punctuation that followed it.
    const [, format, body] = /^(\d+)\.([\w-]*)/.exec(hash.slice(PREFIX.length).replace(/%(20|0[ad])|\s/gi, '')) ?? [];
    if (Number(format) > FORMAT) throw new LinkError(NEWER);
    try {
        return validate(JSON.parse(await inflate(body)));
    } catch (error) {
        throw error instanceof LinkError ? error : new LinkError(DAMAGED);
    }
}
