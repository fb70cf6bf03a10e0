// Runs a script in a module of its own, as if that were a process. Nothing here waits, since a test calls it from Tcl.
import { Loads } from "../../../runtime/platform/live/page/assets.js";
import { Typesetter } from "../../../runtime/platform/web/page/typesetter.js";

const LARGEST_COPY = 1 << 24;

const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

function* filesIn(FS, folder) {
  for (const name of FS.readdir(folder).filter((name) => !/^\.\.?$/.test(name))) {
    const path = `${folder}/${name}`;
    const { mode, size } = FS.stat(path);
    if (FS.isDir(mode)) yield* filesIn(FS, path);
    else if (size <= LARGEST_COPY) yield [path, FS.readFile(path)];
  }
}

/** The desktop's importer cooks it, as for an export. It is sent the scratch folder, which may hold side files. */
function cook(FS, location, asTerrain) {
  const files = [...filesIn(FS, "/movie")].map(([path, bytes]) => [path, toBase64(bytes)]);
  const request = new XMLHttpRequest();
  request.open("POST", "/cook", false);
  request.send(JSON.stringify({ location, asTerrain, files }));
  if (request.status !== 200) throw new Error(request.responseText);
  return fromBase64(request.responseText);
}

/** Tcl opens /dev/troupe, writes run_headless's arguments a line each, and finds each member of the outcome in /tmp. */
function addLauncher(FS, world) {
  const device = FS.makedev(80, 0);
  FS.registerDevice(device, {
    write(stream, heap, offset, length) {
      const [script, ...numbers] = new TextDecoder().decode(heap.slice(offset, offset + length)).split("\n");
      const outcome = run(world, [script, world.library, ...numbers.map(Number)], [...filesIn(FS, "/movie")]);
      for (const [name, value] of Object.entries(outcome)) FS.writeFile(`/tmp/${name}`, name === "status" ? String(value) : value);
      return length;
    },
  });
  FS.mkdev("/dev/troupe", device);
}

/** `words` are the arguments of run_headless. */
function run(world, words, scratch) {
  const outcome = { status: 0, stdout: "", stderr: "" };
  const module = {
    typesetter: new Typesetter(),
    loads: new Loads((location, asTerrain) => cook(module.FS, location, asTerrain)),
    instantiateWasm(imports, receive) {
      receive(new WebAssembly.Instance(world.compiled, imports));
      return {};
    },
    stdin: () => null,
    print: (line) => (outcome.stdout += `${line}\n`),
    printErr: (line) => (outcome.stderr += `${line}\n`),
  };
  globalThis.createPlayerModule(module);
  const { FS } = module;
  FS.mkdirTree("/movie");
  FS.chdir("/movie");
  for (const [path, bytes] of [...world.files, ...scratch]) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes);
  }
  addLauncher(FS, world);
  try {
    outcome.status = module.ccall("run_headless", "number", words.map((word) => typeof word), words);
    if (FS.analyzePath("/tmp/render").exists) outcome.picture = FS.readFile("/tmp/render");
  } catch (error) {
    outcome.status = 134;
    outcome.stderr += error.stack ?? error;
  }
  return outcome;
}

export async function runTestFile(script, library) {
  const compiled = await WebAssembly.compileStreaming(fetch("/headless.wasm"));
  const files = (await (await fetch("/files")).json()).map(([path, text]) => [path, fromBase64(text)]);
  return run({ compiled, files, library }, [script, library, 0, 0, 0, -1, 0, 0], []);
}
