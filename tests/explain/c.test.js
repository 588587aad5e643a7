import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { explainStep } from '../../web/explain/explain.js';
import { lookAround } from '../../web/runtime/look.js';
import { buildSource, ROOT } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { tellingOf, tellingOfFile } from './telling.js';

test("the front page's loop test sets nothing", async () => {
  const { all } = await tellingOfFile(join(ROOT, 'programs/linked-list/linked-list.c'));
  for (const level of ['boxes', 'addresses', 'memory']) {
    const turn = "On line 20, the test head != NULL is true, so the loop's body runs.";
    assert.deepEqual([all(level)[25], all(level)[29]], [turn, turn]);
  }
  assert.equal(all()[26], 'Line 21 made rest point at the node with value 3.');
  assert.equal(
    all()[6],
    'make returned a pointer to the node with value 1. Line 16 made head point at it.',
  );
  assert.match(all('addresses')[6], /make's frame is dead, but not wiped\.$/);
});

test('a line that changes no value is told by what it did', async () => {
  const { after } = await tellingOf(
    'main.c',
    `#include <unistd.h>
int main(void) {
  int a = 1, sum = 0;
  a = 1;
  dup2(1, 7);
  for (int i = 0; i < 2; i++)
    sum += i;
  if (sum > 5)
    sum = 5;
  if (sum == 1) {
    a = 2;
  }
  if (a == 9) {
    a = 3;
  } else {
    a = 4;
  }
  if (a == 4) sum = 7;
  if (a == 5) sum = 8;
  switch (a) {
  case 4:
    a = 0;
    break;
  default:
    a = 6;
  }
}`,
  );
  assert.deepEqual(after('  a = 1;'), ['Line 4 wrote 1 over 1 in a.']);
  assert.deepEqual(after('dup2'), ['Line 5 called dup2.']);
  assert.deepEqual(after('for ('), [
    "Line 6 set i to 0. The test i < 2 is true, so the loop's body runs.",
    "Line 6 changed i from 0 to 1. The test i < 2 is true, so the loop's body runs.",
    'On line 6, the test i < 2 is false, so the loop ends.',
  ]);
  assert.deepEqual(after('if ('), [
    'On line 8, the test sum > 5 is false, so line 9 is skipped.',
    'On line 10, the test sum == 1 is true, so its branch is taken.',
    'On line 13, the test a == 9 is false, so the else branch is taken.',
    'Line 18 changed sum from 1 to 7. The test a == 4 is true, so its branch is taken.',
    'On line 19, the test a == 5 is false, so its branch is skipped.',
  ]);
  assert.deepEqual(after('break'), ['Line 23 broke out of the switch.']);
});

test('memory is told at the level of the picture', async () => {
  const { after, all } = await tellingOf(
    'main.c',
    `#include <stdlib.h>
#include <sys/mman.h>
int main(void) {
  char *small = malloc(72);
  char *big = malloc(1 << 20);
  char *page = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  free(small);
  union { int i; float f; } u;
  u.f = 1.5;
  *(int *)0x12345678 = 1;
}`,
  );
  assert.deepEqual(after('(72)'), ['Line 4 made small point at a new array of 72 chars.']);
  assert.match(after('(72)', 'addresses')[0], /chars \(72 bytes at …[0-9a-f]+\)\.$/);
  assert.match(after('(72)', 'memory')[0], /an 80-byte chunk/);
  assert.match(after('1 << 20', 'addresses')[0], /, in a mapping\)/);
  assert.deepEqual(after('mmap('), ['Line 6 made page point at mapped memory.']);
  for (const level of ['boxes', 'addresses', 'memory'])
    assert.doesNotMatch(all(level).join(), /in the heap/);
  assert.deepEqual(after('free('), [
    'Line 7 freed the array of 72 chars. small now dangles: it points at freed memory.',
  ]);
  assert.match(after('free(', 'memory')[0], /tcache/);
  assert.deepEqual(after('u.f'), ['Line 9 set u.f to 1.5.']);
  assert.match(all().at(-1), /^Line 10 writes at an address where nothing is mapped\./);
  assert.match(all('addresses').at(-1), /^Line 10 writes at 0x12345678, where/);
});

test('a function that the library calls is not said to be called by the line', async () => {
  const { after } = await tellingOf(
    'main.c',
    `#include <stdlib.h>
int compare(const void *a, const void *b) {
  return *(int *)a - *(int *)b;
}
int main(void) {
  int pair[] = {2, 1};
  qsort(pair, 2, sizeof(int), compare);
}`,
  );
  assert.match(
    after('qsort')[0],
    /^During line 7, compare was called with a pointing at main's pair/,
  );
});

test('a value that is optimised out is not told', async (t) => {
  const text = `#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int n = atoi(argv[0]) + argc;
  puts("a");
  printf("%d\\n", n);
  puts("b");
}`;
  const session = await debugGuest(t, buildSource(text, ['-O2']));
  let [picture, hasLostOne] = [await lookAround(session), false];
  while (picture.snapshot.status.state === 'running') {
    await session.move({ action: 'step', unit: 'line' });
    picture = await lookAround(session, {}, picture.snapshot);
    hasLostOne ||= JSON.stringify(picture.snapshot.frames).includes('<optimized out>');
    assert.doesNotMatch(explainStep({ ...picture, sourceOf: () => text }).text, /optimi|argv/);
  }
  assert.ok(hasLostOne);
});

test("two threads' frames are not compared", async () => {
  const { all } = await tellingOf(
    'main.c',
    `#include <pthread.h>
pthread_barrier_t both;
void *work(void *given) {
  long mine = (long)given;
  pthread_barrier_wait(&both);
  return 0;
}
int main(void) {
  pthread_t a, b;
  pthread_barrier_init(&both, 0, 2);
  pthread_create(&a, 0, work, (void *)1);
  pthread_create(&b, 0, work, (void *)2);
  pthread_join(a, 0);
  pthread_join(b, 0);
}`,
  );
  assert.deepEqual(
    all().filter((text) => text.includes('mine')),
    ['Line 4 set mine to 1.', 'Line 4 set mine to 2.'],
  );
  assert.match(all().join('\n'), /^Thread 2 waits for .*\. Now thread 3 runs\./m);
  assert.match(
    all().join('\n'),
    /^work returned NULL\. Thread 3 has ended\. Now thread \d runs\./m,
  );
});

test('a value that the reader asked about is told first, with the line that wrote it', async () => {
  const { pictures } = await tellingOf(
    'main.c',
    `int fees, balance = 150;
int zero(void) {
  return 0;
}
int main(void) {
  fees = 2, balance = 0;
  balance = 150;
  balance = zero();
}`,
  );
  const { address, size } = pictures[0].snapshot.globals.find(({ name }) => name === 'balance');
  const listener = { level: 'boxes', focus: [{ name: 'balance', address, size }] };
  const emptied = pictures
    .filter(({ snapshot }) =>
      snapshot.globals.some(
        (each) => each.address === address && each.written && each.value === '0',
      ),
    )
    .map((picture) => explainStep(picture, listener));
  assert.deepEqual(
    emptied.map(({ actor }) => actor.line),
    [6, 8],
  );
  assert.match(emptied[0].text, /^Line 6 changed balance from 150 to 0\. .*fees/);
  assert.match(emptied[1].text, /^Line 8 changed balance from 150 to 0\./);
});
