// Columns side by side. From left to right each has a margin for addresses, its rows, room for
// register markers, and a gutter. Arrows cross a margin only beneath its text.
/** @import { Arrow, Block, Column, Gutter, Placed, Route, Scene, Shape, TextShape } from '../../types/diagram.js' */
import { shortAddress } from '../wording.js';
import { drawRoutes, enter, findArrows, leave } from './arrows.js';
import { drawRows, drawTitle, placeRows, SMALL_TEXT } from './draw-rows.js';
import { rowsIn, toItem } from './rows.js';
import { fit } from './text.js';

const EDGE = 8;
const MARGIN = 52;
const MARKERS = 34;
const BLOCK_GAP = 10;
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
  const markers = count === 1 ? MARKERS : (count - 1) * MARKERS + 10;
  const spare = width - 2 * EDGE - count * MARGIN - markers;
  const gutter = Math.max(20, Math.min(56, spare / count / 8));
  const row = Math.max(150, Math.min(WIDEST_ROW, Math.floor(spare / count - gutter)));
  let x = EDGE;
  return Array.from({ length: count }, (_, index) => {
    const left = x + MARGIN;
    const from = left + row + (index < count - 1 || count === 1 ? MARKERS : 10);
    x = Math.round(from + gutter);
    return { x: left, width: row, gutter: { from, to: x }, bottom: 0 };
  });
}

/** @typedef {ReturnType<typeof measure>[number]} Track */

/** @param {Column} column @param {Track} track @param {number} group @param {Shape[]} titles */
function placeColumn(column, track, group, titles) {
  const { x, width } = track;
  /** @type {Placed[]} */
  const all = [];
  let y = 4;
  for (const section of column) {
    titles.push(...drawTitle(section, { x: x - MARGIN + 4, y: y + 12, width: width + MARGIN - 4 }));
    y += 28;
    /** @type {Block} */
    const nothing = {
      rows: [{ key: `empty:${section.title}`, label: section.empty ?? 'none', style: 'caption' }],
    };
    for (const block of section.blocks.length > 0 ? section.blocks : [nothing]) {
      // Lists have no addresses, so they take the margin too.
      const extra = block.rows[0].chain && block.rows.every((row) => !row.address) ? MARGIN - 4 : 0;
      const { placed, bottom } = placeRows(block.rows, {
        x: x - extra,
        y,
        width: width + extra,
        group,
      });
      all.push(...placed);
      y = bottom + BLOCK_GAP;
    }
    y += 4;
  }
  track.bottom = y;
  return all;
}

/** @param {Placed} placed @returns {TextShape[]} */
function drawMargin({ row, parent, group, x, y, height }) {
  const text = row.margin ?? (row.address && shortAddress(row.address));
  if (!text || parent) return [];
  const middle =
    group > 0 && !row.cells ? y + height / 2 - 8 : y + height / 2 + (row.cells ? 4 : 0);
  const style = /** @type {const} */ ({ colour: 'faint', size: SMALL_TEXT, align: 'right' });
  const right = x - (group > 0 ? 9 : 6);
  return [{ kind: 'text', x: right, y: middle, text: fit(text, MARGIN - 8, SMALL_TEXT), ...style }];
}

/** Markers part to let an arrow through. @param {Placed} placed @param {Set<Placed>} busy @returns {TextShape[]} */
function drawMarkers(placed, busy) {
  const markers = placed.row.markers ?? [];
  const parted = markers.length > 1 || (busy.has(placed) && !placed.row.cells);
  return markers.map((name, index) => ({
    kind: 'text',
    x: placed.x + placed.width + (parted && busy.has(placed) ? 8 : 4),
    y: placed.y + placed.height / 2 + (parted ? index * 14 - 7 : 0),
    text: `◂${name}`,
    colour: 'accent',
    size: SMALL_TEXT,
    bold: true,
  }));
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

/** @param {Column[]} wanted @param {number} width @returns {Scene} */
export function memoryScene(wanted, width) {
  const columns = foldColumns(wanted, width);
  const tracks = measure(columns.length, width);
  /** @type {Shape[]} */
  const titles = [];
  const placed = columns.flatMap((column, i) => placeColumn(column, tracks[i], i, titles));
  // Arrows that skip a column pass beneath it.
  const below = Math.max(0, ...tracks.slice(1, -1).map((track) => track.bottom));
  const underpass = { from: below, to: below + 30 };
  const arrows = findArrows(placed);
  const busy = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const routes = arrows.map((arrow) => route(arrow, tracks, underpass));
  const lines = drawRoutes(routes, { brackets: true });
  return {
    width: tracks[tracks.length - 1].gutter.to + EDGE / 2,
    height: Math.max(underpass.to, ...tracks.map((track) => track.bottom)),
    shapes(window) {
      const shown = rowsIn(placed, window);
      const markers = shown.flatMap((each) => drawMarkers(each, busy));
      return [...titles, ...drawRows(shown), ...shown.flatMap(drawMargin), ...markers, ...lines];
    },
    items: placed.filter(({ row }) => !row.cells).map(toItem),
  };
}
