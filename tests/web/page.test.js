// The page around the viewer, used as a visitor would: by keys, an input method and fingers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { before, test } from 'node:test';
import { ELSEWHERE, flick, hostScript, openPage, root, startHost, waitFor, withQuery, writeFile } from './harness.js';
import { arrival, button, measure, outcome, PHONE, say, stateOf } from './page.js';

const MARKUP = '<script>document.title=1</script><img src=x>';

const WORLD = `
    SetStage -title {${MARKUP}}
    SetWorld -build everyone -dig everyone -fly 1
    CreateCube 200 1 200 -at {0 -0.5 0} -solid 1
    on chat {name text} { puts "$name said $text" }
    on mousedown user { puts "[UserName $user] clicked" }
    on keydown -key k user { puts "[UserName $user] pressed k" }
    on command -name ask user { puts "answered [Ask $user {${MARKUP}}]" }
    on command -name hum {} { PlaySound theme.ogg -loop 1 }
`;

let host;
before(async () => {
    writeFile('theme.ogg', fs.readFileSync(`${root}/lib/assets/theme.ogg`));
    host = await hostScript(WORLD);
});

async function open(t, url, options) {
    const page = await openPage(url, options);
    t.after(() => page.context().close());
    return page;
}

async function visit(t, name, options) {
    const page = await open(t, withQuery(host.url.replace('127.0.0.1', ELSEWHERE), { name }), options);
    await arrival(page);
    return page;
}

async function giveName(page, name) {
    await page.getByLabel('What should people call you?').fill(name);
    await page.keyboard.press('Enter');
}

test('markup in names, chat, questions, titles and signs stays text', async (t) => {
    const page = await visit(t, '<script>x</script>');
    await say(page, MARKUP);
    await page.getByRole('log').getByText(MARKUP).waitFor();
    assert.equal(await page.locator('#chat-log .chat bdi').textContent(), '<script>x</script>');
    await page.locator('#people-button').click();
    await page.locator('#people').getByText('<script>x</script>').waitFor();

    await say(page, '/ask');
    await page.getByRole('textbox', { name: MARKUP }).fill('<b>yes');
    await page.keyboard.press('Enter');
    assert.equal(await host.next(/^answered/), 'answered <b>yes');

    await button(page, 'Build').click();
    await button(page, 'sign').click();
    await page.getByRole('textbox', { name: 'What should it say?' }).fill(MARKUP);
    await page.keyboard.press('Enter');
    await button(page, 'Place').click();
    await outcome(page, 'Saved');
    await button(page, 'Undo').click();
    await outcome(page, 'Undone');

    assert.equal(await page.title(), MARKUP);
    assert.equal(await page.locator('body script, img[src=x]').count(), 0);
    assert.deepEqual(page.problems, []);
});

test('Japanese and emoji are composed, and the Enter that ends a composition sends nothing', async (t) => {
    const page = await visit(t, '花子');
    const input = await page.context().newCDPSession(page);
    const line = page.getByLabel('Say something');
    await page.keyboard.press('Enter');
    await input.send('Input.imeSetComposition', { text: 'にほんご', selectionStart: 4, selectionEnd: 4 });
    await page.keyboard.press('Enter');
    assert.equal(await line.inputValue(), 'にほんご');
    await input.send('Input.insertText', { text: '日本語' });
    await input.send('Input.imeSetComposition', { text: 'かぞく', selectionStart: 3, selectionEnd: 3 });
    await input.send('Input.insertText', { text: '👨‍👩‍👧' });
    await page.keyboard.press('Enter');
    assert.equal(await host.next(/^花子 said/), '花子 said 日本語👨‍👩‍👧');

    await page.keyboard.press('Enter');
    await page.keyboard.press('ArrowUp');
    assert.equal(await line.inputValue(), '日本語👨‍👩‍👧');
    await page.keyboard.press('Escape');
    await page.keyboard.press('/');
    assert.equal(await line.inputValue(), '/');
});

