// A sequence of rows: a grid if they are sequences, and a table if they are records.
/** @import { Entity } from '../../types/model.js' */
/** @import { Figure, Slot } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
/** @import { Sheet } from './sheet.js' */
import { elementAt, fieldsOf } from '../../model/entities.js';
import { cellOf, isOneCell, textOf } from './cells.js';
import { marksOf } from './indices.js';
import { foldItem } from './items.js';
import { layOutMarks } from './marks.js';
import { cut, LABEL, most, PAD, ROW, stepped, sum, widthOf } from './measures.js';
import { rangeOf, slotsOf } from './slots.js';
import { boxAt, drawBox } from './strip.js';

const LONGEST_WHOLE = { across: 12, down: 10, records: 6 };
const SHORTEST_RUN = 3;

/** @param {number} length @param {number} longestWhole */
const shortestRun = (length, longestWhole) =>
  length <= longestWhole ? Number.POSITIVE_INFINITY : SHORTEST_RUN;

/**
 * The columns that some sequences share, so that each can be drawn as one line of a grid.
 * @param {Plan} plan
 * @param {Entity[]} rows
 */
export function sharedColumns(plan, rows) {
  const marks = marksOf(plan, rows.length === 1 ? [...rows, ...rows] : rows);
  const length = most(rows.map((row) => row.length ?? 0));
  const slots = slotsOf(plan, rows, marks.keys(), shortestRun(length, LONGEST_WHOLE.across));
  const boxesOf = (/** @type {Entity} */ row) =>
    slots.filter(({ from }) => from < (row.length ?? 0)).map((slot) => boxAt(plan, row, slot));
  const boxes = new Map(rows.map((row) => [row, boxesOf(row)]));
  const own = slots.map((_, column) =>
    most([...boxes.values()].map((line) => line[column]?.width ?? 0)),
  );
  const single = most(own.filter((_, column) => slots[column].count === 1));
  const widths = own.map((width, column) =>
    slots[column].count === 1 && single <= 50 ? single : width,
  );
  const lefts = widths.map((_, column) => sum(widths.slice(0, column)));
  const named = slots.flatMap(({ from }, column) => {
    const names = marks.get(from);
    return names ? [{ names, x: lefts[column] + widths[column] / 2 }] : [];
  });
  return {
    width: sum(widths),
    under: layOutMarks(
      named,
      rows.some((row) => plan.indices.indexed.has(row)),
    ),
    /** @param {Sheet} sheet @param {number} x @param {number} y */
    drawIndices(sheet, x, y) {
      slots.forEach((slot, column) => {
        sheet.text(rangeOf(slot), x + lefts[column] + widths[column] / 2, y + LABEL / 2, 'faint', {
          align: 'center',
        });
      });
    },
    /** @param {Entity} row */
    widthOfRow: (row) => sum(widths.slice(0, boxes.get(row)?.length)),
    /** @param {Sheet} sheet @param {Entity} row @param {number} x @param {number} y */
    drawRow(sheet, row, x, y) {
      const meant = (plan.indices.cursors.get(row) ?? []).map(({ index }) => index);
      boxes.get(row)?.forEach((box, column) => {
        const at = { x: x + lefts[column], y, width: widths[column], height: ROW };
        drawBox(sheet, row, { ...box, width: at.width }, at.x, y);
        const isPointedAt = box.cell && plan.tags.has(box.cell.entity);
        if (isPointedAt || (meant.length === 1 && meant[0] === box.slot.from))
          sheet.outline(at, 'accent', { lineWidth: 1.5 });
      });
    },
  };
}

/**
 * The index of each row at its left, after the names that stand at it.
 * @param {Plan} plan
 * @param {Entity} sequence
 * @param {number} longestWhole
 */
function rowIndices(plan, sequence, longestWhole) {
  const marks = marksOf(plan, [sequence]);
  const slots = slotsOf(
    plan,
    [sequence],
    marks.keys(),
    shortestRun(sequence.length ?? 0, longestWhole),
  );
  const markOf = (/** @type {Slot} */ { from }) =>
    marks.has(from) ? `${marks.get(from)?.join(',')}▸` : '';
  const numbers = most(slots.map((slot) => widthOf(rangeOf(slot)))) + PAD;
  const names = Math.max(
    most(slots.map((slot) => widthOf(markOf(slot)))),
    plan.indices.indexed.has(sequence) ? 24 : 0,
  );
  const width = numbers + stepped(names + 2, 8);
  return {
    slots,
    width,
    /** @param {Sheet} sheet @param {Slot} slot @param {number} x @param {number} y */
    draw(sheet, slot, x, y) {
      const element = elementAt(sequence, slot.from);
      const box = { x: x + width - numbers, y, width: numbers, height: ROW };
      sheet.text(rangeOf(slot), x + width - PAD, y + ROW / 2, 'faint', { align: 'right' });
      sheet.text(markOf(slot), box.x - 2, y + ROW / 2, 'accent', { align: 'right' });
      if (element && slot.count === 1) sheet.entityItem(element, box);
      else sheet.item(box, foldItem(plan, sequence, slot));
    },
  };
}

