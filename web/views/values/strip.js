// A sequence as a row of cells, with indices above and names below. A long one wraps.
/** @import { Entity } from '../../types/model.js' */
/** @import { Cell, Figure, Slot } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
/** @import { Sheet } from './sheet.js' */
import { elementAt } from '../../model/entities.js';
import { charactersOf, glyphOf } from '../../model/scalars.js';
import { narrowCellOf } from './cells.js';
import { marksOf } from './indices.js';
import { foldItem } from './items.js';
import { layOutMarks } from './marks.js';
import { LABEL, most, PAD, ROW, stepped, sum, widthOf } from './measures.js';
import { rangeOf, slotsOf } from './slots.js';

// Up to this long, a sequence has a cell for each element, however dull.
const LONGEST_WHOLE = 16;
// A run folds from this length if the row fits anyway, and from the second if it does not.
const RUNS = { roomy: 10, tight: 4 };
const MOST_SPARE_CELLS = 8;

/**
 * @typedef {object} Box One cell of a strip.
 * @property {Slot} slot
 * @property {string} text
 * @property {number} width
 * @property {Cell} [cell]
 * @property {boolean} [isSpare] Capacity that is not in use.
 */

/** @param {Plan} plan @param {Entity} sequence @param {Slot} slot @returns {Box} */
export function boxAt(plan, sequence, slot) {
  const element = elementAt(sequence, slot.from);
  const cell = element && narrowCellOf(plan, element);
  const text = !cell ? '⋯' : slot.count > 1 ? `${cell.text} ×${slot.count}` : cell.text;
  const least = element?.glyph ? ROW : 30;
  return {
    slot,
    cell,
    text,
    width: Math.max(
      least,
      stepped(widthOf(text) + (text.length > 4 ? 2 * PAD : PAD)),
      stepped(widthOf(rangeOf(slot)) + 4),
    ),
  };
}

/** Single cells are all as wide as the widest, unless that wastes much. @param {Box[]} boxes */
function evened(boxes) {
  const singles = boxes.filter(({ slot }) => slot.count === 1);
  const width = most(singles.map((box) => box.width));
  const isWasteful =
    width > 50 && width * singles.length > 1.25 * sum(singles.map((box) => box.width));
  return isWasteful ? boxes : boxes.map((box) => (box.slot.count === 1 ? { ...box, width } : box));
}

/** @param {Plan} plan @param {Entity} sequence @param {number[]} marked @param {number} room @returns {Box[]} */
function elementBoxes(plan, sequence, marked, room) {
  const folded = (/** @type {number} */ run) =>
    evened(slotsOf(plan, [sequence], marked, run).map((slot) => boxAt(plan, sequence, slot)));
  const fits = (/** @type {Box[]} */ boxes) => sum(boxes.map(({ width }) => width)) <= room;
  const length = sequence.length ?? 0;
  const roomy = folded(length <= LONGEST_WHOLE ? Number.POSITIVE_INFINITY : RUNS.roomy);
  const boxes = fits(roomy) || length <= LONGEST_WHOLE ? roomy : folded(RUNS.tight);
  const count = Math.min((sequence.capacity ?? 0) - length, MOST_SPARE_CELLS + 1);
  const width = Math.min(boxes.at(-1)?.width ?? 30, 60);
  const spare = Array.from({ length: count }, (_, i) => ({
    slot: { from: length + i, count: 1 },
    text: '',
    width,
    isSpare: true,
  }));
  if (count <= MOST_SPARE_CELLS && fits([...boxes, ...spare])) return [...boxes, ...spare];
  return length > 0
    ? boxes
    : [{ ...spare[0], text: 'empty', width: stepped(widthOf('empty') + PAD) }];
}

/** A library's string has no entity for each character. @param {Entity} string @returns {Box[]} */
const characterBoxes = ({ text }) =>
  charactersOf(text).map((character, from) => {
    const glyph = glyphOf(`'${character}'`);
    return {
      slot: { from, count: 1 },
      text: glyph,
      width: stepped(Math.max(ROW, widthOf(glyph) + 4, widthOf(`${from}`) + 4)),
    };
  });

/** @param {Box[]} boxes @param {number} room */
function wrapped(boxes, room) {
  /** @type {(Box & {x: number})[][]} */
  const lines = [[]];
  let x = 0;
  for (const box of boxes) {
    if (x > 0 && x + box.width > room) {
      lines.push([]);
      x = 0;
    }
    lines[lines.length - 1].push({ ...box, x });
    x += box.width;
  }
  return lines;
}

/** @param {Sheet} sheet @param {Entity} sequence @param {Box} box @param {number} x @param {number} y */
export function drawBox(sheet, sequence, { slot, cell, text, width, isSpare }, x, y) {
  const box = { x, y, width, height: ROW };
  if (cell && slot.count === 1) {
    sheet.centredCell({ ...cell, text }, box);
    return;
  }
  const isCharacter = sequence.shape === 'scalar';
  const fill = isCharacter ? (sheet.hasChanged(sequence) ? 'changed' : 'paper') : 'wash';
  sheet.rect(box, isSpare ? { stroke: 'rule', dashed: true } : { stroke: 'rule', fill });
  sheet.text(text, x + width / 2, y + ROW / 2, isCharacter ? 'ink' : 'faint', { align: 'center' });
  if (!isSpare && !isCharacter) sheet.item(box, foldItem(sheet.plan, sequence, slot));
}

/**
 * @param {Plan} plan
 * @param {Entity} sequence
 * @param {number} room
 * @param {{isBare?: boolean}} [options] a bare strip has no indices unless names stand at them
 * @returns {Figure & {inset: number}}
 */
export function strip(plan, sequence, room, { isBare } = {}) {
  const marks = marksOf(plan, [sequence]);
  const boxes =
    sequence.shape === 'scalar'
      ? characterBoxes(sequence)
      : elementBoxes(plan, sequence, [...marks.keys()], room);
  const end = sum(boxes.map(({ slot }) => slot.count));
  const isPastMarked = marks.has(end) && sequence.shape !== 'scalar';
  const lines = wrapped(
    isPastMarked ? [...boxes, { slot: { from: end, count: 0 }, text: '', width: ROW }] : boxes,
    room,
  );
  const inset = isBare || sequence.library?.kind === 'set' ? 0 : LABEL;
  const keepsRoom = !isBare && plan.indices.indexed.has(sequence);
  const rows = lines.map((line) => {
    const named = line.flatMap(({ slot, x, width }) => {
      const names = marks.get(slot.from);
      return names ? [{ names, x: x + width / 2 }] : [];
    });
    const under = layOutMarks(named, keepsRoom);
    return { line, under, height: inset + ROW + under.height + (lines.length > 1 ? 2 : 0) };
  });
  return {
    inset,
    width: most(
      rows.map(({ line, under }) => Math.max(under.width, sum(line.map(({ width }) => width)))),
    ),
    height: sum(rows.map(({ height }) => height)),
    draw(sheet, left, top) {
      let y = top;
      for (const { line, under, height } of rows) {
        for (const box of line.filter(({ slot }) => slot.count > 0)) {
          const x = left + box.x;
          if (inset)
            sheet.text(rangeOf(box.slot), x + box.width / 2, y + LABEL / 2, 'faint', {
              align: 'center',
            });
          drawBox(sheet, sequence, box, x, y + inset);
        }
        under.draw(sheet, left, y + inset + ROW);
        y += height;
      }
    },
  };
}
