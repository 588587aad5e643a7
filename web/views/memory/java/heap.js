// The heap's spaces, with their objects and TLABs in address order.
/** @import { Block, Row, Section } from '../../../types/rows.js' */
/** @import { JavaObject, JavaSpace, JavaThread } from '../../../types/java.js' */
/** @import { Context } from './values.js' */
import { counted, grouped } from '../../../ui/wording.js';
import { objectBlock } from './objects.js';

const SMALLEST_REAL_HEAP = 2 ** 21;
const MORE_OBJECTS = 200;
const TITLES = {
  eden: 'Eden',
  'survivor 0': 'Survivor 0',
  'survivor 1': 'Survivor 1',
  old: 'Old generation',
  library: 'Library',
};

/** @param {number} bytes */
export function sizeWords(bytes) {
  if (bytes >= 2 ** 20) return `${Number((bytes / 2 ** 20).toFixed(1))} MiB`;
  return bytes >= 10_000 ? `${grouped(Math.round(bytes / 1024))} KiB` : `${grouped(bytes)} B`;
}

/** @param {JavaThread} thread @returns {Block[]} */
function tlabBlocks({ tlab, name, thread }) {
  if (!tlab) return [];
  const value = `${sizeWords(Number(tlab.end) - Number(tlab.top))} left`;
  const details = () => [
    `${name} allocates from ${tlab.start} to ${tlab.end}, by moving this line down.`,
  ];
  const label = `top of ${name}'s TLAB`;
  return [
    { rows: [{ key: `tlab/${thread}`, label, value, style: 'open', address: tlab.top, details }] },
  ];
}

/** @param {JavaSpace} space @param {Context} context @returns {Block[]} */
function omittedBlocks({ name, omitted }, { objects }) {
  if (omitted === 0) return [];
  const view = { chunks: { from: 0, count: objects.size + MORE_OBJECTS } };
  /** @type {Row['choices']} */
  const choices = () => [{ label: 'Show more', action: { kind: 'view', view } }];
  const label = `… ${counted(omitted, 'more object')}`;
  return [{ rows: [{ key: `${name}/more`, label, style: 'fold', choices, direct: true }] }];
}

/** Each run of the library's parts is one row, until it is opened. @param {JavaObject[]} objects @param {Context} context @returns {Block[]} */
function foldedBlocks(objects, context) {
  /** @type {JavaObject[][]} */
  const runs = [];
  for (const object of objects) {
    const run = runs.at(-1);
    if (run && context.parts.has(object.id) && context.parts.has(run[0].id)) run.push(object);
    else runs.push([object]);
  }
  return runs.flatMap((run) => {
    const [{ id, address }] = run;
    const key = `parts/${id}`;
    if (!context.parts.has(id) || context.toggled.has(key))
      return run.map((object) => objectBlock(object, context));
    const value = sizeWords(run.reduce((sum, { size }) => sum + size, 0));
    const label = `… ${counted(run.length, 'library object')}`;
    /** @type {Row['choices']} */
    const choices = () => [{ label: 'Show them', action: { kind: 'toggle', key } }];
    return [{ rows: [{ key, label, value, address, style: 'fold', choices, direct: true }] }];
  });
}

/** @param {JavaSpace} space @param {Context} context @returns {Section} */
function spaceSection(space, context) {
  const { name, used, capacity, objects } = space;
  const blocks = [
    ...foldedBlocks(objects, context),
    ...(name === 'eden' ? context.java.threads.flatMap(tlabBlocks) : []),
  ].sort((a, b) => Number(a.rows[0].address) - Number(b.rows[0].address));
  return {
    title: TITLES[name],
    subtitle: `${sizeWords(used)} of ${sizeWords(capacity)}`,
    blocks: [...blocks, ...omittedBlocks(space, context)],
    empty: 'empty',
  };
}

/** @param {Context} context @returns {Section} */
function overview({ java: { spaces, totals, escapeAnalysis, collection } }) {
  const capacity = spaces.reduce((sum, space) => sum + space.capacity, 0);
  const facts = [
    `${sizeWords(totals.allocatedBytes)} allocated so far.`,
    escapeAnalysis &&
      `${sizeWords(totals.eliminatedBytes)} saved by escape analysis, a model of C2's.`,
    totals.youngCollections + totals.fullCollections > 0 &&
      `Collections: ${totals.youngCollections} young, ${totals.fullCollections} full.`,
    capacity < SMALLEST_REAL_HEAP && 'Capacities are scaled down to fit the screen.',
  ];
  /** @type {Row} */
  const caption = { key: 'heap/totals', label: facts.filter(Boolean).join(' '), style: 'caption' };
  const subtitle = collection
    ? `${collection.kind} collection: ${collection.phase}`
    : sizeWords(capacity);
  return { title: 'Heap', subtitle, blocks: [{ rows: [caption] }] };
}

/** @param {Context} context @returns {Section} */
function librarySection(context) {
  const { objects, used } = context.java.library;
  const label = `${sizeWords(used)} of start-up objects, literals and System.out's buffers, folded.`;
  return {
    title: TITLES.library,
    blocks: [
      ...objects.map((object) => objectBlock(object, context)),
      { rows: [{ key: 'library/folded', label, style: 'caption' }] },
    ],
  };
}

/** @param {Context} context @returns {Section[]} */
export function heapSections(context) {
  const { spaces, library, totals, collection } = context.java;
  if (context.boxes) {
    const objects = [...spaces, library].flatMap((space) => space.objects);
    const blocks = objects
      .filter(({ filler, id }) => !filler && !context.parts.has(id))
      .map((each) => objectBlock(each, context));
    return [{ title: 'Heap', blocks }];
  }
  // Until the collector first runs, the other spaces would be empty headings.
  const hasCollected = collection || totals.youngCollections + totals.fullCollections > 0;
  const shown = spaces.filter(({ name, used }) => hasCollected || name === 'eden' || used > 0);
  return [
    overview(context),
    ...shown.map((space) => spaceSection(space, context)),
    librarySection(context),
  ];
}
