// Breaks rows of cells into the lines that a width allows.
/** @import { Row } from '../../types/rows.js' */
import { textWidth } from '../text.js';
import { SMALL_TEXT } from './measures.js';

const PADDING = 4;
const WIDEST_CELL = 44;
// Indices are easiest to follow from line to line in these steps.
const ROUND_COUNTS = [20, 16, 10, 8, 5, 4, 3, 2, 1];

/** Garbage is cut sooner than widen every cell. @param {Row} cell */
const widthOf = ({ value = '', shortLabel = '', style }) =>
  PADDING +
  Math.max(textWidth(shortLabel, SMALL_TEXT), style === 'unset' ? 0 : textWidth(value, SMALL_TEXT));

/** @param {Row} row @param {Row[]} cells @param {number[]} widths @param {boolean} isFirst @returns {Row} */
function lineOf(row, cells, widths, isFirst) {
  const [{ key, address, margin }] = cells;
  const size = cells.reduce((sum, cell) => sum + (cell.size ?? 0), 0);
  const own = isFirst ? {} : { key: `line:${key}`, label: '', aliases: undefined };
  const markers = cells.flatMap((cell) => cell.markers ?? []);
  return { ...row, ...own, markers, cells, widths, address, margin, size };
}

/** A run takes the room of as many cells as its text needs. @param {Row} row @param {number} room @returns {Row[]} */
export function linesOf(row, room) {
  const { cells, chain, characters = 1 } = row;
  if (!cells || chain) return [row];
  const least = PADDING + textWidth('0'.repeat(characters), SMALL_TEXT);
  const needed = Math.min(
    room,
    Math.max(least, ...cells.map((cell) => (cell.repeats ? 0 : widthOf(cell)))),
  );
  const most = Math.floor(room / needed);
  const spanOf = (/** @type {Row} */ cell) =>
    cell.repeats ? Math.ceil(widthOf(cell) / needed) : 1;
  const total = cells.reduce((sum, cell) => sum + spanOf(cell), 0);
  const across = total <= most ? total : (ROUND_COUNTS.find((count) => count <= most) ?? 1);
  const each = Math.min(room / across, total <= most ? Math.max(needed, WIDEST_CELL) : room);
  /** @type {{cells: Row[], widths: number[], used: number}[]} */
  const lines = [];
  for (const cell of cells) {
    const span = Math.min(across, spanOf(cell));
    if ((lines.at(-1)?.used ?? across) + span > across)
      lines.push({ cells: [], widths: [], used: 0 });
    const line = lines[lines.length - 1];
    line.cells.push(cell);
    line.widths.push(span * each);
    line.used += span;
  }
  const rows = lines.map((line, i) => lineOf(row, line.cells, line.widths, i === 0));
  return row.descending ? rows.reverse() : rows;
}