test('on a phone, fingers walk, look, click, press keys and chat', async (t) => {
    const page = await visit(t, 'Thumb', PHONE);
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => input.send('Input.dispatchTouchEvent', { type, touchPoints });
    const start = await measure(page);

    await page.touchscreen.tap(300, 430);
    await host.next(/^Thumb clicked/);

    const stick = await page.locator('#stick').boundingBox();
    await touch('touchStart', { x: stick.x + stick.width / 2, y: stick.y + 10 });
    await waitFor(async () => Math.hypot(...(await measure(page)).position.map((v, i) => v - start.position[i])) > 1);
    await touch('touchEnd');

    await touch('touchStart', { x: 100, y: 250 });
    for (const x of [140, 200, 260]) await touch('touchMove', { x, y: 250 });
    await touch('touchEnd');
    await waitFor(async () => (await measure(page)).yaw !== start.yaw);

    await button(page, 'Keys').tap();
    await button(page, 'K').tap();
    await host.next(/^Thumb pressed k/);

    await button(page, 'Chat').tap();
    await page.setViewportSize({ width: 360, height: 300 });
    await page.keyboard.insertText('hello');
    await waitFor(async () => {
        const { y, height } = await page.getByLabel('Say something').boundingBox();
        return height >= 44 && y + height <= 300;
    });
    await button(page, 'Send').tap();
    await host.next(/^Thumb said hello/);
    assert.deepEqual(page.problems, []);
});

test('a tap counts straight after a flick on the world, the stick or a key', async (t) => {
    const page = await visit(t, 'Flick', PHONE);
    const keys = button(page, 'Keys');
    for (const surface of [page.locator('#canvas'), page.locator('#stick'), button(page, 'Jump')]) {
        await flick(page, surface);
        await keys.tap();
        await flick(page, button(page, 'K'));
        await keys.tap();
        await page.locator('#letters').waitFor({ state: 'hidden' });
    }
    assert.deepEqual(page.problems, []);
});

test('on a phone, fingers fly, and change a build, and a plot is claimed', async (t) => {
    const own = await hostScript(`${WORLD}\non userjoin user { TeleportUser $user {80 0 80} }`);
    const page = await open(t, withQuery(own.url, { name: 'Wing' }), PHONE);
    await arrival(page);
    await waitFor(async () => (await measure(page)).position?.[0] === 80);
    await Promise.all([outcome(page, 'This plot is yours'), say(page, '/claim')]);

    await button(page, 'Build').tap();
    await Promise.all([outcome(page, 'Saved'), button(page, 'Place').tap()]);
    await page.keyboard.press('v');
    await waitFor(async () => {
        await button(page, 'Change…').tap();
        await page.touchscreen.tap(180, 390);
        return button(page, 'Delete').waitFor({ timeout: 3000 }).then(() => true, () => false);
    });
    const { objects } = await measure(page);
    await button(page, 'Delete').tap();
    await waitFor(async () => (await measure(page)).objects < objects);
    await button(page, 'Build').tap();

    await button(page, 'Fly').tap();
    const { x, y } = await button(page, 'Up').boundingBox();
    const input = await page.context().newCDPSession(page);
    await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 30, y: y + 30 }] });
    await waitFor(async () => (await measure(page)).position[1] > 3);
    await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await button(page, 'Land').tap();
    await waitFor(async () => (await measure(page)).position[1] < 0.1);
});

test("where nobody walks, the toolbar leaves a game's score in sight, and clicks still land", async (t) => {
    const own = await hostScript(`
        CreateCube 0.5 0.5 0.5 -name target -color magenta -at {0 1 0}
        SetCameraPosition 0 1 10
        CameraPointAt 0 1 0
        on mouseup -object target {} { puts hit }
    `);
    const page = await open(t, withQuery(own.url, { name: 'Gunner' }));
    await arrival(page);
    const [bar, picture] = await Promise.all(['#toolbar', '#canvas'].map((id) => page.locator(id).boundingBox()));
    assert.ok(picture.y >= bar.y + bar.height);
    assert.equal(Math.round(picture.y + picture.height), page.viewportSize().height);
    await waitFor(async () => {
        await page.locator('#canvas').click();
        return own.lines.includes('hit');
    });
});

