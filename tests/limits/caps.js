// Runs the product in a process that the kernel ends if it takes too much memory or processor time.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { encodeProgram } from '../../web/runtime/program.js';
import { ROOT, runCommand } from '../support/guests.js';

// The slowest job takes a tenth of the time. WebAssembly reserves far more addresses than it uses,
// so the cap is on writable memory.
const CAPS = ['--cpu=60', `--data=${2 * 2 ** 30}`];

export const runCapped = (script, args, options) =>
  runCommand('prlimit', [...CAPS, process.execPath, join(ROOT, script), ...args], options);

/** See play.js. Whatever happened, the run must still go back to its first step. */
export function play(program, way, options = {}) {
  const input = JSON.stringify({ program: encodeProgram(program), args: [way], ...options });
  const { status, stdout, stderr } = runCapped('tests/limits/play.js', [], { input });
  assert.equal(status, 0, stderr);
  const ending = JSON.parse(stdout);
  assert.equal(ending.earlier, 1);
  return ending;
}
