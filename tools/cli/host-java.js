// Compiles Java sources with the javac on the PATH, and finds the classes that lie beside them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, extname, join } from 'node:path';
import { toText } from '../../web/runtime/bytes.js';
import { filesBelow } from './host-files.js';

/** @typedef {import('../../web/types/program.js').ProgramFile} ProgramFile */

const FLAGS = ['-g', '--release', '17', '-encoding', 'UTF-8', '-d', '.', '-cp', '.'];
// javac ends before its JVM's optimising compiler could pay for itself.
const QUICK_START = ['-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];

/**
 * The files of the same kind, in the same folder, whose names occur in a source or class file.
 * @param {string} path
 * @param {Buffer} bytes
 */
export function mentionedClasses(path, bytes) {
  const [folder, ending] = [dirname(path), extname(path)];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && extname(entry.name) === ending)
    .filter(({ name }) => bytes.includes(basename(name, ending)))
    .map(({ name }) => join(folder, name));
}

/** The folder that holds the top of a source's package. @param {ProgramFile} source */
function packageRoot({ name, bytes }) {
  const parts = /^\s*package\s+([^\s;]+)/m.exec(toText(bytes))?.[1].split('.') ?? [];
  return join(dirname(name), ...parts.map(() => '..'));
}

/**
 * @param {ProgramFile[]} sources
 * @param {ProgramFile[]} [others] compiled only if the sources use them
 * @returns {Promise<ProgramFile[]>} the class files
 */
export async function compileJava(sources, others = []) {
  const cwd = mkdtempSync(join(tmpdir(), 'memwalk-'));
  try {
    for (const { name, bytes } of [...sources, ...others]) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      // Decoding drops a byte-order mark, which javac would refuse.
      writeFileSync(join(cwd, name), toText(bytes));
    }
    const sourcePath = others.map(packageRoot).join(delimiter);
    const words = [...FLAGS, '-sourcepath', sourcePath, ...sources.map(({ name }) => `./${name}`)];
    const javac = spawnSync('javac', [...QUICK_START, ...words], { cwd, encoding: 'utf8' });
    if (javac.error)
      throw new Error('Java source needs javac 17 or later, and there is none on the PATH');
    if (javac.status !== 0)
      throw new Error(`the program did not compile\n${javac.stderr.trimEnd()}`);
    return filesBelow(cwd)
      .filter((name) => name.endsWith('.class'))
      .map((name) => ({ name, bytes: readFileSync(join(cwd, name)) }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
