import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromText } from '../../web/runtime/bytes.js';
import { decodeProgram, encodeProgram } from '../../web/runtime/program.js';
import { joinWords, splitWords } from '../../web/runtime/words.js';
import { readLink, writeLink } from '../../web/widget/links.js';
import { readSettings } from '../../web/widget/store/settings.js';
import { runCommand } from '../support/guests.js';

const files = [
  { name: 'my café.c', bytes: fromText('\ufeffint main(void)\r\n{\t/* é */ }') },
  { name: 'latin-1.txt', bytes: Uint8Array.of(0x63, 0xe9) },
  { name: 'data/table.bin', bytes: Uint8Array.of(0, 1, 255) },
  { name: 'empty.h', bytes: new Uint8Array() },
];
const read = (fragment) => readLink({ search: '', hash: `#${fragment}` });

test('words are split as the shell splits them', () => {
  for (const line of [`a  b`, `-DX='"a b"' "c 'd'"`, String.raw`a\ b "c\"\n" ''`, `é'x'"y"z`]) {
    const { stdout } = runCommand('sh', ['-c', `printf '%s\\0' ${line}`]);
    assert.deepEqual(splitWords(line), stdout.split('\0').slice(0, -1));
    assert.deepEqual(splitWords(joinWords(splitWords(line))), splitWords(line));
  }
  assert.deepEqual(splitWords('$HOME *'), ['$HOME', '*']);
  assert.throws(() => splitWords(`it's`), /quote is left open/);
});

test('a stored program keeps every byte', () => {
  const stored = JSON.parse(JSON.stringify(encodeProgram({ files })));
  assert.deepEqual(decodeProgram(stored).files, files);
});

test('a malformed program is refused', () => {
  const good = { version: 1, files: [] };
  assert.throws(() => decodeProgram({ ...good, version: 2 }), /newer version/);
  assert.throws(() => decodeProgram(null), /not a memwalk program/);
  assert.throws(() => decodeProgram({ ...good, arguments: [1] }), /"arguments"/);
  assert.throws(() => decodeProgram({ ...good, files: [{ name: 'a.c' }] }), /"files"/);
  assert.throws(
    () => decodeProgram({ ...good, files: [{ name: 'a', base64: 'a=b!' }] }),
    /"files"/,
  );
  for (const name of ['../a.c', '/a.c', '', 'a\n.c']) {
    assert.throws(() => decodeProgram({ ...good, files: [{ name, text: '' }] }), /file's name/);
  }
});

test('a link holds the files, settings and typed input', async () => {
  const attributes = { step: '7', flags: '-DX="a&b=#"', args: 'é +', input: '1\n2\n' };
  const typed = ['3\n', null];
  const link = await read(await writeLink({ attributes, typed, program: { files } }));
  assert.deepEqual([link.attributes, link.typed, link.program.files], [attributes, typed, files]);
});

test('a link that is cut anywhere says so', async () => {
  const fragment = await writeLink({ attributes: { step: '7' }, typed: ['3'], program: { files } });
  for (let length = 'v=1'.length; length < fragment.length; length++) {
    await assert.rejects(read(fragment.slice(0, length)), /cut off/);
  }
  await assert.rejects(read(fragment.replace('v=1', 'v=2')), /newer version/);
});

test('breakpoints may name files', () => {
  assert.deepEqual(readSettings({ breakpoints: '12 14 a.c:20, my file2.c:3 7' }).breakpoints, [
    { file: '', line: 12 },
    { file: '', line: 14 },
    { file: 'a.c', line: 20 },
    { file: 'my file2.c', line: 3 },
    { file: '', line: 7 },
  ]);
});
