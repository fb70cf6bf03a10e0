// The whole page, as the tests of building and of drafts use it.
import { openPage, withQuery } from './harness.js';

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

export const arrival = (page) => page.locator('#join-screen').waitFor({ state: 'hidden' });
export const stateOf = (page) => page.evaluate(async () => (await (await import('./main.js')).joining).state);
export const measure = (page) => page.evaluate(async () => (await (await import('./main.js')).joining).measure());
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const outcome = (page, text) => page.locator('#outcome', { hasText: text }).waitFor();

/** Opens the invitation under that name, until the test ends. */
export async function join(t, url, name, options) {
    const page = await openPage(withQuery(url, { name }), options);
    t.after(() => page.context().close());
    await arrival(page);
    return page;
}

export async function say(page, text) {
    await page.keyboard.press('F2');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
}
