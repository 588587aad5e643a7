// Runs a lesson once, so that its prose can link to steps and quote what they show.
import { toText } from '../../web/runtime/bytes.js';
import { languageOf } from '../../web/runtime/languages/index.js';
import { launch } from '../../web/runtime/launch.js';
import { splitWords } from '../../web/runtime/words.js';
import { openSession } from '../cli/sessions.js';

/** @typedef {import('../../web/runtime/session.js').Session} Session */
/** @typedef {import('../../web/types/program.js').Program} Program */
/** @typedef {{snapshot: import('../../web/types/snapshot.js').Snapshot, output: string, assembly: string}} Moment */
/** @typedef {{program: Program, moments: Moment[]}} Recording */

// Prose can refer to this many steps from the start, and to the end.
const MOST_STEPS = 300;

/** @param {import('./documents.js').Lesson} lesson @returns {Program} */
export function programOf({ title, files, settings }) {
  const { flags, args, input, allocator, findings } = settings;
  return {
    title,
    files,
    flags,
    arguments: args === undefined ? undefined : splitWords(args),
    input: input?.replaceAll('\\n', '\n'),
    options: {
      ...(allocator === 'glibc' && { allocator }),
      ...(findings === 'off' && { findings: false }),
    },
  };
}

/** @param {Session} session @param {'intel' | 'att'} syntax @returns {Promise<Moment>} */
async function capture(session, syntax) {
  const snapshot = await session.snapshot({ leaks: true });
  const { spans } = await session.output();
  const listing =
    snapshot.status.state === 'running' && (await session.request('disassemble', { syntax }));
  return {
    snapshot,
    output: toText(Buffer.concat(spans.map(({ bytes }) => bytes))),
    assembly: listing ? listing.instructions.map(({ text }) => text).join('\n') : '',
  };
}

/** Runs it as the page does, on a terminal. @param {Program} program @param {Record<string, string>} settings */
async function record(program, settings) {
  const session = await openSession({ module: languageOf(program).module });
  const syntax = settings.syntax === 'att' ? 'att' : 'intel';
  try {
    await launch(session, program, { debug: true, findings: true, terminals: [true, true, true] });
    await session.move({ action: 'restart' });
    const moments = [await capture(session, syntax)];
    while (moments[moments.length - 1].snapshot.status.state === 'running') {
      const isLast = moments.length === MOST_STEPS;
      await session.move(isLast ? { action: 'finish' } : { action: 'step', unit: 'line' });
      moments.push(await capture(session, syntax));
    }
    return moments;
  } finally {
    await session.close();
  }
}

/** @param {import('./documents.js').Lesson} lesson @param {Program} program Compiled already. @returns {Promise<Recording>} */
export async function recordLesson({ name, settings }, program) {
  try {
    return { program, moments: await record(program, settings) };
  } catch (error) {
    throw new Error(`the lesson "${name}" does not run: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {Moment[]} moments
 * @param {string} when "9" for the first arrival at line 9, "9#2" for the second, "start" or "end".
 */
export function momentAt(moments, when) {
  if (when === 'start') return moments[0];
  if (when === 'end') return moments[moments.length - 1];
  const [line, turn = 1] = when.split('#').map(Number);
  const arrivals = moments.filter(
    ({ snapshot }) => snapshot.status.state === 'running' && snapshot.location.line === line,
  );
  if (!arrivals[turn - 1]) throw new Error(`the run never reaches line ${when}`);
  return arrivals[turn - 1];
}
