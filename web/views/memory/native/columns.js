// A C program's snapshot as columns of rows.
/** @import { Block, Column, Row, Section } from '../../../types/rows.js' */
/** @import { Picture, SceneOptions } from '../../../types/scene.js' */
/** @import { Finding, Value } from '../../../types/snapshot.js' */
/** @import { Context } from './context.js' */
import { allRows, detailsOfRow } from '../rows.js';
import { addressSpaceSection } from './address-space.js';
import { isInUse } from './chunks.js';
import { makeContext } from './context.js';
import { chunkBlocks, heapSections } from './heap.js';
import { stackSections } from './stack.js';
import { valueRows } from './values.js';

const FEW_GLOBALS = { count: 6, bytes: 48 };

/** @param {string} title @param {Value[]} values @param {Context} context @returns {Section[]} */
function valueSections(title, values, context) {
  const rows = values.flatMap((value) => valueRows(value, context, { depth: 0 }));
  return rows.length > 0 ? [{ title, blocks: [{ rows }] }] : [];
}

/** A few globals go above the heap, where calls do not move them. @param {Context} context */
function staticSections(context) {
  const { globals, data } = context.snapshot;
  const isReadOnly = (/** @type {Value} */ value) => value.region === 'read-only';
  const variables = globals.filter((value) => !isReadOnly(value));
  const bytes = variables.reduce((sum, { size }) => sum + size, 0);
  const areFew =
    variables.length <= FEW_GLOBALS.count && bytes <= FEW_GLOBALS.bytes && !context.boxes;
  const own = valueSections('Globals and statics', variables, context);
  return {
    aboveHeap: areFew ? own : [],
    belowStack: [
      ...(areFew ? [] : own),
      ...valueSections('Read-only data', [...globals, ...data].filter(isReadOnly), context),
      ...valueSections(
        'Other memory',
        data.filter((value) => !isReadOnly(value)),
        context,
      ),
    ],
  };
}

/** @param {Row} row @param {number} address @param {number} size */
const overlaps = (row, address, size) =>
  Number(row.address) < address + size && address < Number(row.address) + (row.size ?? 0);

/** Outlines the finest rows that hold a finding's bytes. @param {Row[]} rows @param {Finding} finding */
function markFinding(rows, { address, size, message }) {
  const touched = rows.filter((row) => !row.cells && overlaps(row, Number(address), size || 1));
  const holdsAnother = (/** @type {Row} */ outer) =>
    touched.some(
      (inner) =>
        ((inner.size ?? 0) < (outer.size ?? 0) || (outer.summary && !inner.summary)) &&
        overlaps(outer, Number(inner.address), inner.size ?? 0),
    );
  for (const row of touched.filter((each) => !holdsAnother(each))) {
    row.mark = 'finding';
    const details = detailsOfRow(row);
    row.details = () => [message, ...details];
  }
}

/** The program's blocks, and of the others only those that it points into. @param {Context} context @param {Column} roots @returns {Block[]} */
function boardObjects(context, roots) {
  const isOwn = (/** @type {import('../../../types/heap.js').Chunk} */ chunk) =>
    isInUse(chunk) && !chunk.libc;
  const own = { title: '', blocks: chunkBlocks(context, isOwn) };
  const targets = allRows([roots, [own]]).flatMap(({ pointer }) =>
    pointer ? [Number(pointer.address)] : [],
  );
  return chunkBlocks(context, (chunk) => {
    const [start, end] = [Number(chunk.data), Number(chunk.address) + chunk.size];
    return isOwn(chunk) || (chunk.state !== 'top' && targets.some((at) => at >= start && at < end));
  });
}

/** @param {Picture} picture @param {SceneOptions} options @returns {Column[]} */
export function cColumns(picture, options) {
  if (options.mode === 'map') return [[addressSpaceSection(picture.snapshot)]];
  const context = makeContext(picture, options);
  const stacks = stackSections(context).map((section) => [section]);
  const { aboveHeap, belowStack } = staticSections(context);
  stacks[stacks.length - 1].push(...belowStack);
  const heap = context.boxes
    ? [{ title: 'Heap', blocks: boardObjects(context, stacks.flat()) }]
    : heapSections(context);
  const columns = [...stacks, [...aboveHeap, ...heap]];
  for (const finding of picture.snapshot.findings) markFinding(allRows(columns), finding);
  return columns;
}
