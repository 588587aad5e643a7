// A figure is something that the prose quotes, with an expression that reads it from the run.
import { runInNewContext } from 'node:vm';
import { hex } from '../../web/diagram/wording.js';
import { namedValues } from '../../web/explain/changes.js';
import { momentAt } from './recording.js';

/** @typedef {import('./recording.js').Moment} Moment */

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
);
/** @type {Record<string, number>} */
const UNITS = { KiB: 2 ** 10, MiB: 2 ** 20 };

/** The names that an expression can use. @param {Moment[]} moments @param {Moment} moment @returns {object} */
function scopeAt(moments, { snapshot, output, assembly }) {
  const variable = (/** @type {string} */ name) => {
    const tops = [...snapshot.frames.flatMap((frame) => frame.variables), ...snapshot.globals];
    const parts = [...namedValues(snapshot).values()];
    const found =
      tops.find((each) => each.name === name) ?? parts.find((each) => each.name === name)?.value;
    if (!found) throw new Error(`there is no ${name} at step ${snapshot.step}`);
    return found;
  };
  const value = (/** @type {string} */ name) => variable(name).value;
  const chunk = (/** @type {string} */ name) =>
    snapshot.heap.chunks.find(({ data }) => data === value(name));
  const at = (/** @type {string | number} */ other) =>
    scopeAt(moments, momentAt(moments, String(other)));
  // As gcc -S writes it, with numbers in decimal.
  const listing = assembly.replace(/0x[0-9a-f]+/g, (digits) => String(Number(digits)));
  return { ...snapshot, output, assembly, listing, variable, value, chunk, at, hex };
}

/**
 * @param {Moment[]} moments
 * @param {string} probe `EXPRESSION @ WHEN`
 * @returns {{actual: unknown, step: number}}
 */
export function measure(moments, probe) {
  const [, expression, when] = /^(.*)@\s*(\S+)\s*$/s.exec(probe) ?? [];
  if (!when) throw new Error(`"${probe}" does not say when: end it with "@ LINE" or "@ end"`);
  const moment = momentAt(moments, when);
  return {
    actual: runInNewContext(expression, scopeAt(moments, moment)),
    step: moment.snapshot.step,
  };
}

/** @param {string} text Such as "0x21", "134,416", "132 KiB" or "seven". */
function numberIn(text) {
  const [, digits, unit] = /^(-?(?:0x[\da-f]+|[\d,.]+))(?: (KiB|MiB))?$/.exec(text) ?? [];
  if (digits) return Number(digits.replaceAll(',', '')) * (UNITS[unit] ?? 1);
  const index = NUMBER_WORDS.indexOf(text.toLowerCase());
  return index < 0 ? undefined : index;
}

/** A number must be equal. Other text must occur in what the run gave. @param {string} quoted @param {unknown} actual */
export function agrees(quoted, actual) {
  if (typeof actual !== 'string' && typeof actual !== 'number') return false;
  const text = quoted.replaceAll('`', '');
  const number = numberIn(text);
  if (number !== undefined) return actual !== '' && Number(actual) === number;
  if (text.startsWith('…')) return String(actual).endsWith(text.slice(1));
  const squeeze = (/** @type {string} */ words) => words.replace(/[ \t]+/g, ' ');
  return squeeze(String(actual)).includes(squeeze(text));
}
