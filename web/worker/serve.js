// The worker's whole job: to hold one module, and answer each message with one message. The first
// brings the module's WebAssembly; the rest are commands.
import { connectWasm } from '../runtime/wasm-connection.js';

/** @param {Parameters<typeof connectWasm>[0]} factory */
export function serveModule(factory) {
  /** @type {import('../types/program.js').Connection} */
  let connection;

  /** @param {{wasm?: BufferSource, request: object, bytes?: Uint8Array}} message */
  async function answer({ wasm, request, bytes }) {
    if (!wasm) return connection.exchange(request, bytes);
    connection = await connectWasm(factory, await WebAssembly.compile(wasm));
    return {};
  }

  self.onmessage = ({ data }) =>
    answer(data).then(
      (result) => self.postMessage(result),
      (error) => self.postMessage({ crash: error.message }),
    );
}
