// Wrong encodings and look-alike characters, as the page and the command both hear of them.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch } from '../../web/runtime/launch.js';
import { foreignCharacters } from '../../web/runtime/look-alikes.js';
import { compile } from '../../web/runtime/toolchain.js';
import { openSession } from '../support/sessions.js';

const session = await openSession();
after(() => session.close());

const filesOf = (texts) =>
  Object.entries(texts).map(([name, text]) => ({ name, bytes: Buffer.from(text) }));
const build = (texts, flags) => compile(session, { files: filesOf(texts), flags, warnings: true });
const inMain = (line) => `int puts(const char *);\r\nint main(void) {\r\n${line}\r\n}\r\n`;
const latin1 = (text) => Buffer.from(text, 'latin1');

test('a look-alike is named in one sentence, at its place', async () => {
  const quote = (mark) => `a curly quote (${mark}): type " in its place`;
  for (const [name, line, column, cause] of [
    ['a.c', 'puts(“hello”);', 6, quote('“')],
    ['a.cpp', 'puts(“hello”);', 6, quote('“')],
    ['a.c', 'puts("it’s”);', 11, quote('”')],
    ['a.c', 'return ‘a’;', 8, "a curly quote (‘): type ' in its place"],
    [
      'a.c',
      '/* “é” */\u00a0return 0;',
      10,
      'a no-break space (U+00A0): type a plain space in its place',
    ],
    ['a.c', 'return 2 – 1;', 10, 'a typeset dash (–): type - in its place'],
    ['a.c', 'return 0；', 9, 'a full-width character (；): type ; in its place'],
    ['a.c', '\u200bputs("");', 1, 'an invisible character (U+200B): delete it'],
    ['a.c', '#include “a.h”', 10, quote('“')],
    ['a.c', '#define HI “hi”\nputs(HI);', 12, quote('“')],
  ]) {
    const message = `this line has ${cause}`;
    assert.deepEqual(await build({ [name]: inMain(line) }), {
      messages: `${name}:3:${column}: error: ${message}\n`,
      diagnostics: [{ file: name, line: 3, column, severity: 'error', message }],
    });
  }
});

test('a fault on many lines is one sentence, and a mark on each', async () => {
  const { messages, diagnostics } = await build({
    'a.c': inMain('\u00a0\u00a0puts("");\n'.repeat(3)),
  });
  assert.match(messages, /^a\.c:3:1: .*no-break space.*\(likewise on lines 4, 5\)\n$/);
  assert.deepEqual(
    diagnostics.map(({ line }) => line),
    [3, 4, 5],
  );
});

test('a wrong encoding is named, in a source or a header', async () => {
  const little = Buffer.from(`\ufeff${inMain('return 0;')}`, 'utf16le');
  const said = (name) =>
    `${name}:1:1: error: this file is saved as UTF-16: save the file as UTF-8\n`;
  for (const bytes of [little, little.subarray(2), Buffer.from(little).swap16()])
    assert.equal((await build({ 'a.c': bytes })).messages, said('a.c'));
  assert.equal((await build({ 'a.c': '#include "b.h"', 'b.h': little })).messages, said('b.h'));
  assert.match(
    (await build({ 'a.c': latin1(inMain('int caf\xe9;')) })).messages,
    /^a\.c:3:8: error: .*Latin-1: save the file as UTF-8\n$/,
  );
});

test('a flag from a slide is named', async () => {
  assert.equal(
    (await build({ 'a.c': inMain('') }, ['–O2'])).messages,
    'error: the flag –O2 begins with a typeset dash (–): type - in its place\n',
  );
});

test('what is not the cause is not blamed', async () => {
  const unused = Buffer.from('\ufeffint x;', 'utf16le');
  for (const [text, error] of [
    [inMain('puts("“a”\u00a0–"); /* ’ */ return oops; // “'), /'oops' undeclared/],
    [inMain('#if 0\n“a”\n#endif\nreturn oops;'), /'oops' undeclared/],
    [inMain('puts("it’s “open”);'), /missing terminating/],
    [inMain('#error don’t'), /#error don/],
    [inMain('int café = oops;'), /'oops' undeclared/],
    [latin1(inMain('puts("caf\xe9"); return oops;')), /'oops' undeclared/],
  ]) {
    const { messages } = await build({ 'a.c': text, 'unused.h': unused });
    assert.match(messages, error);
    assert.doesNotMatch(messages, /this (line|file)/);
  }
});

test('raw strings, text blocks and digit separators are not code', () => {
  const found = (text, name) => foreignCharacters(text, name).map(({ character }) => character);
  assert.deepEqual(found(`R"x(\n“ )" ”)x"; 1'000 – 2'000; // \\\n ’`, 'a.cpp'), ['–']);
  assert.deepEqual(found('"""\n“ " \\""" ”\n""" – 1', 'A.java'), ['–']);
});

test('Latin-1 in a string keeps its bytes, as with gcc', async () => {
  const files = filesOf({ 'a.c': latin1(inMain('return (unsigned char)*"\xe9"; // \xa0')) });
  await launch(session, { files }, {});
  assert.equal((await session.run()).status.exitStatus, 0xe9);
});
