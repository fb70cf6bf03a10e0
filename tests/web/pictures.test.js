// The browser's picture against `troupe render`'s. Set TROUPE_PICTURES to a folder to keep both.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { countVaryings, difference, openCanvas } from './canvas.js';
import { openPage, root, scratch, sleep, startHost, troupe, writeFile } from './harness.js';

const viewport = { width: 480, height: 270 };
const PATIENCE_MS = 300_000;
const assets = path.join(root, 'lib/assets');
const folder = process.env.TROUPE_PICTURES ?? scratch;

// The most that `difference` may find. Edges are antialiased by different drivers, and letters by different libraries.
// Outdoors, ripples and raindrops go by a clock that a host cannot stop.
const STILL = { mean: 1, apart: 1 };
const LETTERS = { mean: 2, apart: 2.2 };
const OUTDOORS = { mean: 2.5, apart: 2.5 };

// What WebGL 2 promises everywhere.
const LEAST_VARYINGS = 15;
const LEAST_BLOCK_BYTES = 16384;

const FLOOR = `
    SetStage -background #8fb0cc
    CreateCube 16 0.2 10 -at {0 -0.1 0} -color #7c9a5e
    SetCameraPosition 0 3 7
    CameraPointAt 0 1.2 0`;

/** A square with every layer that glTF has, and as many maps as are drawn at once. */
function layeredSquare() {
    const numbers = new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0]);
    const uri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
    const map = { index: 0 };
    const turned = { index: 0, extensions: { KHR_texture_transform: { rotation: 0.5 } } };
    const extensions = {
        KHR_materials_transmission: { transmissionFactor: 0.6, transmissionTexture: map },
        KHR_materials_volume: { thicknessFactor: 0.2, thicknessTexture: map },
        KHR_materials_dispersion: { dispersion: 2 },
        KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatNormalTexture: turned },
        KHR_materials_sheen: { sheenColorFactor: [0, 0.5, 1], sheenRoughnessFactor: 0.5, sheenColorTexture: map },
        KHR_materials_iridescence: { iridescenceFactor: 1, iridescenceThicknessTexture: map },
        KHR_materials_anisotropy: { anisotropyStrength: 0.8, anisotropyTexture: map },
    };
    const pbrMetallicRoughness = { baseColorTexture: map, metallicRoughnessTexture: turned, roughnessFactor: 0.5 };
    return JSON.stringify({
        asset: { version: '2.0' },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] }],
        materials: [{ pbrMetallicRoughness, normalTexture: { index: 0, scale: 0.2 }, occlusionTexture: map, extensions }],
        textures: [{ source: 0 }],
        images: [{ uri: uri(fs.readFileSync(path.join(assets, 'boards.png'))) }],
        accessors: [
            { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] },
            { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: 'VEC2' },
        ],
        bufferViews: [{ buffer: 0, byteLength: numbers.byteLength }],
        buffers: [{ uri: uri(numbers.buffer), byteLength: numbers.byteLength }],
    });
}

