// The heap at Addresses: the program's blocks, its containers' storage and what it has freed, with
// none of the allocator's words.
/** @import { Chunk } from '../../../types/heap.js' */
/** @import { Entity } from '../../../types/model.js' */
/** @import { Block, Context, Row, Section } from '../../../types/rows.js' */
import { nameOf } from '../../../model/names.js';
import { counted, grouped, hex } from '../../../ui/wording.js';
import { elementRows } from '../elements.js';
import { choicesOf, headingKey, headingStyle, historyOf, isInUse, leakNote } from './chunks.js';
import { omittedBlock } from './heap.js';
import { typeOf } from './scalars.js';
import { chunkOf, ownerOf } from './storage.js';
import { contentRows, sequenceOf } from './values.js';

// More freed blocks in a row than this are one line.
const MOST_FREED = 3;

/** @param {Chunk} chunk @param {Context} context */
const roomOf = ({ usable, size }, { word }) => usable ?? size - word;

/** @param {Chunk} chunk @param {Context} context */
const isPointedInto = (chunk, context) =>
  context.isPointedInto(Number(chunk.data), roomOf(chunk, context));

/** Whether the step freed it, or found an error in it. @param {Chunk} chunk @param {Context} context */
const isInTheNews = (chunk, context) =>
  context.diff.gone.some(({ id }) => id === chunk.id) ||
  context.snapshot.findings.some(({ address }) => {
    const offset = Number(address) - Number(chunk.data);
    return offset >= 0 && offset < roomOf(chunk, context);
  });

/** @param {Chunk} chunk @param {Context} context */
function isShown(chunk, context) {
  const isLibrary = chunk.libc || ownerOf(chunk, context)?.library?.kind === 'opaque';
  const isOwn = isInUse(chunk) ? !isLibrary : chunk.freed && !chunk.via && !isLibrary;
  return isOwn || isPointedInto(chunk, context) || (!isLibrary && isInTheNews(chunk, context));
}

/** The elements that lie in one block of a container's storage. @param {Chunk} chunk @param {Entity} owner @param {Context} context @returns {Row[]} */
function storedRows(chunk, { value }, context) {
  const { elements: all = [], size = 0, capacity, kind } = value?.container ?? {};
  const elements = all.filter((element) => chunkOf(element, [chunk]));
  if (!value || kind === 'string' || (elements.length === 0 && capacity === undefined)) return [];
  const place = { depth: 0 };
  if (capacity === undefined) {
    const { index = 0, repeats = 1 } = elements[elements.length - 1];
    const sequence = sequenceOf(value, elements, index + repeats, context);
    const rowsOf = sequence.rowsOf ?? (() => []);
    if (elements.length === 1 && repeats === 1) return rowsOf(elements[0], place);
    return elementRows({ ...sequence, from: elements[0].index }, context, place);
  }
  const stride = (chunk.requested ?? 0) / capacity;
  const sequence = { ...sequenceOf(value, elements, size, context), address: chunk.data, stride };
  const rows = elementRows(sequence, context, place);
  if (size >= capacity) return rows;
  const address = hex(Number(chunk.data) + Math.floor(size * stride));
  const label = `room for ${grouped(capacity - size)} more`;
  const spare = { address, size: (capacity - size) * stride, margin: context.short(address) };
  return [
    ...rows,
    {
      key: `spare:${chunk.id}`,
      label,
      shortLabel: `${grouped(capacity - size)} spare`,
      style: 'muted',
      ...spare,
    },
  ];
}

/** @param {Chunk} chunk @param {Context} context @returns {{id?: string, label: string, shortLabel?: string, body: Row[]}} */
function insideOf(chunk, context) {
  const { id, libc, owner: ownerId } = chunk;
  if (!isInUse(chunk)) return { id, label: chunk.freed ? 'freed' : 'free memory', body: [] };
  if (libc) return { id, label: libc, body: [] };
  if (ownerId !== undefined && !context.isOpened(ownerId)) {
    const owner = ownerOf(chunk, context);
    if (!owner) return { id, label: 'storage', body: [] };
    const name = nameOf(context.model, owner);
    return {
      id,
      label: `storage of ${name}`,
      shortLabel: `of ${name}`,
      body: storedRows(chunk, owner, context),
    };
  }
  const contents = context.model.entities.get(chunk.object ?? '')?.value ?? chunk.contents;
  if (!contents) return { id, label: 'block', body: [] };
  const label = contents.kind === 'bytes' ? 'block' : typeOf(contents);
  return { id: contents.id, label, body: contentRows(contents, chunk, context) };
}

/** @param {Chunk} chunk @param {Context} context @returns {Block} */
function blockOf(chunk, context) {
  const { data, requested, freed, state } = chunk;
  const { id, body, ...labels } = insideOf(chunk, context);
  const bytes = requested ?? (isInUse(chunk) ? chunk.usable : undefined);
  const sizes =
    bytes === undefined ? {} : { value: counted(bytes, 'byte'), shortValue: `${grouped(bytes)} B` };
  /** @type {Row} */
  const heading = {
    key: headingKey(chunk, body, id),
    shows: chunk.id && chunk.id !== id ? [chunk.id] : undefined,
    ...labels,
    ...sizes,
    note: leakNote(chunk),
    style: state === 'top' ? 'open' : headingStyle(chunk),
    address: data,
    size: roomOf(chunk, context),
    margin: body.length === 0 ? context.short(data) : undefined,
    changed: Boolean(freed) && context.diff.gone.some((gone) => gone.id === chunk.id),
    mark: context.markedChunks?.includes(chunk.address) ? 'chosen' : undefined,
    details: () => [`At ${data}`, ...historyOf(chunk)],
    choices: () => choicesOf(chunk, context),
  };
  /** @type {Row[]} */
  const damage = chunk.damage
    ? [
        {
          key: `damage:${chunk.address}`,
          label: 'Damaged by a write outside a block',
          style: 'damage',
        },
      ]
    : [];
  return { id: chunk.id, formerId: chunk.formerId, rows: [heading, ...body, ...damage] };
}

/** @param {Chunk[]} run of freed chunks that nothing singles out @param {Context} context @returns {Block[]} */
function freedBlocks(run, context) {
  const key = `freed:${run[0]?.address}`;
  if (run.length <= MOST_FREED || context.toggled.has(key))
    return run.map((chunk) => blockOf(chunk, context));
  const [{ data }] = run;
  /** @type {Row} */
  const row = {
    key,
    label: `${counted(run.length, 'freed block')}`,
    shortLabel: `${grouped(run.length)} freed`,
    style: 'free-heading',
    origin: data,
    margin: context.short(data),
    choices: () => [{ label: 'Unfold', action: { kind: 'toggle', key } }],
  };
  return [{ rows: [row] }];
}

/** @param {Context} context @returns {Section} */
export function blockSection(context) {
  const { chunks, omitted = [] } = context.snapshot.heap;
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Chunk[]} */
  const freed = [];
  const add = (/** @type {Block[]} */ next) =>
    blocks.push(...freedBlocks(freed.splice(0), context), ...next);
  for (let index = 0; index <= chunks.length; index++) {
    for (const gap of omitted) if (gap.index === index) add([omittedBlock(gap, 'more block')]);
    const chunk = chunks[index];
    if (!chunk || !isShown(chunk, context)) continue;
    if (isInUse(chunk) || isPointedInto(chunk, context) || isInTheNews(chunk, context))
      add([blockOf(chunk, context)]);
    else freed.push(chunk);
  }
  add([]);
  return { title: 'Heap', subtitle: 'low addresses on top', blocks, empty: 'no blocks' };
}
