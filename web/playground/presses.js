// Presses as text: the lines of C that they add. Links, drafts and the `presses` attribute hold this.
/** @import { Statement } from './statements.js' */
import {
  MOST_STATEMENTS,
  parseIndex,
  parseSize,
  statementText,
  VARIABLES,
  WRITTEN,
} from './statements.js';

const LONGEST_QUOTE = 60;
const NAME = '(?<variable>[A-Za-z_]\\w*)';
// C reads a leading zero as octal, and the buttons never write one.
const NUMBER = '-?(?:0[xX][\\da-fA-F]+|0|[1-9]\\d*)';
const SIZE = `(?<size>${NUMBER})u?`;
const PLACES = [`\\*${NAME}`, `${NAME}\\[(?<index>${NUMBER})\\]`];

/** Each is matched against a line with no spaces round its punctuation. @type {string[][]} */
const PATTERNS = [
  ['malloc', `${NAME}=malloc\\(${SIZE}\\)`],
  ['calloc', `${NAME}=calloc\\(${SIZE},1\\)`],
  ['realloc', `${NAME}=realloc\\(\\k<variable>,${SIZE}\\)`],
  ['free', `free\\(${NAME}\\)`],
  ['null', `${NAME}=NULL`],
  ['copy', `${NAME}=(?<from>[A-Za-z_]\\w*)`],
  ...PLACES.map((place) => ['read', `value=${place}`]),
  ...PLACES.map((place) => ['write', `${place}='${WRITTEN}'`]),
];
const FORMS = PATTERNS.map(([form, pattern]) => ({ form, pattern: new RegExp(`^${pattern}$`) }));
const EXAMPLES = `a = malloc(16); a = calloc(16, 1); a = realloc(a, 32); free(a); a = NULL; b = a; a[3] = '${WRITTEN}'; value = a[3];`;

/** @param {string} line @param {number} position @returns {Statement} */
function readStatement(line, position) {
  const quote = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
  const mistake = (/** @type {string} */ why) =>
    new Error(`Press ${position + 1}, "${quote}", ${why}`);
  const tight = line.replace(/\s+/g, ' ').replace(/ ?([^\w ]) ?/g, '$1');
  const match = FORMS.find(({ pattern }) => pattern.test(tight));
  if (!match) throw mistake(`is not a line that the buttons make. They make these: ${EXAMPLES}`);
  const { form, pattern } = match;
  const { variable, from, size, index: typedIndex = '0' } = pattern.exec(tight)?.groups ?? {};
  const unknown = [variable, from].find((name) => name && !VARIABLES.includes(name));
  if (unknown) throw mistake(`needs a variable from ${VARIABLES[0]} to ${VARIABLES.at(-1)}.`);
  if (from === variable) throw mistake('copies a variable to itself.');
  const index = parseIndex(typedIndex);
  if (index === undefined) throw mistake('has an index that is too far from 0.');
  return /** @type {Statement} */ ({
    form,
    variable,
    ...(from && { from }),
    ...(size && { size: parseSize(size) }),
    ...((form === 'read' || form === 'write') && { index }),
  });
}

/** Throws an error that names the first line at fault. @param {string} text */
export function readPresses(text) {
  const lines = text
    .split(/[;\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (lines.length > MOST_STATEMENTS)
    throw new Error(
      `There are ${lines.length} presses, and the playground holds ${MOST_STATEMENTS}.`,
    );
  return lines.map(readStatement);
}

/** @param {Statement[]} statements */
export const writePresses = (statements) => statements.map(statementText).join(' ');
