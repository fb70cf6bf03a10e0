// The store of the folder that `troupe studio` serves. runtime/app/studio/README.md lists its routes.
import { StoreError } from "./store.js";

const LARGEST_FILE = 64 << 20;
const COOKING_POLL_MS = 50;

/** @type {Record<number, import("./store.js").StoreErrorCode>} */
const CODES = { 401: "unreachable", 404: "missing", 409: "conflict", 507: "full" };

/** @param {string} path */
function encodePath(path) {
  // A browser would resolve "..", and so ask for another file than the one that was named.
  if (path.split("/").some((name) => name.startsWith("."))) {
    throw new StoreError("refused", `The studio cannot use "${path}": names that start with a dot are left alone.`);
  }
  return path.split("/").map(encodeURIComponent).join("/");
}

/** @param {Response} response */
async function errorOf(response) {
  const text =
    response.status === 401
      ? 'the folder needs the whole link that "troupe studio" printed when it last started; open that link'
      : (await response.text()) || `the request was refused (error ${response.status})`;
  return new StoreError(CODES[response.status] ?? "refused", `${text[0].toUpperCase()}${text.slice(1)}.`);
}

/** @typedef {import("./store.js").Store} Store */

/** @implements {Store} */
export class FolderStore {
  /** The folder's own name, once it has been listed. */
  name = "";
  #token = "";
  #key;

  /** @param {string} id Stands for the folder's path. */
  constructor(id) {
    this.id = id;
    this.#key = `troupe-token-${id}`;
  }

  /**
   * Keeps the token for reloads and other tabs, where the browser allows.
   * @param {string} token
   */
  useToken(token) {
    try {
      localStorage.setItem(this.#key, token);
    } catch {
      this.#token = token;
    }
  }

  /** Read each time, so that opening a restarted server's link also mends the tabs that were open. */
  #currentToken() {
    try {
      return this.#token || (localStorage.getItem(this.#key) ?? "");
    } catch {
      return "";
    }
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {{body?: Uint8Array | string, version?: string | null}} [options]
   * @returns {Promise<Uint8Array | null>} Null while the server is still at work.
   */
  async #request(method, route, { body, version } = {}) {
    const headers = { Authorization: `Bearer ${this.#currentToken()}`, ...(version && { "If-Match": `"${version}"` }) };
    try {
      const response = await fetch(`folder/${route}`, { method, headers, body: /** @type {BodyInit} */ (body) });
      if (!response.ok) throw await errorOf(response);
      const bytes = new Uint8Array(await response.arrayBuffer());
      return response.status === 202 ? null : bytes;
    } catch (error) {
      if (error instanceof StoreError) throw error;
      throw new StoreError("unreachable", 'The folder cannot be reached. Is "troupe studio" still running?');
    }
  }

  /** @type {Store["list"]} */
  async list() {
    const { name, files } = JSON.parse(textOf(await this.#request("GET", "list")));
    this.name = name;
    return files;
  }

  /** @type {Store["read"]} */
  async read(path) {
    const reply = (await this.#request("GET", `file/${encodePath(path)}`)) ?? new Uint8Array();
    const lineEnd = reply.indexOf("\n".charCodeAt(0));
    return { bytes: reply.slice(lineEnd + 1), version: textOf(reply.subarray(0, lineEnd)) };
  }

  /** @type {Store["write"]} */
  async write(path, bytes, expected) {
    if (bytes.length > LARGEST_FILE) {
      throw new StoreError("refused", `"${path}" is over the limit of ${LARGEST_FILE >> 20} MB. Copy it into the folder yourself.`);
    }
    return textOf(await this.#request("PUT", `file/${encodePath(path)}`, { body: bytes, version: expected }));
  }

  /** @type {Store["rename"]} */
  async rename(from, to) {
    await this.#request("POST", `rename/${encodePath(from)}`, { body: to });
  }

  /** @type {Store["remove"]} */
  async remove(path, expected) {
    await this.#request("DELETE", `file/${encodePath(path)}`, { version: expected });
  }

  /**
   * @param {string} path
   * @param {{script: string, terrain?: boolean}} options Only the folder of `script` is read. `terrain` cooks it for LoadTerrain.
   */
  async cook(path, { script, terrain = false }) {
    for (;;) {
      const cooked = await this.#request("POST", `${terrain ? "terrain" : "cooked"}/${encodePath(path)}`, { body: script });
      if (cooked) return cooked;
      await new Promise((resolve) => setTimeout(resolve, COOKING_POLL_MS));
    }
  }
}

/** @param {Uint8Array | null} bytes */
const textOf = (bytes) => new TextDecoder().decode(bytes ?? undefined);

const givenToken = () => location.hash.match(/^#token=(\w+)$/)?.[1];

/**
 * Takes the token out of the address, so that no link or bookmark carries it.
 * @param {FolderStore} store
 */
function takeToken(store) {
  const token = givenToken();
  if (!token) return;
  store.useToken(token);
  history.replaceState(history.state, "", location.pathname + location.search);
}

/** @returns {Promise<{id: string} | null>} */
const askForFolder = () =>
  fetch("folder.json")
    .then((response) => response.json())
    .catch(() => null);

/**
 * The served folder, or null on a static site. It rejects with "refused" if the page lacks the folder's token.
 * @returns {Promise<FolderStore | null>}
 */
export async function openFolder() {
  const folder = await askForFolder();
  if (!folder) return null;
  const store = new FolderStore(folder.id);
  let isOpen = false;
  takeToken(store);
  // A restarted server's link differs only after the "#", so opening it in this tab loads no new page.
  addEventListener("hashchange", async () => {
    if (!givenToken()) return;
    if (isOpen && (await askForFolder())?.id === store.id) takeToken(store);
    else location.reload();
  });
  await store.list().catch((error) => {
    throw new StoreError("refused", error.message);
  });
  isOpen = true;
  return store;
}
