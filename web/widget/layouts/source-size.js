// How much room a program's source would like.
/** @import { Program } from '../../types/program.js' */
import { toText } from '../../runtime/bytes.js';
import { isSource } from '../../runtime/program.js';

// Enough to judge by, and quick to read.
const SAMPLE_BYTES = 16 * 1024;
// A few long lines wrap, rather than take room from the picture.
const SHARE_UNWRAPPED = 0.95;
/** Its program grows at each press, which must not move the picture. */
export const PLAYGROUND_SIZE = { columns: 30, rows: 6 };

/** @param {Program} program @returns {{columns: number, rows: number}} */
export function sourceSize({ files }) {
  const texts = files.filter(isSource).map(({ bytes }) =>
    toText(bytes.subarray(0, SAMPLE_BYTES))
      .trimEnd()
      .split(/\r\n?|\n/),
  );
  const lengths = texts
    .flat()
    .map((line) => line.replaceAll('\t', '    ').trimEnd().length)
    .sort((a, b) => a - b);
  return {
    columns: lengths[Math.floor(lengths.length * SHARE_UNWRAPPED)] ?? 60,
    rows: texts.length === 0 ? 20 : Math.max(...texts.map(({ length }) => length)),
  };
}
