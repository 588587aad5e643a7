// Sizes and draws single rows. Both views are built from these.
/** @import { Placed, Row } from '../../types/rows.js' */
/** @import { Box, Shape, TextShape } from '../../types/scene.js' */

import { fit, textWidth, wrap } from '../text.js';
import { styleOf } from './row-styles.js';
import { valueText } from './rows.js';

const ROW_HEIGHT = 24;
const SMALL_LINE = 13;
const CELL_HEIGHT = 28;
const PILL_LINE = 26;
const PILL_GAP = 16;
const INSET = 7;
const INDENT = 9;
const TEXT = 12;
export const SMALL_TEXT = 10;
/** Above a line of cells, where an arrow runs in to the cell that it means. */
export const CELL_GUTTER = 12;

/** @param {Row} row */
const indentOf = (row) => INSET + Math.min(row.depth ?? 0, 5) * INDENT;

/** @param {Row} row @param {number} width */
const smallLines = (row, width) =>
  wrap([row.label, valueText(row)].join(' ').trim(), width - indentOf(row) - INSET, SMALL_TEXT);

/** The width at which nothing of a row is cut. @param {Row} row */
export function naturalWidth(row) {
  if (row.cells) return row.cells.length * (row.cells.length > 5 ? 26 : 40) + 2 * INSET;
  const size = styleOf(row).small ? SMALL_TEXT : TEXT;
  return textWidth(`${row.label}  ${valueText(row)}`, size) + indentOf(row) + INSET;
}

/** A list's links flow after its label, and wrap. @param {Row} row @param {number} width */
function chainBoxes(row, width) {
  let x = textWidth(row.label, 11) + 2;
  let y = 0;
  return (row.cells ?? []).map((cell) => {
    const pill = textWidth(cell.label, 11) + 8;
    if (x + PILL_GAP + pill > width) [x, y] = [0, y + PILL_LINE];
    x += PILL_GAP + pill;
    return { x: x - pill, y: y + 3, width: pill, height: PILL_LINE - 6 };
  });
}

/** @param {Row} row @param {number} width @returns {Box[]} */
function cellBoxes(row, width) {
  if (row.chain) return chainBoxes(row, width);
  const cells = row.cells ?? [];
  const each = (width - 2 * INSET) / Math.max(cells.length, row.across ?? 0);
  return cells.map((_, i) => ({
    x: INSET + i * each,
    y: CELL_GUTTER,
    width: each,
    height: CELL_HEIGHT,
  }));
}

/** @param {Row} row @param {number} width @param {Box[]} cells */
function heightOf(row, width, cells) {
  if (row.bar) return 12;
  if (row.chain) return (cells.at(-1)?.y ?? 3) + PILL_LINE - 3;
  if (row.cells) return CELL_GUTTER + CELL_HEIGHT + 4;
  return styleOf(row).small ? smallLines(row, width).length * SMALL_LINE + 3 : ROW_HEIGHT;
}

/**
 * Lays rows out downwards, each followed by its cells.
 * @param {Row[]} rows
 * @param {{x: number, y: number, width: number, group: number}} at
 */
export function placeRows(rows, { x, y, width, group }) {
  /** @type {Placed[]} */
  const placed = [];
  let bottom = y;
  for (const row of rows) {
    const boxes = cellBoxes(row, width);
    const parent = { row, group, x, y: bottom, width, height: heightOf(row, width, boxes) };
    placed.push(parent);
    row.cells?.forEach((cell, i) => {
      const box = boxes[i];
      placed.push({ ...box, x: x + box.x, y: bottom + box.y, row: cell, group, parent });
    });
    bottom += parent.height;
  }
  return { placed, bottom };
}

/** @param {Box} box @returns {Box} */
const boxOf = ({ x, y, width, height }) => ({ x, y, width, height });

/** @param {Placed} placed @returns {Shape} */
function background(placed) {
  const { row } = placed;
  const { fill, stroke, pattern, dashed, heading } = styleOf(row);
  const changed = row.changed && !heading && !placed.parent?.row.chain;
  const tint = row.mark === 'finding' && !heading ? 'dangerWash' : changed ? 'changed' : fill;
  const radius = placed.parent?.row.chain ? 4 : undefined;
  return { kind: 'rect', ...boxOf(placed), fill: tint, stroke, pattern, dashed, radius };
}

/**
 * Shares a row's width between label and value. The note outlasts the value, and the name the type.
 * @param {Row} row
 * @param {number} room
 * @returns {{label: string, value: string, size: number}}
 */
function share(row, room) {
  const isTight = textWidth(`${row.label} ${valueText(row)}`, TEXT - 1) > room;
  if (isTight && row.shortValue)
    return share({ ...row, value: row.shortValue, shortValue: undefined }, room);
  const whole = valueText(row);
  for (const label of [row.label, row.shortLabel ?? row.label]) {
    for (const size of [TEXT, TEXT - 1]) {
      if (textWidth(`${label} ${whole}`, size) <= room) return { label, value: whole, size };
    }
  }
  const size = TEXT - 1;
  const note = row.note ? ` ${row.note}` : '';
  const labelRoom = Math.max(room * 0.4, room - textWidth(` ${whole}`, size));
  const label = fit(row.shortLabel ?? row.label, labelRoom, size);
  const rest = room - textWidth(`${label} `, size);
  const value = fit(row.value ?? '', rest - textWidth(note, size), size);
  return { label, value: fit((value + note).trim(), rest, size), size };
}

