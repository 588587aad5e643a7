// One heap chunk as a block of rows.
/** @import { Block, Row } from '../../../types/rows.js' */
/** @import { Choice } from '../../../types/scene.js' */
/** @import { Chunk, Link } from '../../../types/heap.js' */
/** @import { Context } from './context.js' */
import { counted, grouped, hex } from '../../../ui/wording.js';
import { memoryChoices } from '../../choices.js';
import { toggleChoice } from './context.js';
import { shortType } from './scalars.js';
import { childRows, hasParts, isDrawnAsCells, startsOpen, valueRows } from './values.js';

/** @param {string} address */
const chunkKey = (address) => `chunk:${address}`;

/** @param {Chunk} chunk */
export const isInUse = ({ state }) => state === 'used' || state === 'mmap';

/** @param {Chunk} chunk */
function titleOf(chunk) {
  const { state, libc, contents, requested, size } = chunk;
  if (!isInUse(chunk)) return `free: ${state}`;
  if (libc) return `${libc} (libc)`;
  return contents?.type && contents.kind !== 'bytes'
    ? shortType(contents.type)
    : counted(requested ?? size, 'byte');
}

/** @param {Chunk} chunk @returns {Row['style']} */
function headingStyle(chunk) {
  if (!isInUse(chunk)) return 'free-heading';
  if (chunk.libc) return 'muted-heading';
  return chunk.leak ? 'leaked-heading' : 'used-heading';
}

/** @param {Chunk} chunk */
function detailsOf({
  address,
  data,
  size,
  sizeField,
  flags,
  requested,
  usable,
  allocated,
  freed,
  leak,
  via,
  arena,
}) {
  return [
    `A chunk of ${counted(size, 'byte')} at ${address}; its data starts at ${data}`,
    `Size field ${sizeField} = ${[hex(size), ...flags].join(' + ')}`,
    requested !== undefined &&
      usable !== undefined &&
      `${grouped(requested)} bytes asked for, ${grouped(usable)} usable`,
    allocated &&
      `Allocated in ${allocated.function}(), line ${allocated.line}${via ? `, by ${via}` : ''}`,
    arena !== undefined && `In arena ${arena}, which threads other than the first use`,
    freed && `Freed in ${freed.function}(), line ${freed.line}`,
    leak && `Leaked: ${leak} lost`,
  ].filter((line) => typeof line === 'string');
}

/** @param {Chunk} chunk @param {Context} context @returns {Choice[]} */
function choicesOf({ allocated, freed, address, size }, context) {
  const sites = /** @type {const} */ ([
    ['Go to its malloc', allocated],
    ['Go to its free', freed],
  ]);
  return [
    ...sites.flatMap(([label, site]) =>
      site ? [{ label, action: /** @type {const} */ ({ kind: 'seek', step: site.step }) }] : [],
    ),
    ...memoryChoices(context, 'chunk', { address, size }).filter(
      ({ action }) => action.kind === 'bytes',
    ),
  ];
}

/** @param {Chunk} chunk @param {Context} context @returns {Row} */
function headingOf(chunk, context) {
  const site = isInUse(chunk) ? chunk.allocated : chunk.freed;
  const title = context.boxes && !isInUse(chunk) ? 'freed' : titleOf(chunk);
  return {
    key: chunkKey(chunk.address),
    label: context.boxes ? title : `${chunk.sizeField} ${title}`,
    value: site && !context.boxes && !chunk.libc ? `line ${site.line}` : '',
    note: chunk.leak && (chunk.leak === 'possibly' ? 'leaked?' : 'leaked'),
    style: headingStyle(chunk),
    address: hex(Number(chunk.data) - context.word),
    origin: chunk.address,
    state: chunk.sizeField,
    size: context.word,
    margin: context.short(chunk.address),
    details: () => detailsOf(chunk),
  };
}

