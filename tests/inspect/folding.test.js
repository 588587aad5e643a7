import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chunkOf, find, pointee, stepThrough } from './pictures.js';

const entries = ({ children }) =>
  children.map(({ index, repeats = 1, value, unset }) => [index, repeats, unset ? '?' : value]);

/** Joins neighbouring entries of one value, which an index variable may have parted. */
function runs(array) {
  const joined = [];
  for (const [index, repeats, value] of entries(array)) {
    const last = joined.at(-1);
    if (last?.[2] === value && last[0] + last[1] === index) last[1] += repeats;
    else joined.push([index, repeats, value]);
  }
  return joined;
}

test('folding, links, characters and lasting ids', async (t) => {
  const { at, steps } = await stepThrough(t, 'tests/inspect/guests/folds.c');
  const filled = at('Filled');

  await t.test('runs of equal or unset elements fold, and cover the array', () => {
    assert.deepEqual(runs(find(filled, 'sparse')), [
      [0, 4321, '0'],
      [4321, 1, '9'],
      [4322, 678, '0'],
    ]);
    assert.deepEqual(runs(find(filled, 'fresh')), [
      [0, 50, '?'],
      [50, 1, '1'],
      [51, 49, '?'],
    ]);
    assert.ok(find(filled, 'sparse').children.length < 24);
  });

  await t.test('a grid of 32 by 32 is whole, and a bigger one shows its one used cell', () => {
    assert.equal(find(filled, 'grid').children.flatMap((row) => row.children).length, 1024);
    assert.equal(find(filled, 'wide[150][160]').value, '5');
  });

  await t.test('what points somewhere, is pointed at or could be indexed is listed', () => {
    for (const index of [100, 311, 522, 733])
      assert.equal(pointee(filled, `table[${index}]`).type, 'Node');
    assert.equal(pointee(filled, 'inside').value, String(444 * 7));
    assert.equal(find(filled, 'distinct[333]').value, String(333 * 7));
    assert.ok(find(filled, 'distinct').children.length < 80);
  });

  await t.test('entries are in order and never overlap', () => {
    for (const array of steps.flatMap((step) => [...step.globals, find(step, 'sparse')])) {
      let next = 0;
      for (const [index, repeats] of entries(array)) {
        assert.ok(index >= next, array.name);
        next = index + repeats;
      }
      assert.equal(next, array.length);
    }
  });

  await t.test("a pointer to its record's own type is a link, wherever in it", () => {
    const links = (value) => (value.link ? [value.name] : (value.children ?? []).flatMap(links));
    assert.deepEqual(links(pointee(filled, 'table[100]')), ['next', '[0]', '[1]']);
    assert.deepEqual(links(find(filled, 'table')), []);
  });

  await t.test('characters read as in source code, and small numbers are none', () => {
    assert.deepEqual(
      ['letter', 'nul', 'newline', 'plain', 'small', 'at'].map((v) => find(filled, v).character),
      ["'a'", "'\\0'", "'\\n'", "'b'", undefined, undefined],
    );
  });

  await t.test('each call has an id of its own, which begins those of its variables', () => {
    const calls = [1, 2, 3].map((arrival) => at('return depth', arrival).frames[0]);
    assert.equal(new Set([...calls, filled.frames[0]].map(({ id }) => id)).size, 4);
    for (const { id, variables } of calls) assert.ok(variables.every((v) => v.id.startsWith(id)));
    assert.equal(at('Freed').frames[0].id, filled.frames[0].id);
  });

  await t.test('a block keeps its id when freed, and realloc names the one before', () => {
    const old = chunkOf(at('Allocated'), 'old');
    const moved = chunkOf(at('Moved'), 'moved');
    assert.equal(old.id, old.contents.id);
    assert.notEqual(moved.id, old.id);
    assert.equal(moved.formerId, old.id);
    assert.equal(chunkOf(at('Freed'), 'moved').id, moved.id);
  });

  await t.test('a dangling pointer says what is gone, also once its address is reused', () => {
    const { id } = chunkOf(at('Moved'), 'moved');
    assert.deepEqual(find(at('Freed'), 'moved').target.gone, { id, type: 'long [100]' });
    const end = at('return again');
    assert.equal(find(end, 'moved').value, find(end, 'again').value);
    assert.equal(find(end, 'moved').target.gone.id, id);
    const local = find(at('return depth', 3), 'local');
    assert.deepEqual(find(end, 'returned').target.gone, {
      id: local.id,
      type: 'int',
      name: 'local',
    });
  });
});
