/** @import { Block, Row, Section } from '../../types/diagram.js' */
/** @import { Frame, Slot } from '../../types/snapshot.js' */
/** @import { Context } from './context.js' */
import { allRows } from '../scene/rows.js';
import { counted } from '../wording.js';
import { foldRow, memoryChoices, toggleChoice } from './context.js';
import { paddingRow } from './scalars.js';
import { valueRows } from './values.js';

const UNFOLD_FRAMES = 32;

/** @param {Slot} slot @param {Context} context @returns {Row} */
function slotRow(slot, context) {
  const { name, address, size, value, note } = slot;
  const key = `slot:${address}`;
  if (slot.kind === 'padding') return paddingRow(key, slot, context);
  const isAddress = slot.kind === 'saved-register' && value?.startsWith('0x');
  return {
    key,
    label: name,
    value: note ?? (value && isAddress ? context.short(value) : (value ?? counted(size, 'byte'))),
    state: value,
    style: 'muted',
    address,
    size,
    margin: context.short(address),
    descending: true,
    details: [`${counted(size, 'byte')} at ${address}`, ...(value ? [`Holds ${value}`] : [])],
    choices: memoryChoices(context, name, { address, size }),
  };
}

/** A dead frame's rows are grey and point nowhere. @param {Row} row @param {boolean | undefined} reused @returns {Row} */
function deaden(row, reused) {
  return {
    ...row,
    key: `dead:${row.key}`,
    style: row.style === 'padding' || row.style === 'fold' ? row.style : 'dead',
    pointer: undefined,
    note: reused ? 'reused' : undefined,
    cells: row.cells?.map((cell) => deaden(cell, reused)),
  };
}

/** @param {Frame} frame @param {Context} context @param {boolean} isDead */
function bodyOf({ variables, slots }, context, isDead) {
  const place = { depth: 0, descending: !context.boxes };
  const parts = [
    ...variables.map((part) => ({ part, rows: valueRows(part, context, place) })),
    ...(context.boxes ? [] : slots).map((part) => ({ part, rows: [slotRow(part, context)] })),
  ];
  if (!context.boxes)
    parts.sort((a, b) => Number(b.part.address ?? 0) - Number(a.part.address ?? 0));
  return parts.flatMap(({ part, rows }) =>
    isDead ? rows.map((row) => deaden(row, part.reused)) : rows,
  );
}

/** @param {Frame} frame @param {Context} context @param {boolean} isDead @returns {Block} */
function frameBlock(frame, context, isDead) {
  const key = `${isDead ? 'dead' : 'frame'}:${frame.base}:${frame.function}`;
  const isOpen = context.isOpen(key, true);
  const returned =
    frame.returned === undefined ? 'returned' : `returned ${shortResult(frame.returned, context)}`;
  /** @type {Row} */
  const heading = {
    key,
    label: `${isOpen ? '' : '▸ '}${frame.function}()`,
    value: isDead ? returned : frame.line > 0 ? `line ${frame.line}` : '',
    note: isDead ? 'dead' : frame.inlined ? 'inlined' : undefined,
    style: isDead ? 'dead-heading' : 'frame',
    details: [
      `A frame of ${counted(frame.size, 'byte')} below ${frame.base}`,
      ...(isDead ? ['Its bytes stay as they were until another call uses them'] : []),
    ],
    choices: [toggleChoice(key, isOpen)],
  };
  return { rows: [heading, ...(isOpen ? bodyOf(frame, context, isDead) : [])] };
}

/** @param {string} result @param {Context} context */
const shortResult = (result, context) =>
  /^0x[0-9a-f]+$/.test(result) ? context.short(result) : result;

/** Innermost first, with folds where frames are left out. @param {Context} context */
function liveBlocks(context) {
  const { frames, omittedFrames = [] } = context.snapshot;
  const blocks = frames.map((frame) => frameBlock(frame, context, false));
  let skipped = 0;
  omittedFrames.forEach(({ index, count }, foldsBefore) => {
    const view = { frames: { from: index + skipped, count: UNFOLD_FRAMES } };
    const row = foldRow(`frames:${foldsBefore}`, counted(count, 'more frame'), view);
    blocks.splice(index + foldsBefore, 0, { rows: [row] });
    skipped += count;
  });
  return blocks;
}

/** Returns whether a row holds the address. @param {Section} section @param {string} name @param {number} address */
function markRegister(section, name, address) {
  const row = allRows([[section]]).find(
    (each) =>
      !each.summary &&
      address >= Number(each.address) &&
      address < Number(each.address) + (each.size ?? 0),
  );
  if (row) row.markers = [...(row.markers ?? []), name];
  return Boolean(row);
}

/** @param {Section} section @param {Block[]} live @param {Context} context */
function markRegisters(section, live, { snapshot, short }) {
  const [sp, bp] = snapshot.architecture === 'i386' ? ['esp', 'ebp'] : ['rsp', 'rbp'];
  const top = snapshot.registers[sp];
  if (!top || live.length === 0) return;
  markRegister(section, bp, Number(snapshot.registers[bp]));
  const innermost = live[live.length - 1].rows;
  if (snapshot.inLibrary) {
    const row = {
      key: 'library',
      label: `in ${snapshot.inLibrary}`,
      markers: [sp],
      margin: short(top),
    };
    innermost.push({
      ...row,
      style: 'open',
      details: [`Library code is running, with ${sp} at ${top}`],
    });
    return;
  }
  if (!markRegister(section, sp, Number(top))) {
    innermost.push({ key: 'stack-top', label: `${sp} is ${top}`, style: 'caption' });
  } else if (innermost.some((row) => Number(row.address) < Number(top))) {
    innermost.push({ key: 'red-zone', label: `below ${sp}: the red zone`, style: 'caption' });
  }
}

/** @param {Context} context @returns {Section} */
export function stackSection(context) {
  const { deadFrames, status } = context.snapshot;
  const live = liveBlocks(context).reverse();
  const dead = context.boxes ? [] : deadFrames.map((frame) => frameBlock(frame, context, true));
  const section = {
    title: 'Stack',
    subtitle: 'high addresses on top',
    blocks: [...live, ...dead],
    empty: status.state === 'running' ? 'no frames to show' : 'the program has ended',
  };
  if (!context.boxes) markRegisters(section, live, context);
  return section;
}
