// Which objects are the program's, and which only the library uses.
/** @import { JavaObject } from '../../../types/java.js' */
/** @import { JavaContext } from '../../../types/rows.js' */
import { isHeldAtom } from '../context.js';

/** The ids of the objects that Addresses draws. @param {JavaContext} context */
export function ownObjects({ objects, model, pointedAt, isOpened }) {
  const held = new Set(
    [...model.entities.values()].filter(isHeldAtom).map(({ pointer }) => pointer?.to?.id),
  );
  const isOwn = (/** @type {JavaObject} */ { id, internal, filler, forwardedTo, owner = '' }) =>
    !filler &&
    !forwardedTo &&
    (pointedAt.has(id) || isOpened(owner) || !(internal || held.has(id)));
  return new Set([...objects.values()].filter(isOwn).map(({ id }) => id));
}

/**
 * What Machine folds: a String's bytes, a list's array and their like, unless the reader has opened
 * what holds them.
 * @param {JavaContext} context
 */
export function libraryParts({ java, snapshot, objects: byId, isOpened }) {
  const objects = [...byId.values()];
  const isWanted = (/** @type {JavaObject} */ { library, length, text, owner = '' }) =>
    (!library && length === undefined) || text || isOpened(owner);
  /** @type {Set<string | undefined>} */
  const wanted = new Set(objects.filter(isWanted).map(({ id }) => id));
  const frames = java.threads.flatMap((thread) => thread.frames);
  const roots = [
    ...frames.flatMap((frame) => [...frame.locals, ...frame.operands]),
    ...snapshot.globals,
    ...java.threads.flatMap(({ thrown }) => thrown),
  ];
  for (const { target } of roots) wanted.add(target?.id);
  wanted.add(java.collection?.object);
  for (const id of wanted) {
    const { fields = [], contents = [], container, library } = byId.get(id ?? '') ?? {};
    const held = container?.elements ?? contents;
    for (const { target, key } of library && !isOpened(id ?? '') ? held : [...fields, ...held])
      wanted.add(target?.id).add(key?.target?.id);
  }
  // An array that has become garbage is the program's, unless a library object holds it.
  const held = new Set(objects.flatMap(({ fields }) => fields.map(({ target }) => target?.id)));
  const isPart = (/** @type {JavaObject} */ { id, filler, reachable, forwardedTo }) =>
    !wanted.has(id) && !filler && !forwardedTo && (reachable || held.has(id));
  return new Set(objects.filter(isPart).map(({ id }) => id));
}
