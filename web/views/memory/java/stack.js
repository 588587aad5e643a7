// A thread's stack, with the first call on top, as in the picture of C.
/** @import { Block, JavaContext, Row, Section } from '../../../types/rows.js' */
/** @import { JavaFrame, JavaObject, JavaThread } from '../../../types/java.js' */
import { currentCall } from '../../../model/entities.js';
import { counted } from '../../../ui/wording.js';
import { foldRow } from '../context.js';
import { HIGH_ON_TOP } from '../rows.js';
import { sizeWords } from './heap.js';
import { fieldRows } from './objects.js';
import { declaration, objectName, valueRow } from './values.js';

const SMALLEST_REAL_STACK = 144 * 1024;
const MORE_FRAMES = 40;

/** @param {JavaObject} object @param {JavaContext} context @returns {Row[]} */
function scalarRows(object, context) {
  const label = objectName(object.class, object.id);
  const fields = fieldRows(object, context).map((row) => ({ ...row, margin: undefined, depth: 1 }));
  return [{ key: object.id, label, note: 'not allocated', style: 'group' }, ...fields];
}

/** @param {JavaFrame} frame @param {string} key @param {boolean} isTop @param {JavaContext} context @returns {Row[]} */
function operandRows({ operands, maxStack }, key, isTop, context) {
  const used = operands.reduce((sum, { size }) => sum + size / 8, 0);
  if (!context.isMachine || (used === 0 && !isTop)) return [];
  const label = `operand stack: ${used} of ${maxStack}`;
  const rows = operands.map((value) => ({
    ...valueRow(value, value.kind === 'pointer' ? 'reference' : value.type, context),
    depth: 1,
  }));
  return [{ key: `${key}/operands`, label, style: 'padding' }, ...rows];
}

/** @param {JavaFrame} frame @param {JavaThread} thread @param {JavaContext} context @returns {Block} */
function frameBlock(frame, thread, context) {
  const call = context.model.stacks
    .flatMap(({ calls }) => calls)
    .find((each) => each.frame === frame);
  const key = call?.id ?? '';
  const at = frame.line ? `line ${frame.line}` : '';
  const details = () => [
    `${counted(frame.size, 'byte')}: 8 for each slot in use, and 88 of the JVM's own`,
    `max_locals ${frame.maxLocals}, max_stack ${frame.maxStack}, at bytecode ${frame.pc}`,
  ];
  const locals = frame.locals
    .filter(({ name }) => name || context.isMachine)
    .map((local) => ({
      ...valueRow(
        local,
        local.name ? declaration(local) : 'no variable',
        context,
        local.name || undefined,
      ),
      ...(local.name || local.unset ? {} : { style: /** @type {const} */ ('muted') }),
      ...(local.unset && { label: '', shortLabel: undefined }),
      ...(context.isMachine && { margin: `slot ${local.slot}` }),
    }));
  return {
    rows: [
      {
        key,
        label: frame.function,
        shortLabel: frame.function.slice(frame.function.lastIndexOf('.') + 1),
        value: context.isMachine
          ? at
          : [at, counted(frame.size, 'byte')].filter(Boolean).join(', '),
        shortValue: at,
        isRunning: call === currentCall(context.model),
        style: 'frame',
        details,
      },
      ...locals,
      ...frame.scalars.flatMap((object) => scalarRows(object, context)),
      ...operandRows(frame, key, frame === thread.frames[0], context),
    ],
  };
}

/** @param {JavaThread} thread @param {{index: number, count: number}} gap @returns {Block} */
function gapBlock({ thread }, { index, count }) {
  const view = { frames: { from: 0, count: index + MORE_FRAMES } };
  return { rows: [foldRow(`frames/${thread}/${index}`, counted(count, 'more frame'), view)] };
}

/** Shown for a stack that is scaled down or nearly full. @param {JavaThread} thread @returns {Block[]} */
function guardBlocks({ thread, stack: { size, used, yellow, red } }) {
  if (size >= SMALLEST_REAL_STACK && used < size / 2) return [];
  const key = `guards/${thread}`;
  return [
    {
      rows: [
        {
          key: `${key}/free`,
          label: 'room left',
          value: sizeWords(size - used - yellow - red),
          style: 'open',
        },
        {
          key: `${key}/yellow`,
          label: 'yellow zone',
          value: sizeWords(yellow),
          style: 'free',
          details: () => ['A call that would reach this zone throws StackOverflowError.'],
        },
        {
          key: `${key}/red`,
          label: 'red zone',
          value: sizeWords(red),
          style: 'leaked-heading',
          details: () => ['Reaching this zone would end the JVM.'],
        },
      ],
    },
  ];
}

/** @param {JavaThread} thread @param {JavaContext} context @returns {Section} */
export function stackSection(thread, context) {
  const { frames, omittedFrames = [], thrown, name, waitsFor, current, stack } = thread;
  const blocks = frames.flatMap((frame, index) => [
    ...omittedFrames.filter((gap) => gap.index === index).map((gap) => gapBlock(thread, gap)),
    frameBlock(frame, thread, context),
  ]);
  const flying = thrown.map((value) => ({ rows: [valueRow(value, 'being thrown', context)] }));
  const several = context.java.threads.length > 1;
  const state = waitsFor ? `waits for ${waitsFor}` : several && (current ? 'steps next' : 'ready');
  return {
    title: several ? `Stack of ${name}` : 'Stack',
    ...(state || context.isMachine
      ? { subtitle: state || `${sizeWords(stack.used)} of ${sizeWords(stack.size)}` }
      : HIGH_ON_TOP),
    blocks: [...blocks.reverse(), ...flying, ...(context.isMachine ? guardBlocks(thread) : [])],
    empty: "none of the program's frames",
  };
}
