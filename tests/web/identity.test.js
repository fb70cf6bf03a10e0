// A shared computer: one browser profile on disk, with its history and its back-forward cache, and one person after another.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { hostScript, openPage, openProfile, scratch, startHost, waitFor, withQuery, writeFile } from './harness.js';
import { visit } from './visitor.js';

const WORLD = `
    SetWorld -capacity 20
    on command -name go {user} { TeleportUser $user {40 0 -30} }
`;
const PROFILE = `${scratch}/profile`;

let host, browser;
before(async () => {
    host = await hostScript(WORLD);
    browser = await openProfile(PROFILE);
});
after(() => browser.close());

const button = (page, name) => page.getByRole('button', { name, exact: true });
const nameField = (page) => page.getByLabel('What should people call you?');
const stateOf = (page) => page.evaluate(async () => (await (await import('./main.js')).joining).state);
const placeOf = (page) => page.evaluate(async () => (await (await import('./main.js')).joining).measure().position);
const isRefused = (page) => page.getByRole('alert').getByText('not valid').waitFor();

async function openTab(t, url) {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(url);
    return page;
}

async function selfOf(page) {
    await page.locator('#join-screen').waitFor({ state: 'hidden' });
    const { user, people } = await stateOf(page);
    const { id, name, roles } = people.find((person) => person.id === user);
    return { id, name, roles };
}

async function join(t, link, name) {
    const page = await openTab(t, withQuery(link, { name }));
    await selfOf(page);
    return page;
}

async function giveName(page, name) {
    await nameField(page).fill(name);
    await page.keyboard.press('Enter');
    return selfOf(page);
}

/** Gives the line that answers it. */
async function say(page, text, answer) {
    await page.keyboard.press('F2');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
    return answer && page.getByRole('log').getByText(answer).last().textContent();
}

async function pressInPeople(page, ...names) {
    await page.locator('#people-button').click();
    for (const name of names) await button(page, name).click();
}

const linkIn = (line) => line.match(/http\S+/)[0];

test('a reload keeps the admin and their place, and the address holds nothing personal', async (t) => {
    const page = await join(t, host.admin, 'Head');
    const head = await selfOf(page);
    assert.deepEqual(head.roles, ['admin']);
    assert.equal(page.url(), withQuery(host.url));
    await say(page, '/go');
    await waitFor(async () => (await placeOf(page))[0] === 40);
    await page.reload();
    assert.deepEqual(await selfOf(page), head);
    assert.deepEqual(await placeOf(page), [40, 0, -30]);
});

test('Back gives no role, with the back-forward cache or without, and nor does a reload after it', async (t) => {
    for (const isCached of [true, false]) {
        const link = withQuery(host.admin, { name: `Teacher${isCached}` });
        const page = await (isCached ? openTab(t, link) : openPage(link));
        await selfOf(page);
        await page.evaluate(async () => {
            addEventListener('pageshow', ({ persisted }) => persisted && sessionStorage.setItem('was cached', 'yes'));
            // Some browsers cache no page that has a socket open.
            (await (await import('./main.js')).joining).viewer.connection.stop();
        });
        await page.goto(`${host.base}healthz`);
        await page.evaluate(() => history.back());
        await nameField(page).waitFor();
        assert.equal(await page.evaluate(() => 'was cached' in sessionStorage), isCached);
        await page.reload();
        assert.deepEqual((await giveName(page, `Teacher${isCached}`)).roles, []);
        await page.close();
    }
});

test("a moderator's name makes nobody a moderator, and a builder's gives the user without the role", async (t) => {
    const admin = await join(t, host.admin, 'Chief');
    const promote = async (name, role) => {
        const page = await join(t, host.url, name);
        const self = await selfOf(page);
        await page.close();
        await say(admin, `/role ${name} ${role}`, `The roles of ${name}`);
        const next = await openTab(t, withQuery(host.url));
        assert.equal(await nameField(next).inputValue(), name);
        await next.keyboard.press('Enter');
        return [next, self];
    };
    const [refused] = await promote('Deputy', 'moderator');
    await refused.getByText("That name is a moderator's").waitFor();

    const [page, mason] = await promote('Mason', 'builder');
    assert.deepEqual(await selfOf(page), mason);
    await page.reload();
    assert.deepEqual(await selfOf(page), mason);
    await say(admin, '/role Mason moderator');
    await waitFor(async () => (await selfOf(page)).roles.includes('moderator'));
    await page.reload();
    assert.deepEqual((await selfOf(page)).roles, ['moderator']);
    await page.close();
    assert.deepEqual(await selfOf(await join(t, host.url, 'Mason')), { id: mason.id + 1, name: 'Mason2', roles: [] });
});

