// The diff's changes as deeds. Many changes inside one thing are told as one.
/** @import { Deed, Step } from '../types/explain.js' */
/** @import { Change, Entity } from '../types/model.js' */
import { fieldsOf, wholeTarget } from '../model/entities.js';
import { counted } from '../ui/wording.js';
import { resizingDeed } from './containers.js';
import { joined, withArticle } from './grammar.js';
import {
  constantOf,
  hasValue,
  isTemporary,
  isTold,
  kindOf,
  literalOf,
  nameWords,
  referenceTo,
  targetWords,
  valueWords,
} from './things.js';

const MOST_SINGLY = 2;
const MOST_IN_A_ROW = 6;

/** An entity and what holds it, from the inside out. @param {Entity} entity @returns {Entity[]} */
const holdersOf = (entity) => [entity, ...(entity.parent ? holdersOf(entity.parent) : [])];

/** @param {string} name @param {string} value @returns {Deed} */
const setting = (name, value) => ({
  active: `set ${name} to ${value}`,
  passive: `${name} is now ${value}`,
});

/** Such as ["point", "at the node with value 3"]. @param {Step} step @param {Entity} entity */
function aimOf(step, entity) {
  const refers = entity.pointer?.isReference || !step.model.language.hasBytes;
  const words = targetWords(step, entity);
  const target = words === step.justNamed ? 'it' : words;
  return refers ? ['refer', `to ${target}`] : ['point', `at ${target}`];
}

/** @param {Step} step @param {Entity} entity @param {string} name @returns {Deed} */
function aiming(step, entity, name) {
  const [verb, target] = aimOf(step, entity);
  const subject = name === 'a' && verb === 'point' ? 'the pointer a' : name;
  return { active: `made ${subject} ${verb} ${target}`, passive: `${name} now ${verb}s ${target}` };
}

/** @param {Step} step @param {Entity} entity @param {string} name @returns {Deed} */
function rewriting(step, entity, name) {
  if (entity.pointer && !literalOf(step, entity)) {
    const [verb, target] = aimOf(step, entity);
    const still = `still ${verb}s ${target}`;
    return { active: `wrote to ${name}, which ${still}`, passive: `${name} ${still}` };
  }
  const value = valueWords(step, entity);
  return {
    active: `wrote ${value} over ${value} in ${name}`,
    passive: `in ${name}, ${value} was written over ${value}`,
  };
}

/** @param {Step} step @param {Change} change @returns {Deed} */
function singleDeed(step, { entity, before, kind }) {
  const name = nameWords(step, entity);
  if (entity.library && !entity.pointer && !before) return building(step, entity, name);
  if (kind === 'rewritten') return rewriting(step, entity, name);
  if (entity.pointer && !literalOf(step, entity)) return aiming(step, entity, name);
  const now = valueWords(step, entity);
  const isPlain =
    before &&
    hasValue(before) &&
    (!before.pointer || (literalOf(step, before) && !before.pointer.isReference));
  const was = isPlain ? valueWords(step, before) : now;
  if (was === now) return setting(name, now);
  const change = `from ${was} to ${now}`;
  return { active: `changed ${name} ${change}`, passive: `${name} changed ${change}` };
}

/** A container that has just come to be. @param {Step} step @param {Entity} entity @param {string} name @returns {Deed} */
function building(step, entity, name) {
  const { library, length, parts, shape } = entity;
  const isEmpty = shape !== 'scalar' && !length && parts.length === 0;
  if (!library || (!isEmpty && library.kind !== 'opaque'))
    return setting(name, valueWords(step, entity));
  const kind = withArticle(isEmpty ? `empty ${library.name}` : entity.type);
  return { active: `created ${name}, ${kind}`, passive: `${name} is now ${kind}` };
}

/** @param {Entity} entity @param {Set<Entity>} changed @returns {boolean} */
function isAllChanged(entity, changed) {
  const parts = entity.shape === 'record' ? fieldsOf(entity) : entity.parts;
  return (
    changed.has(entity) || (parts.length > 0 && parts.every((part) => isAllChanged(part, changed)))
  );
}

/** Whether it is the heap object of a C++ constructor that has just returned. @param {Step} step @param {Entity} holder */
const isJustBuilt = ({ diff }, holder) =>
  holder === holder.top &&
  holder.home === 'heap' &&
  diff.returned.some(
    ({ name, variables }) =>
      /\b(\w+)(<.*>)?::\1$/.test(name) && variables[0]?.pointer?.to?.top.id === holder.id,
  );

