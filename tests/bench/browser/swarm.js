// The scene of ../swarm.tcl, played by Troupe or by three.js. Each set-up gives a function that moves and draws one frame.
import * as THREE from "../../../node_modules/three/build/three.module.js";
import { createPlayer } from "../../../runtime/platform/live/page/player.js";

const WARM_UP = 20;

const download = async (address) => new Uint8Array(await (await fetch(address)).arrayBuffer());

async function setUpTroupe(canvas, count, draws) {
  const wasm = await download("/live/player.wasm");
  const player = await createPlayer(canvas, { createModule: globalThis.createPlayerModule, wasm, quality: "low" });
  const files = new Map([
    ["swarm.tcl", await download("../swarm.tcl")],
    ["common.tcl", await download("../common.tcl")],
    // The page counts the frames, so the script is not to stop by itself.
    ["main.tcl", new TextEncoder().encode("set env(FRAMES) 1000000; source swarm.tcl")],
  ]);
  const { ok, fault } = await player.run({ files, script: "main.tcl", arguments: [String(count)] });
  if (!ok) throw new Error(fault);
  player.isResting = true;
  return () => {
    // Resuming makes exactly one frame due, and resting keeps the page from playing others.
    player.isResting = player.paused = false;
    player.step(draws);
    player.isResting = true;
  };
}

function setUpThree(canvas, count, isInstanced) {
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.setSize(640, 360);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color("#1a1a26");
  const sun = new THREE.DirectionalLight(0xffffff, 3);
  sun.position.set(0.4, 0.8, 0.45);
  const camera = new THREE.PerspectiveCamera(60, 640 / 360, 0.5, 1000);
  camera.position.set(0, 150, 150);
  camera.lookAt(scene.position);

  const shape = [new THREE.BoxGeometry(), new THREE.MeshLambertMaterial({ color: "#cc8033" })];
  const instances = isInstanced && new THREE.InstancedMesh(...shape, count);
  const side = Math.ceil(Math.sqrt(count));
  const cubes = [];
  for (let i = 0; i < count; i++) {
    cubes.push(instances ? new THREE.Object3D() : new THREE.Mesh(...shape));
    cubes[i].position.set(2 * (i % side) - side + 1, 0, 2 * Math.floor(i / side) - side + 1);
  }
  scene.add(sun, new THREE.AmbientLight(0xffffff, 0.6), ...(instances ? [instances] : cubes));

  return () => {
    for (let i = 0; i < count; i++) {
      cubes[i].rotateY(Math.PI / 180).translateZ(0.05);
      if (!instances) continue;
      cubes[i].updateMatrix();
      instances.setMatrixAt(i, cubes[i].matrix);
    }
    if (instances) instances.instanceMatrix.needsUpdate = true;
    renderer.render(scene, camera);
  };
}

/** Warms up, and gives a function that plays so many frames and tells how many milliseconds each took until it could be read. */
export async function setUp(name, count) {
  const canvas = document.querySelector("canvas");
  const isThree = name === "instanced" || name === "meshes";
  const step = isThree ? setUpThree(canvas, count, name === "instanced") : await setUpTroupe(canvas, count, name === "troupe");
  const gl = canvas.getContext("webgl2");
  const play = (frames) =>
    Array.from({ length: frames }, () => {
      const began = performance.now();
      step();
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      return performance.now() - began;
    });
  play(WARM_UP);
  return play;
}
