import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { chunkOf, find, lineOf, pointee, stepThrough, valueWithId } from './pictures.js';

const GUESTS = 'tests/inspect/guests';
const targetOf = (value) => (value.container ? value.container.target : value.target);
const partsOf = ({ container, children, key }) =>
  [(container ? container.elements : children) ?? [], key ?? []].flat();
/** The value and all in it that a reader sees before opening anything. */
const shownIn = (value) =>
  value.role === 'machine' ? [] : [value, ...partsOf(value).flatMap(shownIn)];

function shownValues(snapshot) {
  const blocks = snapshot.heap.chunks.filter(({ contents, owner }) => contents && !owner);
  return [
    ...snapshot.frames.flatMap(({ variables }) => variables),
    ...snapshot.data,
    ...blocks.map(({ object, contents }) => (object ? valueWithId(snapshot, object) : contents)),
  ].flatMap(shownIn);
}

test("the library's types", async (t) => {
  const { at, steps } = await stepThrough(t, `${GUESTS}/library.cpp`, { build: 'sanitized' });
  const meant = (snapshot, name) => valueWithId(snapshot, targetOf(find(snapshot, name)).element);

  await t.test('an iterator or a reference means its element', () => {
    const snapshot = at('Pointing');
    const expected = {
      name: ['names[1]', '"bo"'],
      last_name: ['names[2]', '"cy"'],
      age: ['ages["bo"]', '7'],
      last_age: ['ages["bo"]', '7'],
      link: ['chain[1]', '2'],
      last_link: ['chain[2]', '3'],
      single: ['singly[0]', '4'],
      entry: ['hashed["one"]', '1'],
      front: ['both[0]', '6'],
      back: ['both[2]', '8'],
      least: ['sorted[0]', '9'],
      cell: ['fixed[1]', '12'],
      last_cell: ['fixed[2]', '13'],
      bit: ['bits[1]', 'true'],
      flag: ['bits[2]', 'false'],
      letter: ['word[1]', '"hey"'],
      last_letter: ['word[2]', '"hey"'],
      alias: ['names[2]', '"cy"'],
      pair_of_bo: ['ages["bo"]', '7'],
      key: ['ages["ada"].first', '"ada"'],
      years: ['ages["ada"]', '36'],
    };
    for (const [name, wanted] of Object.entries(expected)) {
      const { plainName } = targetOf(find(snapshot, name));
      assert.deepEqual([plainName, meant(snapshot, name).value], wanted, name);
    }
    assert.equal(find(snapshot, 'alias').reference, true);
  });

  await t.test("an end is its container's", () => {
    const snapshot = at('Pointing');
    const ends = snapshot.frames[0].variables.filter(({ name }) => /_r?end$/.test(name));
    assert.equal(ends.length, 11);
    for (const { name } of ends.filter((end) => end.name !== 'singly_end')) {
      assert.equal(meant(snapshot, name).name, name.split('_')[0]);
      assert.equal(targetOf(find(snapshot, name)).pastEnd, true, name);
    }
    assert.equal(find(snapshot, 'singly_end').container.text, 'end');
  });

  await t.test('it dangles when its element goes, and the others keep their ids', () => {
    const snapshot = at('Removed');
    for (const name of ['alias', 'last_name', 'age', 'pair_of_bo', 'link', 'front']) {
      const { dangling, element } = targetOf(find(snapshot, name));
      assert.deepEqual([dangling, element], ['freed', undefined], name);
    }
    for (const name of ['name', 'last_link', 'back', 'years'])
      assert.equal(meant(snapshot, name).id, meant(at('Pointing'), name).id);
    const moved = steps[steps.indexOf(snapshot) + 1];
    assert.equal(targetOf(find(moved, 'name')).dangling, 'freed');
    assert.equal(find(moved, 'names').container.elements[1].id, meant(snapshot, 'name').id);
    assert.equal(find(moved, 'names').container.capacity, 100);
  });

  await t.test('types are spelled as a student would', () => {
    const spelled = (text, names) => names.map((name) => find(at(text), name).plainType);
    assert.deepEqual(spelled('Pointing', ['names', 'age', 'names_rend', 'entry', 'key', 'bit']), [
      'vector<string>',
      'map<string, int>::iterator',
      'vector<string>::const_reverse_iterator',
      'unordered_map<string, int>::iterator',
      'const string &',
      'vector<bool>::iterator',
    ]);
    assert.deepEqual(spelled('Opaque.', ['in', 'engine', 'add', 'named']), [
      'ifstream',
      'mt19937',
      'lambda',
      'function<int(int)>',
    ]);
    assert.equal(at('Temporary').frames[0].plainFunction, 'length_of<string>');
    assert.equal(at('Lambda').location.plainFunction, 'lambda');
    assert.equal(find(at('Opaque.'), 'add.base').value, '10');
  });

  await t.test('smart pointers lead to their objects, and storage names its owner', () => {
    const snapshot = at('Owning');
    const texts = ['shared', 'none', 'expired', 'adopted'].map(
      (name) => find(snapshot, name).container.text,
    );
    assert.deepEqual(texts, ['2 owners', undefined, 'expired', '1 owner']);
    const team = pointee(snapshot, find(snapshot, 'shared').container);
    assert.equal(team.value, '{name = "reds", scores = {1, 2}}');
    assert.equal(chunkOf(snapshot, 'shared.pointer').object, team.id);
    assert.equal(
      chunkOf(snapshot, 'corner').owner,
      find(snapshot, 'grid').container.elements[1].id,
    );
    assert.equal(valueWithId(snapshot, chunkOf(snapshot, 'teams').object).length, 2);
    assert.equal(chunkOf(snapshot, 'tree.pointer').contents.children.at(-1).link, true);
    assert.equal(pointee(snapshot, find(snapshot, 'local').container).value, '{count = 3}');
    const lost = snapshot.heap.chunks.filter(({ object }) => object);
    assert.ok(lost.some(({ object }) => valueWithId(snapshot, object).type === 'Friend'));
    assert.match(pointee(at('Temporary'), 'text').container.text, /^"a literal/);
  });

  await t.test('streams, locks and the like are one line', () => {
    const snapshot = at('Opaque.');
    const expected = {
      out: 'writing "notes.txt"',
      in: 'reading "notes.txt"',
      missing: 'not open, failed',
      words: '"a sentence of more than fifteen letters", 1 read',
      held: 'locked',
      idle: 'unlocked',
      nobody: 'not joinable',
      die: '1 to 6',
      counter: '3',
      named: 'calls twice',
      closure: 'calls a lambda',
      unset: 'empty',
    };
    for (const [name, text] of Object.entries(expected))
      assert.equal(find(snapshot, name).container.text, text);
    assert.equal(pointee(snapshot, 'file').container.text, 'reading "notes.txt"');
    assert.equal(pointee(snapshot, 'error').container.text, '"too far"');
  });

  await t.test('no step shows an inner name, bare bytes, damage or an arrow to nothing', () => {
    for (const snapshot of steps) {
      const values = shownValues(snapshot);
      const ids = new Set(values.map(({ id }) => id));
      // The program's own new gives bytes until a pointer has them.
      for (const { contents, owner, via } of snapshot.heap.chunks)
        assert.ok(contents?.kind !== 'bytes' || owner || via.startsWith('new'), via);
      for (const value of values) {
        const where = `${value.name} at line ${snapshot.location.line}`;
        const target = targetOf(value) ?? {};
        const words = [value.name, value.plainType ?? value.type, target.plainName ?? target.name];
        assert.doesNotMatch(`${words} ${value.value}`, /\b_[A-Z_]|std::|allocator/, where);
        assert.notEqual(value.container?.state, 'damaged', where);
        const id = target.element ?? target.id;
        assert.ok(!id || target.dangling || ids.has(id), where);
      }
    }
  });
});

test("C's files, mutexes and semaphores are one line", async (t) => {
  for (const flags of [[], ['-m32']]) {
    const { at } = await stepThrough(t, `${GUESTS}/handles.c`, { flags });
    assert.equal(find(at('Before'), 'places').container.state, 'unbuilt');
    assert.equal(find(at('Before'), 'lock').container.text, 'unlocked');
    const snapshot = at('Open');
    const values = [
      ...['out', 'in'].map((name) => pointee(snapshot, name)),
      ...['lock', 'places'].map((name) => find(snapshot, name)),
    ];
    assert.deepEqual(
      values.map(({ container }) => container.text),
      ['writing "notes.txt"', 'reading "notes.txt", at the end', 'locked', 'count 3'],
    );
  }
});

test('literals are all listed, in whatever order pointers reach them', async (t) => {
  const snapshot = (await stepThrough(t, `${GUESTS}/handles.c`)).at('Open');
  assert.deepEqual(
    snapshot.data.map(({ text }) => text),
    ['"one"', '"two"', '"three"', '"four"'],
  );
});

test('a virtual base is listed once, in its place', async (t) => {
  const { at } = await stepThrough(t, `${GUESTS}/bases.cpp`);
  const snapshot = at('Built');
  const leaves = (value) => (value.children ? value.children.flatMap(leaves) : [value]);
  const wholes = [find(snapshot, 'combo'), find(snapshot, 'mixed')];
  for (const whole of [...wholes, chunkOf(snapshot, 'half').contents]) {
    const parts = leaves(whole);
    assert.equal(parts.filter(({ name }) => name === 'serial').length, 1);
    const bytes = new Map(parts.map(({ address, size }) => [BigInt(address), size]));
    let end = BigInt(whole.address);
    while (bytes.has(end)) end += BigInt(bytes.get(end));
    assert.equal(Number(end - BigInt(whole.address)), whole.size, whole.type);
    const total = [...bytes.values()].reduce((sum, size) => sum + size);
    assert.equal(total, whole.size, whole.type);
  }
  const places = find(snapshot, 'places').children.map((place) => pointee(snapshot, place));
  assert.deepEqual(
    places.map(({ name, value }) => `${name} ${value}`),
    ['serial 41', 'dpi 300', 'ppm 20', 'trays 2', 'tag 3'],
  );
  const parts = ['device', 'half', 'named'].map((name) => pointee(snapshot, name));
  assert.deepEqual(
    parts.map(({ type, role }) => `${role} ${type}`),
    ['base Device', 'base Printer', 'base Named'],
  );
  assert.equal(find(at('Unbuilt'), 'combo.Device').address, parts[0].address);
});

test('containers that are unbuilt, damaged or large, under the sanitizers', async (t) => {
  const source = `${GUESTS}/damage.cpp`;
  const session = await debugGuest(t, buildGuest(source), { build: 'sanitized', findings: true });
  const reach = async (text) => {
    const line = lineOf(source, text);
    await session.request('breakpoints', { lines: [{ file: 'damage.cpp', line }] });
    for (;;) {
      const { stop } = await session.move({ action: 'continue' });
      assert.notEqual(stop, 'end');
      if (stop === 'breakpoint') return session.snapshot();
    }
  };

  await t.test('before its constructor and after its destructor, one is unbuilt', async () => {
    for (const snapshot of [await reach('Before'), await reach('Before')])
      for (const name of ['numbers', 'sorted'])
        assert.equal(find(snapshot, name).container.state, 'unbuilt');
    assert.equal(pointee(await reach('Destroyed'), 'gone').container.state, 'unbuilt');
  });

  await t.test('a large one is folded, and keeps what is pointed at', async () => {
    const snapshot = await reach('Large');
    const runs = (name) =>
      find(snapshot, name).container.elements.map(({ value, repeats }) => [value, repeats ?? 1]);
    assert.deepEqual(runs('zeros'), [
      ['0', 20000],
      ['7', 1],
      ['0', 19999],
    ]);
    assert.deepEqual(runs('sieve').slice(3), [
      ['false', 1],
      ['true', 99996],
    ]);
    const meant = (name) => valueWithId(snapshot, targetOf(find(snapshot, name)).element);
    assert.deepEqual([meant('found').index, meant('before').index], [150, 119]);
    assert.equal(pointee(snapshot, 'own').value, '5');
    const { id } = find(snapshot, 'squares');
    const opened = await session.snapshot({ open: { [id]: { from: 100, count: 10 } } });
    assert.equal(opened.heap.chunks.filter(({ owner }) => owner === id).length, 200);
    assert.ok(find(opened, 'squares').container.elements.some(({ index }) => index === 105));
  });

  await t.test('cycles, wild pointers and huge sizes are damage', async () => {
    const snapshot = await reach('Chosen');
    for (const name of ['ring', 'miscounted', 'looped', 'wild', 'huge', 'overlong']) {
      const { state, elements } = pointee(snapshot, name).container;
      assert.deepEqual([state, elements], ['damaged', undefined], name);
    }
    const nested = shownIn(pointee(snapshot, 'endless')).filter(({ container }) => container);
    assert.deepEqual(
      nested.map(({ container }) => container.state),
      [undefined, 'damaged', 'damaged', 'damaged'],
    );
  });

  await t.test('random damage is survived', async () => {
    const damaged = new Set();
    for (let turn = 0; turn < 40; turn++)
      for (const { name, container } of pointee(await reach('Spoilt'), 'all').children)
        if (container?.state) damaged.add(name);
    assert.ok(damaged.size >= 6, [...damaged].join());
  });
});
