import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import {
  buildSource,
  memwalk,
  ROOT,
  runCommand,
  runNatively,
  temporaryFolder,
} from '../support/guests.js';

const MEMWALK = join(ROOT, 'tools/memwalk');
const echo = buildSource(`#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) fprintf(stderr, "[%s]", argv[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    if (argc == 2) abort();
    return 7;
}`);
const endless = buildSource(`#include <stdio.h>
int main(void) {
    for (int i = 0;; i++)
        printf("%d\\n", i);
}`);
const lines = (text) => text.trimEnd().split('\n');

test('run behaves as the program does natively', () => {
  const input = 'é\n'.repeat(40_000);
  for (const args of [['a b', '--help', '--', ''], ['abort']]) {
    assert.deepEqual(
      memwalk(['run', echo, '--', ...args], { input }),
      runNatively(echo, { args, input }),
    );
  }
});

test('each allocator and engine runs the program', () => {
  for (const option of [
    ['--allocator', 'glibc'],
    ['--engine', 'unicorn'],
  ]) {
    assert.deepEqual(memwalk(['run', ...option, echo], { input: 'x' }), {
      stdout: 'x',
      stderr: '',
      status: 7,
    });
  }
});

test('the guest gets the kind of stdout that the command has', () => {
  const program = buildSource('int main(void) { return isatty(1); }');
  assert.equal(memwalk(['run', program]).status, 0);
  assert.equal(
    runCommand('script', ['-qec', `'${MEMWALK}' run '${program}'`, '/dev/null']).status,
    1,
  );
});

test('trace prints a snapshot a step, and the output apart', () => {
  const { stdout, stderr, status } = memwalk(['trace', echo], { input: 'hi' });
  const snapshots = lines(stdout).map((line) => JSON.parse(line));
  assert.deepEqual(
    snapshots.map(({ step }) => step),
    [...snapshots.keys()],
  );
  assert.deepEqual(snapshots[0].location, { file: 'main.c', line: 4, function: 'main' });
  assert.deepEqual([stderr, status], ['hi', 7]);
});

test('trace steps into library headers only when asked', () => {
  const program = buildSource(
    '#include <utility>\nint main() { int a = 1, b = 2; std::swap(a, b); }',
    [],
    'main.cpp',
  );
  const entersHeader = (...options) =>
    lines(memwalk(['trace', ...options, program]).stdout).some((line) =>
      JSON.parse(line).location.file.startsWith('/usr/include'),
    );
  assert.deepEqual([entersHeader(), entersHeader('--library-headers')], [false, true]);
});

test('--max-steps ends an endless program', () => {
  const run = memwalk(['run', '--max-steps', '50', '--stats', endless]);
  assert.equal(run.status, 124);
  assert.match(run.stderr, /limit of 50 steps\n.*50 steps, \d+ instructions/);
  assert.equal(lines(memwalk(['trace', '--max-steps=5', endless]).stdout).length, 5);
  assert.equal(memwalk(['run', '--max-steps', '1000', echo]).status, 7);
});

test('a closed pipe ends the command quietly', () => {
  const result = runCommand('sh', ['-c', '"$0" run "$1" | head -n 2', MEMWALK, endless]);
  assert.deepEqual(result, { stdout: '0\n1\n', stderr: '', status: 0 });
});

test('sources find their headers and data, with no compiler on the PATH', () => {
  const cwd = temporaryFolder({
    'src/my main.c':
      '\ufeff#include <stdio.h>\r\n#include "../sum.h"\r\nint main(void) { int unused, n; fscanf(fopen("n é.txt", "r"), "%d", &n); printf("%d", sum(n, MORE)); }',
    'sum.h': 'int sum(int, int);',
    'sum.c': 'int sum(int a, int b) { return a + b; }',
    'n é.txt': '40',
  });
  const result = memwalk(['run', '--cflags', '-DMORE=2', 'src/my main.c', 'sum.c', 'n é.txt'], {
    cwd,
    env: { PATH: '' },
  });
  assert.deepEqual(result, { stdout: '42', stderr: '', status: 0 });
});

test('headers come from the folders that --cflags names, wherever those are', () => {
  const root = temporaryFolder({
    'lab/main.c': `#include <near.h>
#include "far.h"
int printf(const char *, ...);
int main(void) { printf("%s %d", __FILE__, NEAR + far() + FORCED + DEEP); }`,
    'lab/include/near.h': '#define NEAR 1',
    'lab/forced.h': '#define FORCED 300',
    'course kit/include/far.h': '#include <sub/deep.h>\n#include "far.inl"',
    'course kit/include/far.inl': 'static int far(void) { return 20; }',
    'course kit/include/sub/deep.h': '#define DEEP 4000',
  });
  const flags = '-Iinclude -I "../course kit/include" -I/usr/include -Inowhere -include forced.h';
  const result = memwalk(['run', '--cflags', flags, 'main.c'], { cwd: join(root, 'lab') });
  assert.deepEqual(result, { stdout: 'main.c 4321', stderr: '', status: 0 });
});

test('bad input gets a clear message and status 2', () => {
  const elsewhere = temporaryFolder({ 'private.h': 'int main(void) {}' });
  const cwd = temporaryFolder({
    'notes.txt': 'hello',
    'bad.c': 'int main(void) { return x; }',
    'nosy.c': `#include "../${basename(elsewhere)}/private.h"`,
  });
  for (const [args, message] of [
    [['run'], /no file was named/],
    [['walk'], /no command "walk"/],
    [['run', 'missing.c'], /cannot read missing\.c: no such file/],
    [['run', 'notes.txt'], /notes\.txt is .* x86-64 Linux program/],
    [['run', 'bad.c'], /bad\.c:1:\d+: error: .x. undeclared/],
    [['run', 'nosy.c'], /private\.h: No such file/],
    [['run', '--allocator', 'other', echo], /takes model or glibc/],
    [['trace', '--max-steps', 'many', echo], /whole number/],
    [['run', '--fast', echo], /--fast/],
  ]) {
    const { stdout, stderr, status } = memwalk(args, { cwd });
    assert.deepEqual([stdout, status], ['', 2], args.join(' '));
    assert.match(stderr, message);
  }
});

test('serve hands out the site, and nothing beside it', async (t) => {
  const server = spawn(process.execPath, [MEMWALK, 'serve', '--port', '0']);
  t.after(() => server.kill());
  const [url] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
  assert.match(await (await fetch(url)).text(), /<mem-walk/);
  assert.equal((await fetch(`${url}..%2f..%2fpackage.json`)).status, 404);
});
