// Questions about the host's files.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Undefined if there is nothing there. @param {string} path */
export function statusOf(path) {
  try {
    // On Windows a file's number does not fit a double.
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Through any spelling or link. @param {string} one @param {string} other */
export function isSameFile(one, other) {
  const [a, b] = [one, other].map(statusOf);
  return Boolean(a && b && a.dev === b.dev && a.ino === b.ino);
}

/**
 * The names of a folder's files at any depth, with "/" on every system. Hidden ones are left out,
 * and links to folders are not followed.
 * @param {string} folder
 * @returns {string[]}
 */
export function filesBelow(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesBelow(path).map((name) => `${entry.name}/${name}`);
      return statusOf(path)?.isFile() ? [entry.name] : [];
    })
    .sort();
}
