// Holds a step's diff to what really happened: the bytes of a native program, read raw from its
// memory before and after, and for Java the values of the two snapshots.
import assert from 'node:assert/strict';
import { diffOf } from '../../web/model/diff.js';
import { isGhost, variablesOf, withParts } from '../../web/model/entities.js';
import { modelOf } from '../../web/model/model.js';

const addressOf = ({ value }) => Number(value?.address);

const isProgramsOwn = (top) => !isGhost(top) && !top.isInner && !top.isInternal && !top.role;

/** What the program declared or allocated, and the elements that containers keep elsewhere. */
function extentsOf(model) {
  const tops = [...variablesOf(model), ...model.objects.filter(({ home }) => home === 'heap')];
  return tops
    .filter(isProgramsOwn)
    .flatMap((top) => withParts(top))
    .filter((each) => (!each.parent || each.parent.library) && addressOf(each) && !each.repeats);
}

async function bytesOf(session, model) {
  const read = async ({ id, value: { address, size } }) => {
    const { bytes } = await session.exchange('memory', { address, size });
    return [id, { address, bytes }];
  };
  return new Map(await Promise.all(extentsOf(model).map(read)));
}

const holds = (entity, address) =>
  addressOf(entity) <= address &&
  address < addressOf(entity) + entity.value.size * (entity.repeats ?? 1);

/** The scalar that owns a byte; nothing for padding and for the library's or compiler's own. */
function ownerOf(entity, address) {
  if (entity.library || entity.role === 'machine' || entity.state === 'unset') return undefined;
  if (entity.shape === 'scalar') return entity;
  const part = entity.parts.find((each) => holds(each, address));
  // One element stands for a run of equal ones.
  if (part) return ownerOf(part, addressOf(part) + ((address - addressOf(part)) % part.value.size));
  assert.ok(entity.shape === 'record', `${entity.id} folds a changed element`);
  return undefined;
}

/** Returns a function to call at each step of a native program, in order. */
export function nativeWriteChecker() {
  let earlier = new Map();
  return async ({ snapshot, previous }, session) => {
    const model = modelOf(snapshot);
    const [before, now] = [earlier, await bytesOf(session, model)];
    earlier = now;
    if (!previous) return;
    const diff = diffOf(model, modelOf(previous));
    const stayed = (id) => before.has(id) && before.get(id).address === now.get(id)?.address;
    const differing = new Set();
    for (const [id, { address, bytes }] of [...now].filter(([each]) => stayed(each))) {
      bytes.forEach((byte, offset) => {
        if (byte !== before.get(id).bytes[offset])
          differing.add(ownerOf(model.entities.get(id), Number(address) + offset));
      });
    }
    differing.delete(undefined);
    const at = `step ${snapshot.step}`;
    const isMarked = (entity) => entity && (diff.changed.has(entity.id) || isMarked(entity.parent));
    for (const entity of differing)
      assert.ok(isMarked(entity), `${at}: ${entity.id} is not marked`);
    for (const { entity, kind, before: was } of diff.changes) {
      let extent = entity;
      while (extent.parent && !now.has(extent.id)) extent = extent.parent;
      if (!was || !stayed(extent.id) || ownerOf(extent, addressOf(entity)) !== entity) continue;
      assert.equal(differing.has(entity), kind === 'set', `${at}: ${entity.id} is ${kind}`);
    }
  };
}

/** Every primitive and reference of a Java snapshot that the model holds, by id. */
function javaValuesOf(snapshot) {
  const scalars = [...modelOf(snapshot).entities.values()].filter(
    (each) => each.value && each.shape === 'scalar' && !each.isInner && !each.top.isInner,
  );
  return new Map(scalars.map(({ id, value }) => [id, value.target?.id ?? value.value]));
}

export function checkJavaWrites({ snapshot, previous }) {
  if (!previous) return;
  const [now, before] = [snapshot, previous].map(javaValuesOf);
  const diff = diffOf(modelOf(snapshot), modelOf(previous));
  const kinds = new Map(diff.changes.map(({ entity, kind }) => [entity.id, kind]));
  for (const [id, value] of now) {
    const { state, isKey, repeats } = modelOf(snapshot).entities.get(id);
    const was = modelOf(previous).entities.get(id);
    if (!before.has(id) || was.state !== 'live' || state !== 'live' || isKey || repeats) continue;
    assert.equal(kinds.get(id) === 'set', value !== before.get(id), `step ${snapshot.step}: ${id}`);
  }
}
