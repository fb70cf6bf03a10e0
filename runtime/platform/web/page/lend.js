// Hands bytes to the WebAssembly module.

/**
 * Copies the bytes into the module's memory, with a NUL after them, for the length of a call.
 * @param {any} module
 * @param {Uint8Array} bytes
 * @param {(address: number, size: number) => number} call
 */
export function lend(module, bytes, call) {
  const address = module._malloc(bytes.length + 1);
  if (!address) throw new RangeError("The page is out of memory.");
  module.HEAPU8.set(bytes, address);
  module.HEAPU8[address + bytes.length] = 0;
  const result = call(address, bytes.length);
  module._free(address);
  return result;
}
