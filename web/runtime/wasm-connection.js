// Speaks the command protocol to an Emscripten module in this thread.
import { fromText, toText } from './bytes.js';

/** The module trapped or ran out of memory, and cannot be used again. */
export class ModuleCrash extends Error {
  name = 'ModuleCrash';
}

/** @typedef {(options: object) => Promise<any>} Factory The default export of a module's script. */

/**
 * Returns the function that answers requests. It leaves their JSON as text.
 * @param {Factory} factory
 * @param {WebAssembly.Module} compiled
 */
export async function instantiate(factory, compiled) {
  /** @type {string | undefined} What the module printed before it aborted, which says why. */
  let lastWords;
  const printErr = (/** @type {string} */ line) => {
    lastWords ??= line;
  };
  const module = await new Promise((resolve, reject) => {
    /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} done */
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
      return {};
    };
    factory({ instantiateWasm, locateFile: String, printErr }).then(resolve, reject);
  });
  /** @param {object} request @param {Uint8Array} [bytes] */
  return (request, bytes = new Uint8Array()) => {
    try {
      return exchange(module, fromText(JSON.stringify(request)), bytes);
    } catch (cause) {
      const reason = lastWords ?? /** @type {Error} */ (cause)?.message ?? cause;
      throw new ModuleCrash(`The emulator stopped: ${reason}`, { cause });
    }
  };
}

/** @param {{json: string, bytes: Uint8Array}} answer */
export const parseAnswer = ({ json, bytes }) => ({ reply: JSON.parse(json), bytes });

/**
 * @param {Factory} factory
 * @param {WebAssembly.Module} compiled
 * @returns {Promise<import('../types/program.js').Connection>}
 */
export async function connectWasm(factory, compiled) {
  let answer = await instantiate(factory, compiled);
  return {
    exchange: async (request, bytes) => parseAnswer(answer(request, bytes)),
    // Lets go of the module's memory and generated code, whoever still holds the connection.
    async close() {
      answer = () => {
        throw new Error('The session has been closed.');
      };
    },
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
    json: toText(heap.subarray(jsonAt, jsonAt + jsonSize)),
    bytes: heap.slice(bytesAt, bytesAt + bytesSize),
  };
}
