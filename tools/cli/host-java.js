// Compiles Java sources with the javac on the PATH.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** @typedef {import('../../web/types/program.js').ProgramFile} ProgramFile */

/** @param {ProgramFile[]} sources @returns {Promise<ProgramFile[]>} the class files */
export async function compileJava(sources) {
  const cwd = mkdtempSync(join(tmpdir(), 'memwalk-'));
  try {
    for (const { name, bytes } of sources) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      // Decoding drops a byte-order mark, which javac would refuse.
      writeFileSync(join(cwd, name), new TextDecoder().decode(bytes));
    }
    const flags = ['-g', '--release', '17', '-encoding', 'UTF-8', '-d', '.'];
    const javac = spawnSync('javac', [...flags, ...sources.map(({ name }) => `./${name}`)], {
      cwd,
      encoding: 'utf8',
    });
    if (javac.error)
      throw new Error('Java source needs javac 17 or later, and there is none on the PATH');
    if (javac.status !== 0)
      throw new Error(`the program did not compile\n${javac.stderr.trimEnd()}`);
    return readdirSync(cwd, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.class'))
      .map((name) => ({ name, bytes: readFileSync(join(cwd, name)) }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
