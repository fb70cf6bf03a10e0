// `troupe studio FOLDER` from its page: the token, cooked models, and a server that is started again.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { packLink } from "../../runtime/platform/studio/projects/link.js";
import { launch, openPage, root, scratch, troupe, waitFor, withQuery, writeFile } from "./harness.js";
import { append, drop, openStudio, press, see, whenOpen, whenScriptIs } from "./studio_page.js";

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

test("a script from a link gets neither the folder's files nor another script's data", async (t) => {
  const start = "SetStage -size 64x36\nPersist best 0\n";
  writeFile("mine/main.tcl", `${start}puts "mine had $best"\nset best 99`);
  writeFile("mine/diary.txt", "secret");
  const { url } = await serve("mine");
  const page = await openStudio(url);
  t.after(() => page.context().close());
  const printed = (text) => page.locator("#log div", { hasText: text }).textContent();
  assert.equal(await printed("mine had"), "mine had 0");

  const script = `${start}puts "theirs has $best, refused [catch {open diary.txt}] [catch {open ../diary.txt}]"\nset best 1`;
  await page.goto(url.split("#")[0] + (await packLink({ name: "Gift", main: "main.tcl", files: { "main.tcl": script } })));
  await press(page, "Add it");
  assert.equal(await printed("theirs has"), "theirs has 0, refused 1 1");

  await drop(page, { "notes.txt": "mine" });
  await see(page, "Added gift/notes.txt.");
  await press(page, "+ Add");
  await press(page, /^A new script/);
  await page.getByLabel("Name", { exact: true }).fill("part");
  await press(page, "OK");
  await press(page, "Make it part of gift/main.tcl");
  await whenScriptIs(page, `${script}\nsource part.tcl\n`);
  await press(page, "Share");
  await see(page, "their own copy of gift/main.tcl, gift/part.tcl. ");
  await page.keyboard.press("Escape");

  await page.locator("#files").getByText("main.tcl", { exact: true }).click();
  assert.equal(await printed("mine had"), "mine had 99");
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