test('a chosen file is uploaded and built, and a link opens only once agreed to', async (t) => {
    const page = await visit(t, 'Maker');
    await page.keyboard.press('b');
    await button(page, 'model').click();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file…').click()]);
    await chooser.setFiles(writeFile('wedge.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n'));
    await button(page, 'Place').click();
    await outcome(page, 'Saved');
    await button(page, 'Undo').click();
    await outcome(page, 'Undone');

    await button(page, 'link').click();
    const address = page.getByRole('textbox', { name: 'Which web page' });
    await address.fill('javascript:1');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('http or https').waitFor();
    await address.fill(`${host.base}healthz?é`);
    await page.keyboard.press('Enter');
    await button(page, 'Place').click();
    await outcome(page, 'Saved');
    await page.keyboard.press('Escape');
    await page.keyboard.press('v');
    await waitFor(async () => {
        await page.mouse.click(320, 190);
        return page.locator('#link').isVisible();
    });
    assert.equal(await page.locator('#link-url').textContent(), `${host.base}healthz?%C3%A9`);
    assert.equal(page.context().pages().length, 1);
    const [tab] = await Promise.all([page.context().waitForEvent('page'), button(page, 'Open it').click()]);
    await tab.waitForURL(/healthz/);
    assert.deepEqual(await tab.evaluate(() => [document.referrer, window.opener]), ['', null]);
    await tab.close();
    await button(page, 'Build').click();
    await button(page, 'Undo').click();
    await outcome(page, 'Undone');
});

test('a refused name is explained, a visitor who returns is the same user, and no request holds a key', async (t) => {
    const requests = [];
    const prepare = (page) => page.on('request', (request) => requests.push(request));
    const link = host.admin;
    const page = await open(t, withQuery(link), { prepare });
    await giveName(page, 'x'.repeat(200));
    await page.getByText('A nickname can have at most').waitFor();
    await Promise.all([page.waitForEvent('load'), giveName(page, 'Kit')]);
    await arrival(page);
    const { user } = await stateOf(page);
    await say(page, '/nick Kat');
    await waitFor(async () => (await stateOf(page)).people.some(({ name }) => name === 'Kat'));
    assert.doesNotMatch(page.url(), /admin/);

    await page.locator('#people-button').click();
    await button(page, 'Remember me here').click();
    await page.goto(withQuery(host.url, { quality: 'auto' }));
    assert.equal(await page.getByLabel('What should people call you?').inputValue(), 'Kat');
    await button(page, 'Join').click();
    await arrival(page);
    assert.equal((await stateOf(page)).user, user);

    const sent = JSON.stringify(requests.map((request) => [request.url().split('#')[0], request.headers()]));
    for (const key of new URLSearchParams(new URL(link).hash.slice(1)).values()) assert.ok(!sent.includes(key));
});

async function visitInNewTab(page, name, link = host.url) {
    const tab = await page.context().newPage();
    await page.close();
    await tab.goto(withQuery(link, { name }));
    return tab;
}

async function selfOf(page) {
    await arrival(page);
    const { user, people } = await stateOf(page);
    return people.find(({ id }) => id === user);
}

const stored = (page) => page.evaluate(() => ({ ...localStorage, ...sessionStorage }));

test('whoever leaves is forgotten under all their names, and others are not', async (t) => {
    let page = await open(t, withQuery(host.url, { name: 'Stays' }));
    const stays = await selfOf(page);
    page = await visitInNewTab(page, 'Goes');
    const goes = await selfOf(page);
    await say(page, '/nick Gone');
    await waitFor(async () => (await selfOf(page)).name === 'Gone');
    await page.locator('#people-button').click();
    await button(page, 'Leave…').click();
    await button(page, 'Leave and forget me').click();
    assert.deepEqual(Object.keys(await stored(page)), ['troupe / secrets stays']);
    await Promise.all([page.waitForEvent('load'), button(page, 'Join as someone else').click()]);
    await giveName(page, 'Goes');
    assert.notEqual((await selfOf(page)).id, goes.id);
    page = await visitInNewTab(page, 'Stays');
    assert.equal((await selfOf(page)).id, stays.id);
});

test("an admin's name makes nobody an admin, unless they asked to be remembered", async (t) => {
    let page = await open(t, withQuery(host.admin, { name: 'Head' }));
    assert.deepEqual((await selfOf(page)).roles, ['admin']);
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    page = await visitInNewTab(page, 'Head');
    assert.deepEqual((await selfOf(page)).roles, []);

    page = await visitInNewTab(page, 'Owner', host.admin);
    const owner = await selfOf(page);
    await page.locator('#people-button').click();
    await button(page, 'Remember me here').click();
    page = await visitInNewTab(page, 'Owner');
    assert.deepEqual(await selfOf(page), owner);
});

