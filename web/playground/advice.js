// What the playground tells the reader to do next: in an experiment, in a challenge, or in free play.
/** @import { Challenge } from './challenges.js' */
/** @import { Experiment } from './experiments.js' */
/** @import { Statement } from './statements.js' */
import { CHALLENGES } from './challenges.js';
import { EXPERIMENTS } from './experiments.js';
import { statementText } from './statements.js';

/**
 * @typedef {object} Progress
 * @property {Statement[]} statements
 * @property {boolean} isDead
 * @property {boolean} hasChecked for leaks, since the last line
 * @property {boolean} isSolved
 * @property {boolean} wantsHint
 *
 * @typedef {object} Advice
 * @property {string} text
 * @property {'error' | 'success'} [tone]
 * @property {Statement | 'leak-check'} [press] the next step of an experiment
 * @property {number} [slips] how many lines to undo to be back on its path
 * @property {boolean} [hasHint]
 * @property {string} [next] the title of the guide to offer after this one
 */

const GUIDES = [...EXPERIMENTS, ...CHALLENGES];
const WELCOME = 'Press malloc. Each press adds a line to a C program, and runs it.';
const AFTER_DEATH = 'No more lines can run. Undo brings you back.';

/** @param {unknown} title */
export const guideNamed = (title) =>
  GUIDES.find((guide) => guide.title.toLowerCase() === String(title).trim().toLowerCase());

/** Throws an error that lists the titles. @param {string} title */
export function checkedTitle(title) {
  const guide = guideNamed(title);
  if (guide) return guide.title;
  const titles = GUIDES.map((each) => `"${each.title}"`).join(', ');
  throw new Error(`No experiment or challenge has that title. There are ${titles}.`);
}

/** @param {Experiment | Challenge} guide */
const titleAfter = (guide) => GUIDES[GUIDES.indexOf(guide) + 1]?.title;

/** 0x10 will do for 16. @param {Statement} statement */
const meaningOf = (statement) =>
  statementText(
    'size' in statement
      ? { ...statement, size: { ...statement.size, text: String(statement.size.value) } }
      : statement,
  );

/** @param {Experiment} experiment @param {Progress} progress @returns {Advice | undefined} */
function experimentAdvice(experiment, { statements, hasChecked }) {
  const { steps, moral } = experiment;
  const path = steps.flatMap(({ statement }) => statement ?? []);
  const slip = statements.findIndex(
    (each, index) => index < path.length && meaningOf(each) !== meaningOf(path[index]),
  );
  if (slip >= 0) {
    const [made, wanted] = [statements[slip], path[slip]].map(statementText);
    const text = `You added ${made} but the experiment needs ${wanted}`;
    return { text, tone: 'error', slips: statements.length - slip };
  }
  const done = statements.length;
  if (done > path.length) return undefined;
  const { statement, hint } = steps[done] ?? {};
  if (!hint || (!statement && hasChecked))
    return { text: moral, tone: 'success', next: titleAfter(experiment) };
  const line = statement ? `Next: ${statementText(statement)}` : 'Press Leak Check.';
  return {
    text: `${done + 1} of ${steps.length}. ${hint} ${line}`,
    press: statement ?? 'leak-check',
  };
}

/** @param {Challenge} challenge @param {Progress} progress @returns {Advice} */
function challengeAdvice(challenge, { isDead, isSolved, wantsHint }) {
  const { goal, hint, moral } = challenge;
  if (isSolved) return { text: `Solved. ${moral}`, tone: 'success', next: titleAfter(challenge) };
  if (isDead) return { text: `${goal} ${AFTER_DEATH}` };
  return wantsHint ? { text: `${goal} ${hint}` } : { text: goal, hasHint: true };
}

/** @param {Experiment | Challenge | undefined} guide @param {Progress} progress @returns {Advice} */
export function adviceFor(guide, progress) {
  const guided =
    guide &&
    ('steps' in guide ? experimentAdvice(guide, progress) : challengeAdvice(guide, progress));
  if (guided) return guided;
  if (progress.isDead) return { text: AFTER_DEATH };
  return { text: progress.statements.length === 0 ? WELCOME : '' };
}
