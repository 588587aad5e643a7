// Any value as rows of a card.
/** @import { Entity } from '../../types/model.js' */
/** @import { Row } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
import { elementAt, fieldsOf, wholeTarget } from '../../model/entities.js';
import { cellOf, isOneCell, targetWords, textOf } from './cells.js';
import { grid, isGrid, isTable, isWords, table } from './grid.js';
import { hangFigures } from './hung.js';
import { marksOf } from './indices.js';
import { INDENT } from './lines.js';
import { cut, PAD, widthOf } from './measures.js';
import { fieldLine } from './nodes.js';
import { rangeOf, slotsOf } from './slots.js';
import { strip } from './strip.js';

const LONGEST_WHOLE_COLUMN = 10;
const LONGEST_NAME = 40;
const MOST_FIELDS_IN_A_LINE = 4;
const LEAST_ROOM = 120;

/** @typedef {{depth: number, room: number, isInline?: boolean}} Place Inline, a container's elements are drawn in its row. */

/** Whether a container's elements are a figure of their own, at the end of an arrow. @param {Plan} plan @param {Entity} entity */
export function isDetached(plan, entity) {
  if (!entity.library?.isDetached || isOneCell(plan, entity) || plan.nodes.has(entity.top))
    return false;
  for (let holder = entity.parent; holder; holder = holder.parent)
    if (holder.shape !== 'record') return false;
  return true;
}

/** A sequence as cells, if it has no arrows out of it. @param {Plan} plan @param {Entity} sequence @param {number} room @param {boolean} [isBare] */
export function cellsFigure(plan, sequence, room, isBare) {
  if (sequence.shape !== 'sequence' || !plan.isFlat(sequence)) return undefined;
  if (isWords(plan, sequence)) return strip(plan, sequence, room, { isBare });
  if (isGrid(plan, sequence)) return grid(plan, sequence);
  if (!isTable(plan, sequence)) return undefined;
  const isPairs =
    sequence.parts[0].library && (isBare || sequence.parts.length > LONGEST_WHOLE_COLUMN / 2);
  return isPairs ? strip(plan, sequence, room, { isBare }) : table(plan, sequence);
}

/** A row for each element of a sequence or map. @param {Plan} plan @param {Entity} sequence @param {Place} place @returns {Row[]} */
export function elementRows(plan, sequence, place) {
  const marks = marksOf(plan, [sequence]);
  const run = (sequence.length ?? 0) <= LONGEST_WHOLE_COLUMN ? Number.POSITIVE_INFINITY : 2;
  const rows = slotsOf(plan, [sequence], marks.keys(), run).flatMap((slot) => {
    const element = elementAt(sequence, slot.from);
    const isIndexed = sequence.shape === 'sequence' && sequence.library?.kind !== 'set';
    const label = element?.key
      ? cut(textOf(plan, element.key) || keyWords(plan, element.key), 24)
      : isIndexed
        ? `[${rangeOf(slot)}]`
        : '';
    if (element && slot.count === 1) {
      const [first, ...rest] = rowsOf(plan, element, { ...place, isInline: true }, label);
      // A key that is an object starts an arrow, whose dot stands before its words.
      const depth = first.depth + Number(Boolean(element.key && plan.startsArrow(element.key)));
      return [{ ...first, depth, marks: marks.get(slot.from) }, ...rest];
    }
    const note = element ? cut(textOf(plan, element), 24) : `${slot.count} more`;
    return [
      {
        key: `${sequence.id}:${slot.from}`,
        label: label || '⋯',
        note,
        depth: place.depth,
        fold: { sequence, slot },
      },
    ];
  });
  return hangFigures(plan, rows, place.room);
}

/** @param {Plan} plan @param {Entity} key one that points at an object */
function keyWords(plan, key) {
  const target = wholeTarget(key);
  return target ? targetWords(plan, target) : '';
}

/** A base's fields are the record's own, unless there are several bases to tell apart. @param {Plan} plan @param {Entity} record @param {Place} place @returns {Row[]} */
export function fieldRows(plan, record, place) {
  const hasManyBases = record.parts.filter(({ role }) => role === 'base').length > 1;
  return record.parts.flatMap((part) => {
    if (part.role === 'machine' || (part.role === 'base' && fieldsOf(part).length === 0)) return [];
    if (part.role !== 'base') return rowsOf(plan, part, place);
    if (!hasManyBases) return fieldRows(plan, part, place);
    const heading = { key: part.id, label: `${part.type} part`, depth: place.depth, entity: part };
    return [heading, ...fieldRows(plan, part, { ...place, depth: place.depth + 1 })];
  });
}

/** @param {Plan} plan @param {Entity} record @param {Place} place */
function fitsALine(plan, record, { depth, isInline }) {
  const fields = fieldsOf(record);
  const isSmall =
    fields.length <= MOST_FIELDS_IN_A_LINE &&
    fields.every((field) => isOneCell(plan, field) && !plan.pointedAt.has(field));
  return (
    isSmall &&
    !record.isOpened &&
    plan.isFlat(record) &&
    (depth > 0 || isInline || plan.isCrowded || Boolean(record.library))
  );
}

/** The string that a variable holds or refers to, if the running code indexes it. @param {Plan} plan @param {Entity} entity */
function indexedString(plan, entity) {
  const isAbsorbed = entity.pointer?.to && plan.mannerOf(entity) === 'absorbed';
  const string = isAbsorbed ? wholeTarget(entity) : entity;
  return string?.shape === 'scalar' && string.text.length > 2 && plan.indices.indexed.has(string)
    ? string
    : undefined;
}

/** @param {Plan} plan @param {Entity} entity */
function labelOf({ model }, { name, pointer, value, home }) {
  const own = `${pointer?.isReference ? '&' : ''}${cut(name, LONGEST_NAME)}`;
  if (value?.shadowed) return `${own} (hidden)`;
  return home === 'global' && value?.owner ? model.language.staticName(own, value.owner) : own;
}

/** @param {Plan} plan @param {Entity} entity @param {Place} place @param {string} [label] @returns {Row[]} */
export function rowsOf(plan, entity, place, label = labelOf(plan, entity)) {
  const { depth } = place;
  const row = { key: entity.id, label, depth, entity };
  const room = Math.max(LEAST_ROOM, place.room - depth * INDENT - widthOf(label) - 5 * PAD);
  const string = indexedString(plan, entity);
  if (string) return [{ ...row, body: strip(plan, string, room), shows: [entity, string] }];
  if (isOneCell(plan, entity)) {
    const mayShare =
      !entity.pointer && !entity.library && !plan.pointedAt.has(entity) && !place.isInline;
    return [{ ...row, cell: cellOf(plan, entity), mayShare }];
  }
  if (isDetached(plan, entity))
    return [{ ...row, cell: { entity, text: '', ink: 'ink', hasDot: true } }];
  const body =
    entity.shape === 'record'
      ? fitsALine(plan, entity, place) && fieldLine(plan, entity)
      : cellsFigure(plan, entity, room, place.isInline);
  if (body && (entity.shape !== 'record' || body.width <= room)) return [{ ...row, body }];
  const inner = { ...place, depth: depth + 1 };
  const parts =
    entity.shape === 'record' ? fieldRows(plan, entity, inner) : elementRows(plan, entity, inner);
  const isNamed = entity.shape === 'record' || entity.library;
  const note = isNamed ? cut(entity.isUnion ? `union ${entity.type}` : entity.type, 18) : undefined;
  return [{ ...row, note }, ...parts];
}