test('someone made an admin since they were here is not picked up by their name', async (t) => {
    let page = await open(t, withQuery(host.url, { name: 'Deputy' }));
    const deputy = await selfOf(page);
    page = await visitInNewTab(page, 'Chief', host.admin);
    await arrival(page);
    await say(page, '/role Deputy admin');
    await page.getByRole('log').getByText(/Deputy.*admin/).waitFor();
    page = await visitInNewTab(page, 'Deputy');
    await page.getByText("That name is an admin's").waitFor();
    page = await visitInNewTab(page, 'Deputy', `${host.url}&admin=wrong`);
    await page.getByRole('alert').getByText('not valid').waitFor();
    page = await visitInNewTab(page, 'Deputy', host.admin);
    assert.equal((await selfOf(page)).id, deputy.id);
});

test('an admin digs, and is told of a fault and of a broken connection', async (t) => {
    const meadow = 'CreateTerrain -seed 7; SetWorld -dig everyone';
    const own = await startHost(writeFile('meadow.tcl', meadow));
    const page = await open(t, withQuery(own.admin, { name: 'Admin' }), { viewport: { width: 400, height: 300 } });
    await arrival(page);
    await page.keyboard.press('b');
    await page.keyboard.press('p');
    await outcome(page, 'Saved');
    writeFile('meadow.tcl', `${meadow}; error {${MARKUP}}`);
    await page.getByRole('alert').getByText(MARKUP).waitFor();
    await own.stop();
    await page.getByRole('status').getByText('Reconnecting…').waitFor();
});

test('a browser that stores nothing still gets in', async (t) => {
    const refuse = () =>
        Object.defineProperty(window, 'localStorage', {
            get() {
                throw new DOMException('Access is denied.', 'SecurityError');
            },
        });
    const page = await visit(t, 'Private', { prepare: (page) => page.addInitScript(refuse) });
    assert.deepEqual(page.problems, []);
});

test('a missing or wrong token is explained', async (t) => {
    const page = await open(t, withQuery(host.base, { name: 'Late' }));
    await page.getByRole('alert').getByText('This world needs an invitation').waitFor();
    await page.goto(`${page.url()}#token=wrong`);
    await page.getByRole('alert').getByText('This invitation is not valid').waitFor();
});

test('a browser that lacks WebGL 2, WebAssembly or JavaScript is told so', async (t) => {
    const without = (remove) => open(t, withQuery(host.url), { prepare: (page) => page.addInitScript(remove) });
    const noWebGL = await without(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await noWebGL.getByRole('alert').getByText('It has no WebGL 2').waitFor();
    assert.ok(await noWebGL.locator('#name-form').isHidden());
    const noWebAssembly = await without(() => delete window.WebAssembly);
    await noWebAssembly.getByRole('alert').getByText('It has no WebAssembly').waitFor();
    const noScript = await open(t, host.url, { javaScriptEnabled: false });
    assert.ok(await noScript.locator('noscript p').isVisible());
});

test('after a gesture, sound reaches the output, and muting silences it', async (t) => {
    const tapOutput = () => {
        const { connect } = AudioNode.prototype;
        AudioNode.prototype.connect = function (target) {
            if (target instanceof AudioDestinationNode) connect.call(this, (window.ear = this.context.createAnalyser()));
            return connect.call(this, target);
        };
    };
    const page = await visit(t, 'Ear', { prepare: (page) => page.addInitScript(tapOutput) });
    const peak = () =>
        page.evaluate(() => {
            const levels = new Float32Array(window.ear.fftSize);
            window.ear.getFloatTimeDomainData(levels);
            return Math.max(...levels);
        });
    await say(page, '/hum');
    await waitFor(async () => (await peak()) > 0.01);
    await button(page, 'Mute').click();
    await waitFor(async () => (await peak()) === 0);
    await button(page, 'Mute').click();
    await waitFor(async () => (await peak()) > 0.01);
    assert.deepEqual(page.problems, []);
});
