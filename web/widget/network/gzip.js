import { concatenate } from '../../runtime/bytes.js';

/** Throws if the stream is cut or damaged, and a RangeError past the limit. @param {Uint8Array} bytes */
export async function inflate(bytes, limit = Infinity) {
  /** @type {GenericTransformStream} */
  const transform = new DecompressionStream('gzip');
  const writer = transform.writable.getWriter();
  // Whatever goes wrong also reaches the reader.
  Promise.allSettled([writer.write(bytes), writer.close()]);
  const reader = transform.readable.getReader();
  const parts = [];
  for (let size = 0; size <= limit; ) {
    const { value, done } = await reader.read();
    if (done) return concatenate(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  throw new RangeError('too big');
}
