import { write } from './stdio.js';

/**
 * For commands that keep stdout to themselves: returns a function that copies to stderr whatever
 * the program has printed since it was last called.
 * @param {import('../../web/runtime/session.js').Session} session
 */
export function outputRelay(session) {
  let relayed = 0;
  return async () => {
    const { spans, length } = await session.output(relayed, true);
    for (const { stream, bytes } of spans) if (stream !== 0) write(2, bytes);
    relayed = length;
  };
}
