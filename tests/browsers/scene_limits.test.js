// Each way for a script to run away in the studio. They take seconds and a gigabyte each, so CI leaves them out.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { waitFor } from '../web/harness.js';
import { openScene } from '../web/scene_page.js';

const page = await openScene();
after(() => page.close());

/** Each goes on the second line of a script. */
const RUNAWAYS = [
    ['a huge power', 'set n 8; expr {10**10**$n}', /browser busy/],
    ['a huge power of constants', 'expr {10**10**8}', /browser busy/],
    ['a regular expression that backtracks', 'regexp {^(a*)*(a*)*(a*)*\\1\\2\\3b\\1c} [string repeat a 301]bac', /browser busy/],
    ['a huge string', 'string repeat abcd 500000000', /memory|too l|overflow/],
    ['a string that doubles', 'set s x; while 1 {catch {append s $s}}', /memory|holding up/],
    ['lists that fill the memory', 'while 1 {lappend all [lrepeat 10000000 x]}', /memory|holding up/],
    ['a huge line of output', 'while 1 {puts -nonewline [string repeat x 50000000]}', /holding up|browser busy/],
    ['a list nested too deeply', 'set l {}; for {set i 0} {$i < 200000} {incr i} {set l [list $l x]}; string length $l', /too deeply/],
    ['a million objects', 'for {set i 0} {$i < 1000000} {incr i} {CreateCube 1 1 1}', /250000 objects|holding up/],
];

for (const [name, command, reason] of RUNAWAYS) {
    test(`${name} is stopped at its line, and the studio goes on`, async () => {
        assert.equal((await page.run('CreateCube 1 1 1')).ok, true);
        const { fault } = await page.run(`CreateCube 2 2 2\n${command}\nCreateCube 3 3 3`);
        assert.match(fault.message, reason);
        assert.deepEqual([fault.file, fault.line], ['main.tcl', 2]);
    });
}

test('a handler that runs away is not run again unasked', async () => {
    const halts = (await page.heard('halt')).length;
    await page.run('set n 8\nafter 500 {\n    expr {10**10**$n}\n}');
    const fault = await waitFor(async () => (await page.heard('halt'))[halts]);
    assert.equal(fault.line, 3);
    await page.call('stop');
    assert.equal(await page.locator('iframe').count(), 0);
    assert.equal((await page.run('CreateCube 1 1 1')).ok, true);
});