test("nothing that the browser has stored brings a builder's role", async (t) => {
    const admin = await join(t, host.admin, 'Foreman');
    const page = await join(t, host.url, 'Joiner');
    const { id } = await selfOf(page);
    await say(admin, '/role Joiner builder');
    await waitFor(async () => (await selfOf(page)).roles.includes('builder'));
    const stored = await page.evaluate(() => localStorage.getItem('troupe / secrets joiner'));
    await page.close();
    for (const secret of [stored, stored.replace('remembered-', '')]) {
        const next = await visit(host.url, 'Next', { secrets: [secret] });
        const { user, people } = await next.until((state) => state.people.length && state);
        assert.equal(user === id, secret === stored);
        assert.deepEqual(people.find((person) => person.id === user).roles, []);
        await next.page.close();
    }
});

test('whoever asks to be remembered keeps their role', async (t) => {
    const page = await join(t, host.admin, 'Owner');
    const owner = await selfOf(page);
    await pressInPeople(page, 'Remember me here');
    await page.close();
    assert.deepEqual(await selfOf(await join(t, host.url, 'Owner')), owner);
});

test('after a new invitation and a crash, the page is back as the same admin, in the same place', async (t) => {
    const script = writeFile('crashing.tcl', WORLD);
    const own = await startHost(script);
    const page = await join(t, own.admin, 'Keeper');
    const keeper = await selfOf(page);
    await say(page, '/go');
    await waitFor(async () => (await placeOf(page))[0] === 40);
    await waitFor(() => fs.readFileSync(`${scratch}/${own.data}-wal`).includes('[40,0,-30]'));
    const invitation = linkIn(await say(page, '/invite new', 'The invitation'));
    assert.equal(page.url(), withQuery(invitation));
    await own.stop('SIGKILL');
    await waitFor(async () => (await stateOf(page)).presence === 'connecting');
    await startHost(script, { port: own.port, data: own.data });
    await waitFor(async () => (await stateOf(page)).presence === 'present');
    await page.reload();
    assert.deepEqual(await selfOf(page), keeper);
    assert.deepEqual(await placeOf(page), [40, 0, -30]);
});

test('moderators are shown a banned user who comes back under another name', async (t) => {
    const admin = await join(t, host.admin, 'Warden');
    const page = await join(t, host.url, 'Pest');
    await say(admin, '/ban Pest rude name');
    await page.getByRole('alert').getByText('rude name').waitFor();
    await join(t, host.url, 'Angel');
    await admin.getByRole('log').getByText('Angel uses the same browser or machine as Pest').waitFor();
});

test('no link in the history gives a role, whether or not anyone joined by it', async (t) => {
    const opened = host.admin;
    const unused = await openTab(t, withQuery(opened));
    await nameField(unused).waitFor();
    await unused.close();
    await waitFor(() => host.admin !== opened);

    const first = await join(t, host.admin, 'Principal');
    const principal = await selfOf(first);
    await (await join(t, host.url, 'Helper')).close();
    await say(first, '/role Helper moderator', 'The roles of');
    const helper = await openTab(t, withQuery(linkIn(await say(first, '/recover Helper', 'Only this link'))));
    assert.deepEqual((await selfOf(helper)).roles, ['moderator']);
    await helper.close();
    const second = await openTab(t, withQuery(linkIn(await say(first, '/link', 'Whoever joins'))));
    assert.deepEqual(await selfOf(second), principal);
    await pressInPeople(second, 'Leave…', 'Leave and forget me');
    await button(first, 'Try again').click();
    await nameField(first).waitFor();

    // The browser writes its history as it closes.
    await browser.close();
    const history = fs.readFileSync(`${PROFILE}/Default/History`, 'latin1');
    const keys = new Set(history.match(/admin=[0-9a-f]{32}|secret=link-\d+-[0-9a-f]{64}/g));
    assert.equal([...keys].filter((key) => key.startsWith('secret')).length, 2);
    assert.ok(keys.size >= 4, `the history holds ${[...keys]}`);
    browser = await openProfile(PROFILE);
    for (const key of keys) {
        const page = await browser.newPage();
        // The viewer is slow to start, and a link is refused without it.
        await page.route('**/viewer.wasm', () => {});
        await page.goto(withQuery(`${host.url}&${key}`));
        await isRefused(page);
        await page.close();
    }
    assert.deepEqual((await selfOf(await join(t, host.admin, 'Tomorrow'))).roles, ['admin']);
});
