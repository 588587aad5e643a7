// What the Values view shows, and how it shows each pointer. Nothing here has a size or a place.
//
// The first pointer by which the variables reach an object owns it, and is drawn as an arrow. Later
// ones are arrows too, except into a row of cells or a structure of small nodes, where a band of
// arrows would hide the shape: there the pointer's name stands at its target.
/** @import { Entity, Structure, StructureNode } from '../../types/model.js' */
/** @import { Sight } from '../../types/scene.js' */
/** @import { Manner } from '../../types/values.js' */
import { fieldsOf, isGhost, isObject, isVariable, wholeTarget } from '../../model/entities.js';
import { indicesIn } from './indices.js';
import { shrunkCalls } from './shrinking.js';

// A longer list is drawn as small nodes. This many cards fit beside a stack on a laptop.
const MOST_CARD_NODES = 4;
const ROOM_FOR_A_CARD_NODE = 150;
// Past this, arrows only hide each other, and routing them would slow a step down.
const MOST_ARROWS = 60;
const MOST_GARBAGE = 4;

/** An entity and all of it that the program's author declared. @param {Entity} entity @param {Entity[]} [found] */
function visibleParts(entity, found = []) {
  if (entity.role === 'machine') return found;
  found.push(entity);
  if (entity.key) visibleParts(entity.key, found);
  for (const part of entity.parts) visibleParts(part, found);
  return found;
}

/** @param {Entity} entity */
const pointersIn = (entity) => visibleParts(entity).filter(({ pointer }) => pointer?.to);

/** @param {Entity} entity */
const isElement = ({ parent }) => parent?.shape === 'sequence' || parent?.shape === 'map';

/** @param {Entity} object */
const isProgramsOwn = (object) =>
  object.home === 'heap' &&
  !(object.isInternal || object.isInner || object.owner || object.isAtom || isGhost(object)) &&
  !(object.state === 'garbage' && object.library);

export class Plan {
  /** @type {Set<Entity>} The variables that have a row. */
  variables = new Set();
  /** @type {Map<Entity, Entity | undefined>} The objects reached, in order, each with its owner. */
  owners = new Map();
  /** @type {Map<Entity, Entity[]>} For each variable or object, the pointers into it. */
  #referrers = new Map();
  /** @type {Map<Entity, Manner>} */
  #manners = new Map();
  /** @type {Map<Entity, {structure: Structure, node: StructureNode}>} */
  nodes = new Map();
  /** @type {Map<Entity, Entity[]>} For a target, the pointers whose names stand at it. */
  tags = new Map();
  /** @type {Set<Entity>} Objects that are drawn in the cell or row of their owner. */
  inPlace = new Set();
  /** @type {Set<Entity>} Whatever a pointer means, and all that holds it. */
  pointedAt = new Set();
  hiddenGarbage = 0;
  #arrows = 0;

  /** @param {Sight} sight @param {{width: number, isCrowded: boolean}} room */
  constructor(sight, { width, isCrowded }) {
    this.sight = sight;
    this.model = sight.model;
    this.diff = sight.diff;
    this.isCrowded = isCrowded;
    this.width = width;
    this.shrunk = shrunkCalls(sight, isCrowded);
    this.indices = indicesIn(sight, this.shrunk);
    for (const structure of this.model.structures)
      for (const node of structure.nodes) this.nodes.set(node.entity, { structure, node });
    this.#reachAll();
    for (const pointers of this.#referrers.values())
      for (const pointer of pointers) this.mannerOf(pointer);
    this.#collectTags();
  }

  /** @param {Entity} start a variable or an object */
  #reach(start) {
    const queue = [start];
    for (const holder of queue) {
      if (isVariable(holder)) this.variables.add(holder);
      for (const pointer of pointersIn(holder)) {
        const { top } = /** @type {Entity} */ (pointer.pointer?.to);
        const isNew = !this.#referrers.has(top);
        if (isNew) this.#referrers.set(top, []);
        this.#referrers.get(top)?.push(pointer);
        if (isObject(top) && !this.owners.has(top)) {
          this.owners.set(top, pointer);
          queue.push(top);
        } else if (isNew && top.call && this.shrunk.has(top.call) && !this.variables.has(top)) {
          queue.push(top);
        }
      }
    }
  }

