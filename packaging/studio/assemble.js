// Puts the studio together in one flat folder, with the service worker that keeps it for use offline.
//   usage: node packaging/studio/assemble.js FOLDER SAMPLES_PAGE FILE...
// SAMPLES_PAGE is a live page that has all of lib/assets/. Each FILE is copied.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { licencesOf } from "./licences.js";

const WORKER = "runtime/platform/studio/offline/service_worker.js";

const [folder, samplesPage, ...copies] = process.argv.slice(2);
/** By name: what the studio needs to start, and what it fetches only when that is chosen. */
const core = new Map(copies.map((file) => [path.basename(file), fs.readFileSync(file)]));
const rest = new Map(["formulas.js", "gltf-reader.js", "gltf-reader.wasm"].map((name) => [name, core.get(name)]));
for (const name of rest.keys()) core.delete(name);

/** Gives the blob of each sample's name. A room file is raw, and the others are cooked. */
function addSamples() {
  const page = fs.readFileSync(samplesPage, "utf8");
  const { files, assets, terrains } = JSON.parse(page.match(/id="manifest">(.*?)<\/script>/s)[1]);
  const samples = {};
  for (const [location, blob] of Object.entries({ ...files, ...terrains, ...assets })) {
    if (path.basename(path.dirname(location)) !== "assets") continue;
    samples[path.basename(location)] = blob;
    rest.set(blob, fs.readFileSync(path.join(path.dirname(samplesPage), blob)));
  }
  return samples;
}

function addExample(script, kind) {
  let text = fs.readFileSync(script, "utf8");
  if (kind === "starter") text = text.replace(/ `troupe .*/, ""); // the studio has no command line
  const name = path.basename(script, ".tcl");
  const main = kind === "starter" ? "main.tcl" : `${name}.tcl`;
  const comment = text.match(/^(# \S.*\n)*/)[0].replaceAll("\n#", "").slice(2);
  const example = { name, kind, about: comment.match(/^.*?[.!?](?=\s)/)?.[0] ?? comment.trim(), main, files: { [main]: text } };
  const picture = `packaging/studio/pictures/${script.replace(/tcl$/, "jpg")}`;
  if (fs.existsSync(picture)) rest.set((example.picture = `${name}.jpg`), fs.readFileSync(picture));
  return example;
}

/** Without the reader of terrain files, which `make terrain` adds, an elevation grid cannot be cooked. */
function canPlay(script, samples) {
  const grid = fs.readFileSync(script, "utf8").match(/LoadTerrain (\S+)/)?.[1];
  if (!grid || grid in samples) return true;
  console.log(`The studio lacks ${script}, since ${grid} could not be cooked; \`make terrain web\` adds it.`);
  return false;
}

function addExamples(samples) {
  const add = (place, kind) =>
    fs
      .readdirSync(place)
      .sort()
      .map((name) => `${place}/${name}`)
      .filter((script) => script.endsWith(".tcl") && canPlay(script, samples))
      .map((script) => addExample(script, kind));
  return [addExample("lib/starter.tcl", "starter"), ...add("examples", "example"), ...add("scenes", "scene")];
}

function bundleWorker() {
  const hash = createHash("sha256");
  for (const [name, bytes] of [...core, ...rest]) hash.update(`${name} ${bytes.length}\n`).update(bytes);
  const files = { version: hash.digest("hex").slice(0, 16), core: [...core.keys()], rest: [...rest.keys()] };
  const options = ["--bundle", "--format=iife", "--target=es2022", "--minify", "--log-level=warning"];
  return execFileSync("esbuild", [WORKER, ...options, `--define:STUDIO_FILES=${JSON.stringify(files)}`]);
}

const samples = addSamples();
core.set("samples.json", JSON.stringify(samples));
core.set("folder.json", "null");
core.set("examples.json", JSON.stringify(addExamples(samples)));
rest.set("licences.txt", licencesOf(copies.map((file) => `${file}.meta`).filter(fs.existsSync)));
rest.set(path.basename(WORKER), bundleWorker());

fs.rmSync(folder, { recursive: true, force: true });
fs.mkdirSync(folder, { recursive: true });
for (const [name, bytes] of [...rest, ...core]) fs.writeFileSync(path.join(folder, name), bytes);
