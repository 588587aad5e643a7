import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chunkOf, find, pointee, stepThrough } from './pictures.js';

test('C++ values', async (t) => {
  const snapshot = (await stepThrough(t, 'tests/inspect/guests/classes.cpp')).at('Built');

  await t.test('a short string lies in its own buffer, a long one on the heap', () => {
    assert.equal(find(snapshot, 'brief').value, '"short"');
    assert.equal(find(snapshot, 'brief.data').target.name, 'brief.buffer[0]');
    const text = '"a string too long for its own buffer"';
    assert.equal(find(snapshot, 'lengthy').value, text);
    assert.equal(chunkOf(snapshot, 'lengthy.data').contents.text, text);
  });

  await t.test('a vector shows its elements, and its block the whole capacity', () => {
    assert.equal(find(snapshot, 'numbers').value, '{1, 2, 3}');
    assert.equal(chunkOf(snapshot, 'numbers.begin').contents.length, 4);
    assert.equal(pointee(snapshot, 'numbers.end').name, '[3]');
    assert.equal(find(snapshot, 'numbers.capacity end').target.pastEnd, true);
    assert.equal(pointee(snapshot, 'second').value, '2');
  });

  await t.test('smart pointers lead to their objects and counts', () => {
    assert.equal(pointee(snapshot, 'owned.pointer').value, '{x = 5, y = 6}');
    assert.equal(pointee(snapshot, 'copy.pointer').value, '{x = 7, y = 8}');
    const { children } = chunkOf(snapshot, 'shared.control block').contents;
    assert.equal(children.find(({ name }) => name === 'use count').value, '2');
  });

  await t.test("a container's node has its links and its element, by name and type", () => {
    const nodes = snapshot.heap.chunks.filter(({ contents }) => contents?.type === 'node');
    const fields = nodes.map(({ contents }) =>
      contents.children.filter(({ kind }) => kind !== 'padding'),
    );
    const names = fields.map((list) => list.map(({ name, link }) => (link ? `*${name}` : name)));
    assert.deepEqual(names.map(String), [
      'colour,*parent,*left,*right,key,value',
      '*next,*previous,value',
    ]);
    assert.deepEqual(
      fields.map((list) => list.at(-1).value),
      ['"one"', '{x = 1, y = 2}'],
    );
    assert.equal(fields[0][0].value, 'black');
  });

  await t.test('an object has the class that its vtable names', () => {
    const { contents } = chunkOf(snapshot, 'shape');
    assert.equal(contents.type, 'Square');
    assert.equal(pointee(snapshot, 'shape').type, 'Shape');
    assert.equal(pointee(snapshot, 'shape').children[0].target.name, 'vtable for Square');
  });
});
