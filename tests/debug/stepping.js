// Shorthands for tests that move through a program.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/guests.js';

export const guestPath = (name) => join(ROOT, 'tests/debug/guests', name);

/** The number of the line of a guest that ends in `// label`. */
export function lineOf(name, label) {
  const lines = readFileSync(guestPath(name), 'utf8').split('\n');
  return lines.findIndex((line) => line.endsWith(`// ${label}`)) + 1;
}

/** Makes a move, and returns the snapshot there with the move's `stop`. */
export async function go(session, action, fields = {}) {
  const { stop } = await session.move({ action, unit: 'line', ...fields });
  return { ...(await session.snapshot()), stop };
}

/** Such as "square:3 main:9". */
export const stackOf = ({ frames }) =>
  frames.map((frame) => `${frame.function}:${frame.line}`).join(' ');

export const variableOf = ({ frames, globals }, name) =>
  [...(frames[0]?.variables ?? []), ...globals].find((variable) => variable.name === name);

export async function outputOf(session) {
  const { spans } = await session.output();
  return Buffer.concat(spans.map(({ bytes }) => bytes)).toString();
}

/** Steps by instruction, and then seeks each of those places by its step and `past`, last first. */
export async function assertSeeksWithinLines(session, count) {
  const here = async () => ({
    past: (await session.request('timeline', { limit: 0 })).past,
    snapshot: await session.snapshot(),
  });
  const places = [];
  while (places.length < count) {
    await session.move({ action: 'step', unit: 'instruction' });
    places.unshift(await here());
  }
  assert.ok(places.some(({ past }) => past > 1));
  for (const place of places) {
    await session.move({ action: 'seek', step: place.snapshot.step, past: place.past });
    assert.deepEqual(await here(), place);
  }
}

/** Returns a function that gives whole numbers below its argument. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
