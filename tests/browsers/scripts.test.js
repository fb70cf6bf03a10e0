// tests/script, run in Chromium by the player's WebAssembly. SCRIPTS=PATTERN chooses some of its files.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { build, openPage, root, scratch, troupe } from "../web/harness.js";

const FOLDERS = ["lib", "tests", "packaging/assets", "docs"];
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

function pageFiles() {
  const paths = FOLDERS
    .flatMap((folder) => fs.readdirSync(root + folder, { recursive: true }).map((name) => path.join(root, folder, name)))
    .filter((file) => fs.statSync(file).isFile() && !file.includes("/docs/pictures/"));
  const tcltest = execFileSync("tclsh8.6", { input: "puts [lindex [package ifneeded tcltest [package require tcltest]] end]" });
  return [
    ...paths.map((file) => [file, fs.readFileSync(file, "base64")]),
    ["/tests/tcltest.tm", fs.readFileSync(String(tcltest).trim(), "base64")],
    ["/tests/help.md", execFileSync(troupe, ["help", "--markdown"], { encoding: "base64" })],
  ];
}

/** The page's scratch folder is /movie. */
function cook({ location, asTerrain, files }) {
  const folder = path.join(scratch, "movie");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(scratch + name), { recursive: true });
    fs.writeFileSync(scratch + name, text, "base64");
  }
  const words = [`${build}/troupe-import`, asTerrain ? "terrain" : "model", location.replace(/^\/movie\//, "")];
  const env = { ...process.env, XDG_CACHE_HOME: `${scratch}/cache` };
  const { status, stdout, stderr } = spawnSync(`${build}/tests/support/cook`, words, { cwd: folder, env, maxBuffer: Infinity });
  return status === 0 ? [200, stdout.toString("base64")] : [422, String(stderr).replace(/^cannot load ".*?": /, "")];
}

async function answer(request) {
  const { pathname } = new URL(request.url, "http://localhost");
  if (pathname === "/") return [200, '<!doctype html><canvas id="canvas"></canvas><script src="headless.js"></script>'];
  if (pathname === "/files") return [200, files];
  if (pathname === "/cook") return cook(await json(request));
  const file = pathname.startsWith("/headless.") ? `${build}/tests/browsers${pathname}` : path.join(root, pathname);
  return path.extname(file) in TYPES && fs.existsSync(file) ? [200, fs.readFileSync(file)] : [404, ""];
}

const files = JSON.stringify(pageFiles());
const server = http.createServer(async (request, reply) => {
  const [status, body] = await answer(request);
  reply.writeHead(status, { "Content-Type": TYPES[path.extname(request.url)] ?? "text/html; charset=utf-8" }).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());

const names = fs.readdirSync(`${root}tests/script`, { recursive: true });
for (const name of names.filter((name) => name.endsWith(".test") && name.match(process.env.SCRIPTS ?? ""))) {
  test(name, async (t) => {
    const page = await openPage(`http://127.0.0.1:${server.address().port}/`);
    t.after(() => page.context().close());
    const { status, stdout, stderr } = await page.evaluate(
      async (paths) => (await import("/tests/browsers/scripts/page.js")).runTestFile(...paths),
      [`${root}tests/script/${name}`, `${root}lib`],
    );
    const [, passed, skipped, failed] = stdout.match(/Passed\t(\d+)\tSkipped\t(\d+)\tFailed\t(\d+)/) ?? [];
    t.diagnostic(`${passed} passed, ${skipped} skipped`);
    assert.ok(status === 0 && passed > 0 && failed === "0", stdout + stderr);
  });
}
