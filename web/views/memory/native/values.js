// Any C value as rows: a struct's fields, an array's elements, and folds for what is left out.
/** @import { Row } from '../../../types/rows.js' */
/** @import { Value } from '../../../types/snapshot.js' */
/** @import { Context } from './context.js' */

import { grouped, hex } from '../../../ui/wording.js';
import { detailsOfRow } from '../rows.js';
import { foldRow, toggleChoice } from './context.js';
import { paddingRow, valueRow } from './scalars.js';

// Anything bigger is more likely a buffer than something to read, so it starts folded.
const LARGEST_OPEN = 1024;
const UNFOLD_STEP = 64;
const LARGEST_WINDOW = 512;

/** @typedef {{depth: number, descending?: boolean}} Place */

/** How many elements go on a line; 1 gives each a row of its own. @param {Value} array */
function elementsAcross({ children = [], length = children.length, index }) {
  const [first] = children;
  if (!first || !['integer', 'float', 'bytes'].includes(first.kind)) return 1;
  if (first.size === 1) return length > 1 ? 8 : 1;
  const isGridRow = index !== undefined;
  if (isGridRow && length <= 6) return Math.max(2, length);
  if (length <= (first.size > 4 ? 8 : 4)) return 1;
  return first.size > 4 ? 3 : 4;
}

/** @param {Value} value */
export const isDrawnAsCells = (value) => value.length !== undefined && elementsAcross(value) > 1;

/** gdb's `109 'm'` is too long for a cell. @param {Value} element */
function cellValue({ value, type }) {
  const [, number, character] = /^(-?\d+) ('.*')$/.exec(value) ?? [];
  if (!character) return value;
  if (number === '0' && !/unsigned|int8/.test(type)) return '\\0';
  if (character.length === 3) return character;
  return character.length === 4 ? character.slice(1, -1) : number;
}

/** @param {Value[]} elements @param {number} across @param {Context} context @param {Place} place @returns {Row} */
function cellRow(elements, across, context, { depth, descending }) {
  const cells = elements.map((element) => {
    const row = valueRow(element, context);
    const value = element.unset && context.boxes ? '?' : cellValue(element);
    const details = () =>
      [element.value, ...detailsOfRow(row)].slice(value === element.value ? 1 : 0);
    return { ...row, value, details, shortLabel: String(element.index), depth: depth + 1 };
  });
  const { address, margin, key } = cells[0];
  const size = elements.length * elements[0].size;
  const line = {
    key: `line:${key}`,
    label: '',
    changed: false,
    style: /** @type {const} */ ('group'),
  };
  return { ...line, cells, across, address, size, margin, depth, descending };
}

/**
 * The fold for elements `from` up to `to`. Opening it keeps the run just before it in view.
 * @param {Value} array
 * @param {{from: number, to: number, runStart: number}} gap
 * @param {Context} context
 * @returns {Row}
 */
function elementFold(array, { from, to, runStart }, context) {
  const end = Math.min(to, from + UNFOLD_STEP);
  const start = end - runStart <= LARGEST_WINDOW ? runStart : from;
  const open = { ...context.view?.open, [array.id]: { from: start, count: end - start } };
  const range = to - from > 1 ? `[${from}] to [${to - 1}]` : `[${from}]`;
  const each = array.size / (array.length ?? 1);
  return {
    ...foldRow(`fold:${array.id}:${from}`, range, { open }),
    details: () => [`${grouped(to - from)} more elements`],
    address: array.address && hex(Number(array.address) + from * each),
    size: (to - from) * each,
    margin: '',
  };
}

/** Elements with consecutive indices. @param {Value[]} elements */
function runsOf(elements) {
  /** @type {{from: number, elements: Value[]}[]} */
  const runs = [];
  elements.forEach((element, position) => {
    const index = element.index ?? position;
    const last = runs.at(-1);
    if (last && last.from + last.elements.length === index) last.elements.push(element);
    else runs.push({ from: index, elements: [element] });
  });
  return runs;
}

