// glTF models that are dropped on the static studio, which reads them with no server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { deflateSync, gzipSync } from 'node:zlib';
import { openPage, root, scratch, waitFor, withQuery } from '../harness.js';
import * as studio from '../studio_page.js';

const { downloadBy, drop, press, run, see, write } = studio;
const site = await studio.serveStudio();
const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
const floats = (...numbers) => Buffer.from(new Float32Array(numbers).buffer);

function onePixelPng(...rgba) {
    const chunk = (type, data) => {
        const body = Buffer.concat([Buffer.from(type), data]);
        const crc = gzipSync(body).subarray(-8, -4); // gzip ends with the same checksum
        return Buffer.concat([words(data.length).swap32(), body, crc.swap32()]);
    };
    const header = Buffer.concat([words(1, 1).swap32(), Buffer.from([8, 6, 0, 0, 0])]);
    const chunks = [chunk('IHDR', header), chunk('IDAT', deflateSync(Buffer.from([0, ...rgba]))), chunk('IEND', Buffer.alloc(0))];
    return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), ...chunks]);
}

// The picture is blue though clear, and the material is opaque, so only an exact decoding shows any blue.
const picture = onePixelPng(0, 0, 255, 0);
const corners = floats(-1, -1, 0, 1, -1, 0, 0, 1, 0);
const buffer = Buffer.concat([corners, floats(0, 0, 1, 0, 0, 1), picture]);
const unlit = (pbrMetallicRoughness) => ({ pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} } });
const variants = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
const sail = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { name: 'eye', camera: 0, translation: [0, 0, 3] }],
    cameras: [{ type: 'perspective', perspective: { yfov: 1, znear: 0.1 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0, extensions: variants }] }],
    materials: [unlit({ baseColorTexture: { index: 0 } }), unlit({ baseColorFactor: [1, 0, 0, 1] })],
    extensions: { KHR_materials_variants: { variants: [{ name: 'red' }] } },
    textures: [{ source: 0 }],
    images: [{ bufferView: 2, mimeType: 'image/png' }],
    accessors: ['VEC3', 'VEC2'].map((type, bufferView) => ({ bufferView, type, componentType: 5126, count: 3 })),
    bufferViews: [[0, 36], [36, 24], [60, picture.length]].map(([byteOffset, byteLength]) => ({ buffer: 0, byteOffset, byteLength })),
    buffers: [{ byteLength: buffer.length }],
};

function glb(json, binary) {
    const chunk = (type, data, padding) => {
        const padded = Buffer.concat([data, Buffer.alloc(-data.length & 3, padding)]);
        return Buffer.concat([words(padded.length), Buffer.from(type), padded]);
    };
    const body = Buffer.concat([chunk('JSON', Buffer.from(JSON.stringify(json)), ' '), chunk('BIN\0', binary, 0)]);
    return Buffer.concat([Buffer.from('glTF'), words(2, 12 + body.length), body]);
}

/** One triangle in Draco's sequential encoding, with its indices and positions left raw. */
function dracoGlb() {
    const stream = Buffer.concat([Buffer.from('DRACO'), Buffer.from([2, 2, 1, 0, 0, 0, 1, 3, 1, 0, 1, 2, 1, 1, 0, 9, 3, 0, 0, 0]), corners]);
    const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } };
    const json = {
        ...sail,
        meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 1, extensions }] }],
        images: undefined,
        accessors: [{ type: 'VEC3', componentType: 5126, count: 3 }],
        bufferViews: [{ buffer: 0, byteLength: stream.length }],
        buffers: [{ byteLength: stream.length }],
    };
    return glb(json, stream);
}

/** Runs in the page. */
async function countPixels([bytes, color]) {
    const shot = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(shot.width, shot.height).getContext('2d');
    context.drawImage(shot, 0, 0);
    const { data } = context.getImageData(0, 0, shot.width, shot.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += color.every((part, k) => Math.abs(data[i + k] - part) < 8);
    return count;
}

const [BLUE, RED] = [[0, 0, 255], [255, 0, 0]];
const whenShows = (page, selector, color) =>
    waitFor(async () => (await page.evaluate(countPixels, [[...(await page.locator(selector).screenshot())], color])) > 500, `${color} in the picture`);
const add = (page, files) => drop(page, Object.fromEntries(Object.entries(files).map(([name, bytes]) => [name, [...bytes]])));

async function load(page, words) {
    await write(page, `UseCamera [LoadModel ${words} -cameras 1]/eye`);
    return run(page);
}

test('models in the studio', async (t) => {
    const page = await studio.openStudio(site.url);
    t.after(() => page.context().close());
    await page.locator('#offline:not([hidden])').waitFor({ state: 'attached' });

    await t.test('a .glb is taken offline, and is there after a reload', async () => {
        site.isDown = true;
        await page.reload();
        await studio.whenOpen(page);
        await write(page, 'SetCameraPosition 0 0 3');
        await add(page, { 'My sail.glb': glb(sail, buffer) });
        await press(page, 'Use it in my script');
        await studio.whenSaved(page);
        await page.reload();
        await studio.whenOpen(page);
        await whenShows(page, '#stage', BLUE);
    });

    await t.test('a downloaded page has the model, in its variant and seen by its camera', async () => {
        assert.deepEqual(await load(page, 'My-sail.glb -variant red'), []);
        await press(page, 'Download');
        const live = await openPage(withQuery(pathToFileURL(await downloadBy(page, /^Live page/, scratch)).href));
        await whenShows(live, 'html', RED).finally(() => live.context().close());
    });

    await t.test('a .gltf finds the files that were dropped with it', async () => {
        const json = { ...sail, images: [{ uri: 'maps/sail%20cloth.png' }], buffers: [{ byteLength: buffer.length, uri: 'a sail.bin' }] };
        await add(page, { 'parts.gltf': Buffer.from(JSON.stringify(json)), 'a sail.bin': buffer, 'sail cloth.png': picture });
        await see(page, 'Added sail-cloth.png');
        assert.deepEqual(await load(page, 'parts.gltf'), []);
        await whenShows(page, '#stage', BLUE);
    });

    await t.test('compressed meshes are read', async () => {
        await add(page, { 'draco.glb': dracoGlb(), 'meshopt.gltf': fs.readFileSync(`${root}/tests/fuzz/seeds/gltf/meshopt.gltf`) });
        await see(page, 'Added meshopt.gltf');
        assert.deepEqual(await load(page, 'draco.glb'), []);
        await whenShows(page, '#stage', RED);
        await write(page, 'LoadModel meshopt.gltf');
        assert.deepEqual(await run(page), []);
    });

    await t.test('a damaged model, and one in another format, get their reasons', async () => {
        await add(page, { 'short.glb': glb(sail, buffer).subarray(0, 99), 'car.obj': Buffer.from('v 0 0 0') });
        await see(page, 'The studio cannot use car.obj. Save the model as .glb');
        await load(page, 'short.glb');
        await see(page, /"short.glb": the glTF file is cut short/);
    });
});