const SCENES = {
    'lamps with hard and soft shadows, among many small ones': [
        STILL,
        `${FLOOR}
        SetStage -fill 0.2
        CreateSphere 0.6 -at {-2.5 0.6 1}
        CreateCube 0.3 2 0.3 -at {2 1 1}
        CreateCube 1 1 0.05 -at {-1 0.5 2} -glass 1
        AddPositionalLight -1 1.8 0 1 -range 9 -shadow 1
        AddSpotLight 4 5 4  -0.4 -1 -0.7 -cone 50 -shadow 1 -softness 0.4
        for {set i 0} {$i < 100} {incr i} {
            AddPositionalLight [expr {$i % 20 * 0.7 - 7}] 0.2 [expr {$i / 20 * -0.7 - 1}] 1 -range 0.5 -color red
        }`,
    ],
    'sheets a centimetre apart at a kilometre, behind translucent shapes': [
        STILL,
        `SetObject camera -at {0 0 0} -far 2000
        CreateGroup -name sheets -at {0 0 -1000} -yaw 20 -unlit 1
        CreateCube 900 900 0.001 -parent sheets -at {0 0 0.01} -color lime
        CreateCube 900 900 0.001 -parent sheets -color red
        CreateSphere 40 -at {-50 0 -200} -color red -opacity 0.5
        CreateSphere 20 -at {-50 0 -190} -color blue -opacity 0.5
        CreateTorus 30 12 -at {60 0 -200} -yaw 60 -color orange -opacity 0.7`,
    ],
    materials: [
        STILL,
        `${FLOOR}
        SetStage -environment studio -bloom 0.4
        SetObject camera -focus 5 -aperture 0.3
        CreateSphere 0.9 -at {-3 0.9 0} -color gold -metal 1 -roughness 0.2
        CreateSphere 0.8 -at {-1.5 1 2.5} -glass 1
        CreateSphere 0.5 -at {-1.2 0.8 1} -glass 1 -color lime
        CreateCube 1 1 1 -at {-0.5 0.5 -1} -color crimson -glow 2
        LoadModel {${writeFile('layers.gltf', layeredSquare())}} -at {2 1.5 1} -yaw -20 -scale 1.4`,
    ],
    shapes: [
        STILL,
        `${FLOOR}
        CreateCube 1.4 1.4 1.4 -at {-3 0.7 0} -yaw 30 -color tomato
        CreateSphere 0.8 -at {-0.8 0.8 1} -color gold -shininess 60
        CreateCylinder 0 0.7 2 -at {1.2 0 -1} -pitch -90 -color orchid
        CreateCube 1.5 2 0.1 -at {2.4 1 1.5} -color skyblue -opacity 0.5
        CreateCube 1 1 1 -at {4 0.5 -1} -texture {${assets}/boards.png}
        CreateImage {${assets}/leaf.png} -at {-3 2.6 0} -size 1.5`,
    ],
    lines: [
        STILL,
        `${FLOOR}
        CreateSphere 0.5 -name ball -at {0 1 0} -color gold
        CreateArrow {-4 3 0} ball -color crimson -width 0.15
        CreateLine {{-4 0.5 -1} {3 1.5 -1} {4 3 0} {1 3 0}} -color navy -width 0.3 -opacity 0.6
        CreateLine {{2 0 -5} {1 0 50}} -color white -width 0.2 -dash 0.4`,
    ],
    orthographic: [
        STILL,
        `${FLOOR}
        CreateSky -hour 15 -fog 0.2 -clouds 0
        CreateWater -at {0 -0.5 0} -waves 0
        CreateTorus 1.5 0.4 -at {0 1.9 0} -color gold
        CreateArrow {-4 3 0} {-2 1 0} -color crimson -width 0.15 -drawn 0.8
        SetObject camera -projection ortho -height 12 -at {10 12 20}
        CameraPointAt 0 1 0`,
    ],
    model: [
        STILL,
        `SetStage -background #202838
        CreateCylinder 1.6 1.6 0.1 -pitch 90 -texture {${assets}/boards.png} -tile 2
        LoadModel {${assets}/robot.gltf} -name robot -yaw 20
        SetObject robot/head -yaw 40 -roll 20
        LoadModel {${assets}/urchin.gltf} -at {1.2 0.4 0} -scale 0.4
        AddPositionalLight -1.5 2 1.5 1 -color #ffd9a0
        SetCameraPosition 0 1.5 3
        CameraPointAt 0 1 0`,
    ],
    text: [
        LETTERS,
        `${FLOOR}
        CreateText "Hello · こんにちは · 안녕 · नमस्ते 🌍🎉" -at {0 4 -2} -size 0.7
        CreateText "A sign wraps its words at any width." -at {-3.2 1.6 0} -billboard 0 -yaw 25 -wrap 3 -size 0.45 \\
            -font "Noto Serif italic" -color ivory -outline 0 -backdrop #23402f
        CreateText "日本語の文は、空白がなくても折り返します。" -at {0.2 1.8 0} -wrap 2.9 -size 0.4
        CreateText "مرحبا بالعالم، 123 أهلا وسهلا!" -at {3.6 2 0} -wrap 2.8 -size 0.45
        CreateSphere 0.4 -at {2 0.4 2} -color tomato -label "<b>Label</b>"
        CreateText "Bold" -anchor bottomleft -font bold -size 1`,
    ],
    outdoors: [
        OUTDOORS,
        `CreateTerrain
        CreateWater -waves 0
        CreateSky -hour 15 -wind {0 0 0}
        CreateForest -density 60 -birch 0.35
        ClearTrees 0 0 16
        SetObject camera -at [list 0 [expr {[GetGroundHeight 0 0] + 14}] 0] -far 600
        CameraPointAt 60 0 -160`,
    ],
    night: [
        OUTDOORS,
        `CreateSky -hour 23 -clouds 0.2 -fog 0.1 -rain 0.05 -snow 0.05 -wind {0 0 0}
        CreateWater -waves 0 -radius 6 -at {0 0.1 0}
        CreateCube 400 1 400 -at {0 -0.5 0} -color darkolivegreen
        CreateCube 1 2 1 -at {1 1 -3} -color ivory
        AddPositionalLight -1 2 -1 1 -color #ffd9a0
        SetCameraPosition 0 1.6 6
        CameraPointAt 0 2.5 -10`,
    ],
};

