// The leak check, against Valgrind and from step to step.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest, buildSource, runCommand } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';

const CLASSES = ['definitely', 'indirectly', 'possibly', 'reachable'];

function valgrindTotals(executable, args) {
  const { stderr } = runCommand('valgrind', [executable, ...args]);
  return CLASSES.map((kind) => {
    const line = new RegExp(`${kind}.*: ([\\d,]+) bytes in ([\\d,]+) blocks`).exec(stderr);
    const [bytes, blocks] = line.slice(1).map((digits) => Number(digits.replaceAll(',', '')));
    return { bytes, blocks };
  });
}

const leaky = buildGuest('tests/allocator/guests/leaks.c');

for (const ending of ['return', 'exit', 'thread']) {
  test(`the totals at the end are Valgrind's: ${ending}`, async (t) => {
    const expected = valgrindTotals(leaky, [ending]);
    assert.ok(expected.every(({ blocks }) => blocks > 0));
    for (const options of [{ findings: true }, { allocator: 'glibc' }]) {
      const session = await debugGuest(t, leaky, { args: [ending], ...options });
      await session.move({ action: 'finish' });
      const report = await session.request('leaks');
      assert.deepEqual(
        CLASSES.map((kind) => report[kind]),
        expected,
      );
    }
  });
}

const IN_FLIGHT = `#include <stdlib.h>
void *make(void) {
    return malloc(8);
}
int main(void) {
    void *block = make();
    block = NULL;
    return 0;
}`;

for (const flags of [[], ['-m32']]) {
  test(`with "${flags}", a block is lost at the line that drops it, and not while a register holds it`, async (t) => {
    const session = await debugGuest(t, buildSource(IN_FLIGHT, flags));
    const lost = [];
    for (let step = 0; step < 5; step++) {
      const { location, heap, leaks } = await session.snapshot({ leaks: true });
      lost.push([location.line, leaks.definitely.bytes, heap.chunks[1]?.leak]);
      await session.move({ action: 'step', unit: 'line' });
    }
    assert.deepEqual(lost, [
      ...[6, 3, 4, 7].map((line) => [line, 0, undefined]),
      [8, 8, 'definitely'],
    ]);
    const [record] = (await session.request('leaks')).records;
    assert.deepEqual([record.kind, record.allocated.line], ['definitely', 3]);
  });
}
