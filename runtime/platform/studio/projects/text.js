// Scripts as people save them, and the names of files.

const TEXT_NAME = /\.(tcl|txt|csv|tsv|json|md)$/i;
const MAX_NAME_LENGTH = 100;

/** @param {string} path */
export const isText = (path) => TEXT_NAME.test(path);
/** @param {string} path */
export const isScript = (path) => /\.tcl$/i.test(path);
/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf('/') + 1);
/** With its last slash, or "". @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);
/** @param {string} text */
export const encode = (text) => new TextEncoder().encode(text);
/** A regular expression that matches just this text. @param {string} text */
export const escapePattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Whether another of the scripts sources this one. @param {string} path @param {[string, string | null][]} texts By path. */
export function isSourced(path, texts) {
    const names = (/** @type {string} */ line) => /\bsource\s/.test(line) && line.includes(baseName(path));
    return texts.some(([other, text]) => other !== path && isScript(other) && text?.split('\n').some(names));
}

/** Without a byte order mark, UTF-16 shows by the zero bytes of its ASCII characters. @param {Uint8Array} bytes */
function guessEncoding(bytes) {
    if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
    if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
    const zero = bytes.subarray(0, 64).indexOf(0);
    if (zero < 0 || bytes.length % 2) return 'utf-8';
    return zero % 2 ? 'utf-16le' : 'utf-16be';
}

/**
 * The text has no byte order mark, and its lines end in "\n". `newline` is how they ended in the file.
 * @param {Uint8Array} bytes UTF-8, UTF-16, or failing those Windows-1252.
 */
export function decode(bytes) {
    const encoding = guessEncoding(bytes);
    let text;
    try {
        text = new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
    } catch {
        text = new TextDecoder('windows-1252').decode(bytes);
    }
    return { text: text.replace(/\r\n?/g, '\n'), newline: text.includes('\r\n') ? '\r\n' : '\n' };
}

/** @param {Uint8Array} a @param {Uint8Array} b */
export function areEqual(a, b) {
    return a.length === b.length && a.every((byte, i) => byte === b[i]);
}

/** Why a file cannot have this path, as a sentence; or "" if it can. @param {string} path */
export function pathProblem(path) {
    if (!path) return 'A file needs a name.';
    if ([...path].length > MAX_NAME_LENGTH) return `A name can have at most ${MAX_NAME_LENGTH} letters.`;
    if (/[\p{Cc}\\:*?"<>|]/u.test(path)) return 'A name cannot have any of these in it: \\ : * ? " < > |';
    if (path.split('/').some((part) => !part || part.startsWith('.')))
        return 'A name cannot start with a dot or a slash.';
    return '';
}

/** A name that is one word to Tcl, and that every file system takes. @param {string} name */
export function plainName(name) {
    const plain = name
        .normalize()
        .replace(/[^\p{L}\p{M}\p{N}._]+/gu, '-')
        .replace(/^[-.]+|-$|-(?=\.)/g, '');
    return (
        [...plain]
            .slice(20 - MAX_NAME_LENGTH)
            .join('')
            .replace(/^\.+/, '') || 'untitled'
    );
}

/**
 * The path itself if it is free, or else with a number before its extension.
 * @param {string} path @param {(path: string) => boolean} isTaken @param {string} [suffix]
 */
export function freePath(path, isTaken, suffix = '') {
    for (let n = 1; ; n++) {
        const candidate = path.replace(/(\.[^./]*)?$/, (extension) => `${suffix}${n > 1 ? `-${n}` : ''}${extension}`);
        if (!isTaken(candidate)) return candidate;
    }
}
