// The programs that the project ships: lessons and test cases.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, sourcesIn } from '../support/guests.js';

const lessons = readdirSync(join(ROOT, 'programs'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => sourcesIn(`programs/${name}`));

export const CORPUS = [...lessons, ...sourcesIn('tests/cases')];

/** What the program reads from stdin. */
export function inputFor(source) {
  const path = source.replace(/\.c$/, '.stdin');
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
