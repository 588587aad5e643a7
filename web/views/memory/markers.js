// Register markers, to the right of their rows. Arrows cross that margin, so markers give way.
/** @import { Placed } from '../../types/rows.js' */
/** @import { LineShape, TextShape } from '../../types/scene.js' */
import { SMALL_TEXT } from './measures.js';

// From the middle of a marker to an arrow, and to another marker.
const CLEARANCE = 7;
const SPACING = 12;
// The nearest places first, and of two, the lower, where a row's first byte is.
const MOVES = Array.from({ length: 49 }, (_, i) => (i % 2 ? 1 : -1) * Math.ceil(i / 2));

/** @typedef {{y: number, left: number, right: number}} Crossing */

/** The level stretches of arrows. @param {LineShape[]} lines @returns {Crossing[]} */
export function crossingsOf(lines) {
  const crossings = [];
  for (const { points } of lines) {
    for (let i = 1; i < points.length; i++) {
      const [from, { x, y }] = [points[i - 1], points[i]];
      if (y === from.y)
        crossings.push({ y, left: Math.min(x, from.x), right: Math.max(x, from.x) });
    }
  }
  return crossings;
}

/** @param {Placed} placed @param {Crossing[]} crossings @returns {TextShape[]} */
export function drawMarkers({ row: { markers = [] }, parent, x, y, width, height }, crossings) {
  // A line of cells has the markers of them all.
  if (parent || markers.length === 0) return [];
  const left = x + width + 4;
  const taken = crossings
    .filter((crossing) => crossing.left < left && left < crossing.right)
    .map((crossing) => ({ y: crossing.y, room: CLEARANCE }));
  const isFree = (/** @type {number} */ at) =>
    taken.every((each) => Math.abs(each.y - at) >= each.room);
  return markers.map((name, index) => {
    const wanted = y + height / 2 + (index - (markers.length - 1) / 2) * SPACING;
    const at = wanted + (MOVES.find((move) => isFree(wanted + move)) ?? 0);
    taken.push({ y: at, room: SPACING });
    const text = `◂${name}`;
    return { kind: 'text', x: left, y: at, text, colour: 'accent', size: SMALL_TEXT, bold: true };
  });
}