/** @param {Placed} placed @returns {TextShape[]} */
function rowText({ row, x, y, width, height }) {
  const { ink: colour, bold, italic, small, heading } = styleOf(row);
  const left = x + indentOf(row);
  if (small) {
    return smallLines(row, width).map((text, i) => {
      const at = { x: left, y: y + 8 + i * SMALL_LINE };
      return { kind: 'text', ...at, text, colour, size: SMALL_TEXT };
    });
  }
  const { label, value, size } = share(row, width - indentOf(row) - INSET);
  const common = { kind: /** @type {const} */ ('text'), y: y + height / 2, colour, size, italic };
  return [
    { ...common, x: left, text: label, bold },
    { ...common, x: x + width - INSET, text: value, align: 'right', bold: row.changed && !heading },
  ];
}

/** @param {Placed} placed @returns {TextShape[]} */
function cellText({ row, x, y, width }) {
  const { ink: colour, italic } = styleOf(row);
  const value = row.value ?? '';
  const size = [11, 10].find((each) => textWidth(value, each) <= width - 2) ?? 9;
  const common = /** @type {const} */ ({ kind: 'text', x: x + width / 2, align: 'center' });
  const text = fit(value, width - 2, size);
  return [
    {
      ...common,
      y: y + 7,
      text: fit(row.shortLabel ?? row.label, width, 8),
      colour: 'faint',
      size: 8,
    },
    { ...common, y: y + 19, text, colour, size, italic, bold: row.changed },
  ];
}

/** @param {Placed} placed @returns {Shape[]} */
function drawPill(placed) {
  const { row, x, width, height } = placed;
  const y = placed.y + height / 2;
  const points = [x - PILL_GAP + 3, x - 2].map((end) => ({ x: end, y }));
  const colour = styleOf(row).ink;
  return [
    background(placed),
    { kind: 'line', points, colour: 'link', head: true },
    { kind: 'text', x: x + width / 2, y, text: row.label, colour, size: 11, align: 'center' },
  ];
}

/** @param {Placed} placed @returns {Shape[]} */
function drawBar({ row, x, y, width, height }) {
  const parts = row.bar ?? [];
  const total = parts.reduce((sum, part) => sum + part.share, 0) || 1;
  // Beside a top chunk of 132 KiB, a small chunk would be less than a pixel wide.
  const least = Math.min(2, width / parts.length / 2);
  let left = x;
  return parts.map((part) => {
    const across = least + ((width - least * parts.length) * part.share) / total;
    const { fill, pattern } = styleOf(part);
    left += across;
    const stroke = across > 5 ? 'rule' : undefined;
    return { kind: 'rect', x: left - across, y, width: across, height, fill, pattern, stroke };
  });
}

/** @param {Placed} placed @returns {Shape[]} */
function drawRow(placed) {
  const { row, parent, x, y, width } = placed;
  if (row.bar) return drawBar(placed);
  if (parent)
    return parent.row.chain ? drawPill(placed) : [background(placed), ...cellText(placed)];
  if (row.chain) {
    const text = fit(row.label, width, 11);
    return [{ kind: 'text', x, y: y + PILL_LINE / 2, text, colour: 'ink', size: 11 }];
  }
  return [background(placed), ...(row.cells ? [] : rowText(placed))];
}

/** What goes over the neighbours' borders. @param {Placed} placed @returns {Shape[]} */
function drawEmphasis(placed) {
  const { row, x, y, height } = placed;
  if (row.mark) {
    const stroke = row.mark === 'finding' ? 'danger' : 'chosen';
    return [{ kind: 'rect', ...boxOf(placed), stroke, lineWidth: 2.5, radius: 2 }];
  }
  if (!row.changed || row.chain || placed.parent?.row.chain) return [];
  return [{ kind: 'rect', x, y, width: 3, height, fill: 'accent' }];
}

/** @param {Placed[]} placed @returns {Shape[]} */
export function drawRows(placed) {
  const shapes = [...placed.flatMap(drawRow), ...placed.flatMap(drawEmphasis)];
  return shapes.filter((shape) => shape.kind !== 'text' || shape.text !== '');
}

/**
 * @param {{title: string, subtitle?: string}} section
 * @param {{x: number, y: number, width: number}} at
 * @returns {TextShape[]}
 */
export function drawTitle({ title, subtitle = '' }, { x, y, width }) {
  const text = fit(title.toUpperCase(), width, 11);
  const taken = textWidth(`${text}  `, 11);
  const rest = fit(subtitle, width - taken, 11);
  return [
    { kind: 'text', x, y, text, colour: 'ink', size: 11, bold: true },
    { kind: 'text', x: x + taken, y, text: rest, colour: 'faint', size: 11 },
  ];
}
