// The x87 unit under whole programs, in the WebAssembly build as well as the native one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest, runNatively } from '../support/guests.js';
import { runGuest } from '../support/sessions.js';

const executable = buildGuest('tests/engine/guests/long-double.c');

test('long double arithmetic has the processor’s bits and flags in every rounding mode', async () => {
  assert.deepEqual(await runGuest(executable, { build: 'wasm' }), runNatively(executable));
});

test('transcendentals are the same in both builds, and the processor’s to 18 digits', async () => {
  const options = { args: ['approximate'] };
  const { stdout } = await runGuest(executable, { ...options, build: 'wasm' });
  assert.equal(stdout, (await runGuest(executable, { ...options, build: 'native' })).stdout);
  // Each has 21 digits, more than a Number holds.
  const digits = (text) => text.match(/\d\.\d+/g).map((word) => BigInt(word.replace('.', '')));
  const expected = digits(runNatively(executable, options).stdout);
  assert.equal(digits(stdout).length, 1200);
  for (const [index, value] of digits(stdout).entries()) {
    const error = value - expected[index];
    assert.ok(error * error * 10n ** 36n < value * value, `number ${index}`);
  }
});
