// What `make site` writes, from a sub-path of a plain server.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { build, openPage, withQuery } from "../web/harness.js";
import { run, see, whenOpen } from "../web/studio_page.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const site = path.join(build, "site");

const server = http.createServer((request, response) => {
  const { pathname } = new URL(request.url, "http://127.0.0.1");
  const file = path.join(site, pathname.replace(/^\/manual\//, "").replace(/\/$/, "/index.html"));
  const isThere = pathname.startsWith("/manual/") && fs.existsSync(file);
  response.writeHead(isThere ? 200 : 404, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
  response.end(isThere ? fs.readFileSync(file) : "");
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());
const base = `http://127.0.0.1:${server.address().port}/manual/`;

test("every page fits a phone, and has its pictures", async (t) => {
  const page = await openPage(`${base}index.html`, { viewport: { width: 360, height: 640 } });
  t.after(() => page.context().close());
  const guides = fs.readdirSync(`${site}/docs`, { recursive: true }).filter((name) => name.endsWith(".html"));
  const tooWide = [];
  for (const place of ["index.html", "CHANGELOG.html", ...guides.map((name) => `docs/${name}`)]) {
    await page.goto(base + place);
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) tooWide.push(place);
  }
  assert.deepEqual({ tooWide, problems: page.problems }, { tooWide: [], problems: [] });
});

for (const [place, which, shown] of [
  ["docs/tutorial.html", 1, "CreateCube 40 1 40"],
  ["docs/models.html", 0, "LoadModel robot.gltf"],
]) {
  test(`a snippet of ${place} opens in the studio, and runs`, async (t) => {
    const page = await openPage(base + place, { viewport: { width: 900, height: 520 } });
    t.after(() => page.context().close());
    const link = page.getByRole("link", { name: "Open in the studio" }).nth(which);
    await page.goto(withQuery(await link.evaluate(({ href }) => href)));
    await whenOpen(page);
    await see(page, shown);
    assert.deepEqual(await run(page), []);
  });
}
