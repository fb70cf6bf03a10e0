// The running scene, as the studio's page sees it. Every text that comes from here may be a stranger's: show it as text.

/**
 * @typedef {object} Project
 * @property {string} id A project with another id gets a new frame, so that nothing of the last one is left.
 * @property {string} title
 * @property {string} script The path of the file to run.
 * @property {Map<string, Uint8Array>} files Every file as it is stored, pictures and sounds too. Keep a file's array
 *   while it is unchanged: only arrays that are new to the scene are sent and decoded.
 * @property {(path: string) => Promise<Uint8Array | null>} [cook] Gives a file in Troupe's own format, or null. It is asked
 *   for what the browser cannot decode, such as a model, and for an example's assets, which need not be in `files`.
 * @property {{read: () => Promise<any>, write: (changes: any) => Promise<void>}} [data] Keeps what the script stores with
 *   `Persist`: an IndexedDbBackend. Without it, that lasts until another project is run.
 */

/**
 * @typedef {object} Resources
 * @property {(name: string) => Promise<Uint8Array>} player A file of build/live/, or "frame.js", which is scene/frame.js
 *   bundled as a classic script.
 * @property {(name: string) => Promise<Uint8Array | null>} bundled A file of lib/assets/, such as "robot.gltf", cooked; or null.
 */

/** @typedef {{file: string | null, line: number | null, message: string}} Finding `file` is a key of the project's files. */
/** @typedef {{id: number, name: string, kind: string, parts: number}} SceneObject `name` may be empty. */
/** @typedef {{name: string, value: string, notable: boolean}} Property `notable` is false for a default value. */
/** @typedef {{id: number, path: string, kind: string, ancestors: number[], properties: Property[]}} Description */

/**
 * What `troupe help --json` prints. Help marks code with backquotes.
 * @typedef {object} CommandTable
 * @property {{name: string, alias?: string, group: string, usage: string, help: string, example: string, takesProperties: boolean,
 *   parameters: {name: string, type: string, words: number, optional: boolean, choices?: string[]}[],
 *   options: {name: string, type: string, choices?: string[]}[]}[]} commands
 * @property {{name: string, help: string, type: string, choices?: string[]}[]} properties Each name starts with "-", as an option's does.
 * @property {{name: string, usage: string, help: string, example: string, filters: string[], fields: string[]}[]} events
 * @property {string[]} keys
 * @property {string[]} colors The names that a value of the type "color" may have.
 */

/**
 * Its events are CustomEvents, with these details:
 * - "fault", a Finding: a run failed, or was stopped for taking too much time or memory.
 * - "output", {text: string, isError: boolean}: a line that the script printed.
 * - "answer", {text: string, failed: boolean}: a command given to `evaluate` has ended.
 * - "pick", {id: number}: an object was clicked while inspecting; 0 for none.
 * - "moved", {command: string}: an object was dragged while inspecting, and this command puts it there.
 * - "halt", a Finding: as "fault", which comes too, but the player had to be started again. Until the script is edited, run it
 *   only when the user asks.
 * - "trouble", {text: string}: the project's data cannot be stored; empty once it can again.
 * - "rerun": Ctrl+Enter was pressed in the scene.
 *
 * Methods reject with an Error whose message is a sentence for the user.
 */
export class Scene extends EventTarget {
  /**
   * @param {HTMLElement} container The scene's frame fills it.
   * @param {Resources} resources
   */
  constructor(container, resources) {
    super();
    this.container = container;
    this.resources = resources;
  }

  /**
   * Runs the top level on a new stage, and shows that if it goes well; else the last good scene plays on. Of calls that
   * pile up, only the last is run, and all get its result.
   * @type {(project: Project) => Promise<{ok: boolean, fault: Finding | null}>} Settles once the new picture is drawn.
   */
  run = unavailable;

  /** @type {() => Promise<void>} Ends the script. */
  stop = unavailable;

  /** @type {(project: Project) => Promise<Finding[]>} What `troupe check` finds. It leaves the scene alone. */
  check = unavailable;

  /** @type {(command: string) => Promise<boolean>} False, with nothing run, if a brace or quote is still open. */
  evaluate = unavailable;

  /** @type {() => Promise<void>} Ends the commands given to `evaluate` that are still waiting. */
  interrupt = unavailable;

  /** @type {(typed: string) => Promise<{start: number, words: string[]}>} What could replace `typed` from `start` on. */
  complete = unavailable;

  /** @type {(parent?: number) => Promise<{objects: SceneObject[], total: number}>} An object's first 500 parts, or the roots. */
  objects = unavailable;

  /** @type {(id: number) => Promise<Description | null>} Null if the object is gone. */
  describe = unavailable;

  /** @type {(id: number, name: string, value: string) => Promise<string>} Sets a property, and gives the command that does so. */
  setProperty = unavailable;

  /** @type {(on: boolean, id?: number) => Promise<void>} While on, clicks choose and drag objects; `id` is outlined. */
  inspect = unavailable;

  /** @type {(paused: boolean) => Promise<void>} */
  pause = unavailable;

  /** @type {() => Promise<Blob>} A PNG. */
  picture = unavailable;

  /** @type {(options: {seconds: number, signal?: AbortSignal}) => Promise<Blob>} Records the scene as it plays, with its sound. The
   * signal ends the film early. The blob's type is video/webm or video/mp4. */
  film = unavailable;

  /** @type {(project: Project) => Promise<Blob>} One HTML file, as `troupe export --live` writes it. */
  livePage = unavailable;
}

const unavailable = () => Promise.reject(new Error("The player has not been built."));
