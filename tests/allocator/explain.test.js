// The words for the allocator's calls, from real runs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { explainCall, explainDecisions } from '../../web/explain/allocator.js';
import { buildGuest, ROOT } from '../support/guests.js';
import { debugGuest, traceSteps } from '../support/sessions.js';

const tour = buildGuest('tests/allocator/guests/tour.c', ['-fno-builtin']);

async function callsOf(t, ending) {
  const session = await debugGuest(t, tour, { args: [ending] });
  if (ending === 'fault') await session.move({ action: 'finish' });
  const snapshots = await traceSteps(session);
  return snapshots.flatMap(({ events }) => events.flatMap(({ call }) => call ?? []));
}

test('calls and decisions of every kind have words', async (t) => {
  const calls = [...(await callsOf(t, 'abort')), ...(await callsOf(t, 'fault'))];
  const summaries = calls.map((call) => explainCall(call));
  const sentences = calls.flatMap((call) => explainDecisions(call));
  for (const text of [...summaries, ...sentences]) {
    assert.match(text, /^\S.*[.]$/);
    assert.doesNotMatch(text, /undefined|NaN|null|\[object| 0x0\b/);
  }

  // A cycle never reaches the next step, so no trace can show it.
  const seen = new Set([
    'endless',
    ...calls.flatMap(({ decisions }) => decisions.map(({ kind }) => kind)),
  ]);
  const header = readFileSync(join(ROOT, 'allocator/decision.h'), 'utf8');
  const kinds = [...header.match(/(?<=X\(\w+, ")[\w-]+/g), 'omitted'];
  assert.deepEqual([...seen].sort(), kinds.sort());

  for (const expected of [
    /^malloc\(16\) returned …92a0: a 32-byte chunk cut from the top chunk\. .*first call.* 135,168 bytes/,
    /^free\(…92a0\) put the chunk in tcache bin 32\.$/,
    /^malloc\(24\) returned …92a0: a freed 32-byte chunk, reused from tcache bin 32\.$/,
    /^free\(…\w+\) put the chunk in fastbin 32, as tcache bin 32 is full\.$/,
    /^free\(…\w+\) gave its mapping of [\d,]+ bytes back .* threshold rose/,
    /^realloc\(.*the block grew in place/,
    /^realloc\(.*the block moved to/,
    /^calloc\(.*filled with zeros/,
    /^malloc\(18446744073709551615\) returned NULL: no object can be that large/,
    /^Inside strdup, malloc\(5\) returned/,
    /aborted with "free\(\): double free detected in tcache 2": .* a second free\.$/,
  ])
    assert.ok(
      summaries.some((text) => expected.test(text)),
      expected,
    );
});
