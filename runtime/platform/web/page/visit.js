// The engine of a hosted world's page: the viewer, joined to its host.
import createViewer from "./viewer.js";
import { Connection } from "./connection.js";
import { Engine, LONGEST_GAP } from "./engine.js";

/**
 * @typedef {object} Credentials
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [adminKey]
 * @property {string[]} [secrets] the latest first; at most 30 are offered
 * @property {string} [device] the same for everyone who uses this browser
 * @property {boolean} [resume] to stand where they last stood
 */

const MOST_SECRETS = 30;

/**
 * Loads the viewer. Rejects with an Error named "NoWebGL" where there is no WebGL 2.
 * @param {HTMLCanvasElement} canvas sized by CSS
 * @param {{quality?: ?string, radar?: boolean, speaker?: object}} [options] quality is "auto", "low" or "high"
 */
export async function createEngine(canvas, options = {}) {
  const viewer = await createViewer({ canvas, speaker: options.speaker });
  return new Visit(viewer, canvas, options);
}

export class Visit extends Engine {
  #steppedAt = 0;

  /**
   * @param {any} viewer
   * @param {HTMLCanvasElement} canvas
   * @param {{quality?: ?string, radar?: boolean}} options
   */
  constructor(viewer, canvas, options) {
    super(viewer, canvas, options, viewer._tr_web_open, (visit, mayDraw) => viewer._tr_web_step(visit, mayDraw));
    viewer.connection = new Connection(viewer, () => this.#hear());
    viewer.connection.visit = this.visit;
    this.on("frame", () => (this.#steppedAt = performance.now()));
    this.on("leave", () => viewer.connection.stop());
  }

  /** Once. From then on it reconnects by itself, until it is turned away. @param {Credentials} credentials */
  join({ name, token, adminKey, secrets = [], device, resume = false }) {
    if (this.isRunning) return;
    const credentials = {
      name: name || null,
      token: token || null,
      admin: adminKey || null,
      secrets: secrets.slice(0, MOST_SECRETS).join(" "),
      device: device || null,
      resume,
      nonce: String(crypto.getRandomValues(new BigUint64Array(1))[0]),
    };
    this.withJson(credentials, (at, size) => this.viewer._tr_web_join(this.visit, at, size));
    this.start();
  }

  /** A hidden tab has no frames, and its timers may come once a minute, so what the host sends moves it on too. */
  #hear() {
    if (performance.now() > this.#steppedAt + LONGEST_GAP) this.step(false);
  }
}
