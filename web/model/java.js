// The roots and objects of a Java program.
/** @import { JavaFrame, JavaObject, JavaPicture, JavaValue } from '../types/java.js' */
/** @import { Entity, Language, Stack } from '../types/model.js' */
/** @import { Snapshot } from '../types/snapshot.js' */
import { Builder, callsOf } from './builder.js';

/** @type {Language} */
const JAVA = {
  nothing: 'null',
  through: '.',
  globals: 'static fields',
  staticName: (name, owner) => `${owner}.${name}`,
  piece: 'object',
  hasBytes: false,
};

/** @param {Builder} builder @param {JavaPicture} java @returns {Stack[]} */
function stacksOf(builder, { threads }) {
  const add = (/** @type {JavaValue} */ value) => builder.add(value, { home: 'frame' });
  /** Operands and unnamed slots keep objects alive, so they are roots, but only the machine's. @param {JavaFrame} frame */
  const variablesOf = ({ locals, operands }) =>
    [...locals, ...operands].map((value, index) => {
      const variable = add(value);
      if (!value.name || index >= locals.length) variable.role = 'machine';
      return variable;
    });
  return threads.map((thread) => ({
    thread: thread.thread,
    name: thread.name,
    isCurrent: Boolean(thread.current),
    waitsFor: thread.waitsFor,
    calls: callsOf(thread, variablesOf),
    thrown: thread.thrown.map(add),
  }));
}

/** @param {Builder} builder @param {JavaObject} object @param {Entity['home']} home */
function entityOf(builder, object, home) {
  const { id, container, fields, length, owner } = object;
  const shape = length === undefined ? 'record' : 'sequence';
  const place = { home, isInner: owner !== undefined && !builder.opened.has(owner) };
  const entity = builder.create({ id, name: '', type: object.class, shape }, place);
  Object.assign(entity, { object, owner, length, isInternal: object.internal || object.filler });
  entity.isOpened = (object.atom || container) && builder.opened.has(id);
  if (entity.isOpened) entity.parts = builder.partsOf(entity, fields);
  else if (object.atom) {
    Object.assign(entity, { isAtom: true, shape: 'scalar', text: object.text ?? '' });
    entity.isString = object.class === 'String';
    const inner = builder.partsOf(entity, fields, true);
    entity.library = { kind: 'opaque', name: object.class, isDetached: false, inner };
  } else if (container) builder.fillContainer(entity, { ...container, inline: true }, fields);
  else entity.parts = builder.partsOf(entity, fields);
  if (!object.reachable) entity.state = 'garbage';
  return entity;
}

/** An enum's constant says nothing beside its own name. @param {Builder} builder @param {JavaValue} value */
function staticOf(builder, value) {
  const entity = builder.add(value, { home: 'global' });
  if (value.type === value.owner && value.text === value.name) entity.role = 'machine';
  return entity;
}

/** @param {Snapshot} snapshot @param {JavaPicture} java @param {ReadonlySet<string>} opened */
export function javaParts(snapshot, java, opened) {
  const builder = new Builder(({ character, value }) => character ?? value, opened);
  const scalars = java.threads.flatMap(({ frames }) => frames.flatMap((frame) => frame.scalars));
  const inSpaces = java.spaces.flatMap((space) => space.objects);
  const byAge = [...inSpaces.filter(({ forwardedTo }) => !forwardedTo), ...scalars].sort(
    (a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)),
  );
  return {
    builder,
    language: JAVA,
    stacks: stacksOf(builder, java),
    globals: snapshot.globals.map((value) => staticOf(builder, value)),
    objects: [
      ...byAge.map((object) => entityOf(builder, object, 'heap')),
      ...java.library.objects.map((object) => entityOf(builder, object, 'data')),
    ],
    omitted: java.spaces.reduce((sum, { omitted }) => sum + omitted, 0),
  };
}
