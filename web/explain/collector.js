// The stages of a Java garbage collection.
/** @import { Step } from '../types/explain.js' */
/** @import { JavaCollection, JavaPicture } from '../types/java.js' */
import { counted } from '../ui/wording.js';
import { sentence } from './grammar.js';
import { isTold, objectWords } from './things.js';

/** @param {JavaCollection} collection */
function startWords({ kind, cause, wanted }) {
  const reason = {
    allocation: `There is no room for ${counted(wanted, 'more byte')}`,
    'old-full': 'Eden is full, and the old generation may not have room for its survivors',
    'system-gc': 'The program asked for a collection',
    forced: 'A collection is forced before each allocation',
  }[cause];
  const plan =
    kind === 'young' ? 'copies what is reachable out of eden' : 'marks all that is reachable';
  return `${reason}. Every thread stops, and a ${kind} collection ${plan}, starting from the stacks and static fields.`;
}

/** Such as "The Node with key 3 is". @param {Step} step @param {JavaCollection} collection */
function subjectOf(step, { count, object: id = '' }) {
  const object = count === 1 ? step.model.entities.get(id) : undefined;
  if (object && (isTold(object) || object.isAtom)) return `${objectWords(step, object)} is`;
  return `${counted(count, 'more object')} ${count === 1 ? 'is' : 'are'}`;
}

/** Without spaces, addresses or sizes. @param {Step} step @param {JavaCollection} collection */
function plainWords(step, collection) {
  const kept = sentence(`${subjectOf(step, collection)} reachable, and will be kept`);
  return {
    start: 'The program pauses, and the garbage collector looks for what it can still reach.',
    copy: kept,
    mark: kept,
    plan: 'Whatever the collector did not reach is garbage.',
    done: 'The collection is over, and the program goes on.',
  }[collection.phase];
}

/** @param {Step} step @param {JavaPicture} java @param {JavaCollection} collection */
export function collectionWords(step, java, collection) {
  if (step.level === 'boxes') return plainWords(step, collection);
  const { phase, count, object: id, survivors, survivingBytes, usedBefore } = collection;
  const subject = subjectOf(step, collection);
  const space = java.spaces.find(({ objects }) =>
    objects.some((object) => object.id === id && !object.forwardedTo),
  )?.name;
  const freed = usedBefore - java.spaces.reduce((sum, { used }) => sum + used, 0);
  const place = count === 1 && space ? ` to ${space === 'old' ? 'the old generation' : space}` : '';
  return sentence(
    {
      start: startWords(collection),
      copy: `${subject} reachable, and copied${place}. What is left behind holds the new address, so that every reference can follow.`,
      mark: `${subject} reachable, and marked.`,
      plan: 'Whatever is not marked is garbage. Each marked object gets a new address, with no gaps between them.',
      done: `The collection freed ${freed > 0 ? counted(freed, 'byte') : 'nothing'}; ${counted(survivors, 'object')} (${counted(survivingBytes, 'byte')}) survived.${collection.kind === 'young' ? ' Eden is empty again.' : ''}`,
    }[phase],
  );
}
