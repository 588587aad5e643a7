// Several deeds as one sentence, or as few as will do.
/** @import { Deed, Step } from '../types/explain.js' */
import { joined, sentence } from './grammar.js';

const MOST_DEEDS = 3;
// It leaves a line on a phone for a test, a call or a return.
const LONGEST = 100;

/** @param {string[]} parts */
const clauses = (parts) =>
  parts.length > 1 ? `${parts.slice(0, -1).join(', ')}, and ${parts.at(-1)}` : parts[0];

/** "set a to 1 and b to 2": a verb is not said twice running. @param {string[]} deeds */
function activeWords(deeds) {
  const verbs = deeds.map((deed) => /^(set|changed) /.exec(deed)?.[0]);
  if (verbs[0] && verbs.every((verb) => verb === verbs[0]))
    return verbs[0] + joined(deeds.map((deed) => deed.slice(verbs[0]?.length)));
  return clauses(deeds);
}

/** @param {Step} step @param {Deed[]} deeds @param {boolean} hasMore */
function someWords({ actor }, deeds, hasMore) {
  const actives = deeds.flatMap(({ active }) => active ?? []);
  const passives = deeds.map(({ passive }) => passive);
  const more = hasMore ? ', among other changes' : '';
  if (actor && actives.length === deeds.length)
    return `Line ${actor.line} ${activeWords(actives)}${more}.`;
  return sentence(`${actor ? `On line ${actor.line}, ` : ''}${clauses(passives)}${more}`);
}

/** @param {Step} step @param {Deed[]} deeds */
export function deedsWords(step, deeds) {
  for (let count = Math.min(deeds.length, MOST_DEEDS); count > 0; count--) {
    const words = someWords(step, deeds.slice(0, count), count < deeds.length);
    if (words.length <= LONGEST || count === 1) return words;
  }
  return '';
}