function renderOnDesktop(script, name, quality, { width, height } = viewport) {
    const file = path.join(folder, `${name}-${quality}-desktop.png`);
    const size = `${width}x${height}`;
    execFileSync(troupe, ['render', script, '-o', file, '--size', size, '--quality', quality, '--duration', '0.1']);
    return fs.readFileSync(file);
}

/** Assets and scenery take a while to come, so it looks until the picture is near enough. */
async function assertBecomes(page, wanted, tolerance, file) {
    const deadline = Date.now() + PATIENCE_MS;
    for (; ; await sleep(300)) {
        const found = await difference(page, wanted, await page.screenshot({ path: file }));
        const isNear = found.mean <= tolerance.mean && found.apart <= tolerance.apart;
        const report = `mean ${found.mean.toFixed(2)}, ${found.apart.toFixed(2)}% apart`;
        assert.deepEqual([...new Set(page.problems)], []);
        if (isNear) return report;
        assert.ok(Date.now() < deadline, report);
    }
}

async function assertWithinLimits(page) {
    const [shaders, blockSizes] = await page.evaluate(() => [window.fragmentShaders, window.blockSizes]);
    const varyings = Math.max(...shaders.map(countVaryings));
    assert.ok(varyings > 0 && varyings <= LEAST_VARYINGS, `${varyings} varyings`);
    assert.ok(blockSizes.length && Math.max(...blockSizes) <= LEAST_BLOCK_BYTES);
}

for (const [name, [tolerance, text]] of Object.entries(SCENES)) {
    for (const quality of ['low', 'high']) {
        test(`${name}, at ${quality} quality`, async (t) => {
            const script = writeFile(`${name}.tcl`, text);
            const wanted = renderOnDesktop(script, name, quality);
            const host = await startHost(script);
            const page = await openCanvas(host, quality, { viewport });
            t.after(() => page.close().then(() => host.stop()));
            t.diagnostic(await assertBecomes(page, wanted, tolerance, path.join(folder, `${name}-${quality}-browser.png`)));
            await assertWithinLimits(page);
        });
    }
}

test('controls under the picture of an upright phone, and a ball that moves among many lines', async (t) => {
    const phone = { width: 390, height: 700 };
    const text = `SetStage -background white -fit contain
        SetCameraPosition 0 0 5
        for {set i 0} {$i < 400} {incr i} { lappend points [Vector {$i / 100.0 * vec(cos($i / 9.0), sin($i / 9.0), 0)}] }
        CreateLine $points -color navy
        CreateSphere 1.5 -name ball -at {-2 0 0} -color tomato
        CreateSlider length 0 2 -unit m
        CreateChoice planet {Earth Moon}
        CreateToggle grid -anchor topleft
        proc move {} { SetObject ball -at {2 1 0}; set ::length 2; set ::planet Moon }
        on chat move`;
    const script = writeFile('phone.tcl', text);
    const host = await startHost(script);
    const page = await openCanvas(host, 'high', { viewport: phone });
    t.after(() => page.close().then(() => host.stop()));
    await assertBecomes(page, renderOnDesktop(script, 'phone', 'high', phone), STILL);
    await page.evaluate(() => window.engine.say('move'));
    const moved = renderOnDesktop(writeFile('moved.tcl', `${text}\nmove`), 'moved', 'high', phone);
    t.diagnostic(await assertBecomes(page, moved, STILL, path.join(folder, 'moved-high-browser.png')));
});

