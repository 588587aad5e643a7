// What the packs of compilers and commands have in common.
import { execFileSync } from 'node:child_process';

/** @typedef {import('./contents.js').Contents} Contents */

export const GCC_FOLDER = '/usr/lib/gcc/x86_64-linux-gnu/12';

// The runtime pack has these, and is always mounted.
const IN_RUNTIME = /\/(libc\.so\.6|libm\.so\.6|libgcc_s\.so\.1)$/;

/** The host's own search paths and locale must not leak into a pack. @param {string} command @param {string[]} args */
function outputOf(command, args, input = '') {
  return execFileSync(command, args, { encoding: 'utf8', input, env: { PATH: '/usr/bin' } });
}

/** Adds programs with the shared libraries that they load. @param {Contents} contents @param {string[]} paths */
export function addPrograms(contents, paths) {
  for (const path of paths) {
    contents.add(path);
    for (const [, library] of outputOf('ldd', [path]).matchAll(/=> (\S+)/g)) {
      if (!IN_RUNTIME.test(library)) contents.add(library);
    }
  }
}

/**
 * The files that including these headers reads, in the order in which it reads them. Packed in
 * that order, they share few pieces with headers that a compile does not need.
 * @param {'c' | 'c++'} language
 * @param {string} names separated by white space
 */
export function headersReachedFrom(language, names) {
  const source = names.replace(/\S+/g, '#include <$&>\n');
  return (
    outputOf('gcc', ['-M', '-D_GNU_SOURCE', '-x', language, '-'], source).match(/\/\S+/g) ?? []
  );
}

/** @param {string} path */
export const isHeader = (path) => path.includes('/include/') && !path.includes('/finclude/');