/** @param {Plan} plan @param {Entity} sequence */
export const isGrid = (plan, sequence) =>
  sequence.parts.length > 0 &&
  sequence.parts.every(
    (row) =>
      row.shape === 'sequence' &&
      row.parts.every((part) => part.shape !== 'sequence' && part.shape !== 'map'),
  ) &&
  plan.isFlat(sequence);

/** Rows of characters are a board if the program indexes them, and otherwise words. @param {Plan} plan @param {Entity} sequence */
export const isWords = (plan, { parts }) =>
  parts.every((part) => isOneCell(plan, part) && (part.shape === 'scalar' || part.isString)) &&
  !parts.some(
    (part) =>
      part.shape === 'sequence' &&
      part.state === 'live' &&
      !part.parts.some(({ glyph }) => glyph === '\\0'),
  );

/** @param {Plan} plan @param {Entity} sequence @returns {Figure & {inset: number}} */
export function grid(plan, sequence) {
  const indices = rowIndices(plan, sequence, LONGEST_WHOLE.down);
  const rows = indices.slots.map((slot) => elementAt(sequence, slot.from));
  const columns = sharedColumns(plan, [...new Set(rows.filter((row) => row !== undefined))]);
  const bottom = LABEL + rows.length * ROW;
  return {
    inset: LABEL,
    width: indices.width + Math.max(columns.width, columns.under.width, widthOf('empty') + PAD),
    height: bottom + columns.under.height,
    draw(sheet, left, top) {
      const x = left + indices.width;
      columns.drawIndices(sheet, x, top);
      rows.forEach((row, i) => {
        const y = top + LABEL + i * ROW;
        indices.draw(sheet, indices.slots[i], left, y);
        if (row?.length) columns.drawRow(sheet, row, x, y);
        else sheet.text(row ? textOf(plan, row) : '⋯', x + 2, y + ROW / 2, 'faint');
      });
      columns.under.draw(sheet, x, top + bottom);
    },
  };
}

/** @param {Plan} plan @param {Entity} sequence */
export const isTable = (plan, sequence) =>
  sequence.parts.length > 0 &&
  sequence.parts.every(
    (row) => row.shape === 'record' && row.library?.kind !== 'optional' && fieldsOf(row).length > 0,
  ) &&
  plan.isFlat(sequence);

/** @param {Plan} plan @param {Entity} sequence @returns {Figure & {inset: number}} */
export function table(plan, sequence) {
  const indices = rowIndices(plan, sequence, LONGEST_WHOLE.records);
  const rows = indices.slots.map((slot) => {
    const record = elementAt(sequence, slot.from);
    return record ? fieldsOf(record).map((field) => cellOf(plan, field)) : [];
  });
  const names = fieldsOf(sequence.parts[0]).map(({ name }) => cut(name, 20));
  const widths = names.map((name, column) =>
    stepped(most([name, ...rows.map((cells) => cells[column]?.text ?? '')].map(widthOf)) + 2 * PAD),
  );
  const lefts = widths.map((_, column) => indices.width + sum(widths.slice(0, column)));
  return {
    inset: LABEL,
    width: indices.width + sum(widths),
    height: LABEL + rows.length * ROW,
    draw(sheet, left, top) {
      names.forEach((name, column) => {
        sheet.text(name, left + lefts[column] + widths[column] / 2, top + LABEL / 2, 'faint', {
          align: 'center',
        });
      });
      rows.forEach((cells, i) => {
        const y = top + LABEL + i * ROW;
        indices.draw(sheet, indices.slots[i], left, y);
        if (cells.length === 0) sheet.text('⋯', left + indices.width + 2, y + ROW / 2, 'faint');
        cells.slice(0, names.length).forEach((cell, column) => {
          sheet.centredCell(cell, {
            x: left + lefts[column],
            y,
            width: widths[column],
            height: ROW,
          });
        });
      });
    },
  };
}
