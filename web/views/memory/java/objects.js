// An object as a block: its heading, header and fields.
/** @import { Block, Row } from '../../../types/rows.js' */
/** @import { JavaObject } from '../../../types/java.js' */
/** @import { Context } from './values.js' */
import { counted, shortAddress } from '../../../ui/wording.js';
import { declaration, objectName, valueRow } from './values.js';

const HEADER_BYTES = 12;
const ELEMENTS_OFFSET = 16;
const MORE_ELEMENTS = 48;

/** @param {JavaObject} object @param {Context} context */
function stateWords(object, { java }) {
  if (object.forwardedTo) return `copied to ${shortAddress(object.forwardedTo)}`;
  if (object.movedFrom) return `moved from ${shortAddress(object.movedFrom)}`;
  if (object.movesTo) return `goes to ${shortAddress(object.movesTo)}`;
  if (object.marked) return 'marked';
  if (!object.reachable) return 'unreachable';
  const owner = java.threads.find(({ thread }) => thread === object.lockedBy);
  if (owner) return `locked by ${owner.name}`;
  return object.interned ? 'string pool' : undefined;
}

/** @param {JavaObject} object */
const isDead = (object) => !object.reachable || Boolean(object.forwardedTo);

/** @param {JavaObject} object @param {Context} context @returns {Row} */
function heading(object, context) {
  const { id, address, size, length, text, age } = object;
  const type = length === undefined ? object.class : object.class.replace('[]', `[${length}]`);
  const note = stateWords(object, context);
  return {
    key: id,
    label: [objectName(type, id.split(' ')[0]), text].filter(Boolean).join(' '),
    value: context.boxes || note ? undefined : `${size} B${age ? `, age ${age}` : ''}`,
    note,
    style: isDead(object) ? 'dead-heading' : 'used-heading',
    address,
    mark: context.java.collection?.object === id ? 'chosen' : undefined,
    details: () => [`${counted(size, 'byte')} at ${address}`],
  };
}

/** @param {JavaObject} object @returns {Row[]} */
function headerRows({ id, mark, length, class: type }) {
  const details = () => [
    'The mark word (8 bytes) holds the lock bits, the age and the identity hash.',
    `The class pointer (4 bytes) says that this is a ${type}.`,
  ];
  /** @type {Row[]} */
  const rows = [
    {
      key: `${id}/header`,
      label: 'header',
      value: `mark ${mark}, class`,
      margin: '+0',
      style: 'muted',
      details,
    },
  ];
  if (length === undefined) return rows;
  const margin = `+${HEADER_BYTES}`;
  return [
    ...rows,
    { key: `${id}/length`, label: 'length', value: `${length}`, margin, style: 'muted' },
  ];
}

/** @param {JavaObject} object @param {number} shown @param {number} total @returns {Row[]} */
function foldRows({ id }, shown, total) {
  if (shown >= total) return [];
  const view = { open: { [id]: { from: 0, count: shown + MORE_ELEMENTS } } };
  /** @type {Row['choices']} */
  const choices = () => [{ label: 'Show more', action: { kind: 'view', view } }];
  return [
    { key: `${id}/more`, label: `… ${total - shown} more`, style: 'fold', choices, direct: true },
  ];
}

/** @param {JavaObject} object @param {Context} context @returns {Row[]} */
export function fieldRows(object, context) {
  const { fields, length } = object;
  const rows = fields.map((field) => ({
    ...valueRow(field, length === undefined ? declaration(field) : field.name, context),
    margin: `+${field.offset}`,
  }));
  return [...rows, ...foldRows(object, fields.length, length ?? 0)];
}

/** @param {JavaObject} object @returns {Row[]} */
function paddingRows({ id, fields, size, length }) {
  if (fields.length < (length ?? 0)) return [];
  const start = length === undefined ? HEADER_BYTES : ELEMENTS_OFFSET;
  const spare = fields.reduce((left, field) => left - field.size, size - start);
  if (spare === 0) return [];
  return [
    { key: `${id}/padding`, label: `${counted(spare, 'byte')} of padding`, style: 'padding' },
  ];
}

/** A library object shows what it holds, and its own fields on demand. @param {JavaObject} object @param {Context} context */
function bodyRows(object, context) {
  const { contents = [], count = 0, library, fields, forwardedTo, id } = object;
  const held = contents.map((element) => valueRow(element, element.name, context));
  const summary = [...held, ...foldRows(object, held.length, count)];
  if (forwardedTo || (object.length === 0 && !id.startsWith('#'))) return [];
  // While objects move, only their references are drawn, so that the spaces fit on the screen.
  if (context.java.collection && !library)
    return fieldRows(object, context).filter(({ pointer }) => pointer);
  if (library && (fields.length === 0 || !context.toggled.has(id))) return summary;
  if (context.boxes) return [...fieldRows(object, context), ...summary];
  return [...headerRows(object), ...fieldRows(object, context), ...paddingRows(object), ...summary];
}

/** @param {JavaObject} object @param {Context} context @returns {Block} */
export function objectBlock(object, context) {
  const { id, address, size } = object;
  if (object.filler) {
    const details = () => [
      'A dummy int array, which plugs what was left of a TLAB when it was given up.',
    ];
    return {
      rows: [{ key: id, label: 'filler', value: `${size} B`, style: 'dead', address, details }],
    };
  }
  const top = heading(object, context);
  if (object.library && object.fields.length > 0) {
    const label = context.toggled.has(id) ? 'Hide its fields' : 'Show its fields';
    top.choices = () => [{ label, action: { kind: 'toggle', key: id } }];
  }
  const body = bodyRows(object, context);
  /** @type {(row: Row) => Row} */
  const fade = (row) =>
    row.style === 'fold' || row.style === 'padding' ? row : { ...row, style: 'dead' };
  return { type: object.class, rows: [top, ...(isDead(object) ? body.map(fade) : body)] };
}
