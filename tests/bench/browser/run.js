// The swarm in one Chromium: Troupe's player beside three.js. Each round runs every case, so that whatever else the machine
// is doing falls on all of them alike.
//   usage: node run.js BUILD        env: ROUNDS (5), FRAMES (60), SHOTS (a folder for each case's last picture)
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const COUNT = 10_000;
const CASES = {
  troupe: "Troupe",
  undrawn: "Troupe before drawing",
  instanced: "three.js, one instanced mesh",
  meshes: "three.js, a mesh for each cube",
};
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".tcl": "text/plain" };

const root = fileURLToPath(new URL("../../..", import.meta.url));
const build = path.resolve(process.argv[2] ?? "build");
const { ROUNDS = 5, FRAMES = 60, SHOTS, CHROMIUM } = process.env;

function serve(request, reply) {
  const { pathname } = new URL(request.url, "http://localhost");
  const file = path.join(pathname.startsWith("/live/") ? build : root, pathname);
  const type = fs.existsSync(file) && TYPES[path.extname(file)];
  reply.writeHead(type ? 200 : 404, { "Content-Type": type || "text/plain" }).end(type ? fs.readFileSync(file) : "");
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Processor time of the page's thread, which does everything up to the GL calls. Another process draws. */
async function threadSeconds(session) {
  return (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
}

async function measure(browser, address, name) {
  const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  await page.goto(address);
  const play = await page.evaluateHandle(async (given) => (await import("./swarm.js")).setUp(...given), [name, COUNT]);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const before = await threadSeconds(session);
  const times = await play.evaluate((play, frames) => play(frames), Number(FRAMES));
  const thread = (1000 * ((await threadSeconds(session)) - before)) / times.length;
  if (SHOTS) {
    const picture = await play.evaluate((play) => play(1) && document.querySelector("canvas").toDataURL());
    fs.writeFileSync(path.join(SHOTS, `${name}.png`), picture.split(",")[1], "base64");
  }
  await page.close();
  return { frame: median(times), thread };
}

function printRatio(rounds, figure, own, peer) {
  const ratios = rounds.map((round) => round[peer][figure] / round[own][figure]);
  const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2));
  console.log(`${figure === "frame" ? "Frame" : "Page's thread"}: ${CASES[own]} is ${middle} times as fast as ${CASES[peer]} (${least} to ${most})`);
}

const server = http.createServer(serve);
await once(server.listen(0, "127.0.0.1"), "listening");
const address = `http://127.0.0.1:${server.address().port}/tests/bench/browser/swarm.html`;
const browser = await chromium.launch({
  executablePath: CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
try {
  const rounds = Array.from({ length: Number(ROUNDS) }, () => ({}));
  for (const round of rounds) for (const name in CASES) round[name] = await measure(browser, address, name);
  for (const [name, title] of Object.entries(CASES)) {
    const [frame, thread] = ["frame", "thread"].map((figure) => median(rounds.map((round) => round[name][figure])).toFixed(1));
    console.log(`swarm 10k in Chromium, ${title}: ${frame} ms a frame, and ${thread} ms of processor time on the page's thread`);
  }
  printRatio(rounds, "frame", "troupe", "instanced");
  printRatio(rounds, "thread", "undrawn", "meshes");
  printRatio(rounds, "thread", "troupe", "meshes");
} finally {
  await browser.close();
  server.close();
}