/** @param {Value} array @param {Context} context @param {Place} place @returns {Row[][]} */
function elementGroups(array, context, place) {
  const across = elementsAcross(array);
  /** @type {Row[][]} */
  const groups = [];
  let [next, runStart] = [0, 0];
  const foldUpTo = (/** @type {number} */ to) => {
    if (to > next)
      groups.push([{ ...elementFold(array, { from: next, to, runStart }, context), ...place }]);
  };
  for (const { from, elements } of runsOf(array.children ?? [])) {
    foldUpTo(from);
    for (let i = 0; i < elements.length; i += across) {
      if (across === 1) groups.push(valueRows(elements[i], context, place));
      else groups.push([cellRow(elements.slice(i, i + across), across, context, place)]);
    }
    [runStart, next] = [from, from + elements.length];
  }
  foldUpTo(array.length ?? next);
  return groups;
}

/** Counts a bit-field's bits from the start of its struct. @param {Value} parent @param {Value} field @returns {Value} */
function withBitsFrom(parent, field) {
  if (!field.bits || !field.address) return field;
  const offset = field.bits.offset + 8 * (Number(field.address) - Number(parent.address));
  return { ...field, bits: { ...field.bits, offset } };
}

/** The rows inside a struct, union or array. @param {Value} value @param {Context} context @param {Place} place */
export function childRows(value, context, place) {
  const groups =
    value.length === undefined && value.kind !== 'array'
      ? (value.children ?? []).map((field) => valueRows(withBitsFrom(value, field), context, place))
      : elementGroups(value, context, place);
  return (place.descending && value.kind !== 'union' ? groups.reverse() : groups).flat();
}

/** @param {Value} value */
export const hasParts = (value) => Boolean(value.children?.length || value.length);

/** @param {Value} value */
export const startsOpen = (value) => value.size <= LARGEST_OPEN || holdsPointers(value);

/** @param {Value} value @returns {boolean} */
const holdsPointers = (value) =>
  value.kind === 'pointer' || (value.children ?? []).some(holdsPointers);

/**
 * A literal, or a block of bytes that were never written, reads best on one line, until a local
 * points into it.
 * @param {Value} value
 * @param {Context} context
 */
function isPlainString({ name, text, address, size, region, length, unset }, { boxes, snapshot }) {
  const isBlank = unset && size === length;
  if (name || !(isBlank || (text !== undefined && (boxes || region)))) return false;
  return !snapshot.frames[0]?.variables.some(({ target, unset }) => {
    const offset = Number(target?.address) - Number(address);
    return !unset && offset > 0 && offset < size;
  });
}

/** A short row of a grid needs no heading of its own. @param {Value} value @param {Context} context @param {Place} place */
function asGridLine(value, context, place) {
  const { children = [], index, length, id, name } = value;
  if (index === undefined || children.length !== length || value.text !== undefined)
    return undefined;
  if (elementsAcross(value) < Math.max(2, length)) return undefined;
  const line = cellRow(children, length, context, place);
  for (const cell of line.cells ?? []) {
    Object.assign(cell, { label: name + cell.label, shortLabel: `${index},${cell.shortLabel}` });
  }
  return { ...line, key: id };
}

/** @param {Value} value @param {Context} context @param {Place} place @returns {Row[]} */
export function valueRows(value, context, place) {
  if (value.kind === 'padding') return [{ ...paddingRow(value.id, value, context), ...place }];
  const row = Object.assign(valueRow(value, context), place);
  if (!hasParts(value)) return [row];
  const gridLine = asGridLine(value, context, place);
  if (gridLine) return [gridLine];
  const isOpen = context.isOpen(value.id, startsOpen(value) && !isPlainString(value, context));
  const arrow = isOpen ? '▾' : '▸';
  row.label = `${arrow} ${row.label}`;
  row.shortLabel = `${arrow} ${value.name}`.trim();
  row.style ??= 'group';
  const isPartlySet = value.text === undefined && value.children?.some(({ unset }) => unset);
  if (isDrawnAsCells(value) && isPartlySet) row.note ??= 'partly set';
  const { choices } = row;
  row.choices = () => [toggleChoice(value.id, isOpen), ...(choices?.() ?? [])];
  if (!isOpen) return [row];
  // An open value's parts say the rest.
  Object.assign(row, { changed: false, margin: '', summary: true });
  if (value.text === undefined && !value.unset) row.value = value.kind === 'union' ? 'union' : '';
  return [row, ...childRows(value, context, { ...place, depth: place.depth + 1 })];
}
