// Where a card's rows lie. A card that an array has made wide puts its plain values side by side,
// so that each stays near its name.
/** @import { Box } from '../../types/scene.js' */
/** @import { Row } from '../../types/values.js' */
import { DOT, most, PAD, ROW, stepped, widthOf } from './measures.js';

export const INDENT = 10;
export const BODY_PAD = 4;
export const LEAST_GAP = 14;
const LEAST_COLUMN = 100;

/** @param {Row} row */
export const markText = ({ marks }) => (marks?.length ? `${marks.join(',')}▸` : '');

/** @param {Row} row */
function labelEnd(row) {
  const marks = row.marks?.length ? PAD + widthOf(markText(row)) : 0;
  return PAD + row.depth * INDENT + widthOf(row.label) + marks;
}

/** @param {Row} row */
const heightOf = ({ body, hung }) =>
  Math.max(ROW, body ? body.height + 2 * BODY_PAD : 0, hung ? hung.height + BODY_PAD : 0);

/** @param {Row} row */
function plainWidth(row) {
  const text = row.cell?.text ?? row.note ?? '';
  return labelEnd(row) + LEAST_GAP + widthOf(text) + (row.cell?.hasDot ? DOT + PAD : 0) + PAD;
}

/**
 * @param {Row[]} rows
 * @param {number} leastWidth
 * @returns {{width: number, height: number, bodyLeft: number, column: number, boxes: Box[]}}
 *   `column` is how far from its row's left a value ends
 */
export function layOutRows(rows, leastWidth) {
  const bodyLeft = most(rows.filter(({ body }) => body).map(labelEnd)) + 2 * PAD;
  const needs = rows.map((row) => (row.body ? bodyLeft + row.body.width + PAD : plainWidth(row)));
  const width = stepped(most([leastWidth, ...needs]), 20);
  const widest = most([LEAST_COLUMN, ...rows.filter(({ mayShare }) => mayShare).map(plainWidth)]);
  const across = rows.some(({ body }) => body)
    ? Math.max(1, Math.floor(width / stepped(widest, 20)))
    : 1;
  const column = Math.floor(width / across);
  let [y, used] = [0, 0];
  const boxes = rows.map((row, i) => {
    const shares = row.mayShare && across > 1;
    const box = {
      x: used * column,
      y,
      width: shares && used < across - 1 ? column : width - used * column,
      height: heightOf(row),
    };
    const next = rows[i + 1];
    used = shares && next?.mayShare && next.depth === row.depth ? (used + 1) % across : 0;
    if (used === 0) y += box.height;
    return box;
  });
  return { width, height: y, bodyLeft, column, boxes };
}

/** How far from its row's left the text of a value ends. @param {Row} row @param {Box} box @param {number} column */
export function valueEnd(row, box, column) {
  if (row.cell?.hasDot) return box.width - DOT - 2 * PAD;
  return Math.min(box.width, Math.max(column, plainWidth(row))) - PAD;
}
