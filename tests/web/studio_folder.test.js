// `troupe studio FOLDER` from its page: the token, cooked models, and a server that is started again.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { launch, openPage, root, scratch, troupe, waitFor, withQuery, writeFile } from "./harness.js";
import { append, openStudio, see, whenOpen, whenScriptIs } from "./studio_page.js";

async function serve(folder, port = 0) {
  const server = launch(troupe, ["studio", folder, "--listen", `127.0.0.1:${port}`]);
  const url = withQuery((await server.next(/^listening on /)).split(" ").pop());
  return Object.assign(server, { url, port: new URL(url).port });
}

const read = (name) => fs.readFileSync(path.join(scratch, name), "latin1");

test("a folder's own model is cooked and loaded, and the token leaves the address", async (t) => {
  writeFile("model/main.tcl", 'SetStage -size 64x36\nputs "found [GetObject [LoadModel {my pot+.obj} -name pot] -name]"');
  writeFile("model/my pot+.obj", fs.readFileSync(`${root}/lib/assets/vase.obj`));
  const page = await openStudio((await serve("model")).url);
  t.after(() => page.context().close());
  await page.getByText("found pot", { exact: true }).waitFor({ state: "attached" });
  assert.equal(new URL(page.url()).hash, "");
});

test("only the link's token opens a folder, and a tab that outlasts its server saves into no other", async (t) => {
  writeFile("first/main.tcl", Buffer.from("# caf\xe9\r\n", "latin1"));
  writeFile("second/main.tcl", Buffer.from("# caf\xe9\r\n", "latin1"));
  const first = await serve("first");
  // Saving does not depend on the player.
  const prepare = (page) => page.context().route("**/player-full.wasm", (route) => route.abort());
  const page = await openPage(first.url.split("#")[0], { prepare, viewport: { width: 900, height: 520 } });
  t.after(() => page.context().close());
  await see(page, "needs the whole link");
  await page.goto(first.url);
  await whenOpen(page);
  await whenScriptIs(page, "# caf\xe9\n");

  await first.stop();
  const second = await serve("second", first.port);
  const tab = await page.context().newPage();
  await tab.goto(second.url);
  await whenScriptIs(tab, "# caf\xe9\n");
  await tab.close();
  await append(page, "puts kept\n");
  await see(page, /not being saved.*needs the whole link/);
  await second.stop();

  await page.goto((await serve("first", first.port)).url);
  await waitFor(() => read("first/main.tcl") === "# caf\xe9\r\nputs kept\r\n");
  assert.equal(read("second/main.tcl"), "# caf\xe9\r\n");
});
