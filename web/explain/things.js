// What sentences call a variable, a value, an object and a pointer's target.
/** @import { Step } from '../types/explain.js' */
/** @import { Entity, Model } from '../types/model.js' */
import { currentCall, fieldsOf, isGhost, isObject, wholeTarget } from '../model/entities.js';
import { nameOf, rootOf } from '../model/names.js';
import { counted, grouped } from '../ui/wording.js';
import { clipped, withArticle } from './grammar.js';

const LONGEST_NAME = 36;
const LONGEST_TEXT = 40;
const LONGEST_FUNCTION = 48;
const MOST_PARTS = 6;
// The line's own way to an object is preferred unless it takes about two links more.
const LONGEST_DETOUR = 12;

/** Whether the picture shows it without being asked to open anything. @param {Entity} entity */
export function isTold(entity) {
  /** @type {Entity | undefined} */
  let part = entity;
  for (; part; part = part.parent) if (part.isInner || part.role === 'machine') return false;
  return !entity.top.isInternal && !entity.top.isAtom;
}

/** @param {string} name as a frame has it */
export const functionWords = (name) =>
  clipped(name, LONGEST_FUNCTION)
    .replace(/\.<init>$/, "'s constructor")
    .replace(/\.<clinit>$/, "'s static initialiser")
    .replace(/\b(\w+)(<.*>)?::\1$/, "$1$2's constructor")
    .replace(/::~\w+$/, "'s destructor");

/** @param {Entity} entity */
export const hasValue = ({ state, value }) =>
  state !== 'unset' && state !== 'unbuilt' && state !== 'damaged' && !value?.value.startsWith('<');

/** @param {Step} step @param {Entity} entity @param {number} depth */
function partsWords(step, entity, depth) {
  const parts = entity.shape === 'record' ? fieldsOf(entity) : entity.parts;
  if (entity.library?.kind === 'optional')
    return parts[0] ? valueWords(step, parts[0], depth) : 'empty';
  /** @type {string[]} */
  const shown = [];
  for (const part of parts) {
    const isNext = entity.shape === 'record' || (part.index ?? shown.length) === shown.length;
    const key = part.key ? `${valueWords(step, part.key, depth + 1)} → ` : '';
    const words = key + valueWords(step, part, depth + 1);
    for (let i = 0; isNext && i < (part.repeats ?? 1); i++) {
      const isFull = shown.length === MOST_PARTS || shown.join(', ').length > LONGEST_TEXT;
      if (isFull) return `{${shown.join(', ')}, …}`;
      shown.push(words);
    }
  }
  const length = entity.shape === 'record' ? parts.length : (entity.length ?? parts.length);
  return `{${[...shown, ...(shown.length < length ? ['…'] : [])].join(', ')}}`;
}

/** A value on its own, such as `3`, `"ann"` or `{1, 2}`. @param {Step} step @param {Entity} entity @returns {string} */
export function valueWords(step, entity, depth = 0) {
  const { pointer, text, shape, library } = entity;
  if (!hasValue(entity)) return '?';
  if (pointer) {
    const literal = literalOf(step, entity);
    return literal ?? (depth > 0 ? '…' : targetWords(step, entity));
  }
  if (library?.kind === 'opaque' && !entity.isAtom) return withArticle(entity.type);
  if (text || shape === 'scalar') return clipped(text, LONGEST_TEXT);
  return depth > 1 ? '…' : partsWords(step, entity, depth);
}

/** A pointer that is told as a value: none, or one of Java's strings or boxes. @param {Step} step @param {Entity} entity */
export function literalOf({ model }, { pointer }) {
  if (pointer?.state === 'null') return model.language.nothing;
  const isManaged = !model.language.hasBytes;
  const text = pointer?.to?.isAtom ? pointer.to.text : isManaged && !pointer?.to && pointer?.words;
  return text ? clipped(text, LONGEST_TEXT) : undefined;
}

/** The first field, if it is a plain value: the picture labels a node with it. @param {Step} step @param {Entity} record */
function labelOf(step, record) {
  const field = fieldsOf(record).find(
    (each) => !each.isLink && !each.parts.some(({ isLink }) => isLink),
  );
  if (!field || !hasValue(field) || field.library?.kind === 'opaque') return '';
  const text = field.pointer ? (literalOf(step, field) ?? field.value?.text) : field.text;
  return text ? ` with ${field.name} ${clipped(text, LONGEST_TEXT)}` : '';
}

/** Such as "node" or "array of 12 int". @param {Step} step @param {Entity} object */
export function kindOf({ level }, { type, shape, length, library, value, chunk }) {
  if (value?.kind === 'bytes')
    return level === 'boxes' ? 'block' : `${grouped(chunk?.requested ?? value.size)}-byte block`;
  if (shape !== 'sequence' || library || length === undefined) return library?.name ?? type;
  return `array of ${grouped(length)} ${type.replace(/ ?\[\d*\]/, '').replace('(*)', '*')}`;
}

