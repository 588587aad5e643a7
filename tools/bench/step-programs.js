// The programs whose steps are timed. Each builds up its memory, and ends with a loop to step in.

const COUNT = 10_000;
const HEAD = `#include <stdlib.h>
struct node { int value; struct node *next; };
struct tree { int key; struct tree *left, *right; };
`;
const ADDING = 'total += turn;';

/** @param {string} body */
const loop = (body) => `int total = 0;
    for (int turn = 0; turn < 1000; turn++) {
        ${body}
    }
    exit(0);`;

/** @param {string} setUp @param {string} [body] of the loop @param {string} [functions] */
const program = (setUp, body = ADDING, functions = '') => `${HEAD}${functions}
int main(void) {
    ${setUp}
    ${loop(body)}
}`;

const PUSH = `struct node *node = malloc(sizeof *node);
        *node = (struct node){1, head};
        head = node;`;
const POP = `struct node *node = head;
        head = node->next;
        free(node);`;

/** @param {number} length */
const list = (length) => `struct node *head = NULL;
    for (int i = 0; i < ${length}; i++) {
        ${PUSH}
    }`;

/** @param {number} length @param {string} size of block i */
const array = (length, size) => `int **blocks = malloc(${length} * sizeof *blocks);
    for (int i = 0; i < ${length}; i++)
        blocks[i] = calloc(1, ${size});`;

const GROW = `static struct tree *grow(int count) {
    if (!count) return NULL;
    struct tree *tree = malloc(sizeof *tree);
    *tree = (struct tree){count, grow(count / 2), grow((count - 1) / 2)};
    return tree;
}`;

/** @param {string} local */
const recursion = (local) => `${HEAD}static void descend(int depth, struct node *above) {
    ${local}
    if (depth < ${COUNT}) descend(depth + 1, here);
    ${loop(ADDING)}
}
int main(void) { descend(1, NULL); }`;

export const STEP_PROGRAMS = {
  'a small list': program(list(3)),
  '10,000 blocks in a list': program(list(COUNT)),
  '10,000 blocks, walking the list': program(list(COUNT), 'head = head->next;'),
  '10,000 blocks, calling malloc': program(list(COUNT), PUSH),
  '10,000 blocks, calling free': program(list(COUNT + 1000), POP),
  '10,000 blocks in an array': program(array(COUNT, '4 + i % 50 * 4'), '*blocks[turn] = turn;'),
  '10,000 blocks in a tree': program(`struct tree *root = grow(${COUNT});`, ADDING, GROW),
  '10,000 blocks, leaked': program(`${list(COUNT)}\n    head = NULL;`),
  '10,000 blocks without a type': program(`void *last = NULL;
    for (int i = 0; i < ${COUNT}; i++)
        last = malloc(16);
    ${list(COUNT / 2)}`),
  '10,000 blocks between as many freed': program(`${array(2 * COUNT, '8 + i % 50 * 8')}
    for (int i = 0; i < ${2 * COUNT}; i += 2)
        free(blocks[i]);`),
  '10,000 frames': recursion('struct node *here = above;'),
  '10,000 frames, each with a block': recursion(`struct node *here = malloc(sizeof *here);
    *here = (struct node){depth, above};`),
};
