// The element's moves that take several of the debugger's.
/** @import { Move, Progress } from '../../types/debug-commands.js' */
/** @import { Session } from '../../runtime/session.js' */
/** @import { State, ThreadChoice } from '../state.js' */

// Run ahead at the start, so that a short program's timeline is whole from the first step.
const LOOK_AHEAD_BUDGETS = 3;

/** @param {number} step Infinity for the end @param {number} [past] @returns {Move} */
export const moveTo = (step, past) =>
  step === Infinity ? { action: 'finish' } : { action: 'seek', step, past };

/**
 * Makes an earlier run's choices of thread again. Returns them, up to one that this run refuses.
 * @param {Session} session
 * @param {ThreadChoice[]} choices
 * @param {(move: Move) => Promise<Progress>} travel
 */
export async function repeatChoices(session, choices, travel) {
  for (const [index, { step, past, thread }] of choices.entries()) {
    const isMade =
      (await travel(moveTo(step, past))).step === step &&
      (await session.request('select-thread', { thread }).catch(() => undefined));
    if (!isMade) return choices.slice(0, index);
  }
  return choices;
}

/** Runs ahead a little, or up to a read, and comes back. @param {Session} session @param {AbortSignal} signal */
export async function lookAhead(session, signal) {
  const enough = new AbortController();
  let budgets = 0;
  /** @param {Progress} progress */
  const onProgress = ({ need }) => {
    if (signal.aborted || need?.kind === 'input' || (!need && ++budgets === LOOK_AHEAD_BUDGETS))
      enough.abort();
  };
  await session.move({ action: 'finish' }, { signal: enough.signal, onProgress, milliseconds: 0 });
  await session.move({ action: 'restart' });
}

/**
 * Makes a move, and finds the snapshot to compare its result with: what a step changed shows only
 * beside the step before it. A seek can stop there on its way.
 * @param {Session} session
 * @param {Move} move
 * @param {object} context
 * @param {() => State} context.state
 * @param {(move: Move) => Promise<Progress>} context.travel makes a move that may take long
 * @param {AbortSignal} context.signal
 */
export async function moveWithPrevious(session, move, { state, travel, signal }) {
  let previous = state().snapshot;
  const lacksStepBefore = (/** @type {number} */ step) =>
    step > 0 && previous?.step !== step - 1 && !signal.aborted;
  let progress;
  const isWithinLine = move.action === 'seek' && Boolean(move.past);
  if (move.action === 'seek' && (move.past || lacksStepBefore(move.step))) {
    progress = await travel(move.past ? moveTo(move.step, move.past - 1) : moveTo(move.step - 1));
    if (!signal.aborted) previous = await session.snapshot(state().view);
  }
  if (!progress || !signal.aborted) progress = await travel(move);
  const landsOnStep = move.action === 'seek' || (move.action === 'back' && move.unit === 'line');
  if (landsOnStep && !isWithinLine && lacksStepBefore(progress.step)) {
    await session.move({ action: 'seek', step: progress.step - 1 });
    previous = await session.snapshot(state().view);
    await session.move({ action: 'seek', step: progress.step });
  }
  const isEarlier = previous && previous.step <= progress.step;
  return { previous: isEarlier ? previous : undefined, progress };
}
