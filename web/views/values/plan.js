// How the Values view shows each pointer. Nothing here has a size or a place.
//
// The first pointer by which the variables reach an object owns it, and is drawn as an arrow. Later
// ones are arrows too, except where a band of arrows would hide the shape: into a row of cells or a
// structure of small nodes, the pointer's name stands at its target, and the waiting calls of a
// recursion only name theirs.
/** @import { Entity, Structure, StructureNode } from '../../types/model.js' */
/** @import { Sight } from '../../types/scene.js' */
/** @import { Cell, Figure, Manner, Squeeze } from '../../types/values.js' */
import { fieldsOf, isGhost, isObject, isVariable, wholeTarget } from '../../model/entities.js';
import { hostOf } from '../../model/holders.js';
import { indicesIn } from './indices.js';
import { Reached } from './reached.js';
import { repeatedCalls, shrunkCalls } from './shrinking.js';

// A longer list is drawn as small nodes. This many cards fit beside a stack on a laptop.
const MOST_CARD_NODES = 4;
const ROOM_FOR_A_CARD_NODE = 150;
// Past this, arrows only hide each other, and routing them would slow a step down.
const MOST_ARROWS = 40;
// A longer array of pointers to variables names them.
const MOST_ELEMENT_ARROWS = 4;
// A longer map names the objects that are its keys.
const MOST_KEY_ARROWS = 6;
const MOST_GARBAGE = 3;

/** @param {Entity} entity */
const isElement = ({ parent }) => parent?.shape === 'sequence' || parent?.shape === 'map';

/** An object that is only a way to others, such as Java's iterators, optionals and map entries. @param {Entity} object */
const isPassing = ({ library, object }) =>
  library?.kind === 'opaque' ||
  Boolean(object && ['iterator', 'tuple', 'optional'].includes(library?.kind ?? ''));

export class Plan {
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
  /** @type {Map<string, boolean>} By the type of the nodes. */
  #cards = new Map();
  /** @type {Map<Entity, Cell>} Each arrangement that is tried asks for the same cells. */
  cells = new Map();
  /** @type {Map<Structure, Figure>} And for the same trees, whose size does not depend on the room. */
  trees = new Map();
  #arrows = 0;
  #width;
  #repeated;
  #referrers;

