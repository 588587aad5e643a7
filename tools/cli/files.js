// Reads the files that a command line names, and gives each its name in the guest.
import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isBuilt, programFromFiles } from '../../web/runtime/program.js';
import { joinWords, splitWords } from '../../web/runtime/words.js';
import { statusOf } from './host-files.js';
import { compileJava, mentionedClasses } from './host-java.js';
import { FOLDER_OPTIONS, findOptions, includedFiles } from './includes.js';

/** @typedef {import('../../web/types/program.js').Program} Program */

const CODE = /\.(c|cc|cpp|cxx|c\+\+|s|h|hh|hpp|hxx|h\+\+|tpp|tcc|ipp|inl|inc|def)$/i;
const JAVA = /\.(java|class)$/;
// The guest has these itself.
const SYSTEM_FOLDERS = ['/usr/include', '/usr/lib/gcc'];
/** @type {Record<string, string>} */
const REASONS = { ENOENT: 'no such file', EISDIR: 'it is a folder', EACCES: 'permission denied' };

/**
 * The code that the files include or use comes along. The result's flags name it as the guest sees it.
 * @param {string[]} paths
 * @param {string} [flags] for gcc
 * @returns {Promise<Program>}
 */
export async function readProgram(paths, flags) {
  const words = splitWords(flags ?? '');
  const folders = hostOptions(words, FOLDER_OPTIONS);
  const forced = hostOptions(words, ['-include']);
  const searched = folders.map(({ path }) => path);
  const named = [...paths, ...forced.map(({ value }) => value)];
  const nameOf = guestNamer([...readWithIncludes(named, []).keys()], searched);
  const files = [...readWithIncludes(named, searched)].map(([path, bytes]) => {
    const file = { name: nameOf(path), bytes };
    return isBuilt(file) ? { name: basename(path), bytes } : file;
  });
  const options = [...folders, ...forced];
  for (const { index, prefix, path } of options) words[index] = prefix + nameOf(path);
  const program = {
    ...programFromFiles(files),
    flags: options.length > 0 ? joinWords(words) : flags,
  };
  return withJavaCompiled(program, new Set(paths.map((path) => nameOf(resolve(path)))));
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

/** Those that name something which only the host has. @param {string[]} words @param {string[]} options */
function hostOptions(words, options) {
  return findOptions(words, options)
    .filter(({ value }) => statusOf(value))
    .map((option) => ({ ...option, path: resolve(option.value) }))
    .filter(({ path }) => !SYSTEM_FOLDERS.some((folder) => isBelow(folder, path)));
}

/**
 * A source may be a stranger's, so it reaches only code, and only below its own folder, the working
 * one and those that the flags name.
 * @param {string[]} paths
 * @param {string[]} folders
 */
function readWithIncludes(paths, folders) {
  const contents = new Map(paths.map((path) => [resolve(path), readNamedFile(path)]));
  for (const [path, bytes] of contents) {
    const roots = ['.', dirname(path), ...folders].map((root) => realpathSync(root));
    const isAllowed = (/** @type {string} */ file) =>
      CODE.test(file) && roots.some((root) => isBelow(root, realpathSync(file)));
    const used = [
      ...(CODE.test(path) ? includedFiles(path, bytes, folders).filter(isAllowed) : []),
      ...(JAVA.test(path) ? mentionedClasses(path, bytes) : []),
    ];
    for (const file of used) if (!contents.has(file)) contents.set(file, readNamedFile(file));
  }
  return contents;
}

/**
 * Files below the working directory keep their relative names. Other code is named from the folder
 * that it shares, so that it still finds its parts.
 * @param {string[]} paths absolute: the files that need no flag to be found
 * @param {string[]} folders absolute
 * @returns {(path: string) => string}
 */
function guestNamer(paths, folders) {
  const here = process.cwd();
  const code = paths.filter((path) => CODE.test(path));
  const codeRoot = code.every((path) => isBelow(here, path)) ? here : sharedFolder(code);
  const places = placeFolders(codeRoot, folders);
  return (path) => {
    const isData = paths.includes(path) && !code.includes(path);
    const roots = [...(isData ? [here] : []), ...places.keys(), here];
    const root = roots.find((each) => isBelow(each, path)) ?? dirname(path);
    return join(places.get(root) ?? '.', relative(root, path)).replaceAll(sep, '/');
  };
}

/**
 * Where each folder is in the guest. One that lies outside the code's root is put inside it, so
 * that naming it changes no source's name.
 * @param {string} root
 * @param {string[]} folders
 */
function placeFolders(root, folders) {
  const places = new Map([[root, '.']]);
  for (const folder of [...folders].sort((a, b) => a.length - b.length)) {
    if ([...places.keys()].some((placed) => isBelow(placed, folder))) continue;
    let name = basename(folder);
    while ([...places.values()].includes(name) || statusOf(join(root, name))) name += '_';
    places.set(folder, name);
  }
  return places;
}

/** @param {string[]} paths */
function sharedFolder(paths) {
  let folder = dirname(paths[0]);
  while (!paths.every((path) => isBelow(folder, path))) folder = dirname(folder);
  return folder;
}

/** @param {string} folder @param {string} path */
function isBelow(folder, path) {
  return relative(folder, path).split(sep)[0] !== '..';
}

/**
 * A source that was not named stays only if javac needed it.
 * @param {Program} program
 * @param {Set<string>} named
 * @returns {Promise<Program>}
 */
async function withJavaCompiled(program, named) {
  const sources = program.files.filter(({ name }) => name.endsWith('.java'));
  if (sources.length === 0 || program.built) return program;
  const others = sources.filter(({ name }) => !named.has(name));
  const built = await compileJava(
    sources.filter(({ name }) => named.has(name)),
    others,
  );
  const classes = new Set(built.map(({ name }) => basename(name, '.class')));
  const files = program.files.filter(
    (file) => !others.includes(file) || classes.has(basename(file.name, '.java')),
  );
  return { ...program, files, built };
}