/** @param {Step} step @param {Change[]} changes within one variable or object @returns {Deed[]} */
function groupDeeds(step, changes) {
  const entities = changes.map(({ entity }) => entity);
  const count = entities.reduce((sum, { repeats }) => sum + (repeats ?? 1), 0);
  const holder = holdersOf(entities[0]).find(
    (each) => !each.repeats && entities.every((entity) => holdersOf(entity).includes(each)),
  );
  const isText = holder?.isString && holder.text && count > 1;
  const isWhole = holder && count > 1 && isAllChanged(holder, new Set(entities));
  if (isWhole && isJustBuilt(step, holder))
    return [{ passive: `the new ${kindOf(step, holder)} holds ${valueWords(step, holder)}` }];
  const hasPointers = entities.some(
    (entity) => entity.pointer && !literalOf(step, entity) && !constantOf(entity),
  );
  const isFew = count === changes.length && count <= MOST_SINGLY;
  const isFirstValue = isWhole && !hasPointers && changes.every(({ before }) => !before);
  if (!holder || (isFew && !isText && !isFirstValue))
    return changes.map((change) => singleDeed(step, change));
  const name = nameWords(step, holder);
  if (isText || (isWhole && !hasPointers && !holder.isUnion) || (holder.library && !hasPointers))
    return [setting(name, valueWords(step, holder))];
  const isFlat = entities.every(({ parent }) => parent === holder);
  const [{ index: first = -1 }] = entities;
  const isRow =
    isFlat && entities.every(({ index, repeats }, at) => index === first + at && !repeats);
  if (isRow && !hasPointers && count <= MOST_IN_A_ROW) {
    const values = joined(entities.map((entity) => valueWords(step, entity, 1)));
    const what = `elements ${first} to ${first + count - 1} of ${name}`;
    return [{ active: `wrote ${values} in ${what}`, passive: `the ${what} are now ${values}` }];
  }
  const noun = !isFlat ? 'value' : holder.shape === 'record' ? 'field' : 'element';
  const what = `${counted(count, noun)} of ${name}`;
  return [{ active: `wrote to ${what}`, passive: `${what} were written` }];
}

/** What the library does to its own objects around a destructor is no news. @param {Step['diff']} diff */
const isDestroying = ({ called, returned }) =>
  [...called, ...returned].some(({ name }) => name.includes('~'));

/** Whether it is only a side of something else that the step did. @param {Step} step @param {Change} change */
function isIncidental({ diff, model, earlier, tokens, isWithinLine }, { entity, before, kind }) {
  // A snapshot marks the stores of its whole line, not those of one instruction.
  if (kind === 'rewritten' && isWithinLine) return true;
  // An object takes its base class's type while it is destroyed, and its ids pass to other fields.
  if (before && (before.type !== entity.type || entity.library?.kind === 'opaque')) return true;
  if (isDestroying(diff) && holdersOf(entity).some(({ library }) => library)) return true;
  if (isTemporary(entity)) {
    const reference = referenceTo(model, entity);
    const isNew = !earlier?.entities.has(entity.top.id);
    const isBound = diff.changes.some((each) => each.entity === reference && each.kind === 'set');
    if (isNew || isBound) return true;
  }
  // Each turn binds it to the same temporary, whose own change is the news.
  const { isReference, to } = entity.pointer ?? {};
  if (kind === 'rewritten' && isReference && to && isTemporary(to)) return true;
  const member = holdersOf(entity).find(({ parent }) => parent?.isUnion);
  const isNamed = (/** @type {Entity} */ { name }) =>
    tokens.some(({ text }, at) => text === name && /^(\.|->)$/.test(tokens[at - 1]?.text));
  return Boolean(member && !isNamed(member) && member.parent?.parts.some(isNamed));
}

/** The changes that a reader would look for. @param {Step} step */
export const changesToTell = (step) =>
  step.diff.changes.filter(
    (change) => isTold(change.entity) && hasValue(change.entity) && !isIncidental(step, change),
  );

/** The outermost containers that gained or lost elements. @param {Step} step @param {Change[]} changes */
function resizedBy({ diff }, changes) {
  const all = new Set([
    ...changes.flatMap(({ kind, entity }) => (kind === 'added' && entity.parent) || []),
    ...(isDestroying(diff) ? [] : diff.removed.map(({ from }) => from).filter(isTold)),
  ]);
  return [...all].filter(
    (each) => !holdersOf(each).some((outer) => outer !== each && all.has(outer)),
  );
}

/** @param {Step} step @param {Change[]} changes @returns {Deed[]} */
export function writeDeeds(step, changes) {
  const resized = resizedBy(step, changes);
  const others = changes.filter(
    ({ entity }) => !holdersOf(entity).some((holder) => resized.includes(holder)),
  );
  const isNews = resized.length > 0 || others.some(({ kind }) => kind !== 'rewritten');
  /** @type {Map<Entity, Change[]>} */
  const groups = new Map();
  for (const change of others) {
    const { top } = change.entity;
    if (!groups.has(top)) groups.set(top, []);
    groups.get(top)?.push(change);
  }
  const told = [...groups.values()].flatMap((group) => {
    const real = group.filter(({ kind }) => kind !== 'rewritten');
    if (isNews && real.length === 0) return [];
    return [real.length > 0 && real.length <= MOST_SINGLY ? real : group];
  });
  return [
    ...resized.map((container) => resizingDeed(step, container)),
    ...told.flatMap((group) => groupDeeds(step, group)),
  ];
}

/** The new objects that these changes name, as the target of a pointer. @param {Change[]} changes */
export const targetsOf = (changes) =>
  changes.flatMap(({ entity }) => wholeTarget(entity)?.top ?? []);
