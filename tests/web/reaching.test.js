// The ways in which a browser reaches a host, and the policy that the page lives under.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";
import { find, pagePicture } from "./desktop.js";
import {
  ELSEWHERE,
  findProgram,
  hostScript,
  launch,
  openPage,
  root,
  scratch,
  troupe,
  waitFor,
  withQuery,
  writeFile,
} from "./harness.js";

// The texture is an asset, so it shows only if the page has found the way to those too.
const WORLD = `
    CreateCube 2 2 2 -at {0 0 -5} -unlit 1 -texture magenta.png
    on chat {name text} { puts "$name: $text" }
`;
const isMagenta = (r, g, b) => r > 240 && g < 15 && b > 240;

async function hostWorld(options) {
  const painter = writeFile("magenta.tcl", "SetStage -background magenta");
  await once(launch(troupe, ["render", painter, "-o", "magenta.png", "--size", "16x16"]).child, "close");
  return hostScript(WORLD, options);
}

/** Joins, sees the texture and chats. Gives the open page, with every address that it `asked` for. */
async function visit(host, link) {
  const asked = [];
  const prepare = (page) => {
    page.on("request", (request) => asked.push(request.url()));
    page.on("websocket", (socket) => asked.push(socket.url().replace(/^ws/, "http")));
  };
  const page = await openPage(withQuery(link, { name: "Kit" }), { prepare });
  await find(() => pagePicture(page), isMagenta);
  await page.fill("#chat-line", "hello");
  await page.press("#chat-line", "Enter");
  assert.equal(await host.next(), "Kit: hello");
  assert.deepEqual(page.problems, []);
  return Object.assign(page, { asked });
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** With the manual's own configuration. Gives its port. */
async function startNginx(host) {
  const [, location] = fs.readFileSync(`${root}/docs/hosting.md`, "utf8").match(/```nginx\n(.*?)```/s);
  const port = await freePort();
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${scratch};`);
  const configuration = `
    daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off; ${folders.join(" ")}
      server { listen 127.0.0.1:${port}; ${location.replace(":7480", `:${host.port}`)} }
    }`;
  launch(findProgram("nginx"), ["-p", scratch, "-e", "stderr", "-c", writeFile("nginx.conf", configuration)]);
  await waitFor(() => fs.existsSync(`${scratch}/nginx.pid`));
  return port;
}

test("it works over plain HTTP from another machine, and asks nothing of anyone else", async () => {
  const host = await hostWorld();
  const page = await visit(host, host.url.replace("127.0.0.1", ELSEWHERE));
  assert.equal(await page.evaluate(() => isSecureContext), false);
  assert.deepEqual([...new Set(page.asked.map((url) => new URL(url).host))], [`${ELSEWHERE}:${host.port}`]);
  await page.close();
});

test("it works behind nginx under a sub-path, with or without the last slash", async () => {
  for (const ending of ["/", ""]) {
    const host = await hostWorld();
    fs.rmSync(`${scratch}/nginx.pid`, { force: true });
    const base = `http://${ELSEWHERE}:${await startNginx(host)}/world`;
    const page = await visit(host, base + ending + new URL(host.url).hash);
    assert.deepEqual(
      page.asked.filter((url) => !url.startsWith(base)),
      [],
    );
    assert.ok(page.asked.includes(`${base}/socket`));
    await page.close();
  }
});

test("the policy stops inline scripts and styles, and other origins", async () => {
  const [host, other] = [
    await hostScript(WORLD.replace("-texture magenta.png", "")),
    await hostScript("on chat {} {}"),
  ];
  const page = await openPage(host.url);
  await page.evaluate((elsewhere) => {
    const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
    add("script", { textContent: "window.ran = true" });
    add("style", { textContent: "body { opacity: 0 }" });
    add("img", { src: `${elsewhere}icon.svg` });
    fetch(`${elsewhere}healthz`).catch(() => {});
  }, other.base);
  const refused = () => page.problems.flatMap((problem) => problem.match(/^[\w-]+(?= refused )/) ?? []).sort();
  await waitFor(() => refused().length >= 4);
  assert.deepEqual(refused(), ["connect-src", "img-src", "script-src-elem", "style-src-elem"]);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  await page.close();
});

test("a host without the viewer shows the command that joins it", async () => {
  fs.cpSync(troupe, `${scratch}/bare/bin/troupe`);
  fs.cpSync(`${root}/lib`, `${scratch}/bare/lib`, { recursive: true });
  const host = await hostScript("on chat {} {}", { program: `${scratch}/bare/bin/troupe` });
  const page = await openPage(`${host.url}'`);
  assert.equal(await page.locator("pre").first().textContent(), `troupe join '${host.url}%27' --name YOURNAME`);
  assert.deepEqual(page.problems, []);
  await page.close();

  // The browser's history keeps the admin link, so the command holds another key in its place.
  const opened = host.admin;
  const admin = await openPage(opened);
  await waitFor(async () => host.admin !== opened && (await admin.textContent("#link")) !== opened);
  const bot = writeFile("inviter.tcl", 'on chat {text} { puts $text }; Say /invite');
  const joined = launch(troupe, ["join", await admin.textContent("#link"), "--bot", bot]);
  assert.equal(await joined.next(), `The invitation: ${host.url}`);
  await admin.close();
});

test("the tests do not install nginx, which would start it on port 80", () => {
  const packages = fs.readFileSync(`${root}/packaging/packages.txt`, "utf8").replace(/^#.*/gm, "");
  assert.doesNotMatch(packages, /nginx/);
});
