// Each challenge against the emulator's heap: ways to solve it, and near misses.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CHALLENGES, isSolved } from '../../web/playground/challenges.js';
import { playgroundProgram } from '../../web/playground/executable.js';
import { readPresses } from '../../web/playground/presses.js';
import { stepAfter, VARIABLES } from '../../web/playground/statements.js';
import { lookAround } from '../../web/runtime/look.js';
import { ROOT } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';

const frame = JSON.parse(readFileSync(join(ROOT, 'build/dist/playground.json'), 'utf8'));

function allFreed(count, size) {
  const names = VARIABLES.slice(0, count);
  return [
    ...names.map((name) => `${name} = malloc(${size})`),
    ...names.map((name) => `free(${name})`),
  ].join(';');
}
const hole = (size) => `a = malloc(${size}); l = malloc(16); free(a);`;
const pair = (size) => `a = malloc(${size}); b = malloc(${size}); c = malloc(16); free(a); free(b)`;

const ATTEMPTS = {
  'Get the same address back': {
    solutions: [
      'a = malloc(16); free(a); a = NULL; b = malloc(24)',
      'a = malloc(2000); free(a); a = malloc(16)',
    ],
    misses: [
      'a = malloc(16); free(a); b = malloc(25)',
      'a = malloc(16); b = a',
      'a = malloc(16); a = realloc(a, 20)',
      'a = malloc(-1)',
    ],
  },
  'Leak exactly 48 bytes': {
    solutions: ['a = malloc(48); a = NULL', 'a = malloc(16); a = malloc(32); a = malloc(8)'],
    misses: ['a = malloc(40); a = NULL', 'a = malloc(48); b = a; a = NULL'],
  },
  'Waste the most': { solutions: ['a = malloc(25)'], misses: ['a = malloc(24)', 'a = malloc(26)'] },
  'Reach a fastbin': { solutions: [allFreed(8, 120)], misses: [allFreed(7, 16), allFreed(8, 121)] },
  'Reach the unsorted bin': {
    solutions: [hole(1033)],
    misses: [hole(1032), 'a = malloc(2000); free(a)', `${hole(2000)} free(a)`],
  },
  'Make two chunks merge': {
    solutions: [pair(2000), pair(2000).replace('free(a); free(b)', 'free(b); free(a)')],
    misses: [pair(16), allFreed(2, 2000)],
  },
  'Split a free chunk': {
    solutions: [`${hole(2000)} b = malloc(16)`],
    misses: [`${hole(2000)} b = malloc(1990)`],
  },
  'Reach a large bin': {
    solutions: [`${hole(2000)} b = malloc(3000)`],
    misses: [`${hole(2000)} b = malloc(100)`],
  },
  'Reach a small bin': {
    solutions: [`${hole(2000)} b = malloc(1500); c = malloc(600)`],
    misses: [`${hole(2000)} b = malloc(500); c = malloc(1600)`],
  },
  'Leave the heap': { solutions: ['a = malloc(140000)'], misses: ['a = malloc(131072)'] },
  'Grow a heap that is mostly free': {
    solutions: [`${hole(100000)} b = malloc(110000)`],
    misses: [
      `${hole(60000)} b = malloc(110000)`,
      `${hole(100000)} b = malloc(200000)`,
      'a = malloc(16)',
    ],
  },
};

for (const challenge of CHALLENGES) {
  test(`${challenge.title}: solutions count, and near misses do not`, async (t) => {
    async function judge(presses) {
      const statements = readPresses(presses);
      const session = await debugGuest(t, playgroundProgram(frame, statements), { findings: true });
      await session.move({ action: 'seek', step: stepAfter(statements) });
      const { snapshot, previous } = await lookAround(session, { leaks: true });
      return isSolved(challenge, snapshot, previous);
    }
    const { solutions, misses } = ATTEMPTS[challenge.title];
    for (const presses of solutions) assert.equal(await judge(presses), true, presses);
    for (const presses of misses) assert.equal(await judge(presses), false, presses);
  });
}
