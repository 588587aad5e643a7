import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { lookAround } from '../../web/runtime/look.js';
import { buildGuest, buildSource, ROOT } from '../support/guests.js';
import { assertLooksAgree, lookAtSteps } from '../support/looks.js';
import { debugGuest } from '../support/sessions.js';
import { assertValid, find, lineOf } from './pictures.js';

const WRITES = 'tests/inspect/guests/writes.c';

/** Every listed value of the live frames, the globals and the heap, by its name in C. */
function namedValues({ frames, globals, heap }) {
  const flatten = (value, outer = '') => {
    const isField = outer !== undefined && value.index === undefined && value.id.includes('.');
    const name = `${outer}${isField ? '.' : ''}${value.name}`;
    return [{ name, value }, ...(value.children ?? []).flatMap((child) => flatten(child, name))];
  };
  const blocks = heap.chunks.flatMap(({ contents }) => contents ?? []);
  const roots = [...frames.flatMap(({ variables }) => variables), ...globals, ...blocks];
  return roots.flatMap((root) => flatten(root));
}

const writtenIn = (snapshot) =>
  namedValues(snapshot)
    .filter(({ value }) => value.written)
    .map(({ name, value }) => (value.repeats ? `${name}x${value.repeats}` : name));

for (const [title, flags, options] of [
  ['with findings', [], { findings: true, build: 'sanitized' }],
  ['without', [], {}],
  ["on glibc's allocator", [], { allocator: 'glibc' }],
  ['in 32 bits', ['-m32'], { findings: true }],
]) {
  test(`each line writes what it says, and no leftovers (${title})`, async (t) => {
    const guest = buildGuest(WRITES, ['-fno-builtin', ...flags]);
    const session = await debugGuest(t, guest, { input: '4\n', ...options });
    const lines = readFileSync(join(ROOT, WRITES), 'utf8').split('\n');
    const seen = new Set([0]);
    for (const snapshot of (await lookAtSteps(session)).slice(1).map(assertValid)) {
      const { line } = snapshot.previous;
      const said = seen.has(line) ? '' : (lines[line - 1].split('//> ')[1] ?? '');
      seen.add(line);
      assert.ok(snapshot.writesKnown);
      assert.equal(writtenIn(snapshot).join(' '), said, `line ${line}`);
    }
    assert.ok(seen.has(lineOf(WRITES, 'return (int)')));
  });
}

test("written values are those at which a watchpoint stops on Unicorn's engine", async (t) => {
  const guest = buildGuest('tests/inspect/guests/shapes.c');
  const steps = await lookAtSteps(await debugGuest(t, guest));
  const oracle = await debugGuest(t, guest, { engine: 'unicorn' });
  let writes = 0;
  for (const snapshot of steps.slice(1, -1)) {
    const existed = new Set(namedValues(steps[snapshot.step - 1]).map(({ value }) => value.id));
    const leaves = namedValues(snapshot).filter(
      ({ value }) => !value.children && value.kind !== 'padding' && existed.has(value.id),
    );
    for (let from = 0; from < leaves.length; from += 64) {
      const batch = leaves.slice(from, from + 64);
      const ranges = batch.map(({ value: { address, size } }) => ({ address, size }));
      await oracle.move({ action: 'seek', step: snapshot.step - 1 });
      await oracle.request('watchpoints', { ranges });
      const { written = [] } = await oracle.move({ action: 'step', unit: 'line' });
      assert.deepEqual(
        batch.filter(({ value }) => value.written).map(({ name }) => name),
        written.map((index) => batch[index].name),
        `line ${snapshot.previous.line}`,
      );
      writes += written.length;
    }
  }
  assert.ok(writes > 30);
});

for (const [source, flags] of [
  [WRITES, []],
  ['tests/inspect/guests/shapes.c', ['-O2']],
  ['tests/inspect/guests/company.c', ['-pthread']],
]) {
  test(`a look is the same however its step was reached (${[source, ...flags].join(' ')})`, async (t) => {
    const options = { findings: true, input: '4\n' };
    await assertLooksAgree(await debugGuest(t, buildGuest(source, flags), options));
  });
}

test('within a line, the instruction before is what a look compares with', async (t) => {
  const session = await debugGuest(t, buildGuest(WRITES), { findings: true });
  await session.move({ action: 'seek', step: 3, past: 1 });
  const { snapshot, previous } = await lookAround(session);
  assert.equal(Number(snapshot.instructions), Number(previous.instructions) + 1);
  assert.deepEqual([writtenIn(previous), writtenIn(snapshot)], [['same'], ['pair[0]']]);
});

test('a look leaves breakpoints, watchpoints and a waiting move alone', async (t) => {
  const session = await debugGuest(t, buildGuest(WRITES), { findings: true });
  const line = lineOf(WRITES, 'scanf(');
  await session.request('breakpoints', { lines: [{ file: 'writes.c', line }] });
  assert.equal((await session.move({ action: 'continue' })).stop, 'breakpoint');
  const before = (await lookAround(session)).snapshot;
  const { address, size } = find(before, 'table');
  await session.request('watchpoints', { ranges: [{ address, size }] });
  let waiting;
  const readInput = async () => {
    waiting = await lookAround(session, {}, before);
    return Buffer.from('4\n');
  };
  await session.move({ action: 'step', unit: 'line' }, { readInput });
  assert.deepEqual([waiting.previous, waiting.snapshot.writesKnown], [undefined, undefined]);
  const after = await lookAround(session, {}, waiting.snapshot);
  assert.equal(after.previous, before);
  assert.deepEqual(writtenIn(after.snapshot), ['number']);
  assert.equal((await session.move({ action: 'continue' })).stop, 'watchpoint');
  assert.deepEqual(writtenIn((await lookAround(session)).snapshot), ['table[2500]']);
});

test('a line too long to replay has no writes, and only a step that is at hand before it', async (t) => {
  const source = 'tests/inspect/guests/long-line.c';
  const session = await debugGuest(t, buildGuest(source), { findings: true });
  const steps = await lookAtSteps(session);
  const long = steps.findIndex(({ previous }) => previous?.line === lineOf(source, 'snprintf('));
  assert.deepEqual(
    steps.filter(({ writesKnown }) => !writesKnown).map(({ step }) => step),
    [0, long],
  );
  await session.move({ action: 'seek', step: long });
  assert.deepEqual(await lookAround(session), { snapshot: steps[long], previous: undefined });
});

test('after a stretch that is too much work to replay, the next steps have their writes', async (t) => {
  const source = `#include <stdlib.h>
    int main(void) {
      for (int i = 0; i < 15000; i++) malloc(16);
      int total = 0;
      for (int turn = 0; turn < 100; turn++)
        total += turn;
    }`;
  const session = await debugGuest(t, buildSource(source), { findings: true });
  const { step } = await session.move({ action: 'finish' });
  await session.move({ action: 'seek', step: step - 100 });
  const later = (await lookAtSteps(session, {}, 4)).slice(1);
  assert.deepEqual(
    later.map(({ writesKnown }) => writesKnown),
    [true, true, true],
  );
});
