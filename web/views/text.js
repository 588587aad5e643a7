// Measures monospace text without a DOM.

// The widest of the usual monospace fonts advance 0.602 em.
const ADVANCE = 0.605;
const DOUBLE_WIDTH = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

/** @param {string} text */
const columns = (text) => text.length + (text.match(DOUBLE_WIDTH)?.length ?? 0);

/** @param {string} text @param {number} size */
export const textWidth = (text, size) => columns(text) * size * ADVANCE;

/** Cuts text to a width, ending it in an ellipsis. @param {string} text @param {number} width @param {number} size */
export function fit(text, width, size) {
  const room = Math.floor(width / (size * ADVANCE) + 0.01);
  if (columns(text) <= room) return text;
  if (room < 1) return '';
  const kept = [...text.slice(0, room - 1)];
  while (columns(kept.join('')) > room - 1) kept.pop();
  return `${kept.join('')}…`;
}

/** Breaks text into lines at its spaces. @param {string} text @param {number} width @param {number} size */
export function wrap(text, width, size) {
  if (textWidth(text, size) <= width) return [text];
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(' ')) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(joined, size) <= width) lines[lines.length - 1] = joined;
    else lines.push(fit(word, width, size));
  }
  return lines;
}
