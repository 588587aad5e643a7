import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lookAround } from '../../web/runtime/look.js';
import { buildGuest } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { assertValid, find, lineOf } from './pictures.js';

const CROWD = 'tests/inspect/guests/crowd.cpp';
const guest = buildGuest(CROWD);

const nodesOf = ({ heap }) =>
  heap.chunks.flatMap(({ contents }) => (contents?.type === 'Node' ? [contents] : []));

/** The listed nodes that a pointer leads to, and the ids at which the listing stops. */
function follow(snapshot, { target }, found = { nodes: [], omitted: [] }) {
  const node = nodesOf(snapshot).find(({ id }) => id === target?.id);
  if (node) found.nodes.push(node);
  else if (target) found.omitted.push(target.id);
  for (const link of node?.children.filter(({ link }) => link) ?? []) follow(snapshot, link, found);
  return found;
}

for (const allocator of ['model', 'glibc']) {
  test(`a big heap is left out structure by structure (${allocator})`, async (t) => {
    const session = await debugGuest(t, guest, { findings: true, allocator });
    const at = async (text) => {
      const lines = [{ file: 'crowd.cpp', line: lineOf(CROWD, text) }];
      await session.request('breakpoints', { lines });
      assert.equal((await session.move({ action: 'continue' })).stop, 'breakpoint');
      return assertValid((await lookAround(session)).snapshot);
    };

    const few = await at('Few');
    assert.equal(nodesOf(few).length, 60, "the program's own blocks, leaked ones too");
    const { id } = find(few, 'squares');
    const storage = ({ heap }) => heap.chunks.filter(({ owner }) => owner === id).length;
    assert.ok(storage(few) < 20);
    assert.ok(storage(await session.snapshot({ open: { [id]: { from: 0, count: 0 } } })) > 100);

    assert.ok(find(await at('Rewritten'), 'text').written);

    const many = await at('Many');
    assert.ok(many.heap.chunks.length < 100);
    const small = follow(many, find(many, 'small'));
    assert.deepEqual([small.nodes.length, small.omitted], [15, []]);
    for (const name of ['wide', 'longest', 'middle']) {
      const { nodes, omitted } = follow(many, find(many, name));
      assert.ok(nodes.length >= 3 && omitted.length > 0 && omitted.every(Boolean), name);
    }
    const reached = ['forty', 'small', 'wide', 'longest', 'middle'].flatMap(
      (name) => follow(many, find(many, name)).nodes,
    );
    assert.equal(nodesOf(many).length, reached.length, 'none is listed that would look lost');
    const block = find(many, 'mapped').target;
    const chunk = many.heap.chunks.find(({ state }) => state === 'mmap');
    assert.ok(block.id.startsWith(`${chunk.id}.`));

    const written = nodesOf(await at('Written')).map(({ children: [value] }) => value);
    assert.deepEqual(
      written.filter((value) => value.written).map(({ value }) => value),
      ['801'],
    );
    const deleted = await at('Deleted');
    assert.ok(deleted.heap.chunks.some(({ freed }) => freed?.step === deleted.step));
  });
}
