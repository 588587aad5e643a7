// What a snapshot says of a Java program's objects: whose they are, their links, writes and folds.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertValid, find, lineOf } from '../inspect/pictures.js';
import { debugGuest, traceSteps } from '../support/sessions.js';
import { buildJava, objectsOf } from './support.js';

const SOURCE = 'tests/java/inspected/Course.java';
const { Course, Growing } = await buildJava({
  Course: readFileSync(new URL(`../../${SOURCE}`, import.meta.url)),
  Growing: `import java.util.*;
public class Growing {
  public static void main(String[] args) {
    Map<Integer, String> map = new HashMap<>(); Deque<Integer> deque = new ArrayDeque<>(1);
    Set<String> set = new TreeSet<>(List.of("a", "b")); StringBuilder text = new StringBuilder(0);
    for (int i = 0; i < 3; i++) { map.put(i, "v"); deque.addFirst(i); text.append(i); }
    for (String each : set) text.append(each);
  }
}`,
});

async function open(t) {
  const session = await debugGuest(t, Course, { build: 'sanitized' });
  const at = async (comment) => {
    const line = lineOf(SOURCE, `// ${comment}`);
    await session.request('breakpoints', { lines: [{ file: 'Course.java', line }] });
    assert.equal((await session.move({ action: 'continue' })).stop, 'breakpoint');
    return assertValid(await session.snapshot());
  };
  const step = async () => {
    await session.move({ action: 'step', unit: 'line' });
    return assertValid(await session.snapshot());
  };
  return { session, at, step };
}

const objectAt = (snapshot, { target }) => objectsOf(snapshot).find(({ id }) => id === target.id);
const objectOf = (snapshot, name) => objectAt(snapshot, find(snapshot, name));
const partsOf = (object) => object.container?.elements ?? object.fields;

/** The paths of what the innermost frame's variables and the statics show as written. */
function writtenIn(snapshot) {
  const paths = [...snapshot.frames[0].variables, ...snapshot.globals].flatMap((variable) => [
    [variable.name, variable],
    ...(variable.target ? partsOf(objectAt(snapshot, variable)) : []).map((part) => [
      `${variable.name} ${part.key?.text ?? part.name}`,
      part,
    ]),
  ]);
  return paths.filter(([, { written }]) => written).map(([path]) => path);
}

test("the program's objects are told from the library's, and links from other fields", async (t) => {
  const { session, at } = await open(t);
  const arraysShown = (each) =>
    objectsOf(each).filter((object) => object.class === 'char[]' && !object.internal).length;
  assert.equal(arraysShown(await at('each')), 1);
  let snapshot = await at('kinds');
  assert.equal(arraysShown(snapshot), 0, 'what a loop went through goes when the loop ends');
  const { class: type, text, atom } = objectOf(snapshot, 'special');
  assert.deepEqual([type, text, atom], ['Ride', 'FERRY', true]);
  assert.deepEqual(
    ['letter', 'nothing'].map((name) => find(snapshot, name).character),
    ["'b'", "'\\0'"],
  );
  const lines = ['in', 'dice', 'stream', 'task', 'stale'].map((name) => {
    const { container } = objectOf(snapshot, name);
    return `${container.kind} ${container.name}: ${container.text}`;
  });
  assert.deepEqual(lines, [
    'opaque Scanner: open',
    'opaque Random: Random',
    'opaque Stream: not run yet',
    'opaque Runnable: lambda',
    'opaque Iterator: out of date',
  ]);
  const inherited = objectOf(snapshot, 'failure').fields.filter(({ role }) => !role);
  assert.deepEqual(
    inherited.map((field) => field.text),
    ['"why"'],
  );

  const everything = await session.snapshot({ chunks: { from: 0, count: 2000 } });
  for (const each of [snapshot, everything]) {
    const garbage = objectsOf(each).filter(({ reachable, internal }) => !reachable && !internal);
    assert.deepEqual(
      garbage.map((object) => object.class),
      ['int[]'],
    );
    assert.equal(each.java.omittedOwn, 0);
  }
  const { id } = objectOf(snapshot, 'seen');
  const opened = await session.snapshot({ open: { [id]: { from: 0, count: 16 } } });
  const storage = objectsOf(opened).filter(({ owner, internal }) => owner === id && internal);
  assert.deepEqual(storage.map((object) => object.class).sort(), [
    'HashMap',
    'KeySet',
    'Node',
    'Node',
    'Node',
    'Node[]',
  ]);

  snapshot = await at('links');
  const linksOf = (name) =>
    objectOf(snapshot, name).fields.flatMap((field) => {
      const held = field.target && !field.link ? objectAt(snapshot, field) : undefined;
      const parts = held?.container || held?.length ? partsOf(held) : [field];
      return parts.filter(({ link }) => link).map(() => field.name);
    });
  assert.deepEqual(linksOf('node'), ['next', 'children', 'children', 'named']);
  const declared = objectOf(snapshot, 'node')
    .fields.slice()
    .sort((a, b) => a.order - b.order);
  assert.equal(
    declared.map(({ name }) => name).join(' '),
    'payload next children named words value',
  );
  assert.deepEqual(linksOf('cell'), ['next', 'others']);
});

