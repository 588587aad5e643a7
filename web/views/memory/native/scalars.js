// The one row that stands for a value: its declaration, its text and its state.
/** @import { Row } from '../../../types/rows.js' */
/** @import { Target, Value } from '../../../types/snapshot.js' */
/** @import { Context } from './context.js' */
import { counted } from '../../../ui/wording.js';
import { memoryChoices } from '../../choices.js';

/** @type {Record<string, string>} */
const REGIONS = {
  stack: 'on the stack',
  heap: 'in the heap',
  static: 'in static data',
  'read-only': 'in read-only data',
  code: 'in code',
  mapping: 'in a mapping',
  unmapped: 'where nothing is mapped',
};

/** @param {string} type */
export const shortType = (type) => type.replace(/\b(struct|union|enum) (?=\w)/g, '');

/** Puts a name where C has it: `int (*)[3]` and `p` give `int (*p)[3]`. @param {string} type @param {string} name */
export function declaration(type, name) {
  const [, before, after] = /^([^[(]*(?:\(\*[^[()]*)*)(.*)$/s.exec(type) ?? ['', type, ''];
  return `${before}${/[\w}>]$/.test(before) ? ' ' : ''}${name}${after}`;
}

/** @param {Target} target */
function describeTarget({ address, region, name, pastEnd, dangling }) {
  const what = name ? `${name} (${address})` : address;
  if (dangling) {
    const why = dangling === 'freed' ? 'its block was freed' : 'its function has returned';
    return `Points at ${what}, and dangles: ${why}`;
  }
  return `Points ${pastEnd ? 'just past' : 'at'} ${what}, ${REGIONS[region] ?? region}`;
}

/** @param {Value} value @param {Context} context @returns {Partial<Row>} */
function pointerParts({ value, target, unset }, context) {
  if (unset) return { value: context.boxes ? '?' : context.short(value) };
  if (!target)
    return {
      value: Number(value) === 0 ? 'NULL' : /^0x/.test(value) ? context.short(value) : value,
    };
  const { id, address, region, name, pastEnd, dangling } = target;
  const short = context.boxes ? '' : context.short(address);
  if (region === 'code') return { value: name ? `${name}()` : short, note: 'code' };
  const pointer = { key: id, address, pastEnd };
  if (dangling) {
    return {
      value: short,
      note: 'dangling',
      style: 'dangling',
      pointer: { ...pointer, style: 'dangling' },
    };
  }
  if (region === 'unmapped') return { value, note: 'invalid', style: 'dangling' };
  if (!id && name) return { value: short, note: name, pointer };
  return { value: short, note: pastEnd ? 'past the end' : undefined, pointer };
}

/** @param {Value} value @param {Context} context */
function detailsOf({ address, register, size, bits, target, unset, ...value }, context) {
  const place = address ? `at ${address}` : register && `in register ${register}`;
  const isWatched = context.watched?.some(
    (range) => range.address === address && range.size === size,
  );
  return [
    [value.type, counted(size, 'byte'), place].filter(Boolean).join(', '),
    bits && `Bits ${bits.offset} to ${bits.offset + bits.size - 1}`,
    target && !unset && describeTarget(target),
    value.text && !unset && `Text: ${value.text}`,
    unset && 'Never written: this is whatever the bytes held before',
    value.parameter && 'A parameter',
    value.shadowed && 'Hidden by an inner variable of the same name',
    value.owner && `A static variable of ${value.owner}()`,
    isWatched && 'Watched: running stops when it changes',
  ].filter((line) => typeof line === 'string');
}

/** @param {Value} value @param {Context} context */
function labelOf({ name, type, bits, index, owner }, context) {
  if (index !== undefined || context.boxes) return name || shortType(type);
  const declared = declaration(shortType(type), name);
  if (bits) return `${declared}:${bits.size}`;
  return owner ? `${declared} in ${owner}()` : declared;
}

/** @param {Value} value @param {Context} context @returns {Row} */
export function valueRow(value, context) {
  const { id, name, address, size, bits, unset, kind } = value;
  /** @type {Row} */
  const row = {
    key: id,
    label: labelOf(value, context),
    shortLabel: name || undefined,
    value:
      kind === 'array' && value.text && (value.text !== '""' || size < 256)
        ? value.text
        : value.value,
    state: `${value.value} ${value.text && kind === 'array' ? value.text : ''} ${unset} ${value.target?.dangling}`,
    address,
    size,
    margin: address ? context.short(address) : value.register,
    details: () => detailsOf(value, context),
    choices: () => (address ? memoryChoices(context, name, { address, size }) : []),
    leadsTo: value.target && !unset ? describeTarget(value.target) : undefined,
  };
  if (kind === 'pointer') Object.assign(row, pointerParts(value, context));
  if (bits)
    row.margin =
      bits.size > 1 ? `${bits.offset}–${bits.offset + bits.size - 1}` : `bit ${bits.offset}`;
  if (value.shadowed)
    Object.assign(row, { note: row.note ?? 'hidden', style: row.style ?? 'muted' });
  if (unset) Object.assign(row, { note: 'not set yet', style: 'unset' });
  if (unset && (value.children || kind === 'bytes')) row.value = '';
  if (unset && context.boxes) Object.assign(row, { value: '?', note: undefined });
  return row;
}

/** @param {string} key @param {{address?: string, size: number}} range @param {Context} context @returns {Row} */
export const paddingRow = (key, { address, size }, context) => ({
  key,
  label: `padding, ${counted(size, 'byte')}`,
  style: 'padding',
  address,
  size,
  margin: '',
  details: () => [`Unused bytes at ${address}, which keep other things aligned`],
  choices: () => (address ? memoryChoices(context, 'padding', { address, size }) : []),
});
