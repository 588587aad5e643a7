// Snapshot to model.
/** @import { Model } from '../types/model.js' */
/** @import { Snapshot } from '../types/snapshot.js' */
import { javaParts } from './java.js';
import { nativeParts } from './native.js';
import { findStructures } from './structures.js';

/** @type {WeakMap<Snapshot, Map<string, Model>>} This step's model is the next one's earlier model. */
const models = new WeakMap();

/**
 * @param {Snapshot} snapshot
 * @param {string[]} [opened] the ids of containers to show as the library built them
 * @returns {Model}
 */
export function modelOf(snapshot, opened = []) {
  const known = models.get(snapshot) ?? new Map();
  models.set(snapshot, known);
  const key = opened.join(' ');
  if (!known.has(key)) known.set(key, build(snapshot, new Set(opened)));
  return known.get(key);
}

/** @param {Snapshot} snapshot @param {Set<string>} opened */
function build(snapshot, opened) {
  const { builder, ...parts } = snapshot.java
    ? javaParts(snapshot, snapshot.java, opened)
    : nativeParts(snapshot, opened);
  const edges = builder.finish();
  parts.objects.push(...builder.ghosts);
  /** @type {Model} */
  const model = { snapshot, ...parts, entities: builder.entities, edges, structures: [] };
  model.structures = findStructures(model);
  return model;
}
