// A linked list as small nodes from left to right. A long one wraps.
/** @import { Entity, Structure, StructureNode } from '../../types/model.js' */
/** @import { Box } from '../../types/scene.js' */
/** @import { Figure } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
/** @import { Sheet } from './sheet.js' */
import { most, ROW } from './measures.js';
import { LINK, smallNode } from './nodes.js';
import { portsOf } from './sheet.js';

const GAP = 22;
// Under each line: the names that stand at its nodes, and the arrow to the next line.
const UNDER = { names: 18, hung: 12, wrap: 40 };
// How far from the middle a doubly linked list's two arrows run.
const APART = 4;

/**
 * Places figures in lines.
 * @template {Figure} Placed
 * @param {Placed[]} figures
 * @param {{room: number, gap: number, between: number}} spacing
 * @returns {(Box & {figure: Placed})[]}
 */
export function inLines(figures, { room, gap, between }) {
  let [x, y, bottom] = [0, 0, 0];
  return figures.map((figure) => {
    if (x > 0 && x + figure.width > room) [x, y] = [0, bottom + between];
    const at = { figure, x, y, width: figure.width, height: figure.height };
    x += figure.width + gap;
    bottom = Math.max(bottom, y + figure.height);
    return at;
  });
}

/** @param {Sheet} sheet @param {StructureNode} node @param {Box} from its parent's box @param {Box} to its own */
function join(sheet, { entity, via, back, parent }, from, to) {
  if (!via || !parent) return;
  const goesBack = back?.pointer?.to && sheet.plan.mannerOf(back) === 'structure';
  const [next, previous] = [
    { ...from, x: from.x + from.width - LINK, width: LINK },
    { ...to, width: LINK },
  ];
  const middleOf = (/** @type {Box} */ { x, y }, shift = 0) => ({
    x: x + LINK / 2,
    y: y + ROW / 2 + shift,
  });
  if (from.y !== to.y) {
    sheet.arrow(via, middleOf(next), portsOf(next, ['right', 'bottom']), entity);
    if (goesBack)
      sheet.arrow(back, middleOf(previous), portsOf(previous, ['left', 'top']), parent.entity);
    return;
  }
  const onward = middleOf(next, back ? -APART : 0);
  sheet.edge(via, entity, [onward, { x: to.x, y: onward.y }]);
  const home = middleOf(previous, APART);
  if (goesBack) sheet.edge(back, parent.entity, [home, { x: from.x + from.width, y: home.y }]);
}

/**
 * @param {Plan} plan
 * @param {Structure} list
 * @param {number} room
 * @param {{isHung?: boolean, ghosts?: Entity[]}} options `ghosts` are freed nodes, which keep their place at the front
 * @returns {Figure}
 */
export function chain(plan, { nodes }, room, { isHung, ghosts = [] }) {
  const figures = [
    ...ghosts.map((ghost) => smallNode(plan, ghost, {})),
    ...nodes.map(({ entity, back, forward, parent }) =>
      smallNode(plan, entity, {
        before: back,
        after: forward[0],
        sides: back && parent ? ['top', 'bottom'] : undefined,
      }),
    ),
  ];
  const placed = inLines(figures, { room, gap: GAP, between: UNDER.wrap });
  const isNamed = nodes.some(({ entity }) => plan.tags.has(entity));
  const under = !isHung ? UNDER.names : plan.isCrowded && !isNamed ? 0 : UNDER.hung;
  return {
    width: most(placed.map(({ x, width }) => x + width)),
    height: most(placed.map(({ y }) => y)) + ROW + under,
    draw(sheet, left, top) {
      const boxes = placed.map(({ x, y, width, height }) => ({
        x: left + x,
        y: top + y,
        width,
        height,
      }));
      placed.forEach(({ figure }, i) => {
        figure.draw(sheet, boxes[i].x, boxes[i].y);
      });
      nodes.forEach((node, i) => {
        join(sheet, node, boxes[ghosts.length + i - 1], boxes[ghosts.length + i]);
      });
    },
  };
}
