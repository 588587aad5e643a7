// Containers' contents against gdb's pretty-printers, after seeded random operations.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildGuest, ROOT, runCommand, temporaryFolder } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { assertValid, lineOf, snapshotsAt, valueWithId } from './pictures.js';

const SOURCE = 'tests/inspect/guests/operations.cpp';
const program = buildGuest(SOURCE);
const line = lineOf(SOURCE, 'Changed.');

function gdbVisits(argument, names) {
  const output = join(temporaryFolder(), 'visits.json');
  const ORACLE = JSON.stringify({ program, line, argument, names, output });
  const { stderr, status } = runCommand(
    'gdb',
    ['-nx', '-batch', '-x', join(ROOT, 'tests/inspect/printers.py')],
    { env: { PATH: process.env.PATH, LC_ALL: 'C', ORACLE } },
  );
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /Traceback/);
  return JSON.parse(readFileSync(output, 'utf8'));
}

/** A value in the form that printers.py gives it. */
function plain(snapshot, value) {
  const { container, children } = value;
  const each = (values) =>
    values.flatMap((part) => {
      const own = plain(snapshot, part);
      return Array(part.repeats ?? 1).fill(part.key ? [plain(snapshot, part.key), own] : own);
    });
  if (!container) {
    if (children) return each(children.filter(({ kind }) => kind !== 'padding'));
    return { true: 1, false: 0 }[value.value] ?? Number.parseInt(value.value, 10);
  }
  assert.equal(container.state, undefined, value.id);
  if (container.kind === 'string') return JSON.parse(container.text);
  if (container.kind === 'pointer')
    return each(container.target ? [valueWithId(snapshot, container.target.id)] : []);
  const elements = each(container.elements);
  assert.equal(elements.length, container.size, value.id);
  return container.name === 'bitset' ? elements.flatMap((bit, i) => (bit ? [i] : [])) : elements;
}

for (const seed of ['1', '2']) {
  test(`containers hold what gdb prints, from seed ${seed}`, async (t) => {
    const session = await debugGuest(t, program, { args: [seed], findings: true });
    const view = { chunks: { from: 0, count: 1000 } };
    const snapshots = await snapshotsAt(session, SOURCE, 'Changed.', view);
    assertValid(snapshots.at(-1));
    const ours = snapshots.map((snapshot) =>
      Object.fromEntries(snapshot.globals.map((value) => [value.name, plain(snapshot, value)])),
    );
    const theirs = gdbVisits(seed, Object.keys(ours[0]));
    assert.equal(ours.length, 12);
    for (const [round, expected] of theirs.entries())
      for (const name in expected)
        assert.deepEqual(ours[round][name], expected[name], `${name} in round ${round}`);
    assert.equal(theirs.length, ours.length);
  });
}
