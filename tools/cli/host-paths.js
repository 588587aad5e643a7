// Arithmetic on the host's paths. Each function takes the platform's rules, so that Windows's can
// be tested anywhere.
import hostPlatform from 'node:path';

/** @typedef {import('node:path').PlatformPath} Platform */

/** A folder is below itself. @param {string} folder @param {string} path @param {Platform} platform */
export function isBelow(folder, path, platform = hostPlatform) {
  const way = platform.relative(folder, path);
  // No way leads to another drive, so the path comes back whole.
  return way.split(platform.sep)[0] !== '..' && !platform.isAbsolute(way);
}

/** Of the first path and all others on its drive. @param {string[]} paths absolute @param {Platform} platform */
export function sharedFolder(paths, platform = hostPlatform) {
  const { root } = platform.parse(paths[0]);
  const reachable = paths.filter((path) => isBelow(root, path, platform));
  let folder = platform.dirname(paths[0]);
  while (!reachable.every((path) => isBelow(folder, path, platform)))
    folder = platform.dirname(folder);
  return folder;
}

/**
 * Where a guest that mirrors the host has a path. `C:\a` is `/C/a`, and `\\server\share` is
 * `/UNC/server/share`. A path that leads on from the working folder stays relative.
 * @param {string} path
 * @param {string} here the working folder
 * @param {Platform} platform
 */
export function mirroredPath(path, here, platform = hostPlatform) {
  if (platform.sep === '/') return path;
  const whole = platform.parse(path).root ? platform.resolve(here, path) : path;
  return whole
    .replaceAll('\\', '/')
    .replace(/^\/\//, '/UNC/')
    .replace(/^([a-z]):/i, (_, drive) => `/${drive.toUpperCase()}`);
}

/**
 * The inverse of mirroredPath. Undefined for a place that only the guest has.
 * @param {string} path absolute
 * @param {Platform} platform
 */
export function unmirroredPath(path, platform = hostPlatform) {
  if (platform.sep === '/') return path;
  if (!/^\/([A-Z]|UNC)\//.test(path)) return undefined;
  return platform.normalize(path.replace(/^\/UNC/, '/').replace(/^\/([A-Z])/, '$1:'));
}

/**
 * Whether a path, as typed, would miss the file's place in the guest: it leaves the working folder,
 * or has a separator that the guest takes for a letter.
 * @param {string} path
 * @param {Platform} platform
 */
export const needsOwnPlace = (path, platform = hostPlatform) =>
  platform.parse(path).root !== '' ||
  path.startsWith('..') ||
  (platform.sep !== '/' && path.includes(platform.sep));

/**
 * Flags are quoted as in a shell, but on Windows a bare backslash is part of a path.
 * @param {string} flags
 * @param {Platform} platform
 */
export function withSeparatorsQuoted(flags, platform = hostPlatform) {
  if (platform.sep === '/') return flags;
  return flags.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\\["']|\\/g, (part) =>
    part === '\\' ? '\\\\' : part,
  );
}
