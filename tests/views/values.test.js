// What the Values view makes of structures, folds and containers.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { modelOf } from '../../web/model/model.js';
import { shapesOf } from '../../web/views/geometry.js';
import { buildScene } from '../../web/views/scene.js';
import { picturesOf } from '../gallery/runs.js';
import { temporaryFolder } from '../support/guests.js';
import { assertTidy } from './geometry.js';

/** The picture when the line that ends in "// here" is about to run, for the last time. */
async function pictureOf(name, text) {
  const line = text.split('\n').findIndex((each) => each.endsWith('// here')) + 1;
  const pictures = await picturesOf(join(temporaryFolder({ [name]: text }), name));
  return pictures.findLast(({ snapshot }) => snapshot.location.line === line);
}

function draw(picture, options) {
  const scene = buildScene(picture, { mode: 'boxes', width: 860, height: 480, ...options });
  assertTidy(scene, 'the scene');
  const texts = shapesOf(scene).filter(({ kind }) => kind === 'text');
  const at = (text) => texts.findLast((each) => each.text === text) ?? assert.fail(`no ${text}`);
  return { scene, at, words: texts.map(({ text }) => text) };
}

const shapesIn = ({ snapshot }) =>
  modelOf(snapshot).structures.map(({ kind, nodes }) => `${kind} of ${nodes.length}`);

test('a list is found through any field, runs left to right, and wraps on a phone', async () => {
  const picture = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct car { struct car *left; int seats; };
    int main(void) {
      struct car *train = 0;
      for (int i = 108; i > 100; i--) {
        struct car *added = malloc(sizeof *added);
        *added = (struct car){train, i};
        train = added;
      }
      return 0; // here
    }`,
  );
  assert.deepEqual(shapesIn(picture), ['list of 8']);
  const placesAt = (width) => [101, 102, 108].map((n) => draw(picture, { width }).at(`${n}`));
  const [first, second, last] = placesAt(860);
  assert.ok(first.x < second.x && second.x < last.x && first.y === last.y);
  const narrow = placesAt(320);
  assert.ok(narrow[0].y < narrow[2].y && draw(picture, { width: 320 }).scene.width <= 320);
});

test('a ring with back links is one list, and each link has its arrow', async () => {
  const picture = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct seat { struct seat *a, *b; int n; };
    int main(void) {
      struct seat *all[4];
      for (int i = 0; i < 4; i++) all[i] = malloc(sizeof **all);
      for (int i = 0; i < 4; i++) *all[i] = (struct seat){all[(i + 1) % 4], all[(i + 3) % 4], i};
      return 0; // here
    }`,
  );
  assert.deepEqual(shapesIn(picture), ['list of 4']);
  const { entities } = modelOf(picture.snapshot);
  assert.equal(draw(picture).scene.edges.filter(({ id }) => entities.get(id).isLink).length, 8);
});

test('a tree of 15 with parent links is small, and its keys are in order from the left', async () => {
  const picture = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct t { struct t *up, *less, *more; int key; };
    struct t *grow(struct t *up, int from, int to) {
      if (from > to) return 0;
      struct t *made = malloc(sizeof *made);
      int key = (from + to) / 2;
      *made = (struct t){up, grow(made, from, key - 1), grow(made, key + 1, to), key};
      return made;
    }
    int main(void) {
      struct t *root = grow(0, 101, 115);
      return 0; // here
    }`,
  );
  assert.deepEqual(shapesIn(picture), ['tree of 15']);
  const { scene, at } = draw(picture);
  for (let key = 101; key < 115; key++) assert.ok(at(`${key}`).x < at(`${key + 1}`).x);
  assert.ok(at('108').y < at('104').y && at('104').y < at('102').y);
  assert.ok(scene.width < 640 && scene.height < 240, `${scene.width} x ${scene.height}`);
});

test('a node whose children are left out of a big heap does not pass for a leaf', async () => {
  const picture = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct t { struct t *less, *more; int key; };
    int main(void) {
      struct t *root = 0, *all[128]; for (int i = 127; i > 0; i--) { root = all[i] = calloc(1, sizeof *root); if (i < 64) *root = (struct t){all[2 * i], all[2 * i + 1], i}; } __builtin_memset(all, 0, sizeof all);
      return 0; // here
    }`,
  );
  const cut = modelOf(picture.snapshot).objects.filter(({ parts }) =>
    parts.some(({ pointer }) => pointer?.state === 'outside'),
  );
  assert.ok(cut.length > 0);
  assert.equal(draw(picture).words.filter((word) => word === '⋯').length, cut.length);
});

