// Hosts on loopback and pages in headless Chromium. Whatever a test file starts here ends with that file.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export { sleep };
export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = path.resolve(root, process.env.TROUPE_BUILD ?? "build");
export const troupe = path.join(build, "troupe");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "troupe-web-"));

/** A name for loopback that the browser takes for another machine's, and so grants no secure context. */
export const ELSEWHERE = "classroom.test";

const PATIENCE_MS = 90_000;
const environment = { ...process.env, XDG_DATA_HOME: `${scratch}/data`, XDG_CACHE_HOME: `${scratch}/cache` };
const programs = [];
let browser;
let hosts = 0;

after(async () => {
  await (await browser)?.close();
  for (const program of programs.reverse()) await program.stop();
  fs.rmSync(scratch, { recursive: true, force: true });
});

/** Writes a file in the scratch folder, and gives its path. */
export function writeFile(name, content) {
  const file = path.join(scratch, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

export function findProgram(...names) {
  const folders = [...process.env.PATH.split(path.delimiter), "/usr/sbin", path.join(build, "tools")];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH`);
  return found;
}

/** Asks until the answer is truthy, and gives it. */
export async function waitFor(ask, what = String(ask)) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for: ${what}`);
}

/** Starts a program in the background. `lines` and `errors` gather its standard output and error. */
export function launch(command, args, env = {}) {
  const child = spawn(command, args, { cwd: scratch, env: { ...environment, ...env } });
  const ended = once(child, "close");
  const program = {
    child,
    lines: [],
    errors: [],
    /** The next line of output that matches, after the last that this gave. */
    async next(pattern = /^/) {
      for (;;) {
        await waitFor(() => linesRead < program.lines.length || hasEnded, `${pattern} from ${command}`);
        if (linesRead === program.lines.length) throw new Error(`${command} ended: ${program.errors.join("\n")}`);
        const line = program.lines[linesRead++];
        if (pattern.test(line)) return line;
      }
    },
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await ended;
    },
  };
  let linesRead = 0;
  let hasEnded = false;
  child.on("close", () => (hasEnded = true));
  readline.createInterface(child.stdout).on("line", (line) => program.lines.push(line));
  readline.createInterface(child.stderr).on("line", (line) => program.errors.push(line));
  programs.push(program);
  return program;
}

/**
 * Hosts a file or a bundled scene. Gives what `launch` does, with `url` (the invitation), `admin` (the latest link), `base`,
 * `port` and `data`. To restart it, stop it and start another with its `port` and `data`.
 */
export async function startHost(script, { port = 0, data = `host${++hosts}.world`, args = [], program = troupe } = {}) {
  const host = launch(program, ["host", script, "--listen", `127.0.0.1:${port}`, "--data", data, ...args]);
  const url = (await host.next(/^listening on /)).split(" ").pop();
  const latestAdminLink = () => host.errors.findLast((line) => line.includes("admin link"))?.split(" ").pop();
  await waitFor(latestAdminLink);
  Object.defineProperty(host, "admin", { get: latestAdminLink });
  return Object.assign(host, { url, data, base: url.split("#")[0], port: Number(new URL(url).port) });
}

export function hostScript(text, options) {
  return startHost(writeFile(`world${++hosts}.tcl`, text), options);
}

/** The link with a query, such as `{ name: 'Kit' }`, at low quality unless that says otherwise. */
export function withQuery(link, query = {}) {
  const url = new URL(link);
  url.search = new URLSearchParams({ quality: "low", ...query });
  return url.href;
}

export function browserOptions() {
  return {
    executablePath: process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome"),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${ELSEWHERE} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  };
}

/** A browser of its own, whose profile is that folder, with its back-forward cache on. Close it when done. */
export async function openProfile(folder) {
  const context = await chromium.launchPersistentContext(folder, {
    ...browserOptions(),
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    viewport: { width: 640, height: 360 },
  });
  context.setDefaultTimeout(PATIENCE_MS);
  return context;
}

/**
 * Opens the address in a new profile, and gives Playwright's page, whose `problems` gathers console errors, exceptions
 * and breaches of the content security policy. `prepare` is given the page before it loads; other options are the
 * profile's. Close it when done, since drawing in software is costly.
 */
export async function openPage(url, { prepare, ...options } = {}) {
  browser ??= chromium.launch(browserOptions());
  const context = await (await browser).newContext({ viewport: { width: 640, height: 360 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = Object.assign(await context.newPage(), { problems: [] });
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("pageerror", (error) => page.problems.push(error.stack ?? String(error)));
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) =>
      console.error(`${event.violatedDirective} refused ${event.blockedURI}`),
    ),
  );
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Flicks a finger upwards from the middle of the element. The events carry their times, so a slow machine is as quick. */
export async function flick(page, element) {
  const input = await page.context().newCDPSession(page);
  const { x, y, width, height } = await element.boundingBox();
  const types = ["touchStart", "touchMove", "touchMove", "touchMove", "touchMove", "touchEnd"];
  const start = Date.now() / 1000;
  const send = (type, i) => {
    const touchPoints = type === "touchEnd" ? [] : [{ x: x + width / 2, y: y + height / 2 - 30 * i }];
    return input.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + i / 100 });
  };
  for (const [i, type] of types.entries()) await send(type, i);
}
