// Each way to die is one finding, at the program's own line. A comment on that line of the guest
// gives the kind and a pattern for the message.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { buildGuest, buildSource, runNatively, sourcesIn } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { check } from './oracles.js';

const FOLDER = 'tests/findings/guests/endings';
const VARIANTS = [['-O2'], ['-g0'], ['-m32'], ['-static']];
const brief = ({ findings }) => findings.map(({ kind, line }) => `${line} ${kind}`);
const lostBlocks = ({ leaks }) =>
  leaks.definitely.blocks + leaks.indirectly.blocks + leaks.possibly.blocks;

function expectation(source) {
  const lines = readFileSync(source, 'utf8').split('\n');
  const index = lines.findIndex((line) => line.includes(' // '));
  const [, kind, words] = lines[index].match(/ \/\/ ([a-z-]+): (.*)/);
  return { line: index + 1, kind, words: new RegExp(words) };
}

for (const [index, source] of [...sourcesIn(FOLDER), ...sourcesIn(FOLDER, '.cpp')].entries()) {
  test(`${basename(source)} ends with its one finding`, async () => {
    const { line, kind, words } = expectation(source);
    const executable = buildGuest(source);
    const result = await check(executable);
    assert.deepEqual([brief(result), lostBlocks(result)], [[`${line} ${kind}`], 0]);
    assert.match(result.findings[0].message, words);
    if (kind !== 'deadlock' && !source.endsWith('alarm.c'))
      assert.equal(result.status.exitStatus, runNatively(executable).status);

    const variants = source.endsWith('.c') ? VARIANTS : VARIANTS.slice(0, 2);
    const chosen = variants[index % variants.length];
    for (const flags of process.env.FINDINGS_EVERY_VARIANT ? variants : [chosen]) {
      const expected = [`${flags[0] === '-g0' ? 0 : line} ${kind}`];
      assert.deepEqual(brief(await check(buildGuest(source, flags))), expected, flags[0]);
    }
  });
}

test('an ending shows in the last snapshot, and rewinds', async (t) => {
  for (const flags of [[], ['-g0']]) {
    const executable = buildGuest(`${FOLDER}/lock-twice.c`, flags);
    const session = await debugGuest(t, executable, { findings: true });
    await session.move({ action: 'finish' });
    const { findings, status, step } = await session.snapshot();
    assert.deepEqual(
      [findings.map(({ kind }) => kind), findings[0].step, status.cause],
      [['deadlock'], step, 'deadlock'],
    );
    await session.move({ action: 'restart' });
    assert.deepEqual(await session.request('findings'), { findings: [] });
  }
});

const program = (flags, ...lines) =>
  buildSource(`#include <stdlib.h>\n#include <string.h>\n${lines.join('\n')}`, flags);
const SMASH = [
  'volatile int size = 64;',
  '__attribute__((noinline)) void fill(void) {',
  '  char buffer[8];',
  '  memset(buffer, 65, size); asm("" : : "r"(buffer) : "memory");',
  '}',
  'int main(void) { fill(); return 0; }',
];

test('a crash that an earlier finding explains gets no second one', async () => {
  for (const flags of [['-fstack-protector'], [], ['-m32']]) {
    const result = await check(program(flags, ...SMASH));
    assert.deepEqual([brief(result), result.status.state], [['6 stack-buffer-overflow'], 'killed']);
  }
  const overflow = [
    'int main(void) { char *p = malloc(24);',
    'memset(p, 255, 32);',
    'malloc(99); }',
  ];
  for (const allocator of ['model', 'glibc']) {
    const result = await check(program([], ...overflow), { allocator });
    assert.deepEqual([brief(result), result.status.signal], [['4 heap-overflow'], 'SIGABRT']);
  }
});

test('an earlier finding does not hide a crash that has another cause', async () => {
  const lines = ['int main(void) { char *p = malloc(4);', 'p[4] = 0;', 'abort(); }'];
  assert.deepEqual(brief(await check(program([], ...lines))), ['4 heap-overflow', '5 aborted']);
});

test('in optimised code, the stack protector and fortify are findings', async () => {
  const smashed = await check(program(['-O2', '-fstack-protector'], ...SMASH));
  // Optimised, the closing brace is no statement, so line 6 is the function's last step.
  assert.deepEqual(brief(smashed), ['6 aborted']);
  assert.match(smashed.findings[0].message, /local array of fill, and over the canary/);
  const fortified = await check(program(['-O2', '-D_FORTIFY_SOURCE=2'], ...SMASH));
  assert.deepEqual(brief(fortified), ['6 aborted']);
  assert.match(fortified.findings[0].message, /memset is asked to go past the end of a buffer/);
});

test('an exception that is caught is neither a finding nor, meanwhile, a leak', async () => {
  const text = `#include <stdexcept>
    #include <cstdlib>
    int main() { try { throw std::runtime_error("why"); } catch (...) { std::exit(1); } }`;
  const result = await check(buildSource(text, [], 'main.cpp'));
  assert.deepEqual([brief(result), lostBlocks(result), result.status.exitStatus], [[], 0, 1]);
});
