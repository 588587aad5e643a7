// A container that grew or shrank. Its contents are compared, since an insertion into a vector
// also shifts the elements after it, and a heap's are all reordered.
/** @import { Deed, Step } from '../types/explain.js' */
/** @import { Entity } from '../types/model.js' */
import { counted, grouped } from '../ui/wording.js';
import { joined } from './grammar.js';
import { nameWords, valueWords } from './things.js';

const MOST_NAMED = 2;

/** Equal for equal values. @param {Entity} entity @returns {string} */
function signatureOf({ key, pointer, value, text, parts }) {
  const target = (value?.container ?? value)?.target;
  const own = pointer ? (target?.id ?? target?.address) : text;
  return JSON.stringify([key && signatureOf(key), own, parts.map(signatureOf)]);
}

/** The elements that `others` has no equal for. @param {Entity[]} elements @param {Entity[]} others */
function beyond(elements, others) {
  /** @type {Map<string, number>} */
  const left = new Map();
  for (const signature of others.map(signatureOf))
    left.set(signature, (left.get(signature) ?? 0) + 1);
  return elements.filter((element) => {
    const signature = signatureOf(element);
    const count = left.get(signature) ?? 0;
    left.set(signature, count - 1);
    return count <= 0;
  });
}

/** @param {Step} step @param {Entity[]} elements */
function elementsWords(step, elements) {
  const count = elements.reduce((sum, { repeats }) => sum + (repeats ?? 1), 0);
  if (count > MOST_NAMED) return counted(count, 'element');
  const words = (/** @type {Entity} */ element) =>
    (element.key ? `${valueWords(step, element.key)} → ` : '') + valueWords(step, element);
  const all = joined(elements.map(words));
  // "v gained 5" would sound like a sum.
  const isBare = elements.every(({ key }) => !key) && /^-?\d/.test(all);
  return isBare ? `the element${elements.length > 1 ? 's' : ''} ${all}` : all;
}

/** @param {Entity} container */
const sizeOf = ({ length, parts }) => length ?? parts.length;

/** @param {Step} step @param {Entity} container @returns {Deed} */
export function resizingDeed(step, container) {
  const name = nameWords(step, container);
  const before = step.earlier?.entities.get(container.id);
  const isListed =
    before && [before, container].every((each) => each.parts.length === sizeOf(each));
  if (!isListed) {
    const size = grouped(sizeOf(container));
    return {
      active: `made the size of ${name} ${size}`,
      passive: `the size of ${name} is now ${size}`,
    };
  }
  const [added, removed] = [
    beyond(container.parts, before.parts),
    beyond(before.parts, container.parts),
  ];
  const isSequence = container.library?.kind !== 'optional' && container.shape !== 'record';
  if (isSequence && added.length > 0 && removed.length === 0) {
    const what = elementsWords(step, added);
    return { passive: `${name} gained ${what}` };
  }
  if (isSequence && removed.length > 0 && added.length === 0) {
    const what = elementsWords(
      { ...step, model: step.earlier ?? step.model, mentioned: [], actorScope: undefined },
      removed,
    );
    return { passive: `${name} lost ${what}` };
  }
  const now = valueWords(step, container);
  return { active: `set ${name} to ${now}`, passive: `${name} is now ${now}` };
}
