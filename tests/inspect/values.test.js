import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest, runCommand } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import {
  assertValid,
  chunkOf,
  find,
  lineOf,
  pointee,
  returnedValues,
  stepThrough,
} from './pictures.js';

const SHAPES = 'tests/inspect/guests/shapes.c';

for (const build of ['wasm', 'sanitized']) {
  test(`scalars read as gdb prints them (${build})`, async (t) => {
    const source = 'tests/inspect/guests/scalars.c';
    const commands = [`break ${lineOf(source, 'return 0')}`, 'run', 'echo ---\\n', 'info locals'];
    const words = ['-nx', '-batch', ...commands.flatMap((command) => ['-ex', command])];
    const { stdout } = runCommand('gdb', [...words, buildGuest(source)]);
    const { variables } = (await stepThrough(t, source, { build })).at('return 0').frames[0];
    assert.deepEqual(
      variables.map(({ name, value }) => `${name} = ${value}`),
      stdout.split('---\n')[1].trimEnd().split('\n'),
    );
  });
}

test('every shape of value', async (t) => {
  const { at, steps } = await stepThrough(t, SHAPES, { build: 'sanitized', args: ['two words'] });
  const stack = at('Stack done');
  const heap = at('Heap built');

  await t.test('one address means past one array or the start of the next', () => {
    assert.deepEqual(
      [pointee(stack, 'end').name, find(stack, 'end').target.pastEnd],
      ['before', true],
    );
    assert.equal(find(stack, 'start').target.name, 'after[0]');
  });

  await t.test('a pointer to a row differs from a pointer to its first cell', () => {
    assert.equal(find(stack, 'row').type, 'int (*)[3]');
    assert.equal(find(stack, 'row').target.name, 'grid[1]');
    assert.equal(find(stack, 'cell').target.name, 'grid[1][0]');
  });

  await t.test('an element that is pointed at does not fold away', () => {
    assert.ok(find(stack, 'long_array').children.length < 80);
    assert.equal(pointee(stack, 'inside').value, '7');
  });

  await t.test("alloca's memory is in the frame", () => {
    const { contents } = stack.frames[0].slots.find((slot) => slot.contents);
    assert.equal(contents.text, '"made here"');
    assert.equal(pointee(stack, 'scratch'), contents.children[0]);
  });

  await t.test('a pointer into a literal reaches the whole literal', () => {
    assert.equal(find(stack, 'accent').text, '"fé\\n"');
    assert.equal(pointee(stack, 'accent').index, 2);
    assert.ok(stack.data.some((value) => value.text === '"café\\n"'));
  });

  await t.test('argv is an array of strings that ends in NULL', () => {
    const argv = stack.data.find((value) => value.type === 'char *[3]');
    assert.equal(pointee(stack, 'argv'), argv.children[0]);
    assert.deepEqual([argv.children[1].text, argv.children[2].value], ['"two words"', '0x0']);
    assert.equal(pointee(stack, argv.children[1]).value, "116 't'");
  });

  await t.test('padding shows, and so do the fields not set yet', () => {
    assert.deepEqual(
      find(stack, 'partly').children.map(({ name, size, unset }) => [name, size, !!unset]),
      [
        ['tag', 1, false],
        ['padding', 7, false],
        ['weight', 8, true],
        ['count', 2, true],
        ['padding', 6, false],
      ],
    );
  });

  await t.test('a shadowed variable stays, marked, under its typedef', () => {
    const { variables } = at('Inner block').frames[0];
    const tickets = variables.filter(({ name }) => name === 'ticket');
    assert.deepEqual(
      tickets.map(({ type, value, shadowed }) => [type, value, !!shadowed]),
      [
        ['Ticket', '5', true],
        ['int', '6', false],
      ],
    );
  });

  await t.test('variables and slots cover each frame exactly once', () => {
    for (const frame of steps.flatMap((step) => step.frames.slice(0, 1))) {
      const parts = [...frame.variables, ...frame.slots].filter(
        ({ address }) => BigInt(address) < BigInt(frame.base),
      );
      let next = BigInt(frame.base) - BigInt(frame.size);
      for (const part of parts.sort((a, b) => Number(BigInt(a.address) - BigInt(b.address)))) {
        assert.equal(BigInt(part.address), next, `${part.name} in ${frame.function}`);
        next += BigInt(part.size);
      }
      assert.equal(next, BigInt(frame.base));
    }
  });

  await t.test('an argument passed on the stack can be pointed at', () => {
    assert.equal(pointee(at('+ *last'), 'last').name, 'seventh');
  });

  await t.test('a flexible member fills its block', () => {
    const body = pointee(heap, 'message').children.at(-1);
    assert.deepEqual([body.name, body.length, body.text], ['body', 6, '"hello"']);
  });

  await t.test('blocks take their types through wrappers and other blocks, and keep them', () => {
    const types = (snapshot) =>
      snapshot.heap.chunks.filter((chunk) => chunk.contents).map((chunk) => chunk.contents.type);
    const expected = ['struct message', 'struct node', 'struct node', 'byte [5]', 'int *[3]'];
    expected.push('int [2]', 'int [3]', 'int [4]', 'int [25]');
    assert.deepEqual(types(heap), expected);
    assert.deepEqual(types(at('Heap lost')), expected);
    assert.equal(chunkOf(heap, 'raw').contents.kind, 'bytes');
  });

  await t.test('a stale pointer dangles although its address is in use again', () => {
    assert.equal(find(heap, 'stale').value, find(heap, 'fresh').value);
    assert.equal(find(heap, 'stale').target.dangling, 'freed');
    assert.equal(find(heap, 'fresh').target.dangling, undefined);
  });

  await t.test('returned structs and floating-point values show', () => {
    const value = (name) => returnedValues(steps).find((event) => event.function === name).value;
    assert.equal(value('make_padded').value, "{tag = 112 'p', weight = 2.5, count = 3}");
    assert.equal(value('half').value, '2.5');
  });
});

