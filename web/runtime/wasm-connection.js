// Speaks the command protocol to an Emscripten module in this thread.
import { fromText, toText } from './bytes.js';

/** The module trapped or ran out of memory, and cannot be used again. */
export class ModuleCrash extends Error {
  name = 'ModuleCrash';
}

/**
 * @param {(options: object) => Promise<any>} factory the default export of the module's script
 * @param {WebAssembly.Module} compiled
 * @returns {Promise<import('../types/program.js').Connection>}
 */
export async function connectWasm(factory, compiled) {
  const module = await new Promise((resolve, reject) => {
    /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} done */
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
      return {};
    };
    factory({ instantiateWasm, locateFile: String }).then(resolve, reject);
  });
  return {
    async exchange(request, bytes = new Uint8Array()) {
      try {
        return exchange(module, fromText(JSON.stringify(request)), bytes);
      } catch (cause) {
        throw new ModuleCrash(
          `The emulator stopped: ${/** @type {Error} */ (cause)?.message ?? cause}`,
          { cause },
        );
      }
    },
    async close() {},
  };
}

/** @param {any} module @param {Uint8Array} json @param {Uint8Array} bytes */
function exchange(module, json, bytes) {
  const start = module._malloc(json.length + bytes.length) >>> 0;
  if (start === 0) throw new Error('out of memory');
  module.HEAPU8.set(json, start);
  module.HEAPU8.set(bytes, start + json.length);
  const answer =
    module._memwalk_request(start, json.length, start + json.length, bytes.length) >>> 0;
  module._free(start);
  // Read only now: growing the memory replaces the view.
  const heap = module.HEAPU8;
  const [jsonAt, jsonSize, bytesAt, bytesSize] = new Uint32Array(heap.buffer, answer, 4);
  return {
    reply: JSON.parse(toText(heap.subarray(jsonAt, jsonAt + jsonSize))),
    bytes: heap.slice(bytesAt, bytesAt + bytesSize),
  };
}
