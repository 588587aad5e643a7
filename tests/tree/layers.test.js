// The code against the table of layers in docs/architecture.md.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/guests.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const [table] = /^## Layers$.*?^## /ms.exec(read('docs/architecture.md'));
const places = [...table.matchAll(/^\|([^|]*)\|/gm)]
  .flatMap(([, cell], row) => [...cell.matchAll(/`(.+?)`/g)].map(([, path]) => ({ path, row })))
  .sort((a, b) => b.path.length - a.path.length);
const rowOf = (file) => places.find(({ path }) => file.startsWith(path))?.row;

const files = ['allocator', 'emulator', 'tools', 'web']
  .flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(top, name)),
  )
  .filter((file) => /\.([ch]|js)$/.test(file) && !file.includes('/guests/'));

/** Types, which are imported in comments, are no dependencies. */
function importsOf(file) {
  const code = read(file).replace(/\/\*\*.*?\*\//gs, '');
  const found = code.matchAll(/(?:^#include "|\bfrom '|^import '|\bimport\(')([^"']+)/gm);
  return [...found].map(([, name]) => (name.startsWith('.') ? join(dirname(file), name) : name));
}

const dependencies = files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));

test('every file is in a layer', () => {
  assert.deepEqual(
    files.filter((file) => rowOf(file) === undefined),
    [],
  );
});

test('dependencies point down', () => {
  assert.ok(dependencies.some(({ from, to }) => rowOf(from) < rowOf(to)));
  assert.deepEqual(
    dependencies.filter(({ from, to }) => rowOf(from) > rowOf(to)),
    [],
  );
});

test('the JVM needs nothing of the x86 module, and the page nothing of Node', () => {
  const isForbidden = ({ from, to }) =>
    (from.startsWith('emulator/jvm/') && !/^emulator\/(jvm|support)\//.test(to)) ||
    (from.startsWith('web/') && to.startsWith('node:'));
  assert.deepEqual(dependencies.filter(isForbidden), []);
});
