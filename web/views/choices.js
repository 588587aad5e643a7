// What can be done with a value, at any level.
/** @import { Choice, Picture, Range, Sight } from '../types/scene.js' */

const OPENING = 'open:';

/** The toggle that shows a container as the library built it. @param {string} id */
export const openingKey = (id) => OPENING + id;

/** @param {ReadonlySet<string>} toggled */
export const openedIn = (toggled) =>
  [...toggled].filter((key) => key.startsWith(OPENING)).map((key) => key.slice(OPENING.length));

/** Turns a container into what the library built, or back. @param {Sight} sight @param {string} id @returns {Choice} */
export function openingChoice({ view, toggled }, id) {
  const key = openingKey(id);
  const open = { ...view.open, [id]: view.open?.[id] ?? { from: 0, count: 0 } };
  const label = toggled.has(key) ? 'Show only what it holds' : 'Show what the library built';
  return { label, action: { kind: 'toggle', key, view: { open } } };
}

/** What can be done with any bytes. @param {Picture} picture @param {string} name @param {Range} range @returns {Choice[]} */
export function memoryChoices({ watched }, name, { address, size }) {
  const isWatched = watched?.some((range) => range.address === address && range.size === size);
  const bytes = { name, address, size };
  return [
    { label: 'Go to the last write', action: { kind: 'last-write', ...bytes } },
    { label: isWatched ? 'Stop watching' : 'Watch', action: { kind: 'watch', ...bytes } },
    { label: 'Show as bytes', action: { kind: 'bytes', ...bytes } },
  ];
}
