// The samples were written by version 1 of each format, and must open for ever. Never rewrite them:
// a new version gets a folder of its own.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fromText } from '../../web/runtime/bytes.js';
import { decodeProgram } from '../../web/runtime/program.js';
import { sceneToSvg } from '../../web/stage/paint/svg.js';
import { buildScene, describePicture, SLIDE_WIDTH } from '../../web/views/scene.js';
import { readLink } from '../../web/widget/links.js';
import { readSettings } from '../../web/widget/store/settings.js';
import { assertValid } from '../inspect/pictures.js';
import { buildProgram } from '../support/guests.js';
import { debugGuest, runGuest } from '../support/sessions.js';
import { openWidget, see } from '../widget/page.js';

const sample = (name) => readFileSync(new URL(`version-1/${name}`, import.meta.url), 'utf8').trim();

const PROGRAM = {
  title: 'A sample',
  files: [
    {
      name: 'my café.c',
      bytes: fromText('\ufeff#include "lib/answer.h"\r\nint main(void) {\r\n\treturn ANSWER;\r\n}'),
    },
    { name: 'lib/answer.h', bytes: fromText('#define ANSWER 42\n') },
    { name: 'table.bin', bytes: Uint8Array.of(0, 1, 255) },
  ],
  built: undefined,
  flags: '-O1 -DNAME="a b"',
  arguments: ['one', 'two words'],
  input: '3\n',
  options: { allocator: 'glibc', aslr: 7 },
};

test('a program.json opens whole, and runs', async () => {
  const program = decodeProgram(JSON.parse(sample('program.json')));
  assert.deepEqual({ ...program, built: undefined }, PROGRAM);
  // Its executable is a header and three instructions.
  assert.equal((await runGuest(program)).status, 42);
});

test('a link opens whole', async () => {
  const link = await readLink({ search: '', hash: `#${sample('link.txt')}` });
  assert.deepEqual([link.program, link.typed], [PROGRAM, ['5\n', null]]);
  const { panels, step, breakpoints, view, unit } = readSettings(link.attributes);
  assert.deepEqual(
    [[...panels], step, breakpoints, view, unit, link.attributes.theme],
    [['source', 'memory'], 1, [{ file: 'my café.c', line: 3 }], 'boxes', 'instruction', 'dark'],
  );
});

test('a draft is found under its key, and opens whole', async (t) => {
  const { page } = await openWidget(t);
  await page.evaluate(
    (items) => Object.assign(localStorage, JSON.parse(items)),
    sample('local-storage.json'),
  );
  await page.reload();
  await see(page, '.notice', 'Your earlier edits are back');
  await see(page, '.cm-content', 'return ANSWER;');
  for (const { name } of PROGRAM.files) await see(page, '.file-tabs:visible', name);
  assert.equal(await page.getByLabel('Compiler flags').inputValue(), PROGRAM.flags);
  assert.match(await page.getByLabel('Arguments').inputValue(), /^one .two words.$/);
});

/** The path and type of every field, with all of an array's elements as one. */
function fieldsOf(value, path = '') {
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, child]) =>
    fieldsOf(child, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

test('a snapshot fits the schema and is drawn, and none of its fields has gone', async (t) => {
  const snapshot = assertValid(JSON.parse(sample('snapshot.json')));
  const scene = buildScene({ snapshot }, { width: SLIDE_WIDTH, mode: 'memory' });
  const svg = sceneToSvg(scene, 'light', describePicture({ snapshot }));
  for (const text of ['first', 'next', 'total', 'pair', '92a0', 'tcache'])
    assert.ok(svg.includes(text), text);

  const session = await debugGuest(t, buildProgram('tests/formats/guests/pair.c'), {
    findings: true,
  });
  await session.move({ action: 'seek', step: snapshot.step });
  const today = new Set(fieldsOf(await session.snapshot({ leaks: true })));
  assert.deepEqual(
    fieldsOf(snapshot).filter((field) => !today.has(field)),
    [],
  );
});
