// A picture, understood: its model, what the last step changed, and where its findings lie.
/** @import { Entity, Model } from '../types/model.js' */
/** @import { Picture, Sight } from '../types/scene.js' */
/** @import { Finding } from '../types/snapshot.js' */
import { diffOf, emptyDiff } from '../model/diff.js';
import { modelOf } from '../model/model.js';
import { openedIn } from './choices.js';

/** @param {Entity} entity @param {Finding} finding */
function holdsBytesOf({ value }, { address, size }) {
  const [start, first] = [Number(value?.address), Number(address)];
  return start < first + (size || 1) && first < start + (value?.size ?? 0);
}

/** @param {Model} model */
function findingsIn({ snapshot, entities }) {
  /** @type {Sight['findings']} */
  const found = new Map();
  for (const finding of snapshot.findings) {
    for (const entity of entities.values()) {
      const isSmallest = !entity.parts.some((part) => holdsBytesOf(part, finding));
      if (holdsBytesOf(entity, finding) && isSmallest) found.set(entity.id, finding);
    }
  }
  return found;
}

/** @type {WeakMap<Model, WeakMap<Model, Sight['diff']>>} The picture, its tables and the sentence all ask. */
const diffs = new WeakMap();

/** @param {Model} model @param {Model} earlier */
function sharedDiff(model, earlier) {
  const known = diffs.get(model) ?? new WeakMap();
  const diff = known.get(earlier) ?? diffOf(model, earlier);
  diffs.set(model, known.set(earlier, diff));
  return diff;
}

/** @param {Picture} picture @param {ReadonlySet<string>} [toggled] @returns {Sight} */
export function sightOf(picture, toggled = new Set()) {
  const { snapshot, previous, view = {}, sourceOf = () => '' } = picture;
  const opened = openedIn(toggled);
  const model = modelOf(snapshot, opened);
  const diff = previous ? sharedDiff(model, modelOf(previous, opened)) : emptyDiff();
  return { ...picture, model, diff, view, sourceOf, toggled, findings: findingsIn(model) };
}
