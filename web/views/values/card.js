// A heading over rows: a frame, a record, a map, or a column of pointers.
/** @import { Box, Colour, Item } from '../../types/scene.js' */
/** @import { Entity } from '../../types/model.js' */
/** @import { Figure, Row } from '../../types/values.js' */
/** @import { Sheet } from './sheet.js' */
import { wholeTarget } from '../../model/entities.js';
import { foldItem } from './items.js';
import { BODY_PAD, INDENT, LEAST_GAP, layOutRows, markText, valueEnd } from './lines.js';
import { DOT, most, PAD, ROW, SHORT_ARROW, widthOf } from './measures.js';
import { portsOf } from './sheet.js';

/**
 * @typedef {object} Heading
 * @property {string} id
 * @property {string} text
 * @property {string} [note]
 * @property {Colour} fill
 * @property {Colour} ink
 * @property {boolean} [isBold]
 * @property {Entity} [entity] What the whole card stands for.
 * @property {Omit<Item, keyof Box | 'interest'> & {interest?: number}} [item] For a card that is no entity.
 */

/** How far below its top a row's label stands. @param {Row} row */
function middleOf({ body, hung }) {
  if (body) return BODY_PAD + (body.inset ?? 0) + ROW / 2;
  return hung ? BODY_PAD / 2 + ROW / 2 : ROW / 2;
}

/** @param {Sheet} sheet @param {Row} row @param {Box} box */
function drawRowBox(sheet, { cell, entity, fold, body }, box) {
  if (fold) {
    sheet.rect(box, { fill: 'wash', stroke: 'rule' });
    sheet.item(box, foldItem(sheet.plan, fold.sequence, fold.slot));
  } else if (cell?.entity.library?.isDetached && cell.hasDot) {
    sheet.rect(box, { fill: 'paper', stroke: 'rule' });
    sheet.entityItem(cell.entity, box, []);
  } else if (cell) sheet.cell(cell, box);
  else {
    const isChanged = entity && entity.shape !== 'scalar' && sheet.plan.diff.changed.has(entity.id);
    sheet.rect(box, { fill: isChanged ? 'changed' : body ? 'paper' : 'wash', stroke: 'rule' });
  }
}

/** @param {Sheet} sheet @param {Row} row @param {Box} box @param {{bodyLeft: number, column: number}} layout */
function drawRow(sheet, row, box, { bodyLeft, column }) {
  const { cell, entity, body, hung } = row;
  const [right, y] = [box.x + box.width, box.y + middleOf(row)];
  drawRowBox(sheet, row, box);
  const labelLeft = box.x + PAD + row.depth * INDENT;
  const isFaint =
    entity?.value?.shadowed || (entity?.index !== undefined && !entity.key) || row.fold;
  sheet.text(row.label, labelLeft, y, isFaint ? 'faint' : 'ink');
  sheet.text(markText(row), labelLeft + widthOf(row.label) + PAD, y, 'accent');
  const textRight = box.x + valueEnd(row, box, column);
  sheet.text(cell?.text ?? row.note ?? '', textRight, y, cell?.ink ?? 'faint', { align: 'right' });
  const line = { ...box, y: y - ROW / 2, height: ROW };
  if (entity && !row.fold && !sheet.anchors.has(entity))
    sheet.anchor(entity, portsOf(line, ['left', 'right']));
  if (entity?.key) sheet.anchor(entity.key, portsOf(line, ['left']));
  if (entity?.key && sheet.plan.startsArrow(entity.key))
    sheet.arrow(entity.key, { x: box.x + DOT - 2, y }, portsOf(line, ['left']));
  if (entity && !cell && !row.fold) {
    const isWholeRow = !body || entity.shape === 'scalar';
    sheet.entityItem(entity, isWholeRow ? box : { ...box, width: bodyLeft }, row.shows);
  }
  body?.draw(sheet, box.x + bodyLeft, box.y + BODY_PAD);
  if (!cell?.hasDot) return;
  const dot = { x: right - DOT, y };
  const target = wholeTarget(cell.entity) ?? cell.entity;
  if (hung) sheet.edge(cell.entity, target, [dot, { x: right + SHORT_ARROW, y }]);
  else sheet.arrow(cell.entity, dot, portsOf(line, ['right']), target);
}

/** @param {Sheet} sheet @param {Heading} heading @param {Box} box @param {Box} whole */
function drawHeading(sheet, { text, note = '', fill, ink, isBold, entity, item }, box, whole) {
  sheet.rect(box, { fill, stroke: fill === 'frame' ? fill : 'rule' });
  sheet.text(text, box.x + PAD, box.y + ROW / 2, ink, { bold: isBold });
  sheet.text(note, box.x + box.width - PAD, box.y + ROW / 2, ink, { align: 'right' });
  if (item) sheet.item(box, item);
  if (!entity) return;
  sheet.entityItem(entity, box);
  sheet.anchor(entity, [...portsOf(box, ['left', 'top', 'right']), ...portsOf(whole, ['bottom'])]);
  if (sheet.plan.diff.changed.has(entity.id)) sheet.outline(whole, 'accent', { lineWidth: 1.5 });
}

/**
 * @param {Heading} heading
 * @param {Row[]} rows
 * @param {number} [leastWidth]
 * @returns {Figure}
 */
export function card(heading, rows, leastWidth = 100) {
  const titleWidth =
    widthOf(heading.text) + (heading.note ? LEAST_GAP + widthOf(heading.note) : 0) + 2 * PAD;
  const layout = layOutRows(rows, Math.max(leastWidth, titleWidth));
  const { width, boxes } = layout;
  const height = ROW + layout.height;
  const overhang = most(rows.map(({ hung }) => (hung ? SHORT_ARROW + hung.width : 0)));
  return {
    width: width + overhang,
    height,
    draw(sheet, x, y) {
      const whole = { x, y, width, height };
      sheet.begin(heading.id, whole, heading.entity?.formerId);
      drawHeading(sheet, heading, { ...whole, height: ROW }, whole);
      rows.forEach((row, i) => {
        drawRow(sheet, row, { ...boxes[i], x: x + boxes[i].x, y: y + ROW + boxes[i].y }, layout);
      });
      rows.forEach(({ hung }, i) => {
        hung?.draw(sheet, x + width + SHORT_ARROW, y + ROW + boxes[i].y + BODY_PAD / 2);
      });
    },
  };
}
