// Names that stand under cells, each below a small triangle. Those that would touch take more lines.
/** @import { Figure } from '../../types/values.js' */
import { most, widthOf } from './measures.js';

const TRIANGLE = 9;
const LINE = 13;
const SPACE = 6;

/**
 * @param {{names: string[], x: number}[]} marks from left to right; `x` is the middle of the cell
 * @param {boolean} keepsRoom has a line's height even with no marks, so that nothing moves when one comes
 * @returns {Figure}
 */
export function layOutMarks(marks, keepsRoom) {
  /** @type {number[]} How far each line is filled. */
  const filled = [];
  const placed = marks.map(({ names, x }) => {
    const text = names.join(',');
    const left = Math.max(0, x - widthOf(text) / 2);
    const free = filled.findIndex((end) => end + SPACE <= left);
    const line = free < 0 ? filled.length : free;
    filled[line] = left + widthOf(text);
    return { text, x, left, line };
  });
  const lines = Math.max(filled.length, Number(keepsRoom));
  return {
    width: most(filled),
    height: lines > 0 ? TRIANGLE + lines * LINE : 0,
    draw(sheet, left, top) {
      for (const mark of placed) {
        sheet.text('▴', left + mark.x, top + TRIANGLE / 2, 'accent', { align: 'center' });
        sheet.text(
          mark.text,
          left + mark.left,
          top + TRIANGLE + (mark.line + 0.5) * LINE,
          'accent',
        );
      }
    },
  };
}
