// Columns side by side. From left to right each has a margin for addresses, its rows, room for
// register markers, and a gutter.
/** @import { Arrow, Block, Column, Gutter, Placed, Route } from '../../types/rows.js' */
/** @import { Scene, Shape } from '../../types/scene.js' */
import { drawRoutes, enter, findArrows, leave } from './arrows.js';
import { drawRows, drawTitle, placeRows, SMALL_TEXT } from './draw-rows.js';
import { ADDRESS_MARGIN, crossingsOf, drawMargins, MARKER_MARGIN } from './margins.js';
import { toItem } from './rows.js';

const EDGE = 8;
const BLOCK_GAP = 8;
export const NARROWEST_COLUMN = 280;
const WIDEST_ROW = 340;

/** Stacks the leading columns into one until the rest fit. @param {Column[]} columns @param {number} width */
function foldColumns(columns, width) {
  const room = Math.max(1, Math.floor(width / NARROWEST_COLUMN));
  const merged = Math.max(1, columns.length - room + 1);
  return [columns.slice(0, merged).flat(), ...columns.slice(merged)];
}

/** @param {number} count @param {number} width */
function measure(count, width) {
  const markers = count === 1 ? MARKER_MARGIN : (count - 1) * MARKER_MARGIN + 10;
  const spare = width - 2 * EDGE - count * ADDRESS_MARGIN - markers;
  const gutter = Math.max(20, Math.min(56, spare / count / 8));
  const row = Math.max(150, Math.min(WIDEST_ROW, Math.floor(spare / count - gutter)));
  let x = EDGE;
  return Array.from({ length: count }, (_, index) => {
    const left = x + ADDRESS_MARGIN;
    const from = left + row + (index < count - 1 || count === 1 ? MARKER_MARGIN : 10);
    x = Math.round(from + gutter);
    return { x: left, width: row, gutter: { from, to: x }, bottom: 0 };
  });
}

/** @typedef {ReturnType<typeof measure>[number]} Track */

/** @param {Column} column @param {Track} track @param {number} group @param {Shape[]} titles */
function placeColumn(column, track, group, titles) {
  const { x, width } = track;
  /** @type {Placed[][]} */
  const all = [];
  let y = 0;
  for (const section of column) {
    titles.push(
      ...drawTitle(section, {
        x: x - ADDRESS_MARGIN + 4,
        y: y + 12,
        width: width + ADDRESS_MARGIN - 4,
      }),
    );
    y += 24;
    /** @type {Block} */
    const nothing = {
      rows: [{ key: `empty:${section.title}`, label: section.empty ?? 'none', style: 'caption' }],
    };
    for (const block of section.blocks.length > 0 ? section.blocks : [nothing]) {
      // Lists have no addresses or arrows, so they reach into both margins.
      const isList = block.rows[0].chain && block.rows.every((row) => !row.address);
      const [before, after] = isList ? [ADDRESS_MARGIN - 4, 10] : [0, 0];
      const at = { x: x - before, y, width: before + width + after, group };
      const { placed, bottom } = placeRows(block.rows, at);
      all.push(placed);
      y = bottom + BLOCK_GAP;
    }
  }
  track.bottom = y;
  return all;
}

/**
 * Loops within a column keep closest to it, the short inside the long. Arrows that cross are
 * ordered so that those going the same way do not cut each other.
 * @param {Arrow} arrow
 */
function rankOf({ from, to }) {
  if (from.group === to.group) return Math.abs(to.y - from.y) - 1e9;
  const [left, right] = from.group < to.group ? [from, to] : [to, from];
  return right.y > left.y ? -left.y : left.y;
}

/** @param {Arrow} arrow @param {Track[]} tracks @param {Gutter} underpass @returns {Route} */
function route(arrow, tracks, underpass) {
  const [source, target] = [arrow.from.group, arrow.to.group];
  const { start, moves } = leave(arrow, target < source ? 'left' : 'right');
  const first = tracks[target < source ? source - 1 : source].gutter;
  const last = tracks[target > source ? target - 1 : target].gutter;
  const middle = first === last ? [first] : [first, underpass, last];
  const end = enter(arrow, target > source ? 'left' : 'right');
  return { arrow, start, moves: [...moves, ...middle, ...end], rank: rankOf(arrow) };
}

/** @param {Placed[]} block @param {ReturnType<typeof crossingsOf>} crossings */
function nodeOf(block, crossings) {
  const [{ row, x, y, width }] = block;
  const height = Math.max(...block.map((each) => each.y + each.height)) - y;
  const draw = () => [...drawRows(block), ...drawMargins(block, crossings)];
  return { id: row.key, x, y, width, height, draw };
}

/** @param {Column[]} wanted @param {number} width @returns {Scene} */
export function memoryScene(wanted, width) {
  const columns = foldColumns(wanted, width);
  const tracks = measure(columns.length, width);
  /** @type {Shape[]} */
  const titles = [];
  const blocks = columns.flatMap((column, i) => placeColumn(column, tracks[i], i, titles));
  const placed = blocks.flat();
  // Arrows that skip a column pass beneath it.
  const below = Math.max(0, ...tracks.slice(1, -1).map((track) => track.bottom));
  const underpass = { from: below, to: below + 30 };
  const arrows = findArrows(placed);
  const routes = arrows.map((arrow) => route(arrow, tracks, underpass));
  const lines = drawRoutes(routes);
  const crossings = crossingsOf(lines);
  const height = Math.max(underpass.to, ...tracks.map((track) => track.bottom));
  return {
    width: tracks[tracks.length - 1].gutter.to + EDGE / 2,
    height,
    nodes: [
      { id: 'titles', x: 0, y: 0, width, height, draw: () => titles },
      ...blocks.map((block) => nodeOf(block, crossings)),
    ],
    edges: lines,
    smallestText: SMALL_TEXT,
    items: placed.filter(({ row }) => !row.cells).map(toItem),
  };
}
