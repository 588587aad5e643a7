// What hangs beside a column of pointers: the rows of a grid, the chains of a hash table, small records.
/** @import { Entity } from '../../types/model.js' */
/** @import { Figure, Row } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
import { wholeTarget } from '../../model/entities.js';
import { sharedColumns } from './grid.js';
import { chain } from './list.js';
import { LABEL, ROW } from './measures.js';
import { smallNode } from './nodes.js';
import { portsOf } from './sheet.js';

// The column itself, and the arrow to what hangs from it.
const COLUMN_ROOM = 150;

/** @param {Entity} row @param {ReturnType<typeof sharedColumns>} columns @param {{isFirst: boolean, isLast: boolean}} place @returns {Figure} */
function gridRow(row, columns, { isFirst, isLast }) {
  const width = Math.max(columns.widthOfRow(row), 50);
  return {
    width: Math.max(columns.width, columns.under.width, width),
    height: ROW + (isLast ? columns.under.height : 0),
    draw(sheet, x, y) {
      const box = { x, y, width, height: ROW };
      sheet.begin(row.id, box, row.formerId);
      columns.drawRow(sheet, row, x, y);
      if (!row.length) sheet.centredCell({ entity: row, text: 'empty', ink: 'faint' }, box);
      else sheet.entityItem(row, { ...box, width: columns.widthOfRow(row) });
      sheet.spots.set(row, { ...box, width: columns.widthOfRow(row) || width });
      sheet.anchor(row, portsOf({ ...box, width: columns.widthOfRow(row) || width }, ['right']));
      if (isFirst) {
        sheet.begin(`${row.id}/indices`, { x, y: y - LABEL, width: columns.width, height: LABEL });
        columns.drawIndices(sheet, x, y - LABEL);
      }
      if (!isLast || columns.under.height === 0) return;
      sheet.begin(`${row.id}/marks`, {
        x,
        y: y + ROW,
        width: columns.under.width,
        height: columns.under.height,
      });
      columns.under.draw(sheet, x, y + ROW);
    },
  };
}

/** A string is one piece of text until the program walks it. @param {Plan} plan @param {Entity} target */
const isCells = (plan, target) =>
  target.shape === 'sequence' &&
  (!target.isString ||
    plan.indices.indexed.has(target) ||
    target.parts.some((part) => plan.pointedAt.has(part)));

/** Gives rows what hangs from them. @param {Plan} plan @param {Row[]} rows @param {number} room @returns {Row[]} */
export function hangFigures(plan, rows, room) {
  const targets = rows.map(({ cell, hung }) =>
    !hung && cell?.entity.pointer?.to && plan.mannerOf(cell.entity) === 'hung'
      ? wholeTarget(cell.entity)
      : undefined,
  );
  const sequences = targets
    .filter((target) => target !== undefined)
    .filter((target) => isCells(plan, target));
  const columns = sharedColumns(plan, sequences);
  return rows.map((row, i) => {
    const target = targets[i];
    if (!target) return row;
    const { structure } = plan.nodes.get(target) ?? {};
    // One object with a link, among others with none, is no chain.
    const isAlone =
      structure?.nodes.length === 1 && targets.some((each) => each && !plan.nodes.has(each));
    if (structure && !isAlone)
      return { ...row, hung: chain(plan, structure, room - COLUMN_ROOM, { isHung: true }) };
    if (!isCells(plan, target)) return { ...row, hung: smallNode(plan, target, { isNamed: true }) };
    const place = {
      isFirst: i === 0 || (target === sequences[0] && !targets[i - 1]),
      isLast: target === sequences.at(-1),
    };
    return { ...row, hung: gridRow(target, columns, place) };
  });
}
