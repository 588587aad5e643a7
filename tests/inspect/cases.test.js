// Each claim in the first comment of each program in tests/cases.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildGuest, ROOT } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import {
  assertValid,
  chunkOf,
  find,
  lineOf,
  pointee,
  returnedValues,
  stepThrough,
  withoutRepeats,
} from './pictures.js';

const open = (t, name, options) => stepThrough(t, `tests/cases/${name}.c`, options);
const programChunks = (snapshot) =>
  snapshot.heap.chunks.filter((chunk) => chunk.state === 'used' && !chunk.libc);

test('a block held only by the return register is not leaked, and a lost one is', async (t) => {
  const { session, at } = await open(t, 'block-in-flight');
  await session.move({ action: 'seek', step: at('return cell').step });
  let inFlight = 0;
  for (;;) {
    await session.move({ action: 'step', unit: 'instruction' });
    const snapshot = await session.snapshot({ leaks: true });
    const [block] = programChunks(snapshot);
    assert.deepEqual([block.contents.value, block.leak], ['17', undefined]);
    if (snapshot.frames.length > 1) continue;
    if (!find(snapshot, 'slot').unset) break;
    inFlight++;
  }
  assert.ok(inFlight > 0);

  await session.move({ action: 'seek', step: at('printf').step });
  const snapshot = await session.snapshot({ leaks: true });
  const blocks = programChunks(snapshot).map((chunk) => [chunk.contents.value, chunk.leak]);
  assert.deepEqual(blocks, [
    ['17', 'definitely'],
    ['29', undefined],
  ]);
  assert.deepEqual(snapshot.leaks.definitely, { bytes: 4, blocks: 1 });
});

test('function pointers and enumerators show by name', async (t) => {
  const { at } = await open(t, 'function-pointer-enum');
  const shown = (snapshot) => {
    const { region, name } = find(snapshot, 'job.apply').target;
    return [region, name, find(snapshot, 'job.state').value];
  };
  assert.deepEqual(shown(at('job.apply(6)')), ['code', 'twice', 'QUEUED']);
  assert.deepEqual(shown(at('printf')), ['code', 'negate', 'DONE']);
});

test('a literal, an array and a heap copy live in three places', async (t) => {
  const { at, steps } = await open(t, 'literal-vs-array');
  const snapshot = at('fflush');
  assert.equal(find(snapshot, 'label').target.region, 'read-only');
  assert.equal(pointee(snapshot, 'label').value, "109 'm'");
  const literal = snapshot.data.find((value) => value.text === '"maple"');
  assert.deepEqual([literal.region, literal.size], ['read-only', 6]);
  const copy = snapshot.frames[0].variables.find(({ name }) => name === 'copy');
  assert.deepEqual([copy.size, copy.text], [6, '"Maple"']);
  assert.equal(find(snapshot, 'owned').target.region, 'heap');
  assert.equal(chunkOf(snapshot, 'owned').contents.text, '"maplE"');

  const { status, findings } = steps.at(-1);
  assert.equal(status.signal, 'SIGSEGV');
  assert.match(status.message, /read-only/);
  assert.deepEqual(
    findings.map(({ kind }) => kind),
    ['read-only-write'],
  );
});

test('a long run reaches its end, steps back, and folds its big array', async (t) => {
  const source = 'tests/cases/long-run.c';
  const session = await debugGuest(t, buildGuest(source), { findings: true });
  const end = await session.move({ action: 'continue' });
  assert.equal(end.status.exitStatus, 0);
  assert.ok(end.step > 1000);
  await session.move({ action: 'back', unit: 'line' });
  await session.move({ action: 'back', unit: 'line' });
  const snapshot = assertValid(await session.snapshot());
  assert.equal(snapshot.location.line, lineOf(source, 'return 0'));
  assert.equal(find(snapshot, 'found').value, '303');
  const crossed = find(snapshot, 'crossed');
  assert.equal(crossed.length, 2000);
  assert.ok(crossed.children.length < 80);

  const opened = await session.snapshot({ open: { [crossed.id]: { from: 1000, count: 10 } } });
  assert.equal(find(opened, 'crossed[1001]').value, "1 '\\001'");
  assert.equal(find(opened, 'crossed[1009]').value, "0 '\\000'");
});

