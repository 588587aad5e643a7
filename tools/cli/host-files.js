// Questions about the host's files.
import { readdirSync, realpathSync, statSync } from 'node:fs';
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

/**
 * Through any spelling or link.
 * @param {string} path
 * @param {string | import('node:fs').BigIntStats} other
 */
export function isSameFile(path, other) {
  const [a, b] = [statusOf(path), typeof other === 'string' ? statusOf(other) : other];
  if (!a || !b || a.dev !== b.dev || a.ino !== b.ino) return false;
  // Some network drives give every file the number 0.
  const { native } = realpathSync;
  return a.ino !== 0n || (typeof other === 'string' && native(path) === native(other));
}

/**
 * The names of a folder's files at any depth, with "/" on every system. Hidden ones are left out,
 * and links to folders are not followed.
 * @param {string} folder
 * @param {string} [marker] a folder inside that holds a file of this name is left out too
 * @returns {string[]}
 */
export function filesBelow(folder, marker) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (marker && statusOf(join(path, marker))) return [];
      if (entry.isDirectory())
        return filesBelow(path, marker).map((name) => `${entry.name}/${name}`);
      return statusOf(path)?.isFile() ? [entry.name] : [];
    })
    .sort();
}
