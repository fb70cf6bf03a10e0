// A real window on a display of its own, worked as a person would; and finding colours in it or in a page.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { build, launch, scratch, troupe, waitFor, writeFile } from "./harness.js";

export const SIZE = { width: 640, height: 360 };

/** The screen, from the file that Xvfb keeps it in. */
function screenPicture() {
  const dump = fs.readFileSync(`${scratch}/Xvfb_screen0`);
  const start = dump.readUInt32BE(0) + 12 * dump.readUInt32BE(76);
  const stride = dump.readUInt32BE(48);
  const colorAt = (x, y) => [2, 1, 0].map((channel) => dump[start + y * stride + 4 * x + channel]);
  return { ...SIZE, colorAt };
}

export async function pagePicture(page) {
  const file = writeFile("page.png", await page.screenshot());
  const dump = execFileSync(`${build}/tests/support/pixels`, [file], { maxBuffer: Infinity });
  const start = dump.indexOf("\n") + 1;
  const [width, height] = dump.toString("latin1", 0, start).split(" ").map(Number);
  const colorAt = (x, y) => [0, 1, 2].map((channel) => dump[start + 3 * (y * width + x) + channel]);
  return { width, height, colorAt };
}

/** The middle of the pixels that match, or null if there are too few to be more than an edge. */
export function spot(picture, matches) {
  const sum = { x: 0, y: 0, count: 0 };
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (!matches(...picture.colorAt(x, y))) continue;
      sum.x += x;
      sum.y += y;
      sum.count++;
    }
  }
  return sum.count < 12 ? null : { x: Math.round(sum.x / sum.count), y: Math.round(sum.y / sum.count) };
}

/** Waits until it is in the pictures that `look` gives and has stopped moving. */
export function find(look, matches) {
  let last;
  return waitFor(async () => {
    const before = last;
    last = spot(await look(), matches);
    return last && before && last.x === before.x && last.y === before.y && last;
  }, `pixels with ${matches}`);
}

export async function joinInWindow(link, name) {
  const size = `${SIZE.width}x${SIZE.height}`;
  const xvfb = launch("Xvfb", `-displayfd 1 -screen 0 ${size}x24 -nolisten tcp -noreset -fbdir .`.split(" "));
  const env = {
    DISPLAY: `:${await xvfb.next()}`,
    XMODIFIERS: "@im=none",
    MESA_SHADER_CACHE_DIR: `${build}/shader-cache`,
  };
  const run = (command, ...args) =>
    execFileSync(command, args.map(String), {
      env: { ...process.env, ...env },
      timeout: 60_000,
      encoding: "utf8",
      stdio: "pipe",
    });
  const xdo = (...args) => run("xdotool", ...args);

  const program = launch(troupe, ["join", link, "--name", name, "--size", size, "--quality", "low"], env);
  const id = xdo("search", "--sync", "--onlyvisible", "--name", ".").trim();
  xdo("windowmove", id, 0, 0, "windowfocus", "--sync", id);

  async function copy(text) {
    launch("xclip", ["-quiet", "-selection", "clipboard", writeFile("copied", text)], env);
    await waitFor(() => {
      try {
        return run("xclip", "-o", "-selection", "clipboard") === text;
      } catch {
        return false; // Nobody owns the clipboard yet.
      }
    });
  }
  return { xdo, copy, look: screenPicture, close: program.stop };
}