test('a line that runs again types its block by the pointer that gets it this time', async (t) => {
  const { at } = await stepThrough(t, 'tests/inspect/guests/receivers.c', { build: 'sanitized' });
  const blocks = at('return 0').heap.chunks.filter((chunk) => chunk.contents);
  const round = ['int [4]', 'double [2]', 'long [2]', 'long [2]', 'short [8]'];
  assert.deepEqual(
    blocks.map(({ contents }) => contents.type),
    [...round, 'int [2][2]', ...round, 'int [2][3]'],
  );
});

test('a deep stack and a big heap fold, say so, and open on demand', async (t) => {
  const source = 'tests/inspect/guests/deep.c';
  const session = await debugGuest(t, buildGuest(source), { findings: true });
  const lines = [{ file: 'deep.c', line: lineOf(source, 'Bottom') }];
  await session.request('breakpoints', { lines });
  await session.move({ action: 'continue' });
  const total = (listed, gaps) => gaps.reduce((sum, gap) => sum + gap.count, listed.length);

  const snapshot = assertValid(await session.snapshot());
  assert.ok(snapshot.frames.length < 100 && snapshot.heap.chunks.length < 500);
  assert.equal(total(snapshot.frames, snapshot.omittedFrames), 10001);
  assert.equal(total(snapshot.heap.chunks, snapshot.heap.omitted), 10002);
  assert.equal(snapshot.frames.at(-1).function, 'main');
  assert.equal(pointee(snapshot, 'node').children[0].value, '10000');

  const opened = await session.snapshot({ frames: { from: 5000, count: 2 } });
  const { index } = opened.omittedFrames[0];
  assert.equal(total(opened.frames, opened.omittedFrames), 10001);
  assert.deepEqual(
    opened.frames.slice(index, index + 2).map((frame) => frame.variables[0].value),
    ['5000', '4999'],
  );
});

test('a struct with no name is drawn, under the sanitizers', async (t) => {
  const { at } = await stepThrough(t, 'tests/debug/guests/types.c', { build: 'sanitized' });
  assert.equal(find(at('bool flag'), 'anonymous.y').value, '2');
});
