import { write } from './stdio.js';

/**
 * Returns a function that passes on whatever the program has printed since it was last called.
 * By default all goes to stderr, for commands that keep stdout to themselves.
 * @param {import('../../web/runtime/session.js').Session} session
 * @param {(stream: 1 | 2, bytes: Uint8Array) => void} send
 */
export function outputRelay(session, send = (_stream, bytes) => write(2, bytes)) {
  let relayed = 0;
  return async () => {
    const { spans, length } = await session.output(relayed, true);
    for (const { stream, bytes } of spans) if (stream !== 0) send(stream, bytes);
    relayed = length;
  };
}
