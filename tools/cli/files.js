// Reads the files that a command line names, and gives each its name in the guest.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { toText } from '../../web/runtime/bytes.js';
import { isBuilt, programFromFiles } from '../../web/runtime/program.js';

/** @typedef {import('../../web/types/program.js').Program} Program */

const MAY_INCLUDE = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|inc|def)$/i;
const QUOTED_INCLUDE = /^\s*#\s*include\s*"([^"\n]+)"/gm;
/** @type {Record<string, string>} */
const REASONS = { ENOENT: 'no such file', EISDIR: 'it is a folder', EACCES: 'permission denied' };

/** Headers that the sources include by a relative path come along. @param {string[]} paths */
export async function readProgram(paths) {
  const contents = new Map(paths.map((path) => [resolve(path), readNamedFile(path)]));
  for (const [path, bytes] of contents) {
    for (const header of localHeaders(path, bytes)) {
      if (!contents.has(header)) contents.set(header, readNamedFile(header));
    }
  }
  const nameOf = guestNamer([...contents.keys()]);
  const files = [...contents].map(([path, bytes]) => {
    const file = { name: nameOf(path), bytes };
    return isBuilt(file) ? { name: basename(path), bytes } : file;
  });
  return withJavaCompiled(programFromFiles(files));
}

/** @param {string} path */
export function readNamedFile(path) {
  try {
    return readFileSync(path);
  } catch (caught) {
    const { code = '', message } = /** @type {NodeJS.ErrnoException} */ (caught);
    throw new Error(`cannot read ${path}: ${REASONS[code] ?? message}`);
  }
}

/**
 * The source may be a stranger's, so it reaches nothing outside its folder and the working one.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
function localHeaders(path, bytes) {
  if (!MAY_INCLUDE.test(path)) return [];
  return [...toText(bytes).matchAll(QUOTED_INCLUDE)]
    .filter(([, name]) => /\.(h|hh|hpp|inc|def)$/i.test(name) && !isAbsolute(name))
    .map(([, name]) => resolve(dirname(path), name))
    .filter((header) => existsSync(header) && statSync(header).isFile())
    .filter((header) =>
      ['.', dirname(path)].some((root) => isBelow(realpathSync(root), realpathSync(header))),
    );
}

/**
 * Files below the working directory keep their relative names. The rest are named from the folder
 * that they share, so that they still find each other.
 * @param {string[]} paths absolute
 */
function guestNamer(paths) {
  const here = process.cwd();
  const sharedFolder = (/** @type {string[]} */ group) => {
    let folder = dirname(group[0] ?? here);
    while (!group.every((path) => isBelow(folder, path))) folder = dirname(folder);
    return folder;
  };
  const code = paths.filter((path) => MAY_INCLUDE.test(path));
  const codeRoot = code.every((path) => isBelow(here, path)) ? here : sharedFolder(code);
  return (/** @type {string} */ path) => {
    const roots = code.includes(path) ? [codeRoot] : [here, codeRoot];
    return relative(roots.find((root) => isBelow(root, path)) ?? dirname(path), path).replaceAll(
      sep,
      '/',
    );
  };
}

/** @param {string} folder @param {string} path */
function isBelow(folder, path) {
  return relative(folder, path).split(sep)[0] !== '..';
}

/** @param {Program} program @returns {Promise<Program>} */
async function withJavaCompiled(program) {
  const sources = program.files.filter(({ name }) => name.endsWith('.java'));
  if (sources.length === 0 || program.built) return program;
  const { compileJava } = await import('./host-java.js');
  return { ...program, built: await compileJava(sources) };
}
