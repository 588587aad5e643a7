// gcc sees the files that its arguments lead to, at their own paths; what it writes is copied back.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isBuilt } from '../../../web/runtime/program.js';
import { startCompiler } from '../../../web/runtime/toolchain.js';
import { statusOf } from '../host-files.js';
import { FOLDER_OPTIONS, findOptions, includedFiles } from '../includes.js';
import { openSession } from '../sessions.js';
import { readStdin, relayOutput, terminals, write } from '../stdio.js';

export const summary = "run Debian's gcc 12 in the emulator";
export const usage = 'memwalk cc GCC-ARGUMENT...';

/** @param {string[]} words @param {string[]} options */
const valuesOf = (words, options) => findOptions(words, options).map(({ value }) => value);

/** @param {string[]} words */
function namedFiles(words) {
  const libraries = valuesOf(words, ['-L'])
    .filter((folder) => statusOf(folder)?.isDirectory())
    .flatMap((folder) => readdirSync(folder).map((name) => resolve(folder, name)))
    .filter((path) => valuesOf(words, ['-l']).some((name) => path.includes(`/lib${name}.`)));
  const inputs = words.filter((word, index) => !word.startsWith('-') && words[index - 1] !== '-o');
  return [...inputs.map((word) => resolve(word.replace(/^@/, ''))), ...libraries];
}

/** The named files and all that they may include. @param {string[]} words */
function readInputs(words) {
  const folders = valuesOf(words, FOLDER_OPTIONS);
  const candidates = new Set(namedFiles(words));
  const inputs = new Map();
  for (const path of candidates) {
    if (!statusOf(path)?.isFile()) continue;
    inputs.set(path, readFileSync(path));
    for (const file of includedFiles(path, inputs.get(path), folders)) candidates.add(file);
  }
  return inputs;
}

/** @param {import('../../../web/runtime/session.js').Session} session @param {string[]} words */
async function copyIn(session, words) {
  for (const [path, bytes] of readInputs(words)) await session.writeFile(path, bytes);
  for (const output of valuesOf(words, ['-o', '-MF'])) {
    const folder = dirname(resolve(output));
    if (statusOf(folder)?.isDirectory()) await session.writeFile(`${folder}/.memwalk`, '');
  }
}

/** @param {import('../../../web/runtime/session.js').Session} session */
async function copyOut(session) {
  const { files } = await session.request('list-files', { path: '/' });
  for (const { path } of files.filter(({ written }) => written)) {
    const bytes = await session.readFile(path);
    const isProgram = isBuilt({ name: path, bytes });
    // As ld does, so that the new file gets its own mode.
    if (isProgram && statusOf(path)?.isFile()) rmSync(path);
    writeFileSync(path, bytes, { mode: isProgram ? 0o777 : 0o666 });
  }
}

/** @param {string[]} argv */
export default async function cc(argv) {
  const session = await openSession();
  try {
    await copyIn(session, argv);
    await startCompiler(session, ['gcc', ...argv], {
      directory: process.cwd(),
      terminals: terminals(),
    });
    const { status } = await session.run({ readInput: readStdin, onOutput: relayOutput });
    if (status.message) write(2, `memwalk: ${status.message}\n`);
    else await copyOut(session);
    return status.exitStatus;
  } finally {
    await session.close();
  }
}
