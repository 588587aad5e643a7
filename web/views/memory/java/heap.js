// The heap's spaces, with their objects and TLABs in address order.
/** @import { Block, JavaContext, Row, Section } from '../../../types/rows.js' */
/** @import { JavaObject, JavaSpace, JavaThread } from '../../../types/java.js' */
import { counted, grouped } from '../../../ui/wording.js';
import { foldRow } from '../context.js';
import { objectBlock } from './objects.js';
import { isOwn, libraryParts } from './parts.js';
import { objectName, typeOf } from './values.js';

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

/** @param {JavaThread} thread @param {JavaContext} context @returns {Block[]} */
function tlabBlocks({ tlab, name, thread }, { previous, short }) {
  if (!tlab) return [];
  const earlier = previous?.java?.threads.find((each) => each.thread === thread);
  const place = {
    address: tlab.top,
    margin: short(tlab.top),
    changed: earlier && earlier.tlab?.top !== tlab.top,
  };
  const value = `${sizeWords(Number(tlab.end) - Number(tlab.top))} left`;
  const details = () => [
    `${name} allocates from ${tlab.start} to ${tlab.end}, by moving this line down.`,
  ];
  const label = `top of ${name}'s TLAB`;
  return [{ rows: [{ key: `tlab/${thread}`, label, value, style: 'open', ...place, details }] }];
}

/** @param {string} key @param {number} count @param {JavaContext} context @returns {Block[]} */
function omittedBlocks(key, count, { objects }) {
  const view = { chunks: { from: 0, count: objects.size + MORE_OBJECTS } };
  return count > 0 ? [{ rows: [foldRow(`${key}/more`, counted(count, 'more object'), view)] }] : [];
}

/** Neighbours of one kind. An object with no kind is alone. @param {JavaObject[]} objects @param {(object: JavaObject) => unknown} kindOf */
function runsOf(objects, kindOf) {
  /** @type {JavaObject[][]} */
  const runs = [];
  for (const object of objects) {
    const run = runs.at(-1);
    if (run && kindOf(object) && kindOf(object) === kindOf(run[0])) run.push(object);
    else runs.push([object]);
  }
  return runs;
}

/** @param {JavaObject[]} run @param {JavaContext} context */
function runParts(run, { short }) {
  const [{ id, address }] = run;
  const value = sizeWords(run.reduce((sum, { size }) => sum + size, 0));
  return {
    key: `parts/${id}`,
    shows: run.map((object) => object.id),
    value,
    address,
    margin: short(address),
  };
}

/** At Machine, each run of the library's parts is one row, until it is opened. @param {JavaObject[]} objects @param {Set<string>} parts @param {JavaContext} context @returns {Block[]} */
function foldedBlocks(objects, parts, context) {
  return runsOf(objects, ({ id }) => parts.has(id)).flatMap((run) => {
    const row = runParts(run, context);
    if (!parts.has(run[0].id) || context.toggled.has(row.key))
      return run.map((object) => objectBlock(object, context));
    const label = `⋯ ${counted(run.length, 'library object')}`;
    /** @type {Row['choices']} */
    const choices = () => [{ label: 'Show them', action: { kind: 'toggle', key: row.key } }];
    return [{ rows: [{ ...row, label, style: 'fold', choices, direct: true }] }];
  });
}

/** At Addresses, a collection's storage is one row for each run of it. @param {JavaObject[]} objects @param {JavaContext} context @returns {Block[]} */
function ownBlocks(objects, context) {
  /** @param {JavaObject} object */
  const holderOf = ({ owner = '', id }) =>
    context.isOpened(owner) || context.pointedAt.has(id) ? undefined : context.objects.get(owner);
  const shown = objects.filter((object) => {
    const holder = holderOf(object);
    return holder
      ? isOwn(holder, context) && holder.container?.size !== undefined
      : isOwn(object, context);
  });
  return runsOf(shown, holderOf).map((run) => {
    const holder = holderOf(run[0]);
    if (!holder) return objectBlock(run[0], context);
    const names = {
      label: `storage of ${objectName(typeOf(holder), holder.id)}`,
      shortLabel: `of ${holder.id}`,
    };
    return { rows: [{ ...runParts(run, context), ...names, style: 'muted-heading' }] };
  });
}

/** @param {JavaSpace} space @param {Block[]} blocks @returns {Section} */
const spaceSection = ({ name, used, capacity }, blocks) => ({
  title: TITLES[name],
  subtitle: `${sizeWords(used)} of ${sizeWords(capacity)}`,
  blocks,
  empty: 'empty',
});

/** @param {JavaSpace} space @param {Set<string>} parts @param {JavaContext} context */
function machineBlocks({ name, objects, omitted }, parts, context) {
  const tlabs =
    name === 'eden' ? context.java.threads.flatMap((thread) => tlabBlocks(thread, context)) : [];
  const blocks = [...foldedBlocks(objects, parts, context), ...tlabs];
  blocks.sort((a, b) => Number(a.rows[0].address) - Number(b.rows[0].address));
  return [...blocks, ...omittedBlocks(name, omitted, context)];
}

/** @param {JavaContext} context @returns {Section} */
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

/** @param {JavaContext} context @returns {Section} */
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

/** The spaces are named only once objects have moved between them. @param {JavaSpace[]} spaces @param {JavaContext} context @returns {Section[]} */
function addressSections(spaces, context) {
  const { library, omittedOwn = 0 } = context.java;
  const sections = spaces
    .map((space) => spaceSection(space, ownBlocks(space.objects, context)))
    .filter(({ blocks }) => blocks.length > 0);
  const heap = {
    title: 'Heap',
    subtitle: 'low addresses on top',
    blocks: sections[0]?.blocks ?? [],
    empty: 'no objects',
  };
  const own = spaces.length > 1 && sections.length > 0 ? sections : [heap];
  own[own.length - 1].blocks.push(...omittedBlocks('heap', omittedOwn, context));
  // Small boxes and enum constants are told where they are used.
  const isShown = (/** @type {JavaObject} */ object) =>
    context.pointedAt.has(object.id) && (!object.atom || object.class === 'String');
  const blocks = library.objects.filter(isShown).map((object) => objectBlock(object, context));
  return blocks.length > 0 ? [...own, { title: 'Literals and start-up', blocks }] : own;
}

/** @param {JavaContext} context @returns {Section[]} */
export function heapSections(context) {
  const { spaces, totals, collection } = context.java;
  // Until the collector first runs, the other spaces would be empty headings.
  const hasCollected = collection || totals.youngCollections + totals.fullCollections > 0;
  const shown = spaces.filter(({ name, used }) => hasCollected || name === 'eden' || used > 0);
  if (!context.isMachine) return addressSections(shown, context);
  const parts = libraryParts(context);
  return [
    overview(context),
    ...shown.map((space) => spaceSection(space, machineBlocks(space, parts, context))),
    librarySection(context),
  ];
}
