// A browser and a desktop window in one classroom. Each test goes on from where the last left them.
import assert from "node:assert/strict";
import test from "node:test";
import { find, joinInWindow, pagePicture, spot } from "./desktop.js";
import { hostScript, openPage, waitFor, withQuery } from "./harness.js";

// The two face each other across the door, and each carries a ball that is easy to find on the screen.
const CLASSROOM = `
    SetWorld -spawn {0 0 6} -build everyone
    Persist isOpen 0
    CreateCube 60 0.2 60 -at {0 -0.1 0} -color gray -solid 1
    CreateCube 1 2 0.1 -name door -at {-2 1 2} -color red -unlit 1 -solid 1
    SetObjectCenter door -0.5 0 0
    Watch isOpen { AnimateObject door -yaw [expr {180 * $isOpen}] -over 0.3 }
    on mouseup -object door {user} {
        set isOpen [expr {!$isOpen}]
        puts "[UserName $user] clicked the door"
    }
    on userjoin {user} {
        if {[UserName $user] eq "Desk"} {
            TeleportUser $user {0 0 6} -yaw 180
            CreateSphere 0.3 -parent [UserAvatar $user] -at {1 1 0} -unlit 1 -color blue
        } else {
            TeleportUser $user {0 0 -2} -yaw 0
            CreateSphere 0.3 -parent [UserAvatar $user] -at {1 1 0} -unlit 1 -color magenta
        }
    }
    on chat {name text} { puts "$name: $text" }
`;

const isRed = (r, g, b) => r > 250 && g < 5 && b < 5;
const isBlue = (r, g, b) => r < 5 && g < 5 && b > 250;
const isMagenta = (r, g, b) => r > 250 && g < 5 && b > 250;
const isGreenEmoji = (r, g, b) => g > 150 && r < g - 30 && b < g - 95;
const isYellow = (r, g, b) => r > 90 && Math.abs(r - g) < 25 && b < 20;
const isCyan = (r, g, b) => b > 90 && Math.abs(b - g) < 25 && r < 20;

let host, desk, page;
const lookAtPage = () => pagePicture(page);

async function sayInPage(text) {
  await page.fill("#chat-line", text);
  await page.press("#chat-line", "Enter");
}

test("each sees the other where they stand", async () => {
  host = await hostScript(CLASSROOM);
  desk = await joinInWindow(host.url, "Desk");
  page = await openPage(withQuery(host.url, { name: "ブラウザ" }));
  // 1 m to the side and about 12 m ahead, so 312 / 12 pixels right of the middle.
  for (const ball of [await find(desk.look, isMagenta), await find(lookAtPage, isBlue)]) {
    assert.ok(Math.abs(ball.x - 346) <= 4, `the ball is at ${ball.x}`);
  }
  await waitFor(async () => (await page.textContent("#people-list")).includes("Desk"));
});

test("Japanese and emoji go both ways", async () => {
  const greeting = "こんにちは 👨‍👩‍👧";
  await desk.copy(greeting);
  desk.xdo("key", "Return", "ctrl+v", "Return");
  assert.equal(await host.next(), `Desk: ${greeting}`);
  await waitFor(async () => (await page.textContent("#chat-log")).includes(greeting));

  assert.equal(spot(desk.look(), isGreenEmoji), null);
  await sayInPage("はじめまして 🟩");
  assert.equal(await host.next(), "ブラウザ: はじめまして 🟩");
  await find(desk.look, isGreenEmoji);
});

test("the browser opens the door and the desktop shuts it, and both see it swing", async () => {
  const looks = [lookAtPage, desk.look];
  const shut = [await find(lookAtPage, isRed), await find(desk.look, isRed)];
  const swingOf = async (i) => Math.abs((await find(looks[i], isRed)).x - shut[i].x);

  await page.mouse.click(shut[0].x, shut[0].y);
  assert.equal(await host.next(), "ブラウザ clicked the door");
  // Turned right round on its hinge, it has moved by its width: 1 m at about 8 m, or 39 pixels.
  for (const i of [0, 1]) await waitFor(async () => (await swingOf(i)) > 33);

  const open = await find(desk.look, isRed);
  desk.xdo("mousemove", open.x, open.y, "click", 1);
  assert.equal(await host.next(), "Desk clicked the door");
  for (const i of [0, 1]) await waitFor(async () => (await swingOf(i)) < 3);
});

test("each sees what the other builds", async () => {
  assert.equal(spot(await lookAtPage(), isYellow), null);
  desk.xdo("key", "b", "slash", "type", "--delay", 1, "color yellow");
  desk.xdo("key", "Return", "p", "Escape");
  await find(lookAtPage, isYellow);

  assert.equal(spot(desk.look(), isCyan), null);
  await page.click("#build-button");
  await sayInPage("/color cyan");
  await page.focus("#canvas");
  // Larger, so that it shows beyond the first.
  for (const key of ["Equal", "Equal", "Equal", "KeyP"]) await page.keyboard.press(key);
  await find(desk.look, isCyan);
});

test("the page has raised no error, and broken no rule of its policy", () => {
  assert.deepEqual(page.problems, []);
});