  /** @param {Sight} sight @param {number} width @param {Squeeze} squeeze */
  constructor(sight, width, squeeze) {
    this.sight = sight;
    this.model = sight.model;
    this.diff = sight.diff;
    this.isCrowded = squeeze === 'all';
    this.#width = width;
    this.#repeated = repeatedCalls(sight.model);
    this.shrunk = shrunkCalls(sight, squeeze);
    this.indices = indicesIn(sight, this.#repeated);
    for (const structure of this.model.structures)
      for (const node of structure.nodes) this.nodes.set(node.entity, { structure, node });
    const reached = new Reached(sight, this.shrunk, this.isCrowded ? 0 : MOST_GARBAGE);
    this.variables = reached.variables;
    this.owners = reached.owners;
    this.hiddenGarbage = reached.hiddenGarbage;
    this.#referrers = reached.referrers;
    for (const pointers of this.#referrers.values())
      for (const pointer of pointers) this.mannerOf(pointer);
    this.#collectTags();
  }

  /** Whether no arrow starts in it. @param {Entity} entity @returns {boolean} */
  isFlat(entity) {
    if (entity.parts.length === 0) return !this.startsArrow(entity);
    return entity.parts.every((part) => part.role === 'machine' || this.isFlat(part));
  }

  /** @param {Entity} pointer */
  startsArrow(pointer) {
    const manner = pointer.pointer?.to && this.mannerOf(pointer);
    return manner === 'arrow' || manner === 'hung' || manner === 'structure';
  }

  /** Whether a structure's nodes are cards, with a row for each field. @param {Structure} structure */
  hasCards({ kind, root }) {
    const { type } = root.entity;
    if (kind !== 'list' || root.back || this.isCrowded) return false;
    if (!this.#cards.has(type)) {
      const kin = this.model.structures.filter((each) => each.root.entity.type === type);
      const shown = kin
        .flatMap(({ nodes }) => nodes)
        .filter(({ entity }) => this.owners.has(entity));
      const fits =
        shown.length <= Math.min(MOST_CARD_NODES, this.#width / ROOM_FOR_A_CARD_NODE - 1);
      this.#cards.set(type, fits && !shown.some(({ entity }) => this.#bucketOf(entity)));
    }
    return this.#cards.get(type);
  }

  /** The first element of an array or map that points at an object. @param {Entity} object */
  #bucketOf(object) {
    const isBucket = (/** @type {Entity} */ from) =>
      isElement(from) &&
      !from.isKey &&
      !this.nodes.has(hostOf(from)) &&
      wholeTarget(from) === object &&
      !from.pointer?.pastEnd;
    return this.#referrers.get(object)?.find(isBucket);
  }

  /** @param {Entity} pointer @param {Entity} target */
  #isAbsorbed(pointer, target) {
    // A reference to a temporary, such as a structured binding, is as good as its value.
    const isTemporary = target.home === 'data' && target.top.value?.region === 'stack';
    if (pointer.pointer?.isReference && isTemporary && target.shape === 'scalar') return true;
    if (!isObject(target) || isGhost(target) || this.sight.toggled.has(`apart:${target.id}`))
      return false;
    if (pointer.holds || target.isAtom || isPassing(target)) return true;
    const referrers = this.#referrers.get(target) ?? [];
    const isEntered = referrers.some(
      (each) => wholeTarget(each) !== target || each.pointer?.pastEnd,
    );
    if (isEntered || this.indices.indexed.has(target)) return false;
    const isGiven = target.length === 0 || target.value?.region === 'stack';
    if (
      target.isString ? target.home === 'data' || target.isInner : target.home === 'data' && isGiven
    )
      return true;
    const [owner, ...others] = referrers.filter((each) => !isVariable(each));
    if (owner !== pointer || others.length > 0 || isElement(pointer)) return false;
    if (target.isString) return true;
    const isSmall =
      target.shape !== 'sequence' && target.shape !== 'map' && !this.nodes.has(target);
    return isSmall && referrers.length === 1 && this.nodes.has(pointer.top) && this.isFlat(target);
  }

  /** @param {Entity} pointer @param {Entity} target */
  #canHang(pointer, target) {
    if (!isObject(target) || this.#bucketOf(target) !== pointer || target.home === 'data')
      return false;
    const { structure } = this.nodes.get(target) ?? {};
    if (structure) {
      const isEnteredAgain = structure.nodes
        .slice(1)
        .some(({ entity }) => this.#bucketOf(entity)?.parent === pointer.parent);
      return structure.kind === 'list' && structure.root.entity === target && !isEnteredAgain;
    }
    const parts = target.shape === 'record' ? fieldsOf(target) : target.parts;
    const isCell = (/** @type {Entity} */ { shape, isString }) =>
      shape === 'scalar' || isString || (target.shape === 'sequence' && shape === 'record');
    return target.shape !== 'map' && parts.every(isCell) && this.isFlat(target);
  }

  /** @param {Entity} pointer @param {Entity} target */
  #isStructural(pointer, target) {
    const [from, to] = [this.nodes.get(hostOf(pointer))?.node, this.nodes.get(target.top)?.node];
    return (
      to !== undefined && (to.via === pointer || (from?.back === pointer && from.parent === to))
    );
  }

  /** @param {Entity} object */
  #isHung(object) {
    const bucket = this.#bucketOf(object);
    return bucket !== undefined && this.mannerOf(bucket) === 'hung';
  }

