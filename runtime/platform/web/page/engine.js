// The page's way into the WebAssembly module. All that is decided, from walking to when to try again, is decided in C; this
// file carries commands in and reports out, and runs the frames. visit.js extends it for a hosted world.
import { lend } from "./lend.js";

/**
 * @typedef {object} Person
 * @property {number} id
 * @property {string} name
 * @property {string[]} roles
 * @property {boolean} away
 * @property {string} color as #rrggbb, the same as on the desktop
 *
 * @typedef {object} Item
 * @property {number} item what `choose` takes
 * @property {string} name "model" for one's own
 * @property {string} help
 * @property {boolean} digs
 *
 * @typedef {"source" | "text" | "destination"} DetailKind
 *
 * @typedef {object} Hand what is about to be built, changed or dug
 * @property {number} item
 * @property {boolean} selected it is an existing build, which the action "place" saves
 * @property {boolean} picking the next click takes a build in hand
 * @property {boolean} digs
 * @property {number} [across] metres, for a terrain brush
 * @property {number} [height] metres, for a terrain brush that raises or lowers
 *
 * @typedef {object} Action a row of the table in ui/actions.c; several rows may share an id
 * @property {?string} id what `act` or `hold` takes; null if the row only explains something
 * @property {?string} cap its key or gesture, as it is shown
 * @property {string} label
 * @property {boolean} shown
 * @property {boolean} held it is for `hold`
 * @property {boolean} [pressed] only a toggle has this
 *
 * @typedef {"keys" | "gestures" | "commands" | "place" | "adjust" | "edit" | "moves"} ActionList
 *
 * @typedef {{x: number, y: number, width: number, height: number}} Area in CSS pixels from the canvas's top left
 *
 * @typedef {object} Layout where the page's own parts are
 * @property {Area} bounds what a notch and an on-screen keyboard leave
 * @property {Area} inner what the bars leave of that, for the script's screen objects
 * @property {Area[]} bars
 * @property {Area[]} panels that the visitor has opened
 * @property {Area} notices only its size counts
 * @property {number} em of the page's text
 * @property {boolean} isChatting
 *
 * @typedef {object} State Replaced whenever it changes. Members that have not changed keep their identity.
 * @property {"connecting" | "arriving" | "present" | "turnedAway"} presence
 * @property {boolean} hasBeenPresent so that "connecting" means reconnecting
 * @property {?string} trouble why they are not present
 * @property {string} title
 * @property {{done: number, total: number}} loading assets
 * @property {number} user their own id; 0 until admitted
 * @property {Person[]} people themselves among them
 * @property {?string} question for `answer`; it outlasts the host's question while they may be typing
 * @property {string[]} choices the question's, for `chooseAnswer`; none if the answer is typed
 * @property {?string} questionNote why it cannot be answered at present
 * @property {string} answer their draft
 * @property {?string} link awaits the action "open_link" or "refuse_link"
 * @property {?string} fault in the script, for an admin
 * @property {?{text: string, failed: boolean}} outcome of what they last asked for, for as long as it should show
 * @property {number} pending edits not yet saved
 * @property {boolean} walks
 * @property {import('./touch.js').Game} game
 * @property {boolean} locksPointer for mouse look
 * @property {string} cursor the CSS cursor for what the pointer is on, or empty
 * @property {Record<ActionList, Action[]>} actions
 * @property {{notices: Area, conversation: Area}} places clear of the script's objects; empty where there is no room
 * @property {import('./mirrors.js').Mirrors} mirrors the script's controls
 * @property {import('./mirrors.js').Focus} focus
 * @property {Item[]} palette
 * @property {?Hand} hand null unless they are building
 * @property {?{kind: DetailKind, question: string, text: string}} detail awaits `setDetail` or the action "cancel"
 *
 * @typedef {object} News
 * @property {"chat" | "private" | "tell" | "notice" | "question" | "link" | "done" | "failed"} kind
 * @property {number} user who spoke, or 0
 * @property {string} name theirs
 * @property {string} color theirs
 * @property {string} to the name of whoever a private message is for
 * @property {string} text
 *
 * @typedef {object} Events
 * @property {State} state
 * @property {News} news
 * @property {string} secret to keep, and to offer first at the next `join`
 * @property {string} remembered before each `secret`: a stand-in for it that brings no roles
 * @property {string} token the invitation's, when it has been replaced
 * @property {{kind: "chat" | "answer" | "help", text: string}} open a key has asked for that part of the page
 * @property {void} frame after each step of the world, drawn or not
 * @property {void} leave
 * @property {Error} crash the viewer has stopped for good
 */

/** In milliseconds: how often a world that shows nothing new is stepped, and how late a frame may be. */
const IDLE_GAP = 50;
export const LONGEST_GAP = 250;

/** @template {Events} [Heard=Events] */
export class Engine {
  /** Empty until it starts. @type {State} */
  state = /** @type {State} */ ({});

