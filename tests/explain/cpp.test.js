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
  return 0;
}`,
);

test('a container is told by its elements', () => {
  for (const level of ['boxes', 'addresses'])
    assert.deepEqual(after('= 300', level), ['On line 20, m gained "ann" → 300.']);
  assert.deepEqual(after('m.find'), ['Line 21 made found point at the end of m.']);
  assert.deepEqual(after('m.erase'), ['On line 22, m lost "ann" → 300.']);
  assert.deepEqual(after('l.push_back'), ['On line 24, l gained the element 4.']);
  assert.match(after('l.push_back', 'memory')[0], /malloc\(24\).* l gained the element 4\.$/);
  assert.deepEqual(after('[x, y]'), ['Line 26 set x to 1 and y to 2.']);
});

test('a result that has been moved away is not told as what was returned', () => {
  assert.match(
    after('}').find((text) => text.startsWith('copy')),
    /^copy returned\. /,
  );
});

test("the destruction of a loop's variable is not taken for another turn", () => {
  assert.equal(after('for (').at(-1), 'Line 28 set p to nullptr.');
  assert.equal(after('reserve').at(-1), 'The loop on line 28 has ended.');
});

test('a function that an exception leaves does not return', () => {
  assert.deepEqual(after('throw'), ['Line 15 threw an exception. fail ended without returning.']);
});

test("a program does not open on main's closing brace", async (t) => {
  const lines = pictures.map(({ snapshot }) => snapshot.location.line);
  assert.equal(lines[0], 18);
  assert.ok(lines.indexOf(36) > lines.indexOf(35), lines.join());
  const lesson = buildGuest(join(ROOT, 'programs/top-of-the-heap/top-of-the-heap.cpp'));
  assert.equal((await (await debugGuest(t, lesson)).snapshot()).location.line, 17);
});
