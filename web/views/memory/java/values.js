// Rows for Java's values.
/** @import { Row } from '../../../types/rows.js' */
/** @import { SceneOptions } from '../../../types/scene.js' */
/** @import { View } from '../../../types/inspect-commands.js' */
/** @import { JavaObject, JavaPicture, JavaValue } from '../../../types/java.js' */

/**
 * @typedef {object} Context
 * @property {JavaPicture} java
 * @property {View} view
 * @property {boolean} boxes Without addresses, headers or spaces.
 * @property {ReadonlySet<string>} toggled
 * @property {Map<string, JavaObject>} objects All that are listed, by id.
 * @property {Set<string>} parts The ids of objects that only the library's objects use.
 */

/** @param {JavaPicture} java */
export function listedObjects({ spaces, library, threads }) {
  const scalars = threads.flatMap(({ frames }) => frames.flatMap((frame) => frame.scalars));
  const objects = [...[...spaces, library].flatMap((space) => space.objects), ...scalars];
  return new Map(objects.map((object) => [object.id, object]));
}

/**
 * A String's bytes, a list's array and their like, unless the reader has opened what holds them.
 * @param {JavaPicture} java @param {JavaValue[]} statics @param {ReadonlySet<string>} toggled
 */
export function libraryParts(java, statics, toggled) {
  const objects = [...listedObjects(java).values()];
  const isOwn = (/** @type {JavaObject} */ object) =>
    !object.library && object.length === undefined;
  /** @type {Set<string | undefined>} */
  const wanted = new Set(objects.filter((each) => isOwn(each) || each.text).map(({ id }) => id));
  const frames = java.threads.flatMap((thread) => thread.frames);
  const roots = [...frames.flatMap((frame) => [...frame.locals, ...frame.operands]), ...statics];
  for (const { target } of [...roots, ...java.threads.flatMap(({ thrown }) => thrown)])
    wanted.add(target?.id);
  wanted.add(java.collection?.object);
  const byId = new Map(objects.map((object) => [object.id, object]));
  for (const id of wanted) {
    const { fields = [], contents = [], library } = byId.get(id ?? '') ?? {};
    const shown = library && !toggled.has(id ?? '') ? contents : [...fields, ...contents];
    for (const { target } of shown) wanted.add(target?.id);
  }
  // An array that has become garbage is the program's, unless a library object holds it.
  const held = new Set(objects.flatMap(({ fields }) => fields.map(({ target }) => target?.id)));
  const isPart = (/** @type {JavaObject} */ { id, filler, reachable, forwardedTo }) =>
    !wanted.has(id) && !filler && !forwardedTo && (reachable || held.has(id));
  return new Set(objects.filter(isPart).map(({ id }) => id));
}

/** Such as "Point #3". The library's objects have no number. @param {string} type @param {string} id */
export const objectName = (type, id) => (id.startsWith('#') ? `${type} ${id}` : type);

/** A value in a few characters. @param {JavaValue} value */
export function valueWords({ target, text, value }) {
  if (!target) return value;
  const name = objectName(target.name ?? '', target.id ?? '');
  if (text === undefined) return name;
  return target.name === 'String' ? text : `${target.name} ${text}`;
}

/** @param {JavaValue} value @param {string} label @param {Context} context @returns {Row} */
export function valueRow(value, label, { objects }) {
  const { id, target, type, unset } = value;
  if (unset) return { key: id, label, value: 'not set', style: 'unset' };
  return {
    key: id,
    label,
    value: valueWords(value),
    pointer: target && objects.has(target.id ?? '') ? { key: target.id } : undefined,
    details: () => [target ? `${type}: a reference to ${target.address}` : type],
  };
}

/** @param {JavaValue} value */
export const declaration = ({ type, name }) => `${type} ${name}`;
