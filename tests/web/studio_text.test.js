// The studio's parts that need no page: links, encodings, and completion.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { completeFrom, topicAt } from '../../runtime/platform/studio/editor/completion.js';
import { packLink, unpackLink } from '../../runtime/platform/studio/projects/link.js';
import { decode, freePath, plainName } from '../../runtime/platform/studio/projects/text.js';
import { studioFile } from './studio_page.js';

const project = {
    name: 'Åsa’s 🎈',
    main: 'main.tcl',
    files: { 'main.tcl': 'source parts/b.tcl\n', 'parts/b.tcl': 'puts "héj"' },
};
const linkTo = (value, format = 1) => `#project=${format}.${deflateSync(JSON.stringify(value)).toString('base64url')}`;

test('a link carries a project, also when mail has wrapped it or added a full stop', async () => {
    const link = await packLink(project);
    for (const each of [link, linkTo(project), `${link}.`, `${link.slice(0, 40)}%0A${link.slice(40)}`]) {
        assert.deepEqual(await unpackLink(each), project);
    }
});

test('a link that is cut anywhere, or changed, is called broken', async () => {
    const link = linkTo(project);
    for (let length = '#project='.length; length < link.length; length++)
        await assert.rejects(unpackLink(link.slice(0, length)), /broken/);
    await assert.rejects(unpackLink(link.slice(0, 50) + (link[50] === 'A' ? 'B' : 'A') + link.slice(51)), /broken/);
    for (const value of [
        null,
        { main: 'a.tcl', files: {} },
        { main: 'a.tcl', files: { 'a.tcl': 1 } },
        { main: '../a.tcl', files: { '../a.tcl': '' } },
    ]) {
        await assert.rejects(unpackLink(linkTo(value)), /broken/);
    }
});

test('a link that is huge, or from a newer studio, says so', async () => {
    const huge = { ...project, files: { 'main.tcl': ' '.repeat(1 << 20) } };
    const many = { ...project, files: Object.fromEntries(Array.from({ length: 201 }, (_, i) => [`${i}.tcl`, ''])) };
    for (const each of [huge, many]) {
        await assert.rejects(unpackLink(linkTo(each)), /too much/);
        await assert.rejects(packLink(each), /too big/);
    }
    await assert.rejects(unpackLink(linkTo(project, 2)), /newer studio/);
});

test('a script is read as editors save it', () => {
    const text = 'puts "café"\nputs 2\n';
    const forms = {
        'UTF-8 with a mark': Buffer.from(`\ufeff${text}`),
        CRLF: Buffer.from(text.replaceAll('\n', '\r\n')),
        CR: Buffer.from(text.replaceAll('\n', '\r')),
        'UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le'),
        'UTF-16 with no mark': Buffer.from(text, 'utf16le'),
        'UTF-16, big-endian': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
        'Windows-1252': Buffer.from(text, 'latin1'),
    };
    for (const [name, bytes] of Object.entries(forms)) assert.equal(decode(bytes).text, text, name);
});

test("a dropped file's name becomes one word, and takes no other file's", () => {
    assert.equal(plainName('My cat [1] (copy).PNG'), 'My-cat-1-copy.PNG');
    assert.equal(plainName('猫.png'), '猫.png');
    assert.equal(
        freePath('a.b/cat.png', (path) => !path.includes('3')),
        'a.b/cat-3.png',
    );
});

const table = JSON.parse(studioFile('commands.json'));
const stateOf = (doc) => EditorState.create({ doc, selection: { anchor: doc.length } });

function offered(doc) {
    const result = completeFrom(() => ({ table, paths: ['cat.png'] }))(
        new CompletionContext(stateOf(doc), doc.length, false),
    );
    return result?.options.map(({ label }) => label) ?? [];
}

test('completion offers what may stand at the cursor', () => {
    const cases = {
        Create: 'CreateCube',
        'on enterframe { set x [GetObj': 'GetObjectPosition',
        'CreateCube 1 1 1 -color #333 -a': '-at',
        'CreateCube 1 1 1 -at {0 1 0} \\\n  -color tom': 'tomato',
        'TurnObject a 1 -o': '-over',
        'on key': 'keydown',
        'on keydown -key sp': 'space',
        'on enterframe {d': 'dt',
        'CreateCube 1 1 1 -name rover\nTurnObject ro': 'rover',
        'set score 0\nputs "$sc': '$score',
        'CreateCube 1 1 1 -texture c': 'cat.png',
    };
    for (const [typed, wanted] of Object.entries(cases))
        assert.ok(offered(typed).includes(wanted), `${wanted} after ${typed}`);
    for (const typed of [
        '# Create',
        'puts "Create',
        'CreateCube 1 1 1 -color red',
        'TurnObject a -',
        'CreateCube 1 1 1 -at {0 -',
    ]) {
        assert.deepEqual(offered(typed), [], typed);
    }
});

test('help is about the innermost command at the cursor', () => {
    const { topic, option } = topicAt(table, stateOf('on enterframe {\n    CreateCube 1 1 1 -at {0 [expr {1'));
    assert.deepEqual([topic.name, option.name], ['CreateCube', '-at']);
    assert.equal(topicAt(table, stateOf('on enterframe {\n    TurnObject a 1\n    ')).topic.name, 'enterframe');
});
