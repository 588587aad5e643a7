// Moves through a run for a command: feeds its stdin, passes on its output, and heeds the limits.
import { outputRelay } from './relay.js';
import { readStdin } from './stdio.js';

/** @typedef {import('./options.js').ProgramOptions} ProgramOptions */
/** @typedef {import('../../web/runtime/session.js').Session} Session */
/**
 * The last snapshot of a run. If its state is still `running`, `limit` names what stopped it, in
 * words that follow "stopped at", such as "the limit of 1000 steps".
 * @typedef {import('../../web/types/snapshot.js').Snapshot & {limit?: string}} End
 */

/**
 * Runs a program that has a debugger to its end, or to a limit of the command line.
 * @param {Session} session
 * @param {ProgramOptions} options
 * @param {(stream: 1 | 2, bytes: Uint8Array) => void} [send] takes the output, in place of stderr
 * @returns {Promise<End>}
 */
export async function runToEnd(session, { maxSteps }, send) {
  const relay = outputRelay(session, send);
  const hooks = { readInput: readStdin, onProgress: relay };
  await session.move({ action: 'restart' }, hooks);
  await session.move(
    Number.isFinite(maxSteps) ? { action: 'seek', step: maxSteps } : { action: 'finish' },
    hooks,
  );
  await relay();
  const end = await session.snapshot();
  return end.status.state === 'running' ? { ...end, limit: `the limit of ${maxSteps} steps` } : end;
}
