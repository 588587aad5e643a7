// A Java program's model: in the program's own terms, with nothing of the library's unless opened.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { diffOf } from '../../web/model/diff.js';
import { currentCall, fieldsOf } from '../../web/model/entities.js';
import { modelOf } from '../../web/model/model.js';
import { assertValid, lineOf } from '../inspect/pictures.js';
import { debugGuest } from '../support/sessions.js';
import { buildJava } from './support.js';

const SOURCE = 'tests/java/inspected/Classes.java';
const { Classes } = await buildJava({
  Classes: readFileSync(new URL(`../../${SOURCE}`, import.meta.url)),
});

async function open(t) {
  const session = await debugGuest(t, Classes);
  const look = async () => modelOf(assertValid(await session.snapshot()));
  const at = async (comment) => {
    const line = lineOf(SOURCE, `// ${comment}`);
    await session.request('breakpoints', { lines: [{ file: 'Classes.java', line }] });
    assert.equal((await session.move({ action: 'continue' })).stop, 'breakpoint');
    return look();
  };
  const step = async () => {
    await session.move({ action: 'step', unit: 'line' });
    return look();
  };
  return { session, at, step };
}

const objectOf = (model, name) =>
  currentCall(model).variables.find((each) => each.name === name).pointer.to;
const namesIn = (record) => fieldsOf(record).map(({ name }) => name);
const typesOf = (objects) => objects.map(({ type }) => type);

test('classes, fields and methods have the names that the program knows', async (t) => {
  const { session, at } = await open(t);
  let model = await at('names');
  const [fixed, view, scanner, big, bag, dog, node, { id }] =
    'fixed view in big bag dog node sorted'.split(' ').map((name) => objectOf(model, name));
  assert.deepEqual(typesOf([fixed, view]), ['List', 'Map']);
  assert.deepEqual([scanner.text, big.text], ['Scanner: open', `${2n ** 70n}`]);
  assert.deepEqual([bag, dog, node].map(namesIn), [
    ['limit', 'elements'],
    ['name', 'fed', 'chip', 'friend'],
    ['item', 'next'],
  ]);
  assert.equal(fieldsOf(bag)[1].parts[0].pointer.to.text, '"pen"');
  const shapesOf = ({ structures }) =>
    structures.map(({ kind, root, nodes }) => `${kind} of ${nodes.length} ${root.entity.type}`);
  assert.deepEqual(shapesOf(model), ['list of 1 Node']);

  const opened = await session.snapshot({ open: { [id]: { from: 0, count: 16 } } });
  assert.deepEqual(shapesOf(modelOf(opened, [id])), ['list of 1 Node', 'tree of 3 Entry']);

  assert.equal(currentCall(await at('lambda')).name, 'lambda in Classes.names');
  model = await at('anonymous');
  assert.equal(currentCall(model).name, 'anonymous Iterator.hasNext');
  assert.equal(objectOf(model, 'this').type, 'anonymous Iterator');
  assert.deepEqual(namesIn(objectOf(model, 'this')), ['done', 'from', '(outer)']);
});

test("only the program's objects are born, lost and counted", async (t) => {
  const { at, step } = await open(t);
  let model = await at('make');
  const next = async () => {
    const earlier = model;
    model = await step();
    const own = (objects) => typesOf(objects.filter((each) => !each.isInternal && !each.isAtom));
    const { born, lost, gone } = diffOf(model, earlier);
    return { born: own(born), lost: own(lost), gone: own(gone) };
  };
  assert.deepEqual(await next(), { born: ['int[]'], lost: [], gone: [] });
  assert.deepEqual(await next(), { born: [], lost: [], gone: [] });
  assert.ok(model.snapshot.java.spaces[0].omitted > 0, 'formatting left objects behind');
  assert.equal(model.omitted, 0);

  while (model.snapshot.location.line !== lineOf(SOURCE, 'brief.fed')) await next();
  const { id } = objectOf(model, 'brief');
  assert.deepEqual((await next()).lost, ['Animal']);
  const { state, object } = (await at('collected')).entities.get(id);
  assert.deepEqual([state, object.reachable], ['garbage', true], 'its slot still holds it');

  model = await at('litter');
  const listed = model.objects.filter(
    ({ type, state }) => type === 'Animal' && state === 'garbage',
  );
  assert.equal(listed.length + model.omittedGarbage, 51);
  assert.equal(model.omitted, model.omittedGarbage);
});
