// What is said at each step of a small program.
import { join } from 'node:path';
import { explainStep } from '../../web/explain/explain.js';
import { picturesOf } from '../gallery/runs.js';
import { temporaryFolder } from '../support/guests.js';
import { assertTrueWords } from './truth.js';

/** Runs a source file, and checks every step's sentences on the way. */
export async function tellingOfFile(path) {
  const pictures = await picturesOf(path);
  for (const picture of pictures) assertTrueWords(picture);
  const all = (level = 'boxes') => pictures.map((picture) => explainStep(picture, { level }).text);
  const began = ({ previous, sourceOf }) => sourceOf().split('\n')[previous?.location.line - 1];
  /** The sentences of the steps that began on the line that holds `code`. */
  const after = (code, level) => all(level).filter((_, at) => began(pictures[at])?.includes(code));
  return { pictures, all, after };
}

export const tellingOf = (name, text) =>
  tellingOfFile(join(temporaryFolder({ [name]: text }), name));