  /** The Emscripten module, and the address of the C `tr_web_visit`, for exported functions that take one. */
  viewer;
  visit;

  /** While it is set, no frames run. Call `wake` after clearing it. */
  isResting = false;

  #canvas;
  #stepInC;
  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();
  #animation = 0;
  #idleTimer = 0;
  #lateTimer = 0;
  #isRunning = false;

  /**
   * Throws an Error named "NoWebGL" where there is no WebGL 2.
   * @param {any} viewer
   * @param {HTMLCanvasElement} canvas
   * @param {{quality?: ?string, radar?: boolean}} options
   * @param {(options: number, size: number) => number} open the export that makes the visit
   * @param {(visit: number, mayDraw: boolean) => boolean} step the one that moves it on, and says whether it is busy
   */
  constructor(viewer, canvas, options, open, step) {
    this.viewer = viewer;
    this.#canvas = canvas;
    this.#stepInC = step;
    viewer.offered = new Map();
    canvas.id ||= "world";
    const opening = { canvas: `#${canvas.id}`, quality: options.quality ?? "auto", radar: options.radar ?? true };
    this.visit = this.withJson(opening, open);
    if (!this.visit) throw Object.assign(new Error("This browser has no WebGL 2."), { name: "NoWebGL" });
    const noteFocus = () => this.#send("focus", { on: document.hasFocus() && !document.hidden });
    addEventListener("focus", noteFocus);
    addEventListener("blur", noteFocus);
    document.addEventListener("visibilitychange", noteFocus);
    document.addEventListener("resume", () => this.wake());
  }

  /**
   * @template {keyof Heard & string} Name
   * @param {Name} name
   * @param {(value: Heard[Name]) => void} listener
   * @returns {() => void} stops listening
   */
  on(name, listener) {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  get isRunning() {
    return this.#isRunning;
  }

  /** Once the module has a visitor: takes input, and runs frames. */
  start() {
    this.#isRunning = true;
    this.#readReport();
    this.step(false);
    this.wake();
  }

  leave() {
    this.#isRunning = false;
    this.emit("leave");
  }

  // Each method that returns a flag gives false if nothing was done; `state.outcome` may then say why.

  /** Chat, or a command that starts with a slash. @param {string} text */
  say(text) {
    return this.#send("say", { text });
  }

  /** An empty text passes. @param {string} text */
  answer(text) {
    return this.#send("answer", { text });
  }

  /** @param {number} index among `state.choices` */
  chooseAnswer(index) {
    return this.#send("chooseAnswer", { index });
  }

  /** It stands until the next, and `state.places` follows. @param {Layout} layout */
  layOut(layout) {
    this.#send("layout", layout);
  }

  /** What they have typed so far, so that it is kept if the question goes. @param {string} text */
  draftAnswer(text) {
    this.#send("draftAnswer", { text });
  }

  /** @returns {?object} all that is begun and not saved, for `restore`; null once they have left */
  drafts() {
    return this.#isRunning ? JSON.parse(this.viewer.UTF8ToString(this.viewer._tr_web_drafts(this.visit))) : null;
  }

  /** @param {object} drafts the same user's, from an earlier page */
  restore(drafts) {
    this.#send("restore", drafts);
  }

  /** Does what a click on that action's button does, if it applies. @param {string} id */
  act(id) {
    return this.#send("act", { id });
  }

  /** For an action that lasts as long as its button is down. @param {string} id @param {boolean} down */
  hold(id, down) {
    return this.#send("hold", { id, down });
  }

  /**
   * For dialogs, whose keys must not reach the world.
   * @param {string} code a KeyboardEvent's
   * @returns {string} the id of the action that this key would do, or ""
   */
  actionForKey(code) {
    return this.viewer.ccall("tr_web_action_for_key", "string", ["number", "string"], [this.visit, code]);
  }

  /**
   * Walks, builds and reaches the script as on the desktop. Leave out repeats, and keys typed into a field.
   * @param {string} code a KeyboardEvent's
   * @param {boolean} down
   * @returns {boolean} whether the viewer knows that key
   */
  key(code, down) {
    return this.#send("key", { code, down });
  }

  /** When a field takes the keyboard. */
  releaseKeys() {
    this.#send("release");
  }

  /**
   * Tells of sticks, gamepads, the buttons for the script's keys and a locked pointer, as game_input.c reads them.
   * @param {"stick" | "key" | "gamepads" | "motion" | "button" | "freed"} event
   */
  play(event, fields = {}) {
    return this.#send("play", { event, ...fields });
  }

  /**
   * Places are in CSS pixels from the canvas's top left. A press and a release with little between is a click; while
   * building, button 0 places and button 2 selects.
   * @param {number} x @param {number} y @param {number} button a PointerEvent's
   * @param {number} reach how far a finger may miss what it drags
   */
  pointerDown(x, y, button = 0, reach = 0) {
    const slop = reach / this.#canvas.clientHeight;
    this.#point("button", x, y, { button: button + 1, down: true, slop });
  }

  /** @param {number} x @param {number} y */
  pointerUp(x, y, button = 0) {
    this.#point("button", x, y, { button: button + 1, down: false });
  }

  /** Hovers, or looks around while a button is down. @param {number} x @param {number} y */
  pointerMove(x, y) {
    this.#point("move", x, y);
  }

  /** It has left the canvas, or its press is not to be a click, as when a second finger lands. */
  pointerCancel() {
    this.#send("leave");
  }

  /** Looks around with no pointer. @param {number} dx @param {number} dy CSS pixels */
  drag(dx, dy) {
    this.#point("drag", dx, dy);
  }

  /** @param {number} notches positive goes nearer */
  wheel(notches) {
    this.#send("wheel", { notches });
  }

  /** @param {number} ratio of the fingers' distance to what it was at the last call */
  pinch(ratio) {
    this.wheel(6 * Math.log(ratio));
  }

  /** @param {{event: string}} what was done to one of `state.mirrors`, as mirrors.c reads it */
  workMirror(what) {
    return this.#send("mirror", what);
  }

  /** Sets `state.detail` if the item needs one. @param {number} item */
  choose(item) {
    return this.#send("choose", { item });
  }

  /** @param {string} text */
  setDetail(text) {
    return this.#send("detail", { text });
  }

  /** Makes it the source of the model in hand. It is uploaded by the action "place". @param {File} file */
  async useModel(file) {
    return this.#send("model", await this.#offer("model", file));
  }

  /** Uploads it as their avatar. @param {File} file */
  async wear(file) {
    return this.#send("wear", await this.#offer("wear", file));
  }

  /**
   * @returns {{position: ?number[], yaw: number, objects: number, drawings: number, memory: number, radar: Area,
   *     onScreen: Area[]}} where their avatar stands and looks, what the viewer holds (`memory` is bytes in use), and
   *     where the radar and the script's screen objects are
   */
  measure() {
    return JSON.parse(this.viewer.UTF8ToString(this.viewer._tr_web_measure(this.visit)));
  }

  /** @param {string} use @param {File} file */
  async #offer(use, file) {
    const source = `${use}/${file.name}`;
    const fits = file.size <= this.viewer._tr_web_largest_upload();
    if (fits) {
      const bytes = new Uint8Array(await file.arrayBuffer());
      for (const earlier of this.viewer.offered.keys()) {
        if (earlier.startsWith(`${use}/`)) this.viewer.offered.delete(earlier);
      }
      this.viewer.offered.set(source, bytes);
    }
    return { source, size: file.size };
  }

