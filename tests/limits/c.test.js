// The limits of docs/limits.md on a C program and its compiler, under caps on memory and time.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest, buildProgram, temporaryFolder } from '../support/guests.js';
import { play, runCapped } from './caps.js';

const SOURCE = 'tests/limits/guests/runaway.c';
const runaway = buildProgram(SOURCE);
const executable = buildGuest(SOURCE);
const SMALL = { memoryLimit: 32 * 2 ** 20 };

for (const [way, message, options] of [
  ['output', /printed more than 16 MiB of output/],
  ['reads', /used more than 32 MiB of memory/, SMALL],
  ['big blocks', /used more than 32 MiB of memory/, SMALL],
  ['small blocks', /more than 65536 heap blocks/, SMALL],
  ['forks', /more than 256 processes/],
  ['forks in a child', /more than 256 processes/],
  ['threads', /more than 2048 threads/],
  ['file', /wrote more than 256 MiB of files/],
  ['folders', /more than 50000 files/],
  ['recursion', /past the stack's limit/],
]) {
  test(`endless ${way}: the run is ended, and the cause named`, () => {
    const ending = play(runaway, way, options);
    assert.equal(ending.state, 'killed');
    assert.match(ending.message, message);
  });
}

test('too much memory at once, too many open files and too long arguments fail as on Linux', () => {
  assert.deepEqual(play(runaway, 'refusals').text.split('\n'), [
    'Cannot allocate memory',
    '1023 Too many open files',
    'Argument list too long',
    '',
  ]);
});

// A slice that counted only instructions would be a million long.
for (const way of ['copies', 'churn', 'scan']) {
  test(`Stop is heard during much work in few instructions: ${way}`, () => {
    const { state, instructions } = play(runaway, way, { stop: 3 });
    assert.equal(state, 'running');
    assert.ok(instructions < 1e6, `${instructions} instructions`);
  });
}

test('a rep that is spread over slices gives the right result', () => {
  const { exitStatus, instructions } = play(runaway, 'fill');
  assert.equal(exitStatus, 15);
  assert.ok(instructions < 1e6, `${instructions} instructions`);
});

test('the leak check passes over terabytes that were never touched', () => {
  const { stdout } = runCapped('tools/memwalk', [
    'check',
    '--json',
    executable,
    '--',
    'untouched blocks',
  ]);
  const { definitely, possibly, reachable } = JSON.parse(stdout).leaks;
  assert.equal(definitely.blocks + possibly.blocks + reachable.blocks, 2000);
});

test('the command hands output on as it comes, without limit', () => {
  const args = ['run', executable, '--', '300 MiB of output'];
  const { status, stderr } = runCapped('tools/memwalk', args, {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  assert.deepEqual([status, stderr], [0, '']);
});

for (const [name, text, message] of [
  ['too much source', ' '.repeat(5 * 2 ** 20), /larger than 4 MiB/],
  ['an endless header', '#include "/dev/zero"\n', /the compiler used more than 1280 MiB/],
  ['a huge initialised array', 'int a[100000000] = {1};', /the compiler wrote more than 256 MiB/],
]) {
  test(`${name} is refused`, () => {
    const cwd = temporaryFolder({ 'a.c': text });
    const { status, stderr } = runCapped('tools/memwalk', ['run', 'a.c'], { cwd });
    assert.match(stderr, message);
    assert.equal(status, 2);
  });
}
