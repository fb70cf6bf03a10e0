// WaitForClick, worked from the page.
import assert from 'node:assert/strict';
import test from 'node:test';
import { hostScript } from './harness.js';
import { join, PHONE } from './page.js';

test("an admin's tap on the sky, Space and Right each go on with a talk", async (t) => {
    const host = await hostScript('while 1 { WaitForClick; puts "slide [incr slide]" }');
    const page = await join(t, host.admin, 'Teacher', PHONE);
    await page.touchscreen.tap(180, 250);
    assert.equal(await host.next(/^slide/), 'slide 1');
    await page.keyboard.press('Space');
    assert.equal(await host.next(/^slide/), 'slide 2');
    await page.keyboard.press('ArrowRight');
    assert.equal(await host.next(/^slide/), 'slide 3');
});
