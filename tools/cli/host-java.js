// Compiles Java sources with the javac on the PATH, and finds the classes that lie beside them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, extname, join, sep } from 'node:path';
import { startsWith } from '../../web/runtime/bytes.js';
import { packageOf } from '../../web/runtime/java-packages.js';
import { mistypedSources } from '../../web/runtime/mistyped.js';
import { parseDiagnostics } from '../../web/runtime/toolchain-messages.js';
import { filesBelow } from './host-files.js';

/** @typedef {import('../../web/types/program.js').ProgramFile} ProgramFile */

const FLAGS = '-g --release 17 -encoding UTF-8 -proc:none -Xprefer:source -d . -cp .'.split(' ');
// Its messages are read here, so they must not depend on the host's locale.
const PLAIN_MESSAGES = ['user.language=en', 'file.encoding=UTF-8', 'stderr.encoding=UTF-8'].map(
  (setting) => `-J-D${setting}`,
);
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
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
const packageRoot = (source) => join(dirname(source.name), ...packageOf(source).map(() => '..'));

/** javac would refuse it. @param {Uint8Array} bytes */
const withoutMark = (bytes) =>
  bytes.subarray(startsWith(bytes, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0);

/** Throws javac's complaint, or the cause of it. @param {string} cwd @param {string[]} words @param {ProgramFile[]} sources */
function runJavac(cwd, words, sources) {
  const { error, status, stderr } = spawnSync(
    'javac',
    [...QUICK_START, ...PLAIN_MESSAGES, ...words],
    { cwd, encoding: 'utf8' },
  );
  if (error) throw new Error('Java source needs javac 17 or later, and there is none on the PATH');
  const diagnostics = parseDiagnostics(stderr.replaceAll('\r', '').replaceAll(sep, '/'), sources);
  const cause = mistypedSources(sources, diagnostics)?.messages;
  // javac calls a byte that is not UTF-8 an error, and may then go on to succeed.
  if (cause || status !== 0)
    throw new Error(`the program did not compile\n${(cause ?? stderr).trimEnd()}`);
}

/**
 * @param {ProgramFile[]} sources
 * @param {object} [more]
 * @param {ProgramFile[]} [more.others] compiled only if the sources use them
 * @param {ProgramFile[]} [more.classes] in their packages' folders; kept unless a source makes them anew
 * @returns {Promise<ProgramFile[]>} the class files
 */
export async function compileJava(sources, { others = [], classes = [] } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'memwalk-'));
  try {
    for (const { name, bytes } of [...sources, ...others, ...classes]) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), withoutMark(bytes));
    }
    const sourcePath = others.map(packageRoot).join(delimiter);
    const words = [...FLAGS, '-sourcepath', sourcePath, ...sources.map(({ name }) => `./${name}`)];
    runJavac(cwd, words, [...sources, ...others]);
    const built = filesBelow(cwd).filter((name) => name.endsWith('.class'));
    if (built.length === 0) throw new Error(`there is no class in ${sources[0].name}`);
    return built.map((name) => ({ name, bytes: readFileSync(join(cwd, name)) }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
