// A live gdb run of a program, and its comparison with our snapshots.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runCommand, temporaryFolder } from '../support/guests.js';

/** What gdb sees at each of its steps, up to a signal or the end of main. */
export function gdbSteps(program, { input = '', limit }) {
  const folder = temporaryFolder({ input });
  const output = join(folder, 'steps.json');
  const ORACLE = JSON.stringify({ program, input: join(folder, 'input'), output, limit });
  const { stderr, status } = runCommand(
    'gdb',
    ['-nx', '-batch', '-x', join(ROOT, 'tests/debug/oracle.py')],
    { env: { PATH: process.env.PATH, LC_ALL: 'C', ORACLE } },
  );
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /Traceback/);
  return JSON.parse(readFileSync(output, 'utf8'));
}

export const pcOf = ({ registers }) => registers.rip ?? registers.eip;
const spOf = ({ registers }) => registers.rsp ?? registers.esp;

/** Compares addresses: the program's and the heap's exactly, and the stack's up to one constant. */
export function addressMatcher(snapshot, step) {
  const shift = BigInt(spOf(snapshot)) - BigInt(step.sp);
  const isKernelPlaced = (address) =>
    snapshot.architecture === 'i386' ? address >= 0xf0000000n : address >= 0x7f0000000000n;
  const isStack = (address) =>
    address <= BigInt(step.sp) + 256n && address > BigInt(step.sp) - 2n ** 23n;
  return (ours, theirs) => {
    if (isStack(BigInt(theirs))) return BigInt(ours) - shift === BigInt(theirs);
    return isKernelPlaced(BigInt(theirs)) ? isKernelPlaced(BigInt(ours)) : ours === theirs;
  };
}

function compareValue(ours, theirs, matches, where) {
  const path = `${where} ${theirs.name}`;
  if (theirs.unreadable) return;
  // Behind a pointer, gdb leaves a VLA's length open.
  if (!theirs.type.includes('variable length')) assert.equal(ours.type, theirs.type, path);
  if (theirs.optimisedOut) {
    if (!ours.children) assert.match(ours.value, /optimi[sz]ed out/, path);
    return;
  }
  if (theirs.address && !ours.bits) {
    assert.ok(matches(ours.address, theirs.address), `${path}: ${ours.address}, ${theirs.address}`);
    assert.equal(ours.size, theirs.size, path);
  }
  for (const child of theirs.children ?? []) {
    const mine = ours.children?.find(({ name }) => name === child.name);
    if (mine) compareValue(mine, child, matches, path);
  }
  // What was never written is libc's leftovers, which depend on the CPU.
  if (theirs.value === undefined || ours.unset) return;
  const isEqual =
    ours.kind === 'pointer' ? matches(ours.value, theirs.value) : ours.value === theirs.value;
  assert.ok(isEqual, `${path}: ${ours.value}, gdb ${theirs.value}`);
}

// gdb lists a VLA before its declaration has run, with garbage for its length and address.
const isEarlyArray = (variable, frame) =>
  variable.line >= frame.line && (variable.unreadable || /\[/.test(variable.type));

function compareFrame(ours, theirs, matches, where) {
  assert.equal(`${ours.function}:${ours.line}`, `${theirs.function}:${theirs.line}`, where);
  const remaining = [...ours.variables];
  for (const variable of theirs.variables) {
    const index = remaining.findIndex(({ name }) => name === variable.name);
    const [mine] = index < 0 ? [] : remaining.splice(index, 1);
    if (isEarlyArray(variable, theirs) && mine?.type !== variable.type) continue;
    assert.ok(mine, `${where}: ${variable.name} is missing`);
    compareValue(mine, variable, matches, `${where} ${ours.function}`);
  }
  assert.deepEqual(
    remaining.map(({ name }) => name),
    [],
    where,
  );
}

/** Asserts that frames, variables and heap chunks are gdb's. */
export function compareStep(snapshot, step, matches) {
  const where = `step ${snapshot.step}, line ${snapshot.location.line}:`;
  const { frames } = snapshot;
  if (!snapshot.omittedFrames) {
    assert.equal(frames.length, step.frames.length, where);
    for (const [index, frame] of frames.entries())
      compareFrame(frame, step.frames[index], matches, where);
  }
  if (snapshot.heap.omitted || snapshot.heap.damage) return;
  const chunks = snapshot.heap.chunks.filter(({ state }) => state !== 'mmap');
  assert.deepEqual(
    chunks.map(({ address, size }) => ({ address, size })),
    step.chunks,
    where,
  );
}
