// memwalk check, as a course's autograder would use it.
import assert from 'node:assert/strict';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { buildSource, memwalk, temporaryFolder } from '../support/guests.js';

const BUGGY = [
  '#include <stdio.h>',
  '#include <stdlib.h>',
  'int main(void) {',
  '  int *p = malloc(8);',
  '  free(p);',
  '  p[1] = puts("output");',
  '  p = malloc(100), p = NULL;',
  '}',
];

test('the text report has the form of a compiler’s messages', () => {
  const cwd = temporaryFolder({ 'my list.c': `\ufeff${BUGGY.join('\r\n')}` });
  const { stdout, stderr, status } = memwalk(['check', 'my list.c'], { cwd });
  assert.deepEqual([stderr, status], ['output\n', 1]);
  assert.deepEqual(stdout.replace(/This line.*\./, '…').split('\n'), [
    'my list.c:6: error: … [use-after-free]',
    '    6 |   p[1] = puts("output");',
    'my list.c:4: note: allocated here',
    '    4 |   int *p = malloc(8);',
    'my list.c:5: note: freed here',
    '    5 |   free(p);',
    'my list.c:7: error: 100 bytes in 1 block allocated here are definitely lost. [leak]',
    '    7 |   p = malloc(100), p = NULL;',
    'memwalk: 1 memory error; definitely lost: 100 bytes in 1 block',
    '',
  ]);
});

function checkJson(text, words = [], options = {}) {
  const executable = buildSource(text);
  const result = memwalk(['check', '--json', executable, ...words], {
    cwd: dirname(executable),
    ...options,
  });
  return { ...result, report: JSON.parse(result.stdout) };
}

test('--json prints one object and nothing else', () => {
  const { report, status } = checkJson(BUGGY.join('\n'));
  const [{ kind, file, line }] = report.findings;
  assert.deepEqual([kind, file, line, status], ['use-after-free', 'main.c', 6, 1]);
  assert.deepEqual(report.leaks.definitely, { bytes: 100, blocks: 1 });
});

test('a clean program passes, whatever its own status, and gets its input and arguments', () => {
  const text = 'void *kept; int main(int n) { kept = malloc(5); return getchar() + n; }';
  const { report, status } = checkJson(text, ['--', 'x', 'y'], { input: 'A' });
  assert.deepEqual([report.findings, report.status.exitStatus, status], [[], 68, 0]);
  assert.deepEqual(report.leaks.reachable, { bytes: 5, blocks: 1 });
});

test('a leak alone fails the check', () => {
  assert.equal(checkJson('int main(void) { malloc(5); return 0; }').status, 1);
});

test('--max-steps ends an endless program', () => {
  const { report, status } = checkJson('int main(void) {\nfor (;;);\n}', ['--max-steps', '1000']);
  assert.deepEqual([report.status.state, status], ['running', 124]);
});

test('another engine is refused', () => {
  const { stdout, stderr, status } = memwalk(['check', '--engine', 'unicorn', 'a.c']);
  assert.match(stderr, /needs --engine core/);
  assert.deepEqual([stdout, status > 1], ['', true]);
});