test('the tolerance tells a picture with shadows from one without', async () => {
    const script = writeFile('shapes.tcl', SCENES.shapes[1]);
    const page = await openPage('about:blank');
    const found = await difference(page, ...['low', 'high'].map((quality) => renderOnDesktop(script, 'shapes', quality)));
    assert.ok(found.mean > STILL.mean || found.apart > STILL.apart, JSON.stringify(found));
    await page.close();
});

test('the picture comes back after the context is lost', async (t) => {
    const script = writeFile('lost.tcl', `${SCENES.shapes[1]}\nCreateText Again -at {0 3 0}`);
    const wanted = renderOnDesktop(script, 'lost', 'high');
    const page = await openCanvas(await startHost(script), 'high', { viewport });
    t.after(() => page.close());
    await assertBecomes(page, wanted, STILL);
    await page.evaluate(async () => {
        const canvas = document.querySelector('canvas');
        const context = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        const event = (name) => new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve, 200)));
        await Promise.all([event('webglcontextlost'), context.loseContext()]);
        await Promise.all([event('webglcontextrestored'), context.restoreContext()]);
    });
    await assertBecomes(page, wanted, STILL);
});

/** Runs in the page: a driver that cannot draw into floating-point targets. */
function hideFloatTargets() {
    const gl = WebGL2RenderingContext.prototype;
    const { getExtension, renderbufferStorageMultisample } = gl;
    window.multisampledFormats = [];
    gl.getExtension = function (name) {
        return name.startsWith('EXT_color_buffer') ? null : getExtension.call(this, name);
    };
    gl.renderbufferStorageMultisample = function (...values) {
        window.multisampledFormats.push(values[2]);
        renderbufferStorageMultisample.apply(this, values);
    };
}

test('high quality looks the same without floating-point targets', async (t) => {
    const text = `${SCENES.shapes[1]}
        CreateSphere 0.6 -at {0.5 0.6 3} -glass 1 -roughness 0.2
        CreateSphere 0.3 -at {-1.5 2.5 0} -color orange -glow 3
        CreateWater -waves 0 -at {0 -0.1 0}
        SetStage -tonemap filmic -exposure 1.3`;
    const script = writeFile('fallback.tcl', text);
    const wanted = renderOnDesktop(script, 'fallback', 'high');
    const host = await startHost(script);
    const page = await openCanvas(host, 'high', { viewport, initScript: hideFloatTargets });
    t.after(() => page.close().then(() => host.stop()));
    t.diagnostic(await assertBecomes(page, wanted, OUTDOORS, path.join(folder, 'fallback-high-browser.png')));
    assert.ok(await page.evaluate(() => window.multisampledFormats.includes(WebGL2RenderingContext.SRGB8_ALPHA8)));
});

/** Runs in the page: a driver with the least that WebGL 2 promises. */
function limitTextures() {
    const gl = WebGL2RenderingContext.prototype;
    const { getParameter, texImage2D } = gl;
    gl.getParameter = function (name) {
        return name === gl.MAX_TEXTURE_SIZE ? 2048 : getParameter.call(this, name);
    };
    gl.texImage2D = function (...values) {
        if (Math.max(values[3], values[4]) > 2048) console.error(`a texture of ${values[3]}x${values[4]}`);
        else texImage2D.apply(this, values);
    };
}

test('a texture too large for the driver is shrunk to fit', async (t) => {
    const wide = path.join(scratch, 'wide.png');
    execFileSync(troupe, ['render', writeFile('wide.tcl', FLOOR), '-o', wide, '--size', '5001x63', '--quality', 'low']);
    const script = writeFile('large.tcl', `${FLOOR}\nCreateCube 6 3 1 -at {0 1.5 0} -texture {${wide}}`);
    const page = await openCanvas(await startHost(script), 'low', { viewport, initScript: limitTextures });
    t.after(() => page.close());
    await assertBecomes(page, renderOnDesktop(script, 'large', 'low'), STILL);
});
