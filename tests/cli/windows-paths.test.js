import assert from 'node:assert/strict';
import { posix, win32 } from 'node:path';
import { test } from 'node:test';
import { mirroredArguments } from '../../tools/cli/gcc-arguments.js';
import { guestNamer } from '../../tools/cli/guest-names.js';
import {
  isBelow,
  mirroredPath,
  needsOwnPlace,
  unmirroredPath,
  withSeparatorsQuoted,
} from '../../tools/cli/host-paths.js';
import { splitWords } from '../../web/runtime/words.js';

const here = 'C:\\Users\\Zoë\\lab';

test('another drive or share is below no folder', () => {
  for (const [path, expected] of [
    ['c:\\users\\zoë\\LAB\\src\\a.c', true],
    [`${here}\\..data`, true],
    [here, true],
    [`${here}2\\a.c`, false],
    ['D:\\Users\\Zoë\\lab\\a.c', false],
    ['\\\\server\\share\\a.c', false],
  ])
    assert.equal(isBelow(here, path, win32), expected, path);
  assert.equal(isBelow('\\\\server\\share\\', '\\\\server\\other\\a.c', win32), false);
});

test('files on several drives each get a name', () => {
  const names = {
    [`${here}\\src\\main.c`]: 'main.c',
    'D:\\kit\\main.c': 'kit/main.c',
    'D:\\kit\\sub\\part.h': 'kit/sub/part.h',
    'E:\\top.c': '_/top.c',
    'D:\\in\\words.txt': '2/words.txt',
    [`${here}\\words.txt`]: 'words.txt',
    [`${here}\\data\\n.txt`]: 'data/n.txt',
  };
  const paths = Object.keys(names);
  const nameOf = guestNamer({ here, paths, folders: ['\\\\server\\share\\include'] }, win32);
  assert.deepEqual(paths.map(nameOf), Object.values(names));
  assert.equal(nameOf('\\\\server\\share\\include\\a\\b.h'), 'include/a/b.h');
});

test('cc’s paths lead to the guest’s copies, and its other words stay', () => {
  const words = String.raw`c:\a\b.c src\c.c \top.c -ID:\kit -L \\server\share\lib -D N='\n' -DT='\t' @sub\more -o ..\out.exe`;
  assert.deepEqual(
    mirroredArguments(words.split(' '), here, win32),
    String.raw`/C/a/b.c src/c.c /C/top.c -I/D/kit -L /UNC/server/share/lib -D N='\n' -DT='\t' @sub/more -o ../out.exe`.split(
      ' ',
    ),
  );
  assert.deepEqual(mirroredArguments(words.split(' '), '/lab', posix), words.split(' '));
});

test('what cc writes goes back to its place on the host', () => {
  for (const path of [`${here}\\a.out`, 'D:\\a.o', '\\\\server\\share\\a.o'])
    assert.equal(unmirroredPath(mirroredPath(path, here, win32), win32), path);
  assert.equal(unmirroredPath('/tmp/cc1.s', win32), undefined);
});

test('a backslash in --cflags separates folders', () => {
  const flags = String.raw`-IC:\kit -I"D:\my kit" -I '..\b' -DS=\"a\"`;
  assert.deepEqual(splitWords(withSeparatorsQuoted(flags, win32)), [
    '-IC:\\kit',
    '-ID:\\my kit',
    '-I',
    '..\\b',
    '-DS="a"',
  ]);
});

test('data opens by the name that was typed, backslashes and all', () => {
  for (const path of ['data\\n.txt', '.\\n.txt', 'D:\\n.txt', 'D:/n.txt', 'D:n.txt', '../n.txt'])
    assert.equal(needsOwnPlace(path, win32), true, path);
  for (const path of ['n.txt', 'data/n.txt']) assert.equal(needsOwnPlace(path, win32), false, path);
  assert.equal(needsOwnPlace('a\\b.txt', posix), false);
});
