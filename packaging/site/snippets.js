// Finds which of the manual's snippets can be opened in the studio, by playing each one.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { deflateSync } from "node:zlib";

/** What a script cannot do in the studio, and what would only end its scene. */
const OUT_OF_REACH = /https?:\/\/|\b(exec|socket|package require|Screenshot)\b|\[open |^StopMovie/m;

/** The objects that a fragment may speak of without making them. */
const CAST = {
  "tank|turret": "CreateCube 3 1 5 -name tank -at {0 0.5 0} -color olivedrab\nCreateCube 1 1 2 -name turret -parent tank -at {0 1 0}",
  ball: "CreateSphere 1 -name ball -at {4 1 4} -color tomato",
  tree: "CreatePyramid 2 4 -tag tree -at {-5 0 4} -color forestgreen",
  crate: "CreateCube 1 1 1 -name crate -at {-3 0.5 -2} -color peru -mass 1",
  lamp: "AddPositionalLight 0 5 0 1 -name lamp",
  robot: "LoadModel robot.gltf -name robot -at {3 0 -3}",
  door: "CreateRoom 4 3 4 -at {0 0.01 -2}\nCreateDoor 1 2 -name door -at {0 0.01 0}",
  telescope: "CreateCylinder 0.2 0.3 2 -name telescope -at {0 1 0} -color goldenrod",
  moon: "CreateSphere 1 -name moon -at {-4 4 -8} -color ivory",
  intro: "AddMarker [CreateScore intro] 4 end",
};

function castFor(script) {
  const isNamed = (names) => new RegExp(`(?<!\\$)\\b(${names})\\b`).test(script);
  const isMade = (names) => new RegExp(`(-name|CreateScore) (${names})\\b`).test(script);
  return Object.entries(CAST).flatMap(([names, commands]) => (isNamed(names) && !isMade(names) ? [commands] : []));
}

/** A fragment gets a floor and a camera, so that there is something to see. */
function staged(script, cast = []) {
  const isOutdoors = /(Create|Load)Terrain/.test(script);
  const hasGround = isOutdoors || /CreateCube \d\d|Create(Forest|Water)|(Create|Load)Room/.test(script);
  const setting = [...cast];
  if (!/SetCameraPosition/.test(script)) {
    if (!hasGround) setting.unshift("CreateCube 40 1 40 -at {0 -0.5 0} -color darkseagreen -solid 1");
    setting.push(isOutdoors ? "SetCameraPosition 0 300 -400\nCameraPointAt 0 60 0" : "SetCameraPosition 0 4 10\nCameraPointAt 0 1 0");
  }
  return setting.length ? `# A setting for the example.\n${setting.join("\n")}\n\n# The example.\n${script}` : script;
}

/** In an empty folder, so that a snippet which needs the reader's own files fails. */
function plays(troupe, script) {
  if (OUT_OF_REACH.test(script)) return false;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "troupe-site-"));
  try {
    fs.writeFileSync(`${folder}/main.tcl`, script);
    const options = { cwd: folder, timeout: 60_000, env: { ...process.env, XDG_CACHE_HOME: `${folder}/cache` } };
    const { status, stderr } = spawnSync(troupe, ["run", "main.tcl", "--headless", "--frames", "10"], options);
    return status === 0 && !stderr.length;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * The least script that plays the snippet, or undefined if none does. `earlier` are the snippets that it may build on,
 * and `isStep` says that it always does, as in a tutorial.
 */
export function scriptFor(troupe, snippet, earlier, isStep) {
  const together = [...earlier, snippet].join("\n");
  const alone = [staged(snippet, castFor(snippet)), staged(snippet)];
  const land = "CreateTerrain\n";
  const choices = isStep ? [together] : [...alone, staged(together, castFor(together)), staged(land + snippet)];
  return [...new Set(choices)].find((script) => plays(troupe, script));
}

/** What follows the "#" of a link that opens the script in the studio. */
export function studioFragment(name, script) {
  const project = { name, main: "main.tcl", files: { "main.tcl": script } };
  return `project=1.${deflateSync(JSON.stringify(project)).toString("base64url")}`;
}
