// The allocator inside the emulator, where it takes over from libc, against native runs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildSource, runNatively } from '../support/guests.js';
import { debugGuest, runGuest, startGuest, traceSteps } from '../support/sessions.js';
import { buildTrials, OFFSETS, parseTrials } from './harness.js';

const aborts = buildTrials('aborts');
const nativeEndings = parseTrials(runNatively(aborts).stderr);

test('each abort, fault and endless loop ends as it does natively', async (t) => {
  const endings = parseTrials((await runGuest(aborts)).stderr);
  assert.ok(nativeEndings.size > 60);
  for (const [name, lines] of nativeEndings)
    await t.test(`${name}: ${lines[0].slice(0, 60)}`, () =>
      assert.deepEqual(endings.get(name), lines),
    );
});

test('random calls, with threads too, leave the same heap under both allocators', async () => {
  const sequences = buildTrials('sequences', ['-O2']);
  const options = { args: ['1', '24', '2000', 'unlimited'], environment: OFFSETS };
  const model = await runGuest(sequences, { ...options, allocator: 'model' });
  assert.equal(model.stderr.match(/^digest \w+\nstatus 0$/gm).length, 24);
  assert.deepEqual(model, await runGuest(sequences, { ...options, allocator: 'glibc' }));
});

test('twenty threads get the same arenas under both allocators', async () => {
  const corners = buildTrials('corners');
  for (const scene of ['many_threads_at_once', 'subheap_after_tiny_top']) {
    const options = { args: [scene], environment: OFFSETS };
    const model = await runGuest(corners, { ...options, allocator: 'model' });
    assert.match(model.stderr, /digest \w+\nstatus 0/);
    assert.deepEqual(model, await runGuest(corners, { ...options, allocator: 'glibc' }));
  }
});

/** The calls that the steps of a program report. */
async function callsOf(t, executable, options) {
  const snapshots = await traceSteps(await debugGuest(t, executable, options));
  return snapshots.flatMap(({ events }) => events.flatMap(({ call }) => call ?? []));
}

const PRINTS_ADDRESSES = `#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
static void *free_list, *tcache, *main_arena;
int main(void) {
    free_list = malloc(10);
    tcache = realloc(free_list, 100);
    main_arena = malloc(-1);
    printf("%p %p %p %d\\n", free_list, tcache, main_arena, errno);
}`;

for (const flags of [[], ['-no-pie'], ['-static']]) {
  test(`a program built with "${flags}" gets native addresses from our allocator`, async (t) => {
    const executable = buildSource(PRINTS_ADDRESSES, flags);
    const [native, emulated] = [runNatively(executable), await runGuest(executable)];
    // A static libc has allocated a copy of the program's path by then.
    const comparable = ({ stdout }) =>
      flags[0] === '-static' ? stdout.split(' ').slice(2) : stdout;
    assert.deepEqual(comparable(emulated), comparable(native));
    const own = (await callsOf(t, executable)).filter(({ libc }) => !libc);
    assert.deepEqual(
      own.map(({ decisions }) => decisions.at(-1).kind),
      ['cut-top', 'grow', 'reject'],
    );
  });
}

test("glibc's own code is watched, and reports the same calls without decisions", async (t) => {
  const executable = buildSource(PRINTS_ADDRESSES);
  const model = await callsOf(t, executable);
  const expected = model.map((call) => ({ ...call, decisions: [] }));
  assert.equal(model.length, 4);
  assert.deepEqual(await callsOf(t, executable, { allocator: 'glibc' }), expected);
  assert.deepEqual(await callsOf(t, executable, { environment: ['MALLOC_PERTURB_=7'] }), expected);
});

test('an unknown libc runs as it is', async (t) => {
  const executable = buildSource(PRINTS_ADDRESSES);
  assert.deepEqual(await runGuest(executable, { libc: {} }), runNatively(executable));
  assert.deepEqual(await callsOf(t, executable, { libc: {} }), []);
});

for (const flags of [[], ['-static']]) {
  test(`a program built with "${flags}" that brings its own malloc runs that one`, async () => {
    const source = `#include <stdio.h>
#include <string.h>
static _Alignas(16) char pool[1 << 16];
static size_t used;
void *malloc(size_t size) { used += (size + 15) / 16 * 16; return pool + sizeof pool - used; }
void free(void *block) {}
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *block, size_t size) { return memcpy(malloc(size), block, block ? size : 0); }
int main(void) {
    char *copy = strdup("mine");
    printf("%s %d\\n", copy, copy >= pool && copy < pool + sizeof pool);
}`;
    const executable = buildSource(source, ['-fno-builtin', ...flags]);
    assert.deepEqual(await runGuest(executable), { stdout: 'mine 1\n', stderr: '', status: 0 });
  });
}

test('an allocator that does not exist is refused by name', async () => {
  await assert.rejects(startGuest(aborts, { allocator: 'jemalloc' }), /no allocator "jemalloc"/);
});
