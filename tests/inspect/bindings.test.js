import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chunkOf, find, pointee, stepThrough, valueWithId } from './pictures.js';

test('structured bindings and temporaries', async (t) => {
  const { at, steps } = await stepThrough(t, 'tests/inspect/guests/bindings.cpp');
  const bound = at('Bound.');
  const read = (snapshot, names) =>
    names.map((name) => find(snapshot, name)).map((v) => `${v.plainType ?? v.type} ${v.value}`);
  const known = (snapshot, names) =>
    snapshot.frames[0].variables.filter(({ name, unset }) => names.includes(name) && !unset);

  await t.test('the parts of a copy are variables', () => {
    assert.deepEqual(read(bound, ['whole', 'rest', 'age', 'x', 'y']), [
      'int 3',
      'int 2',
      'int 20',
      'int 4',
      'int 5',
    ]);
    assert.equal(chunkOf(bound, 'name.data').owner, find(bound, 'name').id);
    assert.deepEqual(read(at('Copied.'), ['key', 'value']), ['const string "ann"', 'int 7']);
    for (const name of ['y', 'rest', 'point']) {
      const { id, pastEnd } = find(bound, `to_${name}`).target;
      assert.deepEqual([id, pastEnd], [find(bound, name).id, undefined], name);
    }
  });

  await t.test('the parts of a reference point at the original', () => {
    assert.equal(find(bound, 'down').reference, true);
    assert.equal(pointee(bound, 'down').id, find(bound, 'point.y').id);
    const second = at('Twice.', 2);
    const { element, plainName } = find(second, 'top').target;
    assert.deepEqual([plainName, valueWithId(second, element).value], ['points[1].y', '4']);
  });

  await t.test('none has a value before its declaration, on any turn', () => {
    const names = ['low', 'high', 'a', 'b', 'c', 'd'];
    assert.deepEqual(known(at('First.'), ['whole', 'rest', 'name', 'x', 'y', 'down']), []);
    assert.deepEqual(known(at('Again.', 2), names), []);
    assert.equal(known(at('Turn.', 2), names).length, names.length);
    const later = steps.slice(steps.indexOf(bound)).filter(({ frames }) => frames.length === 1);
    assert.ok(later.some(({ location }) => location.line < bound.location.line));
    for (const step of later) assert.equal(known(step, ['down']).length, 1);
  });

  await t.test('a temporary is one object, and owns its storage', () => {
    const kept = pointee(bound, 'kept');
    assert.equal(kept.container.text, '"a literal too long for its buffer"');
    assert.ok(bound.heap.chunks.some(({ owner }) => owner === kept.id));
    assert.deepEqual(
      [pointee(bound, 'five').type, pointee(bound, 'five').value],
      ['const int', '5'],
    );
  });

  await t.test(
    "no step has a finding or a name of the compiler's, and each byte shows once",
    () => {
      assert.equal(pointee(at('Lambda.'), 'sum').id, find(bound, 'sum').id);
      for (const { findings, frames } of steps) {
        assert.deepEqual(findings, []);
        for (const { name } of frames.flatMap(({ variables, slots }) => [...variables, ...slots]))
          assert.doesNotMatch(name, /__/);
        for (const { variables, slots, size } of frames.length === 1 ? frames : []) {
          const parts = [...variables, ...slots].filter(({ address }) => address);
          assert.equal(
            parts.reduce((total, part) => total + part.size, 0),
            size,
          );
        }
      }
    },
  );
});
