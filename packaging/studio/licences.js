// The licences of all that the studio holds.
import fs from "node:fs";

/** What is linked into the player or the glTF reader, and the Debian package that has its copyright file. */
const LINKED = {
  Tcl: "tcl8.6-dev",
  libcsv: "libcsv-dev",
  ODE: "libode-dev",
  SQLite: "libsqlite3-dev",
  tinygltf: "libtinygltf-dev",
  "JSON for Modern C++": "nlohmann-json3-dev",
  Draco: "libdraco-dev",
  meshoptimizer: "libmeshoptimizer-dev",
  jsmn: "libjsmn-dev",
  "Emscripten and its C and C++ libraries": "emscripten",
};

function npmPackagesIn(metafile) {
  const inputs = Object.keys(JSON.parse(fs.readFileSync(metafile, "utf8")).inputs);
  return inputs.flatMap((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
}

function npmLicence(folder) {
  const { name, version } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
  const file = fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} has no licence file`);
  return [`${name} ${version}`, `${folder}/${file}`];
}

/** Given esbuild's metafiles, which list what went into each bundle. */
export function licencesOf(metafiles) {
  const parts = [
    ["Troupe", "LICENSE"],
    ...[...new Set(metafiles.flatMap(npmPackagesIn))].sort().map(npmLicence),
    ...Object.entries(LINKED).map(([title, name]) => [title, `/usr/share/doc/${name}/copyright`]),
  ];
  return parts.map(([title, file]) => `${title}\n${"=".repeat(title.length)}\n\n${fs.readFileSync(file, "utf8")}`).join("\n\n");
}
