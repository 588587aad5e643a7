// Short forms of addresses.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shortAddresses } from '../../web/model/addresses.js';

const snapshotOf = (globals) => ({ frames: [], heap: { chunks: [] }, globals });

test('addresses grow only as far as it takes to tell them apart', () => {
  const places = ['0x7fffffffed10', '0x55555555ed10', '0x5555555592a0'];
  const garbage = '0x7fff000092a0';
  const short = shortAddresses(snapshotOf(places.map((address) => ({ address, value: garbage }))));
  assert.deepEqual([...places, garbage].map(short), ['…fed10', '…5ed10', '…92a0', '…092a0']);
  assert.equal(short('0x5555556592a0'), '…6592a0');
});

test('no two addresses share a short form', () => {
  let state = 1;
  const digit = () => {
    state = (state * 48271) % 2147483647;
    return '1f'[state % 2];
  };
  const address = (i) => `0x${Array.from({ length: 1 + (i % 12) }, digit).join('')}`;
  const values = Array.from({ length: 300 }, (_, i) => ({
    address: address(i),
    value: address(i),
  }));
  const all = new Set(values.flatMap(Object.values));
  assert.equal(new Set([...all].map(shortAddresses(snapshotOf(values)))).size, all.size);
});
