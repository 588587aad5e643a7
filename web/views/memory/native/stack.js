/** @import { Block, Row, Section } from '../../../types/rows.js' */
/** @import { Frame, Slot, ThreadStack } from '../../../types/snapshot.js' */
/** @import { Context } from './context.js' */

import { counted } from '../../../ui/wording.js';
import { memoryChoices } from '../../choices.js';
import { allRows } from '../rows.js';
import { foldRow, toggleChoice } from './context.js';
import { paddingRow } from './scalars.js';
import { valueRows } from './values.js';

const UNFOLD_FRAMES = 32;

/** @param {Slot} slot @param {Context} context @returns {Row} */
function slotRow(slot, context) {
  const { name, address, size, value, note } = slot;
  const key = `slot:${address}`;
  if (slot.kind === 'padding') return paddingRow(key, slot, context);
  const isAddress = slot.kind !== 'canary' && value?.startsWith('0x');
  return {
    key,
    label: name,
    shortLabel: slot.kind === 'return-address' ? 'return' : undefined,
    value: note ?? (value && isAddress ? context.short(value) : (value ?? counted(size, 'byte'))),
    state: value,
    style: 'muted',
    address,
    size,
    margin: context.short(address),
    descending: true,
    details: () => [`${counted(size, 'byte')} at ${address}`, ...(value ? [`Holds ${value}`] : [])],
    choices: () => memoryChoices(context, name, { address, size }),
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
    ...slots
      .filter((slot) => slot.contents || !context.boxes)
      .map((part) => ({
        part,
        rows: part.contents ? valueRows(part.contents, context, place) : [slotRow(part, context)],
      })),
  ];
  if (!context.boxes)
    parts.sort((a, b) => Number(b.part.address ?? 0) - Number(a.part.address ?? 0));
  return parts.flatMap(({ part, rows }) =>
    isDead ? rows.map((row) => deaden(row, part.reused)) : rows,
  );
}

/** In a single column they would push the heap out of sight. @param {Context} context */
const deadFramesStartOpen = ({ narrow, snapshot: { heap, frames } }) =>
  !narrow ||
  heap.chunks.length === 0 ||
  frames.some(({ variables }) => variables.some(({ target }) => target?.dangling === 'returned'));

/** @param {Frame} frame @param {Context} context @param {boolean} isDead @returns {Block} */
function frameBlock(frame, context, isDead) {
  const key = `${isDead ? 'dead' : 'frame'}:${frame.base}:${frame.function}`;
  const isOpen = context.isOpen(key, !isDead || deadFramesStartOpen(context));
  const returned =
    frame.returned === undefined ? 'returned' : `returned ${shortResult(frame.returned, context)}`;
  /** @type {Row} */
  const heading = {
    key,
    label: `${isOpen ? '' : '▸ '}${frame.function}()`,
    value: isDead ? returned : frame.line > 0 ? `line ${frame.line}` : '',
    shortValue: isDead ? returned.replace('returned', '→').replace(/^→$/, ' ') : undefined,
    note: isDead ? 'dead' : frame.inlined ? 'inlined' : undefined,
    style: isDead ? 'dead-heading' : 'frame',
    details: () => [
      `A frame of ${counted(frame.size, 'byte')} below ${frame.base}`,
      ...(isDead ? ['Its bytes stay as they were until another call uses them'] : []),
    ],
    choices: () => [toggleChoice(key, isOpen)],
  };
  return { rows: [heading, ...(isOpen ? bodyOf(frame, context, isDead) : [])] };
}

/** @param {string} result @param {Context} context */
const shortResult = (result, context) =>
  /^0x[0-9a-f]+$/.test(result) ? context.short(result) : result;

/** Innermost first, with folds where frames are left out. @param {ThreadStack} stack @param {Context} context */
function liveBlocks({ thread, frames, omittedFrames = [] }, context) {
  const blocks = frames.map((frame) => frameBlock(frame, context, false));
  let skipped = 0;
  omittedFrames.forEach(({ index, count }, foldsBefore) => {
    const view = { frames: { from: index + skipped, count: UNFOLD_FRAMES } };
    const row = foldRow(`frames:${thread}:${foldsBefore}`, counted(count, 'more frame'), view);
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
      details: () => [`Library code is running, with ${sp} at ${top}`],
    });
    return;
  }
  if (!markRegister(section, sp, Number(top))) {
    innermost.push({ key: 'stack-top', label: `${sp} is ${top}`, style: 'caption' });
  } else if (innermost.some((row) => Number(row.address) < Number(top))) {
    innermost.push({ key: 'red-zone', label: `below ${sp}: the red zone`, style: 'caption' });
  }
}

/** @param {ThreadStack} stack @param {Context} context @param {string} title @param {string} subtitle @returns {Section} */
function stackSection(stack, context, title, subtitle) {
  const live = liveBlocks(stack, context).reverse();
  const dead = context.boxes
    ? []
    : stack.deadFrames.map((frame) => frameBlock(frame, context, true));
  const isRunning = context.snapshot.status.state === 'running';
  const empty = isRunning ? 'none of the program’s own frames' : 'the program has ended';
  const section = { title, subtitle, blocks: [...live, ...dead], empty };
  if (stack.current && !context.boxes) markRegisters(section, live, context);
  return section;
}

/** One for each thread. @param {Context} context */
export function stackSections(context) {
  const { snapshot } = context;
  if (!snapshot.threads) {
    return [
      stackSection({ ...snapshot, current: true }, context, 'Stack', 'high addresses on top'),
    ];
  }
  return snapshot.threads.map((stack) => {
    const state = stack.waitsFor
      ? `waits for ${stack.waitsFor}`
      : stack.current
        ? 'steps next'
        : 'ready';
    return stackSection(stack, context, `Thread ${stack.thread}`, state);
  });
}
