// Walks over the rows of columns, and what is worked out for rows of any language.
/** @import { Column, Placed, Row } from '../../types/rows.js' */
/** @import { Box, Item } from '../../types/scene.js' */
import { styleOf } from './row-styles.js';

/** Every row, each followed by its cells. @param {Column[]} columns @returns {Row[]} */
export function allRows(columns) {
  const rows = [];
  for (const section of columns.flat()) {
    for (const block of section.blocks) {
      for (const row of block.rows) {
        rows.push(row);
        if (row.cells) rows.push(...row.cells);
      }
    }
  }
  return rows;
}

/** A row's value with its note. @param {Row} row */
export const valueText = ({ value, note }) =>
  value && note ? `${value}  ${note}` : value || note || '';

/** @param {Row} row @param {Row | undefined} before */
function hasChanged(row, before) {
  const style = styleOf(row);
  if (style.quiet) return false;
  if (style.heading) return row.style !== before?.style || row.state !== before?.state;
  if (before) return (row.state ?? valueText(row)) !== (before.state ?? valueText(before));
  // A nested row that is new has more likely been unfolded than written.
  return !row.depth && row.style !== 'unset' && row.style !== 'muted';
}

/** @param {Column[]} columns @param {Column[]} previous */
export function markChanges(columns, previous) {
  /** @type {Map<string, Row>} */
  const before = new Map();
  for (const row of allRows(previous)) before.set(row.key, row);
  for (const row of allRows(columns)) row.changed ??= hasChanged(row, before.get(row.key));
}

/** @param {Row} row */
export const detailsOfRow = (row) => row.details?.() ?? [];

/** @param {Row} row */
export const choicesOfRow = (row) => row.choices?.() ?? [];

/** A title, then details with whole addresses. @param {Row} row */
function describeRow(row) {
  const title = [row.label, valueText(row)].filter(Boolean).join(': ');
  return [title, ...detailsOfRow(row)];
}

/** @param {Placed} placed @returns {Item} */
export function toItem({ row, x, y, width, height }) {
  return {
    key: row.key,
    x,
    y,
    width,
    height,
    describe: () => describeRow(row),
    choices: () => choicesOfRow(row),
    direct: row.direct,
    interest: row.mark ? 2 : Number(row.changed === true),
  };
}
