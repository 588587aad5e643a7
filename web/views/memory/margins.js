// The text beside a column's rows: addresses on the left, and register markers on the right. Arrows
// cross both margins, so this text gives way to them.
/** @import { Placed } from '../../types/rows.js' */
/** @import { LineShape, TextShape } from '../../types/scene.js' */
import { shortAddress } from '../../ui/wording.js';
import { fit } from '../text.js';
import { SMALL_TEXT } from './draw-rows.js';

export const ADDRESS_MARGIN = 52;
export const MARKER_MARGIN = 34;
// From the middle of a text to an arrow. Text moves by at most this, which is half a row.
const CLEARANCE = 12;
// With less room, an address is left to the row's card.
const LEAST_CLEARANCE = 9;
const MARKER_SPACING = 6;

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

/**
 * The least move up (-1) or down (1) from a point that clears the arrows, or else the best there is.
 * @param {Crossing[]} crossings
 * @param {{x: number, y: number}} at
 * @param {number} direction
 * @param {number} least the shortest move allowed
 */
function giveWay(crossings, at, direction, least = 0) {
  const near = crossings.filter(
    ({ y, left, right }) => left < at.x && at.x < right && Math.abs(y - at.y) < 2 * CLEARANCE,
  );
  let best = { y: at.y, room: -1 };
  for (let move = least; move <= CLEARANCE && best.room < CLEARANCE; move++) {
    const y = at.y + direction * move;
    const room = Math.min(CLEARANCE, ...near.map((crossing) => Math.abs(crossing.y - y)));
    if (room > best.room) best = { y, room };
  }
  return best;
}

/** @param {Placed} placed @param {Crossing[]} crossings @returns {TextShape[]} */
function drawAddress({ row, parent, x, y, height }, crossings) {
  const address = row.margin ?? (row.address && shortAddress(row.address));
  if (!address || parent) return [];
  const right = x - 6;
  const place = giveWay(crossings, { x: right, y: y + height / 2 + (row.cells ? 4 : 0) }, -1);
  if (place.room < LEAST_CLEARANCE) return [];
  const text = fit(address, ADDRESS_MARGIN - 8, SMALL_TEXT);
  const style = /** @type {const} */ ({ colour: 'faint', size: SMALL_TEXT, align: 'right' });
  return [{ kind: 'text', x: right, y: place.y, text, ...style }];
}

/**
 * A marker gives way downwards, where its row's first byte is. Two in one row part.
 * @param {Placed} placed
 * @param {Crossing[]} crossings
 * @returns {TextShape[]}
 */
function drawMarkers({ row: { markers = [] }, x, y, width, height }, crossings) {
  const middle = { x: x + width + 4, y: y + height / 2 };
  const least = markers.length > 1 ? MARKER_SPACING : 0;
  return markers.map((name, index) => ({
    kind: 'text',
    x: middle.x,
    y: giveWay(crossings, middle, index === markers.length - 1 ? 1 : -1, least).y,
    text: `◂${name}`,
    colour: 'accent',
    size: SMALL_TEXT,
    bold: true,
  }));
}

/** @param {Placed[]} placed @param {Crossing[]} crossings */
export const drawMargins = (placed, crossings) =>
  placed.flatMap((each) => [...drawAddress(each, crossings), ...drawMarkers(each, crossings)]);
