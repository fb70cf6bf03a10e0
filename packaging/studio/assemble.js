// Puts the studio's parts together in one flat folder, with the service worker that keeps them for use offline.
//   usage: node assemble.js FOLDER PART...
// A part that is a script in examples/ or scenes/ becomes an example, and any other is copied.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const WORKER = "runtime/platform/studio/offline/service_worker.js";

function describeExample(path) {
  const text = readFileSync(path, "utf8");
  const name = basename(path, ".tcl");
  return {
    name,
    kind: path.startsWith("scenes/") ? "scene" : "example",
    title: name[0].toUpperCase() + name.slice(1),
    about: text.match(/^# (.*)/)?.[1] ?? "",
    main: basename(path),
    files: { [basename(path)]: text },
    assets: {},
  };
}

function bundleWorker(core, rest) {
  const hash = createHash("sha256");
  for (const [name, bytes] of [...core, ...rest]) hash.update(`${name} ${bytes.length}\n`).update(bytes);
  const files = { version: hash.digest("hex").slice(0, 16), core: [...core.keys()], rest: [...rest.keys()] };
  const options = ["--bundle", "--format=iife", "--target=es2022", "--minify", "--log-level=warning"];
  return execFileSync("esbuild", [WORKER, ...options, `--define:STUDIO_FILES=${JSON.stringify(files)}`]);
}

const [folder, ...parts] = process.argv.slice(2);
const isExample = (path) => /^(examples|scenes)\//.test(path);
const core = new Map(parts.filter((path) => !isExample(path)).map((path) => [basename(path), readFileSync(path)]));
const rest = new Map();
core.set("examples.json", JSON.stringify(parts.filter(isExample).map(describeExample)));
core.set("folder.json", "null");
if (existsSync(WORKER)) core.set(basename(WORKER), bundleWorker(core, rest));

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const [name, bytes] of [...core, ...rest]) writeFileSync(join(folder, name), bytes);
