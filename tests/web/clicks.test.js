// Clicking and tapping things on the screen, and labels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { find, pagePicture } from './desktop.js';
import { hostScript } from './harness.js';
import { join, PHONE } from './page.js';

const isMagenta = (r, g, b) => r > 200 && g < 60 && b > 200;
const isWhite = (r, g, b) => r > 200 && g > 200 && b > 200;

for (const [device, options] of [['mouse', {}], ['finger', PHONE]]) {
    test(`a ${device} presses a text on the screen, and a label`, async (t) => {
        const host = await hostScript(`
            SetStage -background black
            SetCameraPosition 0 0 5
            CreateCube 30 30 0.1 -name wall -at {0 0 -1} -color black -unlit 1
            CreateSphere 0.01 -name ball -color black -unlit 1 -label MMMMMMMM
            CreateText Go -name go -anchor center -at {0 2 0} -size 1 -color magenta
            on mouseup {object} { Tell all "Clicked [GetObject $object -name]" }
        `);
        const page = await join(t, host.url, 'Kit', options);
        const press = ({ x, y }) => (options.hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
        const text = await find(() => pagePicture(page), isMagenta);
        const belowText = async () => {
            const picture = await pagePicture(page);
            const isNear = (x, y) => Math.abs(x - text.x) < 60 && y > text.y && y < picture.height * 0.55;
            return { ...picture, colorAt: (x, y) => (isNear(x, y) ? picture.colorAt(x, y) : [0, 0, 0]) };
        };
        const label = await find(belowText, isWhite);
        await press(text);
        await press(label);
        const lines = page.getByRole('log').getByText('Clicked');
        await lines.nth(1).waitFor();
        assert.deepEqual(await lines.allTextContents(), ['Clicked go', 'Clicked ball']);
    });
}
