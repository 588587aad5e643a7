// Both layouts, on made-up rows: seeded random graphs, lists and trees.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxesScene } from '../../web/diagram/scene/boxes-view.js';
import { memoryScene } from '../../web/diagram/scene/memory-view.js';
import { arrowsIn, assertTidy } from './geometry.js';

function randomSource(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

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

for (const layOut of [memoryScene, boxesScene]) {
  test(`${layOut.name} draws every arrow of a random graph, and none through a row or text`, () => {
    for (let seed = 1; seed <= 300; seed++) {
      const { columns, pointers } = randomColumns(randomSource(seed * 7919));
      const scene = layOut(columns, [320, 640, 860, 1400][seed % 4]);
      assertTidy(scene, `seed ${seed}`);
      assert.equal(arrowsIn(scene).length, pointers);
    }
  });
}

test('the memory view fits any width from 300 px', () => {
  const { columns } = randomColumns(randomSource(5));
  for (let width = 300; width < 1500; width += 7)
    assert.ok(memoryScene(columns, width).width <= width, `${width}`);
});

/** `links` gives each node's fields, as other nodes' names or null. Returns where the nodes lie. */
function board(root, links, width = 1200) {
  const field = (name, label, to) => ({
    key: `${name}.${label}`,
    label,
    ...(to ? { pointer: { key: to } } : { value: 'NULL' }),
  });
  const blocks = Object.entries(links).map(([name, fields]) => ({
    rows: [
      { key: name, label: 'node', style: 'used-heading' },
      ...Object.entries(fields).map(([label, to]) => field(name, label, to)),
    ],
  }));
  const roots = [{ title: 'Stack', blocks: [{ rows: [field('main', 'cursor', root)] }] }];
  const scene = boxesScene([roots, [{ title: 'Heap', blocks }]], width);
  assertTidy(scene, root);
  return { scene, ...Object.fromEntries(scene.items.map((item) => [item.key, item])) };
}

test('a list runs from left to right from its head, wherever the variables point', () => {
  const { a, b, c } = board('b', { c: { next: null }, b: { next: 'c' }, a: { next: 'b' } });
  assert.ok(a.x < b.x && b.x < c.x);
  assert.deepEqual([a.y, b.y], [c.y, c.y]);
});

test('a doubly linked ring is a list too', () => {
  const { a, b, c } = board('a', {
    a: { prev: 'c', next: 'b' },
    b: { prev: 'a', next: 'c' },
    c: { prev: 'b', next: 'a' },
  });
  assert.deepEqual([a.y, b.y], [c.y, c.y]);
});

test('a long list wraps to fit', () => {
  const links = Object.fromEntries(
    Array.from({ length: 20 }, (_, i) => [`n${i}`, { next: i < 19 && `n${i + 1}` }]),
  );
  const { scene, n0, n19 } = board('n0', links, 700);
  assert.ok(scene.width <= 700 && n19.y > n0.y);
});

test('a tree hangs from its root, with an only child on its own side', () => {
  const leaf = { left: null, right: null };
  const { d, b, f, a, g } = board('d', {
    a: leaf,
    g: leaf,
    b: { left: 'a', right: null },
    f: { left: null, right: 'g' },
    d: { left: 'b', right: 'f' },
  });
  assert.ok(a.x < b.x && b.x < d.x && d.x < f.x && f.x < g.x);
  assert.ok(d.y < b.y && b.y === f.y && f.y < a.y && a.y === g.y);
});
