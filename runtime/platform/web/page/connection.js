// The socket and the downloads, which the viewer's C starts and is told about. Addresses are relative to the page.
import { lend } from "./lend.js";

/** In milliseconds: a download that brings nothing for this long has failed. */
const LONGEST_STALL = 30000;

/** In milliseconds, between tries to redeem a link. */
const REDEEMING_GAP = 1000;

function openSocket() {
  const url = new URL("socket", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url);
}

/**
 * Has the host spend a link's keys, and tries until it answers. This needs no viewer, so it is done before one loads.
 * @param {{admin: ?string, secret: ?string}} keys
 * @returns {Promise<{admin?: string, secret?: string, reason?: string}>} their replacements, or why there are none
 */
export function redeem(keys) {
  return new Promise((resolve) => {
    const socket = openSocket();
    socket.onopen = () => socket.send(JSON.stringify({ type: "redeem", ...keys }));
    socket.onclose = () => setTimeout(() => resolve(redeem(keys)), REDEEMING_GAP);
    socket.onmessage = ({ data }) => {
      const answer = JSON.parse(data);
      if (answer.retry) return;
      socket.onclose = null;
      socket.close();
      resolve(answer);
    };
  });
}

export class Connection {
  /** The address of the C `tr_web_visit`. */
  visit = 0;

  #viewer;
  #onHeard;
  /** @type {?WebSocket} */
  #socket = null;
  #isStopped = false;

  /** @param {any} viewer @param {() => void} onHeard called after the viewer has been told anything */
  constructor(viewer, onHeard) {
    this.#viewer = viewer;
    this.#onHeard = onHeard;
  }

  open() {
    const socket = (this.#socket = openSocket());
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#viewer._tr_web_opened(this.visit);
    socket.onmessage = ({ data }) => {
      const isBinary = typeof data !== "string";
      const bytes = isBinary ? new Uint8Array(data) : new TextEncoder().encode(data);
      lend(this.#viewer, bytes, (address, size) => this.#viewer._tr_web_receive(this.visit, address, size, isBinary));
      this.#onHeard();
    };
    socket.onclose = () => {
      this.#viewer._tr_web_closed(this.visit);
      this.#onHeard();
    };
  }

  /** The viewer hears no more of this socket. */
  close() {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** For good. */
  stop() {
    this.#isStopped = true;
    this.close();
  }

  /** @param {Uint8Array} bytes @param {boolean} isBinary */
  send(bytes, isBinary) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(isBinary ? bytes : new TextDecoder().decode(bytes));
  }

  backlog() {
    return this.#socket?.bufferedAmount ?? 0;
  }

  /** @param {string} hash */
  async fetchAsset(hash) {
    const bytes = await download(`assets/${hash}`).catch(() => new Uint8Array());
    if (this.#isStopped) return;
    lend(this.#viewer, new TextEncoder().encode(hash), (name) =>
      lend(this.#viewer, bytes, (address, size) => this.#viewer._tr_web_fetched(this.visit, name, address, size)),
    );
    this.#onHeard();
  }
}

/** @param {string} url */
async function download(url) {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), LONGEST_STALL);
  let timer = watch();
  try {
    const response = await fetch(url, { signal: stall.signal });
    if (!response.ok || !response.body) throw new Error(`${url}: ${response.status}`);
    const progress = new TransformStream({
      transform(chunk, out) {
        clearTimeout(timer);
        timer = watch();
        out.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(progress)).arrayBuffer());
  } finally {
    clearTimeout(timer);
  }
}
