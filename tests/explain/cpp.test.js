import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildGuest, ROOT } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { tellingOf } from './telling.js';

const { after, pictures } = await tellingOf(
  'main.cpp',
  `#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>
using namespace std;
struct Pet {
  string name;
  ~Pet() {}
};
string copy(string given) {
  return given;
}
void fail() {
  throw 1;
}
tuple<int, double> split();
int main() {
  vector<string> words = {"a", "b"};
  map<string, int> m;
  m["ann"] = 300;
  auto found = m.find("bo");
  m.erase("ann");
  list<int> l;
  l.push_back(4);
  words[0] = copy("c");
  auto [x, y] = make_pair(1, 2);
  auto pet = make_shared<Pet>();
  for (auto p = pet; p; p = nullptr)
    p->name.reserve(1);
  pet = nullptr;
  try {
    fail();
  } catch (int) {
  }
  vector<pair<int, int>> edges = {{1, 7}, {2, 3}};
  for (auto [v, w] : edges)
    x += v * w;
  auto both = split();
  return 0;
}
tuple<int, double> split() { return {9, 0.5}; }`,
);

test('a container is told by its elements', () => {
  for (const level of ['boxes', 'addresses'])
    assert.deepEqual(after('= 300', level), ['On line 21, m gained "ann" → 300.']);
  assert.deepEqual(after('m.find'), ['Line 22 made found point at the end of m.']);
  assert.deepEqual(after('m.erase'), ['On line 23, m lost "ann" → 300.']);
  assert.deepEqual(after('l.push_back'), ['On line 25, l gained the element 4.']);
  assert.match(after('l.push_back', 'memory')[0], /malloc\(24\).* l gained the element 4\.$/);
});

test('a structured binding is told by its value', () => {
  assert.deepEqual(after('[x, y]'), ['Line 27 set x to 1 and y to 2.']);
  assert.match(
    after('[v, w]')[1],
    /^Line 37 (set v to 2 and w|changed v from 1 to 2 and w from 7) to 3\.$/,
  );
});

test('a result that has been moved away is not told as what was returned', () => {
  assert.match(
    after('}').find((text) => text.startsWith('copy')),
    /^copy returned\. /,
  );
  assert.match(after('{9, 0.5}')[0], /^split returned\. /);
});

test("the destruction of a loop's variable is not taken for another turn", () => {
  assert.equal(after('for (auto p').at(-1), 'Line 29 set p to nullptr.');
  assert.equal(after('reserve').at(-1), 'The loop on line 29 has ended.');
});

test('a function that an exception leaves does not return', () => {
  assert.deepEqual(after('throw'), ['Line 15 threw an exception. fail ended without returning.']);
});

test("a program does not open on main's closing brace", async (t) => {
  const lines = pictures.map(({ snapshot }) => snapshot.location.line);
  assert.equal(lines[0], 19);
  assert.ok(lines.indexOf(41) > lines.indexOf(40), lines.join());
  const lesson = buildGuest(join(ROOT, 'programs/top-of-the-heap/top-of-the-heap.cpp'));
  assert.equal((await (await debugGuest(t, lesson)).snapshot()).location.line, 17);
});
