// Which of gcc's arguments are paths.
import hostPlatform from 'node:path';
import { mirroredPath } from './host-paths.js';
import { FOLDER_OPTIONS, findOptions } from './includes.js';

export const OUTPUT_OPTIONS = ['-o', '-MF'];
export const FORCED_OPTIONS = ['-include', '-imacros'];
const PATH_OPTIONS = [...OUTPUT_OPTIONS, ...FORCED_OPTIONS, ...FOLDER_OPTIONS, '-L'];
const TEXT_OPTIONS = ['-D', '-U', '-x', '-l', '-MT', '-MQ'];

/** The sources, objects and `@` files. @param {string[]} words */
export function operands(words) {
  const values = findOptions(words, [...PATH_OPTIONS, ...TEXT_OPTIONS]).map(({ index }) => index);
  return words.flatMap((word, index) => {
    if (word.startsWith('-') || values.includes(index)) return [];
    const prefix = word.startsWith('@') ? '@' : '';
    return [{ index, prefix, value: word.slice(prefix.length) }];
  });
}

/**
 * The arguments for a gcc whose files mirror the host's.
 * @param {string[]} words
 * @param {string} here the working folder
 * @param {import('./host-paths.js').Platform} platform
 */
export function mirroredArguments(words, here, platform = hostPlatform) {
  const mirrored = [...words];
  for (const { index, prefix, value } of [...operands(words), ...findOptions(words, PATH_OPTIONS)])
    if (value) mirrored[index] = prefix + mirroredPath(value, here, platform);
  return mirrored;
}
