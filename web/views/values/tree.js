// A tree of small nodes, hung from its root. A missing child takes no room beyond telling left from right.
/** @import { Structure, StructureNode } from '../../types/model.js' */
/** @import { Figure } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
import { hierarchy, tree as tidyTree } from 'd3-hierarchy';
import { edgeLabel, isInAlphabet } from '../../model/names.js';
import { cut, most, ROW } from './measures.js';
import { smallNode } from './nodes.js';

const LEVEL = { roomy: 46, crowded: 36 };
const GAP = 10;
const MISSING_WIDTH = 14;
// Names stand beside and under nodes.
const MARGIN = { side: 16, under: 18 };

/** @typedef {{node?: StructureNode, figure?: Figure}} Twig Empty for a binary node's missing child. */

/** @param {Structure} structure */
export function treeNote({ nodes }) {
  return nodes.some(isInAlphabet) ? ' (a–z for [0]–[25])' : '';
}

/** @param {Plan} plan @param {Structure} structure @returns {Figure} */
export function tree(plan, { root, isBinary }) {
  /** @param {StructureNode} [node] @returns {Twig} */
  const twig = (node) => ({
    node,
    figure:
      node &&
      smallNode(plan, node.entity, {
        label: cut(edgeLabel(node), 10),
        radius: 4,
        sides: node.children.length > 0 ? ['left', 'top', 'right'] : undefined,
      }),
  });
  const childrenOf = (/** @type {Twig} */ { node }) => {
    if (!node?.children.length) return [];
    if (!isBinary) return node.children.map(twig);
    return node.forward.map((link) => twig(node.children.find(({ via }) => via === link)));
  };
  const widthOf = (/** @type {{data: Twig}} */ { data }) => data.figure?.width ?? MISSING_WIDTH;
  const layOut = /** @type {import('d3-hierarchy').TreeLayout<Twig>} */ (tidyTree())
    .nodeSize([1, plan.isCrowded ? LEVEL.crowded : LEVEL.roomy])
    .separation((a, b) => (widthOf(a) + widthOf(b)) / 2 + GAP);
  const placed = layOut(hierarchy(twig(root), childrenOf))
    .descendants()
    .filter(({ data }) => data.node);
  const shift = MARGIN.side - Math.min(...placed.map((each) => each.x - widthOf(each) / 2));
  return {
    width: Math.ceil(shift + most(placed.map((each) => each.x + widthOf(each) / 2))) + MARGIN.side,
    height: most(placed.map(({ y }) => y)) + ROW + MARGIN.under,
    draw(sheet, left, top) {
      const topOf = (/** @type {{x: number, y: number}} */ { x, y }) => ({
        x: Math.round(left + shift + x),
        y: top + y,
      });
      for (const each of placed) {
        const { node, figure } = each.data;
        const at = topOf(each);
        figure?.draw(sheet, at.x - widthOf(each) / 2, at.y);
        if (!node?.via || !each.parent) continue;
        const from = topOf(each.parent);
        const lean = Math.sign(at.x - from.x) * Math.min(8, widthOf(each.parent) / 4);
        const tail = Boolean(node.back?.pointer?.to && plan.mannerOf(node.back) === 'structure');
        sheet.edge(node.via, node.entity, [{ x: from.x + lean, y: from.y + ROW }, at], {
          dot: false,
          tail,
        });
      }
    },
  };
}