test('tcache links are decoded and unsorted links are not', async (t) => {
  const snapshot = (await open(t, 'mixed-bin-links')).at('return 0');
  const [a, b, big1, big2] = ['a', 'b', 'big1', 'big2'].map((name) => chunkOf(snapshot, name));
  const bin = (kind) => snapshot.heap.bins.find((each) => each.kind === kind);
  const link = (chunk, name) => chunk.links.find((each) => each.name === name);
  assert.deepEqual([bin('tcache').size, bin('tcache').chunks], [0x40, [b.address, a.address]]);
  assert.equal(link(b, 'next').decoded, a.data);
  assert.equal(BigInt(link(b, 'next').stored), BigInt(a.data) ^ (BigInt(b.data) >> 12n));
  assert.equal(link(a, 'next').decoded, '0x0');

  assert.deepEqual(bin('unsorted').chunks, [big2.address, big1.address]);
  assert.deepEqual([big1.size, big2.size], [0x520, 0x520]);
  assert.equal(link(big2, 'fd').stored, big1.address);
  assert.equal(link(big1, 'bk').stored, big2.address);
  assert.ok([...big1.links, ...big2.links].every((each) => each.decoded === undefined));
});

test("parameters change with each store, and the caller's variable does not", async (t) => {
  const { steps } = await open(t, 'param-reassigned');
  const inside = steps.filter((step) => step.location.function === 'skip');
  const history = (read) => withoutRepeats(inside.map(read));
  assert.deepEqual(
    history((step) => find(step, 'left').value),
    ['2', '1', '0'],
  );
  assert.deepEqual(
    history((step) => find(step, 'text').target.name),
    ['word[0]', 'word[1]', 'word[2]'],
  );
  assert.deepEqual(
    history((step) => find(step, 'hops').value),
    ['2'],
  );
  assert.equal(returnedValues(steps)[0].value.value, "111 'o'");
});

test('pointers to a struct, to its fields and past it mean different things', async (t) => {
  const { at, steps } = await open(t, 'pointer-to-member');
  const snapshot = at('printf');
  const types = steps.flatMap((step) => programChunks(step).map((chunk) => chunk.contents.type));
  assert.deepEqual(withoutRepeats(types), ['struct span']);
  assert.equal(find(snapshot, 'whole').value, find(snapshot, 'first').value);
  assert.equal(pointee(snapshot, 'whole').type, 'struct span');
  assert.deepEqual(
    [pointee(snapshot, 'first').name, pointee(snapshot, 'first').value],
    ['lo', '3'],
  );
  assert.equal(pointee(snapshot, 'second').name, 'hi');
  assert.equal(pointee(snapshot, 'past').id, pointee(snapshot, 'whole').id);
  assert.equal(find(snapshot, 'past').target.pastEnd, true);
});

test('each recursive frame has its own n, and returned values show', async (t) => {
  const { steps } = await open(t, 'recursive-return-values');
  const deepest = steps.find((step) => step.frames.length === 6);
  assert.deepEqual(
    deepest.frames.slice(0, 5).map((frame) => frame.variables[0].value),
    ['0', '4', '40', '407', '4072'],
  );
  const returns = returnedValues(steps).filter((event) => event.function === 'digit_sum');
  assert.deepEqual(
    returns.map((event) => event.value.value),
    ['0', '4', '4', '11', '13'],
  );
});

