// The heap's spaces, with their objects and TLABs in address order.
/** @import { Block, JavaContext, Row, Section } from '../../../types/rows.js' */
/** @import { JavaObject, JavaSpace, JavaThread } from '../../../types/java.js' */
import { counted, grouped } from '../../../ui/wording.js';
import { foldRow } from '../context.js';
import { LOW_ON_TOP, runsOf } from '../rows.js';
import { objectBlock } from './objects.js';
import { libraryParts, ownObjects } from './parts.js';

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

/** At Machine, each run of the library's parts is one row, until it is opened. @param {JavaObject[]} objects @param {Set<string>} parts @param {JavaContext} context @returns {Block[]} */
function foldedBlocks(objects, parts, context) {
  return runsOf(objects, ({ id }) => parts.has(id)).flatMap((run) => {
    const [{ id, address }] = run;
    const key = `parts/${id}`;
    if (!parts.has(id) || context.toggled.has(key))
      return run.map((object) => objectBlock(object, context));
    const value = sizeWords(run.reduce((sum, { size }) => sum + size, 0));
    const shows = run.map((object) => object.id);
    const row = { key, shows, value, address, margin: context.short(address) };
    const label = counted(run.length, 'library object');
    /** @type {Row['choices']} */
    const choices = () => [{ label: 'Show them', action: { kind: 'toggle', key } }];
    return [{ rows: [{ ...row, label, style: 'fold', choices, direct: true }] }];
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
  const { omittedOwn = 0 } = context.java;
  const own = ownObjects(context);
  const blocksIn = (/** @type {JavaSpace} */ { objects }) =>
    objects.filter(({ id }) => own.has(id)).map((object) => objectBlock(object, context));
  const sections = spaces
    .map((space) => spaceSection(space, blocksIn(space)))
    .filter(({ blocks }) => blocks.length > 0);
  const heap = {
    title: 'Heap',
    ...LOW_ON_TOP,
    blocks: sections[0]?.blocks ?? [],
    empty: 'no objects',
  };
  const shown = spaces.length > 1 && sections.length > 0 ? sections : [heap];
  shown[shown.length - 1].blocks.push(...omittedBlocks('heap', omittedOwn, context));
  return shown;
}

/** For Addresses. Small boxes and enum constants are told where they are used. @param {JavaContext} context @returns {Section[]} */
export function literalSections(context) {
  const blocks = context.java.library.objects
    .filter(
      (object) => context.pointedAt.has(object.id) && (!object.atom || object.class === 'String'),
    )
    .map((object) => objectBlock(object, context));
  return blocks.length > 0 ? [{ title: 'Literals and start-up', blocks }] : [];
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
