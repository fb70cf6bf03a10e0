// The time from Ctrl+Enter in the studio until the edited script has been run, checked and drawn.
//   usage: TROUPE_BUILD=BUILD node edit.js
import assert from "node:assert/strict";
import { test } from "node:test";
import { openStudio, serveStudio, write } from "../../web/studio_page.js";

const EDITS = 21;
const site = await serveStudio();

const script = (edit) => `CreateCube 1 1 1 -name cube -color tomato -yaw ${edit}
CreateSphere 0.5 -at {2 0 0} -color teal
CreateText "Edit ${edit}" -anchor top
SetCameraPosition 0 0 5`;

/** Runs in the page. */
function watchNextRun() {
  const scene = document.querySelector("#scene");
  globalThis.nextRun = new Promise((resolve) => {
    new MutationObserver(() => scene.ariaBusy === "false" && resolve()).observe(scene, { attributeFilter: ["aria-busy"] });
  });
}

/** Runs in the scene's frame. Reading a pixel waits for the driver. */
function finishDrawing() {
  const gl = document.querySelector("canvas").getContext("webgl2");
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

test("from an edit to its picture", async (t) => {
  const page = await openStudio(site.url, { viewport: { width: 1366, height: 768 } });
  t.after(() => page.context().close());
  await page.locator("#scene[aria-busy=false]").waitFor();
  await page.getByLabel("Run as I type").uncheck();
  const frame = await (await page.locator("#scene iframe").elementHandle()).contentFrame();
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await write(page, script(edit));
    await frame.evaluate(finishDrawing);
    await page.evaluate(watchNextRun);
    const began = performance.now();
    await page.keyboard.press("Control+Enter");
    await page.evaluate(() => globalThis.nextRun);
    await frame.evaluate(finishDrawing);
    times.push(performance.now() - began);
    assert.equal(await page.locator("#mistakes li").count(), 0);
  }
  times.sort((a, b) => a - b);
  const [least, middle, most] = [0, EDITS >> 1, EDITS - 1].map((place) => times[place].toFixed(0));
  t.diagnostic(`${middle} ms (${least} to ${most})`);
});
