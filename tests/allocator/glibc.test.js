// allocator/ against the real glibc, natively and at the same addresses. A digest covers each result
// and errno, every byte of the heap, the arenas, the parameters and the break.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { sourcesIn } from '../support/guests.js';
import { readCoverage, resetCoverage } from './coverage.js';
import { buildTrials, differences, runOnBoth } from './harness.js';

const sequences = buildTrials('sequences', ['-O2']);
resetCoverage();

/** Returns what glibc printed for each trial. */
function compare(executable, args = []) {
  const runs = runOnBoth(executable, args, { build: 'covered' });
  assert.deepEqual(differences(runs), []);
  return runs.glibc;
}

function assertAllFinish(trials) {
  assert.ok(trials.size > 0);
  for (const [name, lines] of trials) assert.match(lines.join(), /^digest \w+,status 0$/, name);
}

test('a million random calls leave the same heap as glibc', () => {
  const trials = compare(sequences, [1, 200, 5000]);
  assert.equal(new Set([...trials.values()].map(String)).size, 200);
  assertAllFinish(trials);
});

test('random damage has the same consequences as in glibc', () => {
  const endings = [...compare(sequences, [1, 2000, 150, 'damaged']).values()];
  assert.ok(new Set(endings.map(([first]) => first.replace(/digest.*/, ''))).size > 25);
});

test('rare situations leave the same heap as glibc', () => {
  assertAllFinish(compare(buildTrials('corners')));
});

test('every check aborts with the words of glibc', () => {
  const trials = compare(buildTrials('aborts'));
  for (const [name, lines] of trials) assert.notEqual(lines.at(-1), 'status 0', name);
  const provoked = new Set([...trials.values()].flat());
  const source = sourcesIn('allocator')
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  const messages = source.match(/(?<=")(\w+\(\): |corrupted |double free |invalid |break )[^"]+/g);
  assert.ok(messages.length > 40);
  assert.deepEqual(
    messages.filter((message) => !provoked.has(message)),
    [],
  );
});

test('the tests above take every branch of the allocator', (t) => {
  const { total, missed } = readCoverage();
  t.diagnostic(`${total - missed.length} of ${total} branches`);
  assert.ok(total > 400);
  assert.deepEqual(missed, []);
});
