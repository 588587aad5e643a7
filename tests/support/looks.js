// Steps a session as the page does, with each step's writes.
import assert from 'node:assert/strict';
import { lookAround } from '../../web/runtime/look.js';

const LONGEST_REPLAYED = 300_000;
const STEPS_BACK = 40;

/** The snapshot of each source step from here, the program's end included. */
export async function lookAtSteps(session, view, limit = 10_000) {
  const steps = [(await lookAround(session, view)).snapshot];
  while (steps.at(-1).status.state === 'running' && steps.length < limit) {
    await session.move({ action: 'step', unit: 'line' });
    const { snapshot, previous } = await lookAround(session, view, steps.at(-1));
    assert.equal(previous, steps.at(-1));
    steps.push(snapshot);
  }
  return steps;
}

/** Walks a session from its start, and then jumps about in it: each look must be as on the walk. */
export async function assertLooksAgree(session) {
  const steps = await lookAtSteps(session);
  const timeline = async () => ({
    ...(await session.request('timeline', { limit: 100 })),
    historyBytes: 0,
  });
  const whole = await timeline();
  const check = async ({ step }) => {
    const bare = await session.snapshot();
    const { snapshot, previous } = await lookAround(session, undefined, steps.at(step - 2));
    assert.deepEqual(snapshot, steps[step], `step ${step}`);
    const cost = snapshot.instructions - (steps[step - 1]?.instructions ?? 0);
    if (previous || cost <= LONGEST_REPLAYED)
      assert.deepEqual(previous, steps[step - 1], `before step ${step}`);
    assert.deepEqual(await session.snapshot(), bare, `after looking at step ${step}`);
  };
  for (let back = 1; back < Math.min(steps.length, STEPS_BACK); back++)
    await check(await session.move({ action: 'back', unit: 'line' }));
  for (let jump = 1; jump <= 12; jump++)
    await check(await session.move({ action: 'seek', step: (jump * 7919) % steps.length }));
  await check(await session.move({ action: 'finish' }));
  assert.deepEqual(await timeline(), whole);
}