test('what a line stored to is written, even with the value that it had', async (t) => {
  const { session, at, step } = await open(t);
  await at('local');
  const expected = [
    ['same'],
    ['cells [3]'],
    ['node value'],
    ['counter'],
    ['cells [1]', 'cells [2]'],
    ['cells [2]', 'cells [3]'],
    ['list [1]'],
    ['map "y"'],
    [],
    ['turn'],
  ];
  for (const paths of expected) assert.deepEqual(writtenIn(await step()), paths);

  const first = await at('inside');
  const withinLine = [];
  for (let count = 0; count < 4; count++) {
    await session.move({ action: 'step', unit: 'instruction' });
    withinLine.push(writtenIn(await session.snapshot()).join());
  }
  assert.deepEqual(withinLine, ['', '', '', 'other']);
  await session.move({ action: 'seek', step: first.step });
  assert.deepEqual(await session.snapshot(), first);
  const between = await at('enter');
  const rest = find(await step(), 'rest');
  assert.deepEqual([rest.id, rest.value, rest.written], [find(first, 'rest').id, '6', true]);
  assert.ok(rest.id.startsWith(between.frames[0].id));
  assert.ok(between.java.threads[0].frames[0].locals.every(({ id }) => id !== rest.id));
});

test('folding keeps what changed, what points somewhere and what is pointed at', async (t) => {
  const { session, at, step } = await open(t);
  await at('far write');
  let snapshot = await step();
  const runsOf = (name) =>
    partsOf(objectOf(snapshot, name)).map(({ index, repeats = 1 }) => [index, repeats]);
  assert.deepEqual(runsOf('counts'), [
    [0, 777],
    [777, 1],
    [778, 53_543],
    [54_321, 1],
    [54_322, 45_678],
  ]);
  assert.deepEqual(writtenIn(snapshot), ['counts [54321]']);
  assert.deepEqual(runsOf('buckets'), [
    [0, 321],
    [321, 1],
    [322, 178],
  ]);
  assert.equal(objectAt(snapshot, objectOf(snapshot, 'buckets').fields[1]).class, 'Node');
  const rows = objectOf(snapshot, 'grid').fields.map(
    (row) => objectAt(snapshot, row).fields.length,
  );
  assert.deepEqual(rows, Array(32).fill(32));

  snapshot = await step();
  const numbers = objectOf(snapshot, 'numbers');
  assert.deepEqual(writtenIn(snapshot), ['numbers [2000]']);
  assert.deepEqual(
    runsOf('numbers')
      .slice(-4)
      .map(([index]) => index),
    [777, 1500, 2000, 5999],
  );
  assert.equal(objectOf(snapshot, 'walker').container.target.element, partsOf(numbers).at(-3).id);
  snapshot = await session.snapshot({ open: { [numbers.id]: { from: 2500, count: 2 } } });
  assert.deepEqual(
    partsOf(objectOf(snapshot, 'numbers'))
      .slice(-3)
      .map(({ text }) => text),
    ['2500', '2501', '5999'],
  );

  assert.deepEqual(
    [(await session.snapshot()).writesKnown, (await step()).writesKnown],
    [true, undefined],
  );

  snapshot = await at('crowd');
  const lengthOf = (pointer) => {
    const node = pointer.target && objectAt(snapshot, pointer);
    return node ? 1 + lengthOf(node.fields.find(({ name }) => name === 'next')) : 0;
  };
  assert.equal(lengthOf(find(snapshot, 'shortChain')), 30);
  assert.ok(lengthOf(find(snapshot, 'longChain')) < 100);
  const written = objectsOf(snapshot).flatMap(({ fields }) =>
    fields.filter((field) => field.written),
  );
  assert.deepEqual(
    written.map(({ name, value }) => [name, value]),
    [['value', '8']],
  );
  assert.ok(snapshot.java.omittedOwn > 1900);
});

test('half-built containers are read safely, and ids outlast collections', async (t) => {
  const session = await debugGuest(
    t,
    { ...Growing, flags: '-Xmx64k -XX:+ScavengeALot -XX:+VerifyAfterGC' },
    { build: 'sanitized' },
  );
  const steps = (await traceSteps(session)).map(assertValid);
  const containers = steps.flatMap(objectsOf).flatMap(({ container }) => container ?? []);
  assert.deepEqual(new Set(containers.map(({ state }) => state)), new Set([undefined, 'unbuilt']));
  const idsOf = (name) =>
    new Set(
      steps
        .filter(({ java }) => !java.collection)
        .flatMap(
          ({ frames }) => frames[0]?.variables.find((each) => each.name === name)?.target.id ?? [],
        ),
    );
  assert.deepEqual(
    ['args', 'map', 'set'].map((name) => idsOf(name).size),
    [1, 1, 1],
  );
  const addresses = steps.flatMap(({ frames }) => frames[0]?.variables[0].value ?? []);
  assert.ok(new Set(addresses).size > 1, "the library's region was compacted");
});
