// What the studio asks of the place that keeps a project's files: the browser's database, or a served folder.

/**
 * A path is relative to the project, with "/" between its parts. A version is any text that changes whenever the file's
 * bytes do, whoever changed them; the studio only compares versions.
 * @typedef {{path: string, version: string, size: number}} FileEntry
 * @typedef {{bytes: Uint8Array, version: string}} FileContent
 */

/**
 * Each method rejects with a StoreError. The studio calls `list` every second or two to notice edits made elsewhere.
 * @typedef {object} Store
 * @property {() => Promise<FileEntry[]>} list
 * @property {(path: string) => Promise<FileContent>} read Rejects with "missing" if there is no such file.
 * @property {(path: string, bytes: Uint8Array, expected: string | null) => Promise<string>} write Gives the new version.
 *   Rejects with "conflict", and writes nothing, unless the file is at version `expected`; null means that it must not exist.
 * @property {(from: string, to: string) => Promise<void>} rename Rejects with "conflict" if `to` exists.
 * @property {(path: string, expected: string) => Promise<void>} remove Rejects with "conflict" unless the file is at that version.
 * @property {(path: string, options: {script: string, terrain?: boolean}) => Promise<Uint8Array>} [cook] The file in Troupe's own format,
 *   where there is an importer.
 */

/** @typedef {"conflict" | "missing" | "full" | "unreachable" | "refused"} StoreErrorCode */

export class StoreError extends Error {
    /**
     * @param {StoreErrorCode} code
     * @param {string} message A sentence for the user.
     */
    constructor(code, message) {
        super(message);
        this.code = code;
    }
}