  /** @param {object} value @param {(address: number, size: number) => number} call */
  withJson(value, call) {
    // Half of a surrogate pair would be escaped, where the encoder mends it.
    const mend = (/** @type {string} */ _, /** @type {unknown} */ member) =>
      typeof member === "string" ? member.replace(/[\p{Cs}\0]/gu, "\ufffd") : member;
    return lend(this.viewer, new TextEncoder().encode(JSON.stringify(value, mend)), call);
  }

  /** @param {string} type */
  #send(type, fields = {}) {
    if (!this.#isRunning) return false;
    const isDone = this.withJson({ type, ...fields }, (at, size) => this.viewer._tr_web_send(this.visit, at, size));
    this.#readReport();
    this.wake();
    return Boolean(isDone);
  }

  /** @param {string} type @param {number} x @param {number} y */
  #point(type, x, y, fields = {}) {
    const { clientWidth, clientHeight } = this.#canvas;
    this.#send(type, { x: x / clientWidth, y: y / clientHeight, ...fields });
  }

  /** @param {string} name @param {unknown} [value] */
  emit(name, value) {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(value);
      } catch (error) {
        reportError(error);
      }
    }
  }

  #readReport() {
    const address = this.viewer._tr_web_report(this.visit);
    if (!address) return;
    const { state, events } = JSON.parse(this.viewer.UTF8ToString(address));
    if (Object.keys(state).length) {
      this.state = { ...this.state, ...state };
      this.emit("state", this.state);
    }
    for (const { name, value } of events) this.emit(name, value);
  }

  wake() {
    if (!this.#isRunning || this.#animation) return;
    this.#animation = requestAnimationFrame(() => {
      this.#animation = 0;
      this.step(true);
    });
  }

  /** @param {boolean} mayDraw */
  step(mayDraw) {
    if (!this.#isRunning || this.isResting) return;
    let isBusy;
    try {
      isBusy = this.#stepInC(this.visit, mayDraw);
    } catch (error) {
      this.crash(error);
      return;
    }
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#lateTimer);
    this.#lateTimer = setTimeout(() => this.step(false), LONGEST_GAP);
    if (isBusy) this.wake();
    else this.#idleTimer = setTimeout(() => this.wake(), IDLE_GAP);
    this.#readReport();
    this.emit("frame");
  }

  /** @param {unknown} error */
  crash(error) {
    this.leave();
    this.emit("crash", error);
    reportError(error);
  }
}