/** Such as "the node with value 3", or "a new node". @param {Step} step @param {Entity} object */
export function objectWords(step, object) {
  if (object.isAtom || (object.isString && object.home === 'data' && object.text))
    return clipped(object.text, LONGEST_TEXT);
  const label = object.shape === 'record' && !object.library ? labelOf(step, object) : '';
  const words = kindOf(step, object) + label;
  if (step.diff.born.includes(object)) return `a new ${words}`;
  const isLike = (/** @type {Entity} */ other) =>
    other.id !== object.id && other.type === object.type && !isGhost(other);
  return label || !step.model.objects.some(isLike) ? `the ${words}` : withArticle(words);
}

/** " at …92a0", at the levels that have addresses. @param {Step} step @param {string | undefined} address */
export const atWords = ({ level, short, model }, address) =>
  level === 'boxes' || !address || !model.language.hasBytes ? '' : ` at ${short(address)}`;

/** "main's ", for a variable that the running call cannot see. @param {Model} model @param {Entity} variable */
function ownerWords(model, { call, value }) {
  const running = currentCall(model);
  if (!call || call === running) return value?.shadowed ? 'the outer ' : '';
  const stack = model.stacks.find(({ calls }) => calls.includes(call));
  if (!stack?.isCurrent) return `${stack?.name}'s `;
  const isAlone = stack.calls.filter(({ name }) => name === call.name).length === 1;
  const name = call.name.replace(/^(?!.*<).*(::|\.)/, '');
  if (isAlone) return `${name}'s `;
  return call === stack.calls.at(-2) ? "the caller's " : `an outer ${name}'s `;
}

/** As the program would write it, such as `p->next` or `main's a[3]`. @param {Step} step @param {Entity} entity @returns {string} */
export function nameWords(step, entity) {
  const { model, mentioned } = step;
  const [nearest, written] = [nameOf(model, entity), nameOf(model, entity, mentioned)];
  const first = written.length <= nearest.length + LONGEST_DETOUR ? mentioned : undefined;
  const name = first ? written : nearest;
  const root = rootOf(model, entity, first);
  const owner = root && ownerWords(model, root);
  const isClumsy = name.length > LONGEST_NAME || (owner && /^[*(]/.test(name));
  if (root && isTold(root) && !(isClumsy && isObject(entity.top))) return owner + name;
  const object = objectWords(step, entity.top);
  const inside = name.slice(nameOf(model, entity.top, first).replace(/^\*/, '').length);
  const part = inside.replace(/^(\.|->|'s )/, '');
  return entity === entity.top ? object : `${part} of ${object}`;
}

/** What a pointer means, without its address. @param {Step} step @param {Entity} entity */
function meaningOf(step, entity) {
  const { pointer, value } = entity;
  const to = wholeTarget(entity);
  const region = value?.target?.region;
  if (pointer?.state === 'wild') return 'an address where there is no memory';
  if (pointer?.state === 'code') return pointer.words ? `the function ${pointer.words}` : 'code';
  if (to && isGhost(to)) {
    if (to.state === 'returned') return 'a variable that is gone';
    return (value?.container ?? value)?.target?.removed
      ? 'an element that is gone'
      : 'freed memory';
  }
  if (pointer?.isReference && region === 'stack' && (!to || pointer.pastEnd))
    return 'a temporary value';
  if (to && pointer?.pastEnd)
    return `the end of ${nameWords(step, to.index === undefined ? to : (to.parent ?? to))}`;
  if (to?.top.home === 'data' && value?.text) return clipped(value.text, LONGEST_TEXT);
  if (to && (isTold(to) || to.isAtom))
    return isObject(to) ? objectWords(step, to) : nameWords(step, to);
  if (value?.text) return clipped(value.text, LONGEST_TEXT);
  if (!to && /^[a-z]\w*$/i.test(pointer?.words ?? '')) return pointer?.words ?? '';
  if (to?.top.chunk || to?.top.object) return 'something that the library keeps';
  if (region === 'mapping') return 'mapped memory';
  return step.model.language.hasBytes ? 'memory that is not drawn' : 'an object that is not drawn';
}

/** @param {Step} step @param {Entity} entity a pointer that is not null @returns {string} */
export function targetWords(step, entity) {
  const meaning = meaningOf(step, entity);
  const target = (entity.value?.container ?? entity.value)?.target;
  if (!atWords(step, target?.address) || !target) return meaning;
  if (target.region === 'unmapped') return `${target.address}, where nothing is mapped`;
  const isMapped = target.region === 'mapping' || entity.pointer?.to?.top.chunk?.state === 'mmap';
  if (isMapped && entity.pointer?.to)
    return `${meaning} (${step.short(target.address)}, in a mapping)`;
  return `${meaning} (${step.short(target.address)})`;
}

/** Such as "3 nodes" or "3 objects". @param {Step} step @param {Entity[]} objects */
export function severalWords(step, objects) {
  const noun = step.model.language.hasBytes ? 'block' : 'object';
  const [{ type, shape }] = objects;
  const isAlike = shape === 'record' && objects.every((each) => each.type === type);
  return counted(objects.length, isAlike ? `${kindOf(step, objects[0])} ${noun}` : noun);
}
