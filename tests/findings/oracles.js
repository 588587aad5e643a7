// What AddressSanitizer and Valgrind say about a program, in memwalk's terms.
import { basename, dirname } from 'node:path';
import { buildGuest, runCommand } from '../support/guests.js';
import { startGuest } from '../support/sessions.js';

const INPUT = 'a-rather-long-first-word and then\nsome more and more words\n';

/** Runs an executable or a Program to its end under memwalk, with findings on. */
export async function check(guest, options) {
  const session = await startGuest(guest, {
    debug: true,
    findings: true,
    input: INPUT,
    ...options,
  });
  try {
    await session.move({ action: 'restart' });
    const { status } = await session.move({ action: 'finish' });
    const { findings } = await session.request('findings');
    return { findings, leaks: await session.request('leaks'), status };
  } finally {
    await session.close();
  }
}

const SANITIZER_KINDS = [
  [/heap-use-after-free/, 'use-after-free'],
  [/attempting double-free/, 'double-free'],
  [/attempting free on address/, 'invalid-free'],
  [/heap-buffer-overflow/, 'heap-overflow'],
  [/stack-buffer-(over|under)flow|overflows this variable/, 'stack-buffer-overflow'],
  [/global-buffer-overflow/, 'global-buffer-overflow'],
  [/stack-use-after-return/, 'use-after-return'],
  [/stack-overflow/, 'stack-exhausted'],
  [/points to the zero page/, 'null-dereference'],
];

const VALGRIND_KINDS = [
  [/uninitialised/, 'uninitialised-read'],
  [/Invalid free/, 'invalid-free'],
  [/Bad permissions for mapped region/, 'read-only-write'],
  [/Access not within mapped region at address 0x[0-9A-F]{1,4}\n/, 'null-dereference'],
  [/Access not within mapped region/, 'wild-access'],
];

function firstError(report, kinds, source) {
  const kind = kinds.find(([pattern]) => pattern.test(report))?.[1];
  const line = report.match(new RegExp(`${basename(source)}:(\\d+)`))?.[1];
  return kind && line ? { kind, line: Number(line) } : undefined;
}

function valgrind(executable, ...options) {
  const words = ['--vgdb=no', '--read-inline-info=no', ...options, executable];
  return runCommand('valgrind', words, { cwd: dirname(executable), input: INPUT }).stderr;
}

/** The first error: the sanitizer's if it can name one, and otherwise Valgrind's. */
export function expectedFinding(source) {
  const sanitized = buildGuest(source, ['-fsanitize=address', '-fno-builtin']);
  const env = { ASAN_OPTIONS: 'detect_stack_use_after_return=1:detect_leaks=0' };
  const { stderr } = runCommand('setarch', ['-R', sanitized], {
    cwd: dirname(sanitized),
    input: INPUT,
    env: { ...env, PATH: process.env.PATH },
  });
  return (
    firstError(stderr, SANITIZER_KINDS, source) ??
    firstError(valgrind(buildGuest(source)), VALGRIND_KINDS, source)
  );
}

/** Valgrind reports each process by itself, and these are the sums. */
export function expectedLeaks(executable) {
  const report = valgrind(executable);
  const total = (words) => {
    const found = [...report.matchAll(`${words}: ([\\d,]+) bytes in ([\\d,]+) blocks`)];
    const sum = (at) => found.reduce((all, one) => all + Number(one[at].replaceAll(',', '')), 0);
    return { bytes: sum(1), blocks: sum(2) };
  };
  return {
    definitely: total('definitely lost'),
    indirectly: total('indirectly lost'),
    possibly: total('possibly lost'),
    reachable: total('still reachable'),
  };
}
