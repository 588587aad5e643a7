// What snapshots say that the library's containers hold, against what HotSpot prints.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertValid, lineOf } from '../inspect/pictures.js';
import { debugGuest, runGuest } from '../support/sessions.js';
import { buildJava, objectsOf, runOnHotSpot } from './support.js';

const SOURCE = 'tests/java/inspected/Containers.java';
const { Containers } = await buildJava({
  Containers: readFileSync(new URL(`../../${SOURCE}`, import.meta.url)),
});

const unquoted = (text) => text.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\\\', '\\');

/** As Containers.text prints it, from the snapshot alone. */
function printed(objects, { target, text, value }, isNested = false) {
  if (!target) return value;
  const object = objects.get(target.id);
  if (!object?.container) {
    if (text !== undefined) return unquoted(text);
    return `${object.class}[${object.fields.map((field) => `${field.name}=${field.value}`)}]`;
  }
  const { kind, name, elements, size, ...container } = object.container;
  assert.doesNotMatch(name, /\$|Itr|Immutable|Unmodifiable|Synchronized|Sub|Node|Holder/);
  if (kind === 'iterator' && !container.target.pastEnd) {
    const shown = objects.get(container.target.id);
    const element = (shown.container?.elements ?? shown.fields).find(
      ({ id }) => id === container.target.element,
    );
    return printed(objects, element);
  }
  if (!elements) return unquoted(container.text);
  assert.equal(elements.length, size);
  assert.equal(new Set(elements.map(({ id }) => id)).size, size);
  assert.equal(object.count ?? size, size);
  const parts = elements.map((element) =>
    [element.key ?? [], element]
      .flat()
      .map((part) => printed(objects, part, true))
      .join('='),
  );
  if (kind === 'tuple') return parts.join('=');
  return kind === 'map' && isNested ? `{${parts.join(', ')}}` : `[${parts.join(', ')}]`;
}

const inAnyOrder = (line) =>
  line.startsWith('~')
    ? line
        .split(/[[\], ]+/)
        .sort()
        .join()
    : line;

test('after random operations, every container and view reads as it prints', async (t) => {
  const session = await debugGuest(t, { ...Containers, flags: '-Xmx4m -Xmn64k' });
  const line = lineOf(SOURCE, 'The test looks here');
  await session.request('breakpoints', { lines: [{ file: 'Containers.java', line }] });
  const lines = [];
  while ((await session.move({ action: 'continue' })).stop === 'breakpoint') {
    const snapshot = assertValid(await session.snapshot());
    const objects = new Map(objectsOf(snapshot).map((object) => [object.id, object]));
    const [subject, ordered] = snapshot.frames[0].variables;
    lines.push(`${ordered.value === 'true' ? '=' : '~'} ${printed(objects, subject)}`);
  }
  const linesOf = ({ stdout }) => stdout.trimEnd().split('\n');
  assert.deepEqual(lines.map(inAnyOrder), linesOf(runOnHotSpot(Containers)).map(inAnyOrder));
  assert.deepEqual(lines, linesOf(await runGuest(Containers)), 'in the order of this run');
});