/** @param {Link} link @param {Context} context @returns {Row[]} */
function linkRows({ name, address, stored, decoded, mask, chunk, note }, context) {
  const meant = decoded ?? stored;
  const sum = `stored ${stored} ^ ${mask}`;
  const isForward = name === 'next' || name === 'fd';
  /** @type {Row} */
  const row = {
    key: `link:${address}`,
    label: name,
    value:
      Number(meant) === 0
        ? 'NULL'
        : name === 'key'
          ? `${stored.slice(0, 6)}…${stored.slice(-4)}`
          : (note ?? context.short(meant)),
    note: decoded && 'decoded',
    state: stored,
    style: 'free',
    address,
    size: context.word,
    margin: context.short(address),
    pointer:
      chunk && isForward
        ? { key: name === 'fd' ? chunkKey(chunk) : undefined, address: meant, style: 'link' }
        : undefined,
    details: () => [
      `The allocator's own data, at ${address}: ${stored}`,
      ...(decoded ? [`Safe-linking: ${sum} = ${decoded}, where ${mask} is ${address} >> 12`] : []),
      ...(name === 'key' ? ['A random number by which free notices a second free'] : []),
    ],
    choices: () => memoryChoices(context, name, { address, size: context.word }),
  };
  return decoded ? [row, { key: `sum:${address}`, label: sum, style: 'padding' }] : [row];
}

/** @param {Chunk} chunk @param {Context} context @returns {Row[]} */
function contentRows({ contents, requested, data, leak }, context) {
  if (!contents) return [];
  const place = { depth: 0 };
  const spread = hasParts(contents) && startsOpen(contents) && !isDrawnAsCells(contents);
  const rows = spread ? childRows(contents, context, place) : valueRows(contents, context, place);
  // The heading has the type already.
  if (!spread && hasParts(contents))
    rows[0].label = `${rows[0].shortLabel} ${contents.text === undefined ? 'contents' : 'text'}`;
  const end = Number(data) + (requested ?? Number.POSITIVE_INFINITY);
  for (const row of rows) {
    if (spread) row.aliases = [contents.id];
    if (leak) row.style ??= 'leaked';
    if (!row.summary && row.style !== 'padding' && Number(row.address) + (row.size ?? 0) > end) {
      row.note = 'past the request';
    }
  }
  return rows;
}

/** The small print, which also stands for the bytes that no other row does. @param {Chunk} chunk @param {Context} context @returns {Row} */
function footerOf(chunk, context) {
  const { requested, usable, allocated, previousSize, flags, size } = chunk;
  const sizes =
    requested === undefined
      ? `usable ${grouped(usable ?? 0)}`
      : `asked ${grouped(requested)}, usable ${grouped(usable ?? 0)}`;
  const parts = [
    isInUse(chunk) ? sizes : `${grouped(size)} B`,
    !isInUse(chunk) && allocated && `from line ${allocated.line}`,
    ...flags,
    previousSize !== undefined && `prev_size ${hex(previousSize)}`,
  ];
  return {
    key: `rest:${chunk.address}`,
    label: parts.filter(Boolean).join(', '),
    style: 'padding',
    address: chunk.data,
    size: usable ?? size - context.word,
    margin: '',
    details: () => detailsOf(chunk),
  };
}

/** @param {Chunk} chunk @param {Context} context @returns {Row} */
const topRow = (chunk, context) => ({
  key: chunkKey(chunk.address),
  label: 'top chunk',
  value: counted(chunk.size, 'byte'),
  style: 'open',
  address: chunk.address,
  size: chunk.size,
  margin: context.short(chunk.address),
  details: () => ['The unused end of the heap, from which new chunks are cut', ...detailsOf(chunk)],
});

/** @param {Chunk} chunk @param {Context} context @returns {Row[]} */
function rowsOf(chunk, context) {
  if (chunk.state === 'top') return [topRow(chunk, context)];
  const heading = headingOf(chunk, context);
  const isOpen = context.isOpen(heading.key, !chunk.libc);
  heading.choices = () => [...choicesOf(chunk, context), toggleChoice(heading.key, isOpen)];
  if (!isOpen || (context.boxes && !isInUse(chunk))) {
    return [{ ...heading, label: `${heading.label}${isOpen ? '' : ' ▸'}`, size: chunk.size }];
  }
  const links = (chunk.links ?? []).flatMap((link) => linkRows(link, context));
  const body = [...contentRows(chunk, context), ...links];
  // Boxes have no small print, so there the heading stands for the remaining bytes.
  if (context.boxes) return [{ ...heading, size: chunk.size }, ...body];
  return [heading, ...body, footerOf(chunk, context)];
}

/** @param {Chunk} chunk @param {Context} context @returns {Block} */
export function chunkBlock(chunk, context) {
  const rows = rowsOf(chunk, context);
  if (context.markedChunks?.includes(chunk.address)) rows[0].mark = 'chosen';
  if (chunk.damage)
    rows.push({
      key: `damage:${chunk.address}`,
      label: `Damaged. ${chunk.damage}`,
      style: 'damage',
    });
  return { rows, type: chunk.contents?.type };
}
