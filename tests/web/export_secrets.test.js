// What `troupe export` leaves out of its folder, and how long it plays.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { scratch, troupe, writeFile } from "./harness.js";

test("an export holds only what is shown at some time, and has the length given though nothing moves", () => {
  writeFile(
    "quiz.tcl",
    `CreateGroup -name answers -visible 0 -label "Never labelled"
     CreateText "Never shown" -parent answers
     CreateImage leaf.png -parent answers
     PlaySound chime.ogg -parent answers
     CreateText "Shown later" -name hint -opacity 0
     SetObject hint -opacity 1 -over 0.5`,
  );
  const words = ["export", "quiz.tcl", "--duration", "3", "-o", "site"];
  assert.match(execFileSync(troupe, words, { cwd: scratch, encoding: "utf8" }), /3\.00 seconds/);
  const film = fs.readFileSync(path.join(scratch, "site/film.reel"));
  const texts = ["Never labelled", "Never shown", "Shown later"].filter((text) => film.includes(text));
  const assets = fs.readdirSync(path.join(scratch, "site")).filter((name) => name.endsWith(".asset"));
  assert.deepEqual({ texts, assets }, { texts: ["Shown later"], assets: [] });
});
