// `troupe export --data`: the whole stored world goes in, and its file is left as it was.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { scratch, troupe, writeFile } from "./harness.js";

const run = (program, ...words) => execFileSync(program, words, { cwd: scratch, encoding: "utf8" });

test("an export has the builds that are far from the spawn and the camera, and changes nothing", () => {
  writeFile("world.tcl", "SetWorld; Persist visits 0; incr visits");
  run(troupe, "run", "world.tcl", "--headless", "--frames", "1", "--data", "far.world");
  const spec = JSON.stringify({ what: "sign", at: [64010, 0, 10], text: "The far shore" });
  run("sqlite3", "far.world", `INSERT INTO builds VALUES (1, 1, 1000, 0, 64009, 9, 64011, 11, '${spec}', NULL)`);
  const stored = fs.readFileSync(path.join(scratch, "far.world"));
  run(troupe, "export", "world.tcl", "--data", "far.world", "--duration", "0.2", "-o", "site");
  assert.ok(fs.readFileSync(path.join(scratch, "site/film.reel")).includes("The far shore"));
  assert.deepEqual(fs.readFileSync(path.join(scratch, "far.world")), stored);
});
