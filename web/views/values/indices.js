// The names that stand at a sequence's elements: its cursors, and the pointers into it.
/** @import { Call, Cursor, Entity } from '../../types/model.js' */
/** @import { Sight } from '../../types/scene.js' */
/** @import { Plan } from './plan.js' */
import { cursorsOf } from '../../model/cursors.js';
import { currentStack } from '../../model/entities.js';

/**
 * Each sequence has the cursors of the innermost call that indexes it, so that a loop's `i` stays
 * while it calls `swap`.
 * @param {Sight} sight
 * @param {Set<Call>} repeated the outer calls of a recursion
 */
export function indicesIn({ model, sourceOf }, repeated) {
  /** @type {Map<Entity, Cursor[]>} */
  const cursors = new Map();
  /** @type {Set<Entity>} */
  const indexed = new Set();
  const calls = currentStack(model)?.calls ?? [];
  for (const call of [...calls].reverse().filter((each) => !repeated.has(each))) {
    const found = cursorsOf(model, call, sourceOf(call.file));
    for (const sequence of found.indexed) {
      if (indexed.has(sequence)) continue;
      indexed.add(sequence);
      cursors.set(
        sequence,
        found.cursors.filter((cursor) => cursor.sequence === sequence),
      );
    }
  }
  return { cursors, indexed };
}

/**
 * @param {Plan} plan
 * @param {Entity[]} sequences several if they are the rows of a grid
 * @returns {Map<number, string[]>} by index; a pointer past the end stands at the length
 */
export function marksOf({ indices, tags }, sequences) {
  /** @type {Map<number, string[]>} */
  const marks = new Map();
  const add = (/** @type {number} */ index, /** @type {string} */ name) => {
    const names = marks.get(index) ?? [];
    if (!names.includes(name)) marks.set(index, [...names, name]);
  };
  for (const sequence of sequences) {
    const length = sequence.length ?? Number.POSITIVE_INFINITY;
    for (const { index, name } of indices.cursors.get(sequence) ?? [])
      if (index < length) add(index, name);
    if (sequences.length > 1) continue;
    const { first, last } = (length > 0 && sequence.library?.ends) || {};
    if (first) add(0, `(${first})`);
    if (last) add(length - 1, `(${last})`);
    for (const { name, pointer } of tags.get(sequence) ?? [])
      if (pointer?.pastEnd) add(length, name);
    for (const element of sequence.parts) {
      for (const { name, pointer } of tags.get(element) ?? [])
        add((element.index ?? 0) + Number(pointer?.pastEnd ?? false), name);
    }
  }
  return marks;
}
