// Arranges objects as a teacher would: lists from left to right, trees from the top down. Objects
// sit in horizontal bands, so the gutters between bands are always free for arrows.

/**
 * @typedef {object} Node
 * @property {string} type
 * @property {number} width
 * @property {{name: string, node?: Node}[]} slots Its pointers, the null ones included.
 * @property {number} x
 * @property {number} band
 */

/** @typedef {{width: number, bands: number, place(x: number, band: number): void}} Figure */
/** @typedef {Map<Node, Node>} Parents */

export const NODE_GAP = 40;
// Stands in for a binary tree's missing child, so that left and right can be told apart.
const MISSING_CHILD = 20;
const BACK_LINK = /\b(prev|parent|back\b|up\b)\w*$/i;

/** A link to the previous node, or to the parent, says nothing of where a node belongs. @param {Node[]} nodes */
function dropBackLinks(nodes) {
  for (const node of nodes) node.slots = node.slots.filter(({ name }) => !BACK_LINK.test(name));
  const kept = nodes.map((node) =>
    node.slots.filter(({ node: other }, index) => {
      const reverse =
        other?.type === node.type ? other.slots.findIndex((slot) => slot.node === node) : -1;
      return reverse < 0 || reverse >= index;
    }),
  );
  nodes.forEach((node, index) => {
    node.slots = kept[index];
  });
}

/**
 * Spans the graph with trees, from the objects that no other points at, then from cycles.
 * @param {Node[]} nodes In order of preference.
 */
function span(nodes) {
  const pointedAt = new Set(nodes.flatMap((node) => node.slots.map((slot) => slot.node)));
  /** @type {Parents} */
  const parents = new Map();
  /** @type {Node[]} */
  const tops = [];
  for (const top of [...nodes.filter((node) => !pointedAt.has(node)), ...nodes]) {
    if (parents.has(top)) continue;
    parents.set(top, top);
    tops.push(top);
    const queue = [top];
    for (const parent of queue) {
      for (const { node } of parent.slots) {
        if (!node || parents.has(node)) continue;
        parents.set(node, parent);
        queue.push(node);
      }
    }
  }
  return { tops, parents };
}

/** @param {Node} parent @param {Parents} parents */
function childrenOf(parent, parents) {
  /** @type {Map<Node, string>} */
  const children = new Map();
  for (const { name, node } of parent.slots) {
    if (node && node !== parent && parents.get(node) === parent && !children.has(node)) {
      children.set(node, name);
    }
  }
  return [...children].map(([node, name]) => ({ node, name }));
}

/**
 * The objects of one type that follow each other through one field, or only `head` if they branch.
 * @param {Node} head
 * @param {Parents} parents
 */
function spineOf(head, parents) {
  const spine = [head];
  const fields = new Set();
  for (const node of spine) {
    const alike = childrenOf(node, parents).filter((child) => child.node.type === node.type);
    for (const { name } of alike) fields.add(name);
    if (fields.size > 1 || alike.length > 1) return [head];
    if (alike.length === 1) spine.push(alike[0].node);
  }
  return spine;
}

/** Side by side, going on below when `room` runs out. @param {Figure[]} figures @param {number} room @returns {Figure} */
function flow(figures, room) {
  let [x, band, width, bands] = [0, 0, 0, 0];
  const offsets = figures.map((figure) => {
    if (x > 0 && x + figure.width > room) [x, band] = [0, bands];
    const offset = { x, band };
    width = Math.max(width, x + figure.width);
    bands = Math.max(bands, band + figure.bands);
    x += figure.width + NODE_GAP;
    return offset;
  });
  return {
    width,
    bands,
    place(left, top) {
      for (const [i, figure] of figures.entries()) {
        figure.place(left + offsets[i].x, top + offsets[i].band);
      }
    },
  };
}

/** A node centred above its children. @param {Node} node @param {Parents} parents @param {number} room @param {Node} [next] @returns {Figure} */
function tree(node, parents, room, next) {
  const children = childrenOf(node, parents).filter((child) => child.node !== next);
  const figures = children.map((child) =>
    child.node.type === node.type
      ? tree(child.node, parents, room)
      : list(child.node, parents, room),
  );
  if (children.length === 1 && children[0].node.type === node.type && node.slots.length > 1) {
    const missing = { width: MISSING_CHILD, bands: 0, place() {} };
    figures.splice(node.slots[0].node === children[0].node ? 1 : 0, 0, missing);
  }
  const branches = children.some((child) => child.node.type === node.type);
  const below = flow(figures, branches ? Number.POSITIVE_INFINITY : room);
  const width = Math.max(node.width, below.width);
  return {
    width,
    bands: below.bands + 1,
    place(x, band) {
      Object.assign(node, { x: branches ? Math.round(x + (width - node.width) / 2) : x, band });
      below.place(x + Math.round((width - below.width) / 2), band + 1);
    },
  };
}

/** @param {Node} head @param {Parents} parents @param {number} room @returns {Figure} */
function list(head, parents, room) {
  const spine = spineOf(head, parents);
  return flow(
    spine.map((node, i) => tree(node, parents, room, spine[i + 1])),
    room,
  );
}

/**
 * Sets each node's `x` and `band`. Only a tree may come out wider than `room`.
 * @param {Node[]} nodes Those that variables point at first.
 * @param {number} room
 */
export function arrange(nodes, room) {
  dropBackLinks(nodes);
  const { tops, parents } = span(nodes);
  const figures = tops.map((top) => list(top, parents, room));
  flow(figures, 0).place(0, 0);
}
