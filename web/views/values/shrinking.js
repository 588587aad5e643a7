// Which calls are drawn as one line.
/** @import { Call } from '../../types/model.js' */
/** @import { Sight } from '../../types/scene.js' */

// A short recursion is drawn whole, since seeing each call's own variables is its lesson.
const MOST_WHOLE_CALLS = 5;

/** @param {Call} call */
export const shrinkKey = ({ id }) => `call:${id}`;

/**
 * The outer calls of a deep recursion; in a crowded picture, all but the running call and the first.
 * @param {Sight} sight
 * @param {boolean} isCrowded
 * @returns {Set<Call>}
 */
export function shrunkCalls({ model, toggled }, isCrowded) {
  const shrunk = model.stacks.flatMap(({ calls }) =>
    calls.filter((call, depth) => {
      const inner = calls.slice(depth + 1);
      const isRepeated = inner.some(({ name }) => name === call.name);
      const isOuter = isCrowded
        ? inner.length > 0 && (depth > 0 || isRepeated)
        : inner.length > 1 && isRepeated && calls.length > MOST_WHOLE_CALLS;
      return isOuter !== toggled.has(shrinkKey(call));
    }),
  );
  return new Set(shrunk);
}
