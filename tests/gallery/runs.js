// The gallery's programs, and every step of each as a picture.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compileJava } from '../../tools/cli/host-java.js';
import { buildGuest, ROOT } from '../support/guests.js';
import { startGuest, traceSteps } from '../support/sessions.js';

const FOLDER = join(ROOT, 'tests/gallery/programs');

export const GALLERY = readdirSync(FOLDER)
  .sort()
  .map((name) => join(FOLDER, name));

async function guestOf(path, text) {
  if (!path.endsWith('.java')) return buildGuest(path);
  const files = [{ name: basename(path), bytes: Buffer.from(text) }];
  return { files, built: await compileJava(files) };
}

/** One picture for each step of a source file. */
export async function picturesOf(path) {
  const text = readFileSync(path, 'utf8');
  const options = { debug: true, history: true, findings: true };
  const session = await startGuest(await guestOf(path, text), options);
  try {
    await session.move({ action: 'restart' });
    const steps = await traceSteps(session);
    const sourceOf = () => text;
    return steps.map((snapshot, step) => ({ snapshot, previous: steps[step - 1], sourceOf }));
  } finally {
    await session.close();
  }
}
