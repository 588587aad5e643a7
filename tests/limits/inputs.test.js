// The limits of docs/limits.md on what a reader brings, under caps on memory and time.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runCapped } from './caps.js';

for (const [input, message] of [
  ['long link', /too big for a link/],
  ['link that unpacks to gigabytes', /program in this link is too big/],
  ['dropped file', /data.bin is too big: the limit is 32 MiB/],
  ['stdin', /input is limited to 256 MiB/],
]) {
  test(`too much is refused: ${input}`, () => {
    const { status, stdout, stderr } = runCapped('tests/limits/offer.js', [input]);
    assert.equal(status, 0, stderr);
    assert.match(stdout, message);
  });
}