  /** Whether a waiting call of a recursion need not point, since another call does. @param {Entity} pointer @param {Entity} top */
  #isEcho(pointer, top) {
    const isWaiting = (/** @type {Entity} */ { top: { call } }) =>
      call !== undefined && this.#repeated.has(call);
    if (!isWaiting(pointer)) return false;
    const isDrawn = (/** @type {Entity} */ each) => isVariable(each) && !isWaiting(each);
    return this.owners.get(top) !== pointer || Boolean(this.#referrers.get(top)?.some(isDrawn));
  }

  /** Whether a name that stands at the target says more than an arrow would. @param {Entity} pointer @param {Entity} target */
  #takesTag(pointer, target) {
    if (target.parent?.shape === 'sequence') return true;
    if (pointer.pointer?.pastEnd) return target.shape === 'sequence';
    const { structure } = this.nodes.get(target.top) ?? {};
    if (!structure) return isVariable(pointer) && this.#isHung(target);
    if (this.hasCards(structure) || pointer.isLink || isGhost(target)) return false;
    return (
      this.owners.get(target.top) !== pointer || Boolean(this.#bucketOf(structure.root.entity))
    );
  }

  /** @param {Entity} pointer @param {Entity} target */
  #takesWords(pointer, target) {
    const { top } = target;
    if (pointer.pointer?.pastEnd || (target.isInner && !isObject(top))) return true;
    if (this.#isEcho(pointer, top) || isPassing(pointer.top)) return true;
    if (
      top.heldBy ||
      (isObject(top) &&
        this.#bucketOf(top) !== pointer &&
        this.#isHung(top) &&
        !this.nodes.has(top))
    )
      return true;
    if (!isObject(top))
      return isElement(pointer) && (pointer.parent?.length ?? 0) > MOST_ELEMENT_ARROWS;
    const isShownByAnother = top.isString || this.#bucketOf(top) !== pointer;
    const isInNode =
      top.isString &&
      this.#referrers
        .get(top)
        ?.some(
          (each) => each !== pointer && !isVariable(each) && this.mannerOf(each) === 'absorbed',
        );
    return (
      Boolean(isInNode) ||
      (isElement(pointer) && isShownByAnother && !this.nodes.has(hostOf(pointer)))
    );
  }

  /** @param {Entity} pointer @param {Entity} target @returns {Manner} */
  #decide(pointer, target) {
    if (this.#isStructural(pointer, target)) return 'structure';
    if (pointer.pointer?.character) return 'words';
    if (this.#isAbsorbed(pointer, target)) return 'absorbed';
    if (pointer.isKey) return (pointer.parent?.length ?? 0) > MOST_KEY_ARROWS ? 'words' : 'arrow';
    if (this.#canHang(pointer, target)) return 'hung';
    if (this.#takesTag(pointer, target))
      return isElement(pointer) || (pointer.parent && isPassing(pointer.top)) ? 'words' : 'tag';
    return this.#takesWords(pointer, target) || ++this.#arrows > MOST_ARROWS ? 'words' : 'arrow';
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
    if (manner === 'absorbed' || manner === 'hung') this.inPlace.add(target.top);
    if (manner === 'absorbed') return manner;
    /** @type {Entity | undefined} */
    let holder = target;
    for (; holder; holder = holder.parent) this.pointedAt.add(holder);
    return manner;
  }

  /** In a recursion, only the innermost call's names stand at their targets. */
  #collectTags() {
    for (const [pointer, manner] of this.#manners) {
      const { call } = pointer.top;
      if (manner !== 'tag' || (call && this.#repeated.has(call))) continue;
      const target = /** @type {Entity} */ (wholeTarget(pointer));
      const at = this.nodes.has(target.top) ? target.top : target;
      // An iterator that is an object has the names of the variables that refer to it.
      const named = isObject(pointer) ? (this.#referrers.get(pointer) ?? []) : [pointer];
      this.tags.set(at, [...(this.tags.get(at) ?? []), ...named]);
    }
  }
}
