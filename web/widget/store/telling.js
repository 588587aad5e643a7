// The present step in words, for the panels and for screen readers.
/** @import { State } from './run.js' */
import { explainStep } from '../../explain/explain.js';
import { toText } from '../../runtime/bytes.js';
import { sourceReader } from '../../runtime/sources.js';

const ECHO = 0;

/** What the program wrote to the console in this step. @param {State} state */
function outputOf({ snapshot, previous, output }) {
  if (!previous || previous.outputLength < output.from || output.length !== snapshot?.outputLength)
    return '';
  let skipped = previous.outputLength - output.from;
  const parts = output.spans.map(({ stream, bytes }) => {
    const part = stream === ECHO || skipped >= bytes.length ? '' : toText(bytes.subarray(skipped));
    skipped = Math.max(0, skipped - bytes.length);
    return part;
  });
  return parts.join('');
}

/** @type {WeakMap<State, ReturnType<typeof explainStep>>} Several panels ask, at each step. */
const explanations = new WeakMap();

/** @param {State} state */
function explanationOf(state) {
  const { snapshot, previous, program, level, written, activity } = state;
  if (!snapshot || activity === 'running') return undefined;
  const explanation =
    explanations.get(state) ??
    explainStep(
      { snapshot, previous, sourceOf: sourceReader(program) },
      { level, focus: written, output: outputOf(state) },
    );
  explanations.set(state, explanation);
  return explanation;
}

/** The line that did the step's work. @param {State} state */
export const actorOf = (state) => explanationOf(state)?.actor;

/** @param {State} state */
export function describeStep(state) {
  const { activity, stop } = state;
  if (activity === 'waiting') return 'The program is waiting for input. Type it under Output.';
  if (activity === 'running') return 'Running…';
  const text = explanationOf(state)?.text;
  if (!text) return '';
  if (stop === 'breakpoint') return `Stopped at a breakpoint. ${text}`;
  if (stop === 'never-written') return `The program has not written that value. ${text}`;
  return stop === 'watchpoint' ? `${text} Stopped, as a watched value was written.` : text;
}
