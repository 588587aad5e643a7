// The variables that a call uses as indices, each with the sequence that it indexes.
/** @import { Call, Cursor, Entity, Model } from '../types/model.js' */
/** @import { Path } from './source/subscripts.js' */
import { elementAt, fieldsOf, wholeTarget } from './entities.js';
import { subscriptsAround } from './source/subscripts.js';

/** @param {Entity | undefined} entity */
const followed = (entity) =>
  entity?.pointer ? (entity.pointer.state === 'live' ? wholeTarget(entity) : undefined) : entity;

/** @param {Entity | undefined} record @param {string} name */
function fieldOf(record, name) {
  const holder = followed(record);
  const first = holder?.shape === 'sequence' ? holder.parts[0] : holder;
  return first?.shape === 'record'
    ? fieldsOf(first).find((field) => field.name === name)
    : undefined;
}

/** What can be named in one call. */
class Scope {
  #model;
  #call;

  /** @param {Model} model @param {Call} call */
  constructor(model, call) {
    this.#model = model;
    this.#call = call;
  }

  /** @param {string} name */
  #variable(name) {
    const { variables } = this.#call;
    const local = (/** @type {string} */ wanted) =>
      variables.findLast((each) => each.name === wanted && !each.value?.shadowed);
    return (
      local(name) ??
      fieldOf(local('this'), name) ??
      this.#model.globals.find((each) => each.name === name)
    );
  }

  /** @param {Path} path @returns {Entity | undefined} */
  find([first, ...rest]) {
    let entity = typeof first === 'string' ? this.#variable(first) : undefined;
    for (const step of rest) {
      if (typeof step === 'string') entity = fieldOf(entity, step);
      else {
        const [start, index] = [startOf(entity), this.number(step)];
        entity = start && index !== undefined ? elementAt(start, index) : undefined;
      }
    }
    return entity;
  }

  /** @param {string[]} path */
  number(path) {
    const variable = path.length > 0 ? this.find(path) : undefined;
    const isInteger = variable?.value?.kind === 'integer' && !variable.glyph;
    const number = isInteger && variable.state === 'live' ? Number(variable.text) : Number.NaN;
    return Number.isInteger(number) ? number : undefined;
  }
}

/**
 * The sequence whose element 0 is `entity[0]`. Through a pointer into the middle of one there is
 * none, since `i` would then stand under a cell with another number.
 * @param {Entity | undefined} entity
 */
function startOf(entity) {
  const target = followed(entity);
  const isDecayed = entity?.pointer && !entity.pointer.isReference && !target?.top.object;
  if (isDecayed && target === entity.pointer?.to && target?.parent?.shape === 'sequence')
    return target.index === 0 ? target.parent : undefined;
  return target?.shape === 'sequence' || target?.isString ? target : undefined;
}

/**
 * @param {Model} model
 * @param {Call} call
 * @param {string} source the text of the call's file
 * @returns {{cursors: Cursor[], indexed: Set<Entity>}} `indexed` has the sequences that the function
 *   subscripts, even while no cursor is in scope
 */
export function cursorsOf(model, call, source) {
  const scope = new Scope(model, call);
  /** @type {Map<string, Cursor>} */
  const cursors = new Map();
  /** @type {Set<Entity>} */
  const indexed = new Set();
  for (const subscript of subscriptsAround(source, call.line)) {
    const sequence = startOf(scope.find(subscript.sequence));
    if (!sequence) continue;
    indexed.add(sequence);
    const [variable, index] = [scope.find(subscript.index), scope.number(subscript.index)];
    if (!variable || index === undefined || index < 0) continue;
    const name = subscript.index[subscript.index.length - 1];
    cursors.set(`${variable.id} ${sequence.id}`, { variable, name, sequence, index });
  }
  return { cursors: [...cursors.values()], indexed };
}
