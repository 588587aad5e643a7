// The limits of docs/limits.md on a Java program, under caps on memory and time.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { buildJava } from '../java/support.js';
import { play } from './caps.js';

const { Runaway: runaway } = await buildJava({
  Runaway: readFileSync(new URL('guests/Runaway.java', import.meta.url)),
});

for (const [way, cause] of [
  ['heap', /OutOfMemoryError: Java heap space/],
  ['recursion', /at Runaway.descend/],
  ['threads', /unable to create native thread.*at most 256/],
  ['output', /more than 64 MiB of output/],
  ['files', /file128 \(Too many open files\)/],
  ['file', /No space left on device/],
]) {
  test(`endless ${way}: the run is ended, and the cause named`, () => {
    const { exitStatus, message, text } = play(runaway, way);
    assert.equal(exitStatus, 1);
    assert.match(message ?? text, cause);
  });
}

// A slice that counted only instructions would be a million long.
for (const way of ['copies', 'churn', 'collections']) {
  test(`Stop is heard during much work in few instructions: ${way}`, () => {
    const { state, instructions } = play(runaway, way, { stop: 3 });
    assert.equal(state, 'running');
    assert.ok(instructions < 1e6, `${instructions} instructions`);
  });
}

test('too many class files are refused', () => {
  const [{ bytes }] = runaway.built;
  const built = Array.from({ length: 4097 }, (_, index) => {
    const name = `R${String(index).padStart(6, '0')}`;
    const renamed = Buffer.from(bytes).toString('latin1').replaceAll('Runaway', name);
    return { name: `${name}.class`, bytes: Buffer.from(renamed, 'latin1') };
  });
  assert.throws(() => play({ files: [], built }, ''), /past the limit of 4096 class files/);
});
