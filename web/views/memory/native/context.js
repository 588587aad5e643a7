// What all the rows of one picture of a C program share.
/** @import { Row } from '../../../types/rows.js' */
/** @import { Choice, Picture, Range, SceneOptions } from '../../../types/scene.js' */
/** @import { Address, Snapshot } from '../../../types/snapshot.js' */

import { shortAddress } from '../../../ui/wording.js';
import { NARROWEST_COLUMN } from '../layout.js';

/**
 * @typedef {Picture & {
 *   boxes: boolean,
 *   narrow: boolean,
 *   word: number,
 *   short(address: Address): string,
 *   isOpen(key: string, byDefault: boolean): boolean,
 * }} Context
 */

/** Four digits tell addresses apart until the stack or heap spans 64 KiB. @param {Snapshot} snapshot */
function digitsNeeded({ frames, heap }) {
  const spans = [
    frames.flatMap(({ base, size }) => [Number(base), Number(base) - size]),
    heap.chunks.map(({ address }) => Number(address)),
  ].map((addresses) => Math.abs(addresses[addresses.length - 1] - addresses[0]));
  return spans.some((span) => span >= 0x10000) ? 6 : 4;
}

/** @param {Picture} picture @param {SceneOptions} options @returns {Context} */
export function makeContext(picture, { mode, toggled, width }) {
  const digits = digitsNeeded(picture.snapshot);
  return {
    ...picture,
    boxes: mode === 'boxes',
    narrow: width < 2 * NARROWEST_COLUMN,
    word: picture.snapshot.architecture === 'i386' ? 4 : 8,
    short: (address) => shortAddress(address, digits),
    isOpen: (key, byDefault) => byDefault !== Boolean(toggled?.has(key)),
  };
}

/** @param {string} key @param {boolean} isOpen @returns {Choice} */
export const toggleChoice = (key, isOpen) => ({
  label: isOpen ? 'Fold' : 'Unfold',
  action: { kind: 'toggle', key },
});

/**
 * Stands for what the snapshot left out, and asks for it when chosen.
 * @param {string} key
 * @param {string} what
 * @param {import('../../../types/inspect-commands.js').View} view
 * @returns {Row}
 */
export const foldRow = (key, what, view) => ({
  key,
  label: `⋯ ${what}`,
  style: 'fold',
  direct: true,
  choices: () => [{ label: 'Unfold', action: { kind: 'view', view } }],
});
