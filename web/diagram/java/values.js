// Rows for Java's values.
/** @import { Row, SceneOptions } from '../../types/diagram.js' */
/** @import { View } from '../../types/inspect-commands.js' */
/** @import { JavaObject, JavaPicture, JavaValue } from '../../types/java.js' */

/**
 * @typedef {object} Context
 * @property {JavaPicture} java
 * @property {View} view
 * @property {boolean} boxes Without addresses, headers or spaces.
 * @property {ReadonlySet<string>} toggled
 * @property {Map<string, JavaObject>} objects All that are listed, by id.
 */

/** @param {JavaPicture} java */
export function listedObjects({ spaces, library, threads }) {
  const scalars = threads.flatMap(({ frames }) => frames.flatMap((frame) => frame.scalars));
  const objects = [...[...spaces, library].flatMap((space) => space.objects), ...scalars];
  return new Map(objects.map((object) => [object.id, object]));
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
    details: [target ? `${type}: a reference to ${target.address}` : type],
  };
}

/** @param {JavaValue} value */
export const declaration = ({ type, name }) => `${type} ${name}`;