  /** A shrunk call keeps the variables that changed, and those without which an object would seem lost. */
  #reachAll() {
    const { globals, stacks, objects } = this.model;
    const all = [
      ...globals,
      ...stacks.flatMap(({ calls }) => calls.flatMap((call) => call.variables)),
    ];
    const shown = [...all, ...stacks.flatMap(({ thrown }) => thrown)].filter(
      ({ role }) => role !== 'machine',
    );
    const isShrunk = (/** @type {Entity} */ { call }) => call && this.shrunk.has(call);
    for (const variable of shown) if (!isShrunk(variable)) this.#reach(variable);
    for (const variable of shown.filter(isShrunk)) {
      const leadsFurther = pointersIn(variable).some(({ pointer }) => {
        const top = /** @type {Entity} */ (pointer?.to).top;
        return isProgramsOwn(top) && !this.owners.has(top);
      });
      const matters = leadsFurther || this.diff.touched.has(variable.id);
      if (matters && !this.variables.has(variable)) this.#reach(variable);
    }
    const strays = objects.filter((object) => isProgramsOwn(object) && !this.owners.has(object));
    const garbage = strays.filter(
      ({ state, id }) => state === 'garbage' && !this.diff.touched.has(id),
    );
    const old = new Set(garbage.slice(0, this.isCrowded ? undefined : -MOST_GARBAGE));
    for (const stray of strays) {
      if (old.has(stray) || this.owners.has(stray)) continue;
      this.owners.set(stray, undefined);
      this.#reach(stray);
    }
    // A structure is drawn whole.
    for (const { nodes } of this.model.structures) {
      if (!nodes.some(({ entity }) => this.owners.has(entity))) continue;
      for (const { entity } of nodes.filter((node) => !this.owners.has(node.entity))) {
        if (this.owners.has(entity)) continue;
        this.owners.set(entity, undefined);
        this.#reach(entity);
      }
    }
    this.hiddenGarbage = [...old].filter((object) => !this.owners.has(object)).length;
  }

  /** Whether its value fits in a line of cells, with no arrow out of it. @param {Entity} entity */
  isFlat(entity) {
    return pointersIn(entity).every((pointer) => !this.startsArrow(pointer));
  }

  /** @param {Entity} pointer */
  startsArrow(pointer) {
    const manner = pointer.pointer?.to && this.mannerOf(pointer);
    return manner === 'arrow' || manner === 'hung' || manner === 'structure';
  }

  /** Whether a structure's nodes are cards, with a row for each field. @param {Structure} structure */
  hasCards(structure) {
    const { type } = structure.root.entity;
    const kin = this.model.structures.filter(({ root }) => root.entity.type === type);
    const count = kin.reduce(
      (total, { nodes }) => total + nodes.filter(({ entity }) => this.owners.has(entity)).length,
      0,
    );
    const fits = count <= Math.min(MOST_CARD_NODES, this.width / ROOM_FOR_A_CARD_NODE - 1);
    return (
      structure.kind === 'list' &&
      fits &&
      !this.isCrowded &&
      !kin.some(({ root }) => this.#bucketOf(root.entity))
    );
  }

  /** The element from which an object hangs, if any leads to it. @param {Entity} object */
  #bucketOf(object) {
    return this.#referrers
      .get(object)
      ?.find(
        (pointer) =>
          isElement(pointer) &&
          !this.nodes.has(pointer.top) &&
          !pointer.isInner &&
          wholeTarget(pointer) === object &&
          !pointer.pointer?.pastEnd,
      );
  }

  /** @param {Entity} pointer @param {Entity} target */
  #isAbsorbed(pointer, target) {
    if (!isObject(target) || this.sight.toggled.has(`apart:${target.id}`)) return false;
    if (target.isAtom || target.library?.kind === 'opaque') return true;
    const referrers = this.#referrers.get(target) ?? [];
    const isEntered = referrers.some(
      (each) => wholeTarget(each) !== target || each.pointer?.pastEnd,
    );
    if (isEntered || this.indices.indexed.has(target) || isGhost(target)) return false;
    const isGiven =
      target.home === 'data' &&
      (target.isString || target.length === 0 || target.value?.region === 'stack');
    if (isGiven || (target.isString && target.isInner)) return true;
    const owned = referrers.filter((each) => !isVariable(each));
    if (owned.length !== 1 || owned[0] !== pointer || referrers.length > 1) return false;
    if (target.isString) return true;
    const isSmall =
      target.shape !== 'sequence' && target.shape !== 'map' && !this.nodes.has(target);
    return isSmall && this.nodes.has(pointer.top) && this.isFlat(target);
  }

  /** @param {Entity} pointer @param {Entity} target */
  #canHang(pointer, target) {
    if (!isObject(target) || this.#bucketOf(target) !== pointer) return false;
    if (pointer.top === target || this.#hangsFrom(pointer.top, target)) return false;
    const { structure } = this.nodes.get(target) ?? {};
    if (structure) {
      const isOnlyEntry = structure.nodes
        .slice(1)
        .every(
          ({ entity }) =>
            !this.#bucketOf(entity) || this.#bucketOf(entity)?.parent !== pointer.parent,
        );
      return structure.kind === 'list' && structure.root.entity === target && isOnlyEntry;
    }
    const parts = target.shape === 'record' ? fieldsOf(target) : target.parts;
    const isLine = parts.every(
      (part) =>
        part.shape === 'scalar' ||
        part.isString ||
        (target.shape === 'sequence' && part.shape === 'record'),
    );
    return target.shape !== 'map' && isLine && this.isFlat(target);
  }

  /** @param {Entity} object @param {Entity} ancestor */
  #hangsFrom(object, ancestor) {
    const owner = this.owners.get(object);
    return owner?.top === ancestor;
  }

  /** @param {Entity} pointer @param {Entity} target @returns {Manner} */
  #decide(pointer, target) {
    const { structure, node } = this.nodes.get(target.top) ?? {};
    const isBack = this.nodes.get(pointer.top)?.node;
    if (node?.via === pointer || (isBack?.back === pointer && isBack.parent === node && node))
      return 'structure';
    if (this.#isAbsorbed(pointer, target)) return 'absorbed';
    if (this.#canHang(pointer, target)) return 'hung';
    const named = isElement(pointer) ? 'words' : 'tag';
    if (target.isInner && !isObject(target.top)) return 'words';
    if (
      target.parent?.shape === 'sequence' ||
      (pointer.pointer?.pastEnd && target.shape === 'sequence')
    )
      return named;
    if (pointer.pointer?.pastEnd || pointer.parent?.key === pointer) return 'words';
    const isFirst = this.owners.get(target.top) === pointer;
    if (structure && !this.hasCards(structure) && !pointer.isLink) {
      const isEntry = isFirst && !this.#bucketOf(structure.root.entity);
      if (!isEntry && !isGhost(target)) return named;
    }
    const bucket = isObject(target.top) && this.#bucketOf(target.top);
    if (bucket && bucket !== pointer && isElement(pointer)) return 'words';
    return ++this.#arrows > MOST_ARROWS ? 'words' : 'arrow';
  }

  /** @param {Entity} pointer one that has a target in the model @returns {Manner} */
  mannerOf(pointer) {
    const known = this.#manners.get(pointer);
    if (known) return known;
    const target = /** @type {Entity} */ (wholeTarget(pointer));
    // A ring of objects asks about this pointer again while it is being decided.
    this.#manners.set(pointer, 'arrow');
    const manner = this.#decide(pointer, target);
    this.#manners.set(pointer, manner);
    if (manner === 'absorbed' || manner === 'hung') this.inPlace.add(target);
    /** @type {Entity | undefined} */
    let holder = target;
    for (; holder; holder = holder.parent) this.pointedAt.add(holder);
    return manner;
  }

  /** Of variables with one name, as in a recursion, only the innermost stands at its target. */
  #collectTags() {
    const depthOf = new Map(
      this.model.stacks.flatMap(({ calls }) => calls.map((call, depth) => [call, depth])),
    );
    const depth = (/** @type {Entity} */ { top }) => (top.call ? (depthOf.get(top.call) ?? 0) : -1);
    const tagged = [...this.#manners]
      .filter(([, manner]) => manner === 'tag')
      .map(([pointer]) => pointer);
    const names = [...this.variables].filter(({ pointer, call }) => pointer && call);
    for (const pointer of tagged) {
      const isCovered =
        isVariable(pointer) &&
        names.some((other) => other.name === pointer.name && depth(other) > depth(pointer));
      if (isCovered) continue;
      const target = /** @type {Entity} */ (wholeTarget(pointer));
      const at = this.nodes.has(target.top) ? target.top : target;
      this.tags.set(at, [...(this.tags.get(at) ?? []), pointer]);
    }
  }
}
