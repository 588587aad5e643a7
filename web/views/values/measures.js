// The sizes that all of the Values view shares, in CSS pixels.
/** @import { Figure } from '../../types/values.js' */
import { fit, textWidth } from '../text.js';

// One size for all text, so that the whole picture can shrink to the 11 px that can still be read.
export const TEXT = 12;
export const ROW = 20;
/** A line of indices, or a caption. */
export const LABEL = 16;
export const PAD = 6;
/** Between a card's edge and the dot where an arrow starts. */
export const DOT = 10;
/** Room for an arrow that is plainly one. */
export const SHORT_ARROW = 28;

/** @param {string} text */
export const widthOf = (text) => Math.ceil(textWidth(text, TEXT));

/** @param {string} text @param {number} characters */
export const cut = (text, characters) => fit(text, textWidth('0', TEXT) * characters, TEXT);

/** Widths move in steps, so that one more digit seldom moves anything else. @param {number} width */
export const stepped = (width, step = 10) => Math.ceil(width / step) * step;

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number[]} numbers */
export const most = (numbers) => numbers.reduce((best, number) => Math.max(best, number), 0);

/** Figures at offsets, as one. @param {{figure: Figure, x: number, y: number}[]} placed @returns {Figure} */
export const group = (placed) => ({
  width: most(placed.map(({ figure, x }) => x + figure.width)),
  height: most(placed.map(({ figure, y }) => y + figure.height)),
  draw(sheet, left, top) {
    for (const { figure, x, y } of placed) figure.draw(sheet, left + x, top + y);
  },
});

/** @param {Figure[]} figures @param {number} gap */
export function stacked(figures, gap) {
  let y = 0;
  return group(
    figures.map((figure) => {
      const at = { figure, x: 0, y };
      y += figure.height + gap;
      return at;
    }),
  );
}
