import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildGuest, buildSource } from '../support/guests.js';
import { debugGuest } from '../support/sessions.js';
import { find, stepThrough } from './pictures.js';

const SCOPES = 'tests/inspect/guests/scopes.c';

for (const flags of [[], ['-m32']]) {
  test(`a local is unset on each turn until it is written ${flags}`, async (t) => {
    const { at, session } = await stepThrough(t, SCOPES, { flags });
    const unset = (snapshot, paths) => paths.filter((path) => find(snapshot, path).unset);
    const locals = ['turn', 'doubled', 'chosen', 'word'];
    for (const turn of [1, 2, 3]) {
      assert.deepEqual(unset(at('Top', turn), locals), ['doubled', 'chosen', 'word']);
      assert.ok(
        at('return count', turn).frames[1].variables.find((v) => v.name === 'doubled').unset,
      );
      assert.deepEqual(unset(at('Declared', turn), [...locals, 'sized']), [
        'chosen',
        'word',
        'sized',
      ]);
      const parts = ['chosen', 'word[0]', 'word[1]', 'sized[0]', 'sized[1]'];
      assert.deepEqual(unset(at('Partly', turn), parts), ['word[1]', 'sized[1]']);
    }
    assert.ok(find(at('Else', 2), 'chosen').unset);
    assert.equal(find(at('Kept'), 'kept').unset, undefined);
    assert.deepEqual((await session.request('findings')).findings, []);

    const hidden = ({ globals }) => globals.filter((v) => v.shadowed).map(({ name }) => name);
    assert.deepEqual([hidden(at('Hidden')), hidden(at('Top'))], [['count'], []]);
  });
}

test("using the last turn's value of a local is a finding", async (t) => {
  const guest = buildSource(`int main(void) {
    for (int i = 0; i < 2; i++) {
      int last;
      if (i && last > 0) return 1;
      last = 1;
    }
  }`);
  const session = await debugGuest(t, guest, { findings: true });
  await session.move({ action: 'finish' });
  const { findings } = await session.request('findings');
  assert.deepEqual(
    findings.map(({ kind, line }) => [kind, line]),
    [['uninitialised-read', 4]],
  );
});

test('no instruction of an epilogue shows a local that cannot be read', async (t) => {
  const session = await debugGuest(t, buildGuest(SCOPES, ['-m32']), { findings: true });
  await session.move({ action: 'finish' });
  await session.move({ action: 'back', unit: 'line' });
  let snapshot = await session.snapshot();
  for (; snapshot.frames.length; snapshot = await session.snapshot()) {
    assert.doesNotMatch(JSON.stringify(snapshot.frames), /optimized out|unreadable/);
    await session.move({ action: 'step', unit: 'instruction' });
  }
  assert.equal(snapshot.deadFrames[0].function, 'main');
});