test("getline's block is the program's, and stdio's buffers are libc's", async (t) => {
  const input = readFileSync(join(ROOT, 'tests/cases/scanf-getline.stdin'), 'utf8');
  const { at, session, steps } = await open(t, 'scanf-getline', { input });
  const snapshot = at('free(line)');
  assert.equal(find(snapshot, 'copies').value, '3');
  assert.equal(find(snapshot, 'line').text, '"green tea\\n"');
  assert.deepEqual(programChunks(snapshot), [chunkOf(snapshot, 'line')]);
  const labels = snapshot.heap.chunks.map((chunk) => chunk.libc).join();
  assert.match(labels, /stdin/);
  assert.match(labels, /stdout/);
  assert.equal(steps.at(-1).status.exitStatus, 0);
  assert.deepEqual((await session.request('leaks')).records, []);
});

test('a static local lives in static data, and pointers to it do not dangle', async (t) => {
  const { at } = await open(t, 'static-local');
  const inside = at('issued++', 2);
  assert.deepEqual(inside.frames[0].variables, []);
  const { region, owner, value } = find(inside, 'issued');
  assert.deepEqual([region, owner, value], ['static', 'next_ticket', '101']);
  const after = at('printf');
  for (const name of ['a', 'b']) {
    assert.deepEqual([pointee(after, name).name, pointee(after, name).value], ['issued', '102']);
    assert.equal(find(after, name).target.dangling, undefined);
  }
});

test('a store past the request is flagged, and lands in the usable bytes', async (t) => {
  const snapshot = (await open(t, 'undersized-malloc')).at('printf');
  const chunk = chunkOf(snapshot, 'it');
  const price = chunk.contents.children.find(({ name }) => name === 'price');
  assert.deepEqual([chunk.requested, chunk.usable, price.value], [8, 24, '250']);
  assert.deepEqual(
    snapshot.findings.map(({ kind, line, address }) => [kind, line, address]),
    [['heap-overflow', lineOf('tests/cases/undersized-malloc.c', '= 250'), price.address]],
  );
});

test('all members of a union change together, bit-fields included', async (t) => {
  const { at } = await open(t, 'union-bitfields');
  const values = (snapshot) => find(snapshot, 'w').children.map(({ value }) => value);
  assert.deepEqual(values(at('exp += 1')), ['1065353216', '1', '{frac = 0, exp = 127, sign = 0}']);
  assert.deepEqual(values(at('sign = 1')), ['1073741824', '2', '{frac = 0, exp = 128, sign = 0}']);
  assert.deepEqual(values(at('real=%g')), ['3221225472', '-2', '{frac = 0, exp = 128, sign = 1}']);
  const union = find(at('real=%g'), 'w');
  assert.ok(union.children.every(({ address, size }) => address === union.address && size === 4));
  const firstBit = (field) => 8 * Number(field.address - union.address) + field.bits.offset;
  assert.deepEqual(
    union.children[2].children.map((field) => [firstBit(field), field.bits.size]),
    [
      [0, 23],
      [23, 8],
      [31, 1],
    ],
  );
});

test('a variable-length array has its run-time shape', async (t) => {
  const { at } = await open(t, 'vla-grid');
  const shape = (arrival) => {
    const { type, size, children } = find(at('sizeof grid', arrival), 'grid');
    return [type, size, children.map((row) => row.children.map(({ value }) => value).join(' '))];
  };
  assert.deepEqual(shape(1), ['int [2][3]', 24, ['0 1 2', '10 11 12']]);
  assert.deepEqual(shape(2), ['int [3][5]', 60, ['0 1 2 3 4', '10 11 12 13 14', '20 21 22 23 24']]);
});

test('void and byte pointers do not change the type of a block', async (t) => {
  const { at } = await open(t, 'void-and-byte-views');
  const inside = at('*raw = 2');
  const block = chunkOf(inside, 'counts');
  for (const name of ['any', 'raw']) assert.equal(chunkOf(inside, name), block);
  assert.deepEqual([block.contents.type, block.contents.value], ['int [2]', '{64, 1}']);
  assert.equal(BigInt(find(inside, 'raw').value), BigInt(block.data) + 5n);
  assert.equal(pointee(inside, 'raw').name, '[1]');
  assert.equal(chunkOf(at('printf'), 'counts').contents.value, '{64, 513}');
});
