// The command's own stdin, stdout and stderr, used without buffering, as a guest expects.
import { readSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';

const READ_SIZE = 64 * 1024;

/** @returns {[boolean, boolean, boolean]} */
export const terminals = () => [isatty(0), isatty(1), isatty(2)];

/** Returns null at the end of input. */
export function readStdin() {
  const buffer = Buffer.alloc(READ_SIZE);
  const size = whenReady(() => readSync(0, buffer));
  return size === 0 ? null : buffer.subarray(0, size);
}

/** @param {1 | 2} stream @param {Uint8Array | string} data */
export function write(stream, data) {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(stream, bytes, done));
}

/** Passes on a guest's output. The terminal has already echoed its input. @param {0 | 1 | 2} stream @param {Uint8Array} bytes */
export function relayOutput(stream, bytes) {
  if (stream !== 0) write(stream, bytes);
}

/** Another process may have made a shared pipe or terminal non-blocking. @param {() => number} transfer */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}
