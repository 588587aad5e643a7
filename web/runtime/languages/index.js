import c from './c.js';
import java from './java.js';

/** @type {import('../../types/program.js').Language[]} Asked in this order, before C. */
const OTHERS = [java];

/** @param {import('../../types/program.js').Program} program */
export function languageOf(program) {
  return OTHERS.find((language) => language.accepts(program)) ?? c;
}
