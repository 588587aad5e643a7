// The checker must itself be able to fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tellingOf } from './telling.js';
import { assertTrueWords } from './truth.js';

const { pictures, all } = await tellingOf(
  'main.c',
  `#include <stdlib.h>
struct node { int value; struct node *next; };
int twice(int n) {
  return 2 * n;
}
int main(void) {
  int a[2] = {1, 2}, sum = 0;
  sum = twice(4);
  int *p = &a[1];
  struct node *first = malloc(sizeof *first);
  first->value = 7;
  struct node *same = first;
  if (sum < 9)
    free(first);
}`,
);

for (const [truth, lie] of [
  ['from 0 to 8', 'from 1 to 8'],
  ['from 0 to 8', 'from 0 to 9'],
  ['changed sum from 0 to 8', 'ran'],
  ['Line 9', 'Line 3'],
  ['called twice', 'called main'],
  ['n = 4', 'n = 5'],
  ['returned 8', 'returned 4'],
  ['at a[1]', 'at a[0]'],
  ['set first->value', 'set same->value'],
  ['point at the node with value 7', 'point at the node with value 6'],
  ['is true', 'is false'],
  ['first and same now dangle', 'p now dangles'],
  ['set first->value to 7', 'freed the node'],
  ['a new node', 'a new node (…92a0)'],
  ['a new node', 'l._M_impl'],
]) {
  test(`"${lie}" for "${truth}" is caught`, () => {
    const at = all().findIndex((text) => text.includes(truth));
    assert.ok(at > 0, all().join('\n'));
    const explain = () => ({ text: all()[at].replace(truth, lie) });
    assert.throws(() => assertTrueWords(pictures[at], explain), assert.AssertionError);
  });
}
