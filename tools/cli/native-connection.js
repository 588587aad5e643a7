// Speaks the command protocol to a native build, over its stdin and stdout. A message is the sizes
// of its JSON and its bytes, as two little-endian uint32s, and then the two themselves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const HEADER_SIZE = 8;

/** @param {string} executable @returns {import('../../web/types/program.js').Connection} */
export function connectNative(executable) {
  const child = spawn(executable, [], { stdio: ['pipe', 'pipe', 'inherit'] });
  const ending = once(child, 'close').then(([status, signal]) => signal ?? status);
  // A death shows as the end of stdout, and is reported from there.
  child.stdin.on('error', () => {});
  const death = async () => new Error(`${executable} ended with ${await ending}`);
  const take = byteReader(child.stdout, death);
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();

  async function receive() {
    const header = await take(HEADER_SIZE);
    const reply = JSON.parse((await take(header.readUInt32LE(0))).toString());
    return { reply, bytes: await take(header.readUInt32LE(4)) };
  }

  return {
    exchange(request, bytes = new Uint8Array()) {
      const json = Buffer.from(JSON.stringify(request));
      const header = new Uint8Array(Uint32Array.of(json.length, bytes.length).buffer);
      child.stdin.write(Buffer.concat([header, json, bytes]));
      const answer = turn.then(receive);
      turn = answer;
      return answer;
    },
    async close() {
      child.stdin.end();
      child.stdout.resume();
      if ((await ending) !== 0) throw await death();
    },
  };
}

/** @param {import('node:stream').Readable} stream @param {() => Promise<Error>} whyEnded */
function byteReader(stream, whyEnded) {
  const chunks = stream[Symbol.asyncIterator]();
  let rest = Buffer.alloc(0);
  return async (/** @type {number} */ size) => {
    const parts = [rest];
    for (let held = rest.length; held < size; ) {
      const { value, done } = await chunks.next();
      if (done) throw await whyEnded();
      parts.push(value);
      held += value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : rest;
    rest = all.subarray(size);
    return all.subarray(0, size);
  };
}
