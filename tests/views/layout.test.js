// The layout of rows in columns, on seeded random graphs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryScene } from '../../web/views/memory/layout.js';
import { randomSource } from '../support/random.js';
import { arrowsIn, assertTidy } from './geometry.js';

function randomRow(random, key) {
  const row = {
    key,
    label: 'name'.repeat(1 + random(4)),
    value: '9'.repeat(random(25)),
    margin: '…ed10',
  };
  if (random(6) > 0) return row;
  const cells = Array.from({ length: 1 + random(6) }, (_, i) => ({
    key: `${key}.${i}`,
    label: `${i}`,
    value: '7',
  }));
  return { ...row, cells };
}

function randomColumns(random) {
  const count = 2 + random(3);
  const columns = Array.from({ length: count }, (_, c) => {
    const blocks = Array.from({ length: 1 + random(c === count - 1 ? 12 : 3) }, (_, b) => ({
      rows: [
        { key: `${c}.${b}`, label: `type ${random(2)}`, style: 'used-heading' },
        ...Array.from({ length: 1 + random(4) }, (_, r) => randomRow(random, `${c}.${b}.${r}`)),
      ],
    }));
    return [{ title: 'Title', subtitle: 'and a subtitle of some length', blocks }];
  });
  const rows = columns.flat().flatMap(({ blocks }) => blocks.flatMap((block) => block.rows));
  const ends = rows.flatMap((row) => row.cells ?? row);
  const sources = ends.filter((row) => !row.style && random(3) === 0);
  for (const row of sources)
    row.pointer = { key: ends[random(ends.length)].key, pastEnd: random(12) === 0 };
  columns[0][0].blocks[0].rows[1].markers = ['rbp', 'rsp'].slice(random(2));
  return { columns, pointers: sources.length };
}

test('every arrow of a random graph is drawn, and none through a row or text', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const { columns, pointers } = randomColumns(randomSource(seed * 7919));
    const scene = memoryScene(columns, [320, 640, 860, 1400][seed % 4]);
    assertTidy(scene, `seed ${seed}`);
    assert.equal(arrowsIn(scene).length, pointers);
  }
});

test('the memory view fits any width from 300 px', () => {
  const { columns } = randomColumns(randomSource(5));
  for (let width = 300; width < 1500; width += 7)
    assert.ok(memoryScene(columns, width).width <= width, `${width}`);
});
