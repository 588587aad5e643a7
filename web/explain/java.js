// One or two plain sentences on what a step of a Java program did.
/** @import { JavaCollection, JavaEvent, JavaPicture, JavaValue } from '../types/java.js' */
/** @import { Snapshot } from '../types/snapshot.js' */

import { counted } from '../ui/wording.js';
import { listedObjects, objectName, valueWords } from '../views/memory/java/values.js';

const MOST_CHANGES = 2;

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

/** @param {JavaCollection} collection @param {JavaPicture} java */
function collectionWords(collection, java) {
  const { phase, count, object: id = '', survivors, survivingBytes, usedBefore } = collection;
  const object = listedObjects(java).get(id);
  const name =
    count === 1 && object
      ? `${objectName(object.class, id)} is`
      : `${counted(count, 'more object')} ${count === 1 ? 'is' : 'are'}`;
  const space = java.spaces.find(({ objects }) => object && objects.includes(object))?.name;
  const freed = usedBefore - java.spaces.reduce((sum, { used }) => sum + used, 0);
  const place = count === 1 && space ? ` to ${space === 'old' ? 'the old generation' : space}` : '';
  return {
    start: startWords(collection),
    copy: `${name} reachable, and copied${place}. What is left behind holds the new address, so that every reference can follow.`,
    mark: `${name} reachable, and marked.`,
    plan: 'Whatever is not marked is garbage. Each marked object gets a new address, with no gaps between them.',
    done: `The collection freed ${freed > 0 ? counted(freed, 'byte') : 'nothing'}; ${counted(survivors, 'object')} (${counted(survivingBytes, 'byte')}) survived.${collection.kind === 'young' ? ' Eden is empty again.' : ''}`,
  }[phase];
}

/** @param {JavaEvent[]} events @param {boolean} isWhole */
function allocationWords(events, isWhole) {
  const made = events.filter(({ kind }) => kind === 'allocate');
  const spared = events.find(({ kind }) => kind === 'eliminate');
  if (spared)
    return `The new ${spared.class} cannot escape, so its fields stay in the frame and nothing is allocated.`;
  if (made.length === 0) return '';
  const bytes = counted(
    made.reduce((sum, { size = 0 }) => sum + size, 0),
    'byte',
  );
  if (!isWhole) return 'Several objects are allocated in the heap.';
  const refill = events.some(({ kind }) => kind === 'filler')
    ? ' The old TLAB was too full: a filler plugs it.'
    : '';
  return made.length === 1
    ? `A new ${made[0].class} takes ${bytes} of the heap.${refill}`
    : `${made.length} new objects take ${bytes} of the heap.${refill}`;
}

/** @param {JavaEvent[]} events @param {Snapshot} snapshot */
function controlWords(events, { step }) {
  const event = events.filter(({ kind }) => /call|return|throw|catch|unwind/.test(kind)).at(-1);
  if (!event || step === 0) return '';
  if (event.kind === 'call')
    return `${event.function} gets a new frame, with copies of its arguments in the first slots.`;
  if (event.kind === 'return') return `${event.function} returned, and its frame is gone.`;
  if (event.kind === 'catch') return `${event.function} catches the ${event.class}.`;
  if (event.kind === 'unwind')
    return `${event.function} does not catch the ${event.class}, so its frame is dropped.`;
  return `${event.class} is thrown.`;
}

/** Variables and fields, by id. @param {Snapshot} snapshot @param {JavaPicture} java */
function namedValues({ globals }, java) {
  const locals = java.threads.flatMap(({ frames }) => frames.flatMap((frame) => frame.locals));
  const fields = [...listedObjects(java).values()]
    .filter(({ library, id }) => !library && id.startsWith('#'))
    .flatMap((object) =>
      object.fields.map((field) => ({
        ...field,
        name: `${field.name} of ${objectName(object.class, object.id)}`,
      })),
    );
  /** @type {JavaValue[]} */
  const values = [...locals, ...globals, ...fields];
  return new Map(values.map((value) => [value.id, value]));
}

/** @param {Snapshot} snapshot @param {JavaPicture} java @param {Snapshot} previous @param {JavaPicture} before */
function changeWords(snapshot, java, previous, before) {
  const old = namedValues(previous, before);
  const changed = [...namedValues(snapshot, java).values()].filter((value) => {
    const was = old.get(value.id);
    const differs =
      was && (was.unset || (was.target?.id ?? was.value) !== (value.target?.id ?? value.value));
    return value.name && differs;
  });
  const wasReachable = listedObjects(before);
  const lost = [...listedObjects(java).values()].filter(
    ({ id, reachable, library }) => !reachable && !library && wasReachable.get(id)?.reachable,
  );
  const subject =
    lost.length === 1 ? objectName(lost[0].class, lost[0].id) : `${lost.length} objects`;
  return [
    ...changed
      .slice(0, MOST_CHANGES)
      .map(
        (value) =>
          `${value.name} ${value.target ? 'now refers to' : 'is now'} ${valueWords(value)}.`,
      ),
    lost.length > 0 ? `Nothing reaches ${subject} any more.` : '',
  ].join(' ');
}

/** @param {Snapshot} snapshot @param {JavaPicture} java @param {boolean} withinLine */
function quietWords({ step, location, previous }, java, withinLine) {
  const operands = java.threads.find(({ current }) => current)?.frames[0]?.operands ?? [];
  if (operands.length > 0) return `The operand stack holds ${operands.map(valueWords).join(', ')}.`;
  if (step === 0 && !withinLine) return `${location.function} is about to run.`;
  return withinLine || !previous?.line
    ? 'The operand stack is empty.'
    : `Line ${previous.line} ran.`;
}

/** @param {Snapshot} snapshot of a Java program @param {Snapshot} [previous] from just before it */
export function explainJavaStep(snapshot, previous) {
  const java = /** @type {JavaPicture} */ (snapshot.java);
  const { status } = snapshot;
  if (status.state !== 'running')
    return status.message ?? `The program ended with status ${status.exitStatus}.`;
  if (java.collection) return collectionWords(java.collection, java);
  const withinLine = previous?.step === snapshot.step;
  const events = java.events.slice(withinLine ? previous.java?.events.length : 0);
  const isWhole = java.eventCount === java.events.length;
  const thrown = java.threads.find(({ current }) => current)?.thrown[0];
  const other =
    previous && previous.thread !== snapshot.thread && java.threads.find(({ current }) => current);
  const parts = [
    other ? `Now ${other.name} runs.` : '',
    allocationWords(events, isWhole),
    isWhole ? controlWords(events, snapshot) : thrown && `${thrown.target?.name} is thrown.`,
    previous?.java && changeWords(snapshot, java, previous, previous.java),
  ];
  return parts.join(' ').replace(/ +/g, ' ').trim() || quietWords(snapshot, java, withinLine);
}