test('children in an array from malloc, or in a Java list, make a tree', async () => {
  const inC = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct dir { int id; struct dir **inside; };
    struct dir *make(int id, int count) {
      struct dir *made = malloc(sizeof *made);
      *made = (struct dir){id, count ? calloc(count, sizeof made) : 0};
      for (int i = 0; i < count; i++) made->inside[i] = make(10 * id + i, count - 2);
      return made;
    }
    int main(void) {
      struct dir *root = make(1, 4);
      return 0; // here
    }`,
  );
  const inJava = await pictureOf(
    'Dir.java',
    `import java.util.*;
    public class Dir {
      int id;
      List<Dir> inside = new ArrayList<>();
      Dir(int id, int count) {
        this.id = id;
        for (int i = 0; i < count; i++) inside.add(new Dir(10 * id + i, count - 2));
      }
      public static void main(String[] args) {
        Dir root = new Dir(1, 4);
        root.id = 1; // here
      }
    }`,
  );
  for (const picture of [inC, inJava]) {
    assert.deepEqual(shapesIn(picture), ['tree of 13']);
    const { at } = draw(picture);
    assert.ok(at('10').y < at('100').y && at('100').y === at('131').y);
  }
});

test('an index and a pointer stand under their cells, and other variables do not', async () => {
  const { at, words } = draw(
    await pictureOf(
      'main.c',
      `int main(void) {
        int a[6] = {50, 51, 52, 53, 54, 55}, mid = 2, count = 1, *p = a + 4;
        a[mid] += count - *p + 53;
        return 0; // here
      }`,
    ),
  );
  const marks = words.filter((word) => word === '▴').length;
  assert.equal(marks, 2);
  assert.ok(Math.abs(at('▴').x - at('54').x) < 1 && at('▴').y > at('54').y);
  const uses = (name) => words.filter((word) => word === name).length;
  assert.deepEqual(['mid', 'p', 'count'].map(uses), [2, 2, 1]);
});

test('runs fold, but not what changed or points somewhere', async () => {
  const { scene, words } = draw(
    await pictureOf(
      'main.c',
      `#include <stdlib.h>
      int a[30];
      struct entry { int count; struct entry *next; } *table[26];
      int main(void) {
        table[17] = calloc(1, sizeof **table);
        table[17]->count = 77;
        a[15] = 9;
        return 0; // here
      }`,
    ),
  );
  for (const word of ['0 ×15', '9', '0 ×14', '[0–16]', '[17]', '77'])
    assert.ok(words.includes(word), `${word} in ${words}`);
  const changed = scene.items.filter(({ interest }) => interest > 0);
  assert.deepEqual(
    changed.map((item) => item.describe()[0]),
    ['a[15]: 9'],
  );
});

test('outer calls of a deep recursion take a line each, or are counted', async () => {
  const { scene, words } = draw(
    await pictureOf(
      'main.c',
      `int down(int n) {
        if (n == 0)
          return 0; // here
        return 1 + down(n - 1);
      }
      int main(void) { return down(30); }`,
    ),
  );
  assert.ok(words.includes('down(n=30)') && words.some((word) => /more calls/.test(word)));
  assert.ok(scene.height <= 480);
});

test('a map is its entries, in order', async () => {
  const picture = await pictureOf(
    'main.cpp',
    `#include <map>
    #include <string>
    int main() {
      std::map<std::string, int> m = {{"bo", 7}, {"cy", 52}};
      m["ann"] = 300;
      return 0; // here
    }`,
  );
  const { at } = draw(picture);
  assert.ok(at('"ann"').y === at('300').y && at('"ann"').y < at('"bo"').y);
});

test('a reference to a temporary is its value, and one to a character names it', async () => {
  const { words } = draw(
    await pictureOf(
      'main.cpp',
      `#include <string>
      int count(const std::string &word, char &letter) {
        return word.size() + letter; // here
      }
      int main() {
        std::string s = "hey";
        return count("passing", s[1]);
      }`,
    ),
  );
  assert.ok(words.includes('"passing"') && words.includes('→ s[1]'), String(words));
});

test('a key that is an object has its own box, and an arrow to it', async () => {
  const picture = await pictureOf(
    'Keys.java',
    `import java.util.*;
    public class Keys {
      record Cell(int row, int column) {}
      public static void main(String[] args) {
        Map<Cell, Integer> costs = new HashMap<>();
        costs.put(new Cell(3, 4), 50);
        costs.size(); // here
      }
    }`,
  );
  const { scene, words } = draw(picture);
  const { entities } = modelOf(picture.snapshot);
  assert.equal(scene.edges.filter(({ id }) => entities.get(id).isKey).length, 1);
  assert.ok(words.includes('column') && words.includes('50'));
});

test('what a lesson points out is outlined, and outranks the change', async () => {
  const picture = await pictureOf(
    'main.c',
    `#include <stdlib.h>
    struct node { int value; struct node *next; };
    int main(void) {
      struct node *head = calloc(1, sizeof *head);
      int other = 5;
      return other; // here
    }`,
  );
  const pointed = (pointedOut, mode) => {
    const { items, nodes } = buildScene({ ...picture, pointedOut }, { mode, width: 860 });
    const found = items.filter(({ interest }) => interest === 3);
    assert.equal(
      nodes.some(({ id }) => id.startsWith('pointed:')),
      found.length > 0,
    );
    return found.map((item) => item.describe()[0]).join();
  };
  for (const mode of ['boxes', 'addresses', 'memory']) {
    assert.match(pointed('head->next', mode), /^[^,]*next[^,]*$/);
    assert.match(pointed('stack', mode), /head.*other|other.*head/);
    assert.equal(pointed('nothing', mode), '');
  }
  assert.match(pointed('return address', 'memory'), /return address/);
});
