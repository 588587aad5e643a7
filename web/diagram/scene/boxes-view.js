// Boxes and arrows without addresses: the roots down the left, then a trunk gutter, then bands of
// objects. Each band has a gutter above it, and each object one on either side.
/** @import { Arrow, Block, Column, Gutter, Placed, Route, Scene, Shape } from '../../types/diagram.js' */
/** @import { Node } from './board-layout.js' */
import { drawRoutes, enter, findArrows, leave } from './arrows.js';
import { arrange, NODE_GAP } from './board-layout.js';
import { drawRows, drawTitle, naturalWidth, placeRows } from './draw-rows.js';
import { rowsIn, toItem } from './rows.js';

const EDGE = 12;
const TOP = 32;
const TRUNK = 36;
const BAND_GAP = 36;
const ROOT = -1;

/**
 * @typedef {Node & {placed: Placed[], y: number, height: number, left: Gutter, right: Gutter}} Box
 * @typedef {{boxes: Box[], trunk: Gutter, above: Gutter[]}} Board
 */

/** @param {Block} block @returns {Block} */
function withoutSmallPrint(block) {
  const rows = block.rows.filter(
    (row) => row.style !== 'caption' && row.style !== 'padding' && !row.bar && !row.chain,
  );
  return { ...block, rows };
}

/** @param {Column} column */
const blocksOf = (column) =>
  column
    .flatMap((section) => section.blocks.map(withoutSmallPrint))
    .filter(({ rows }) => rows.length > 0);

/** @param {Column} sections @param {number} width */
function placeRoots(sections, width) {
  /** @type {Placed[]} */
  const placed = [];
  /** @type {Shape[]} */
  const titles = [];
  let y = 4;
  for (const section of sections.filter(({ blocks }) => blocks.length > 0)) {
    titles.push(...drawTitle({ title: section.title }, { x: EDGE, y: y + 12, width }));
    y += TOP - 4;
    for (const block of blocksOf([section])) {
      const result = placeRows(block.rows, { x: EDGE, y, width, group: ROOT });
      placed.push(...result.placed);
      y = result.bottom + 10;
    }
  }
  return { placed, titles, bottom: y };
}

/** Lays a block out at the origin. @param {Block} block @param {number} group @param {number} widest @returns {Box} */
function toBox({ rows, type }, group, widest) {
  // Rounded up, so that a value's extra digit seldom moves anything.
  const width = Math.min(widest, Math.ceil(Math.max(...rows.map(naturalWidth)) / 24) * 24);
  const { placed, bottom } = placeRows(rows, { x: 0, y: 0, width, group });
  const [left, right] = [0, 0].map(() => ({ from: 0, to: 0 }));
  const position = { x: 0, y: 0, band: 0, width, height: bottom };
  return { type: type ?? rows[0].label, slots: [], placed, left, right, ...position };
}

/** @param {Box[]} boxes @param {Arrow[]} arrows */
function connect(boxes, arrows) {
  const targets = new Map(arrows.map(({ from, to }) => [from, boxes[to.group]]));
  for (const box of boxes) {
    box.slots = box.placed
      .filter(({ row }) => row.pointer || row.value?.toLowerCase() === 'null')
      .map((placed) => ({ name: placed.row.label, node: targets.get(placed) }));
  }
}

/** Moves the arranged boxes to their places. @param {Box[]} boxes @param {number} left @returns {Gutter[]} */
function settle(boxes, left) {
  /** @type {number[]} */
  const heights = [];
  for (const { band, height } of boxes) heights[band] = Math.max(heights[band] ?? 0, height);
  const tops = [TOP + BAND_GAP - 12];
  for (const height of heights) tops.push(tops[tops.length - 1] + height + BAND_GAP);
  for (const box of boxes) {
    box.x += left;
    box.y = tops[box.band];
    box.left = { from: box.x - 9, to: box.x - NODE_GAP / 2 };
    box.right = { from: box.x + box.width + 5, to: box.x + box.width + NODE_GAP / 2 };
    for (const placed of box.placed)
      Object.assign(placed, { x: placed.x + box.x, y: placed.y + box.y });
  }
  return tops.map((top) => ({ from: top - 12, to: top - BAND_GAP + 4 }));
}

/** Whether an arrow means the whole of its target, and so may end anywhere on it. @param {Arrow} arrow @param {Box} target */
const meansWhole = ({ to, extent, pointer }, target) =>
  !pointer.pastEnd && (to === target.placed[0] || extent.length > 1);

/** From the gutter above the target's band. @param {Arrow} arrow @param {Box} target @param {Board} board */
function descend(arrow, target, { above }) {
  const gutter = above[target.band];
  if (meansWhole(arrow, target)) return [gutter, target.x + target.width / 2, target.y];
  return [gutter, target.left, ...enter(arrow, 'left')];
}

/** Whether nothing in the box's band lies between two x. @param {Box} box @param {number} a @param {number} b @param {Board} board */
const isClear = (box, a, b, { boxes }) =>
  !boxes.some(({ band, x }) => band === box.band && x > Math.min(a, b) && x < Math.max(a, b));

/** From the trunk. @param {Arrow} arrow @param {Box | undefined} target @param {Board} board */
function fromTrunk(arrow, target, board) {
  if (!target) return enter(arrow, 'right');
  return isClear(target, 0, target.x, board) ? enter(arrow, 'left') : descend(arrow, target, board);
}

/** @param {Arrow} arrow @param {Box} source @param {Box | undefined} target @param {Board} board */
function fromObject(arrow, source, target, board) {
  const leftwards = !target || target.x + target.width / 2 < source.x + source.width / 2;
  const isBelow = target?.band === source.band + 1;
  const wraps = isBelow && source.slots.length === 1;
  const side = leftwards && !wraps ? 'left' : 'right';
  const { start, moves, y } = leave(arrow, side);
  const gutter = source[side];
  const via = (/** @type {Route['moves']} */ ...rest) => ({ start, moves: [...moves, ...rest] });
  if (target === source) return via(gutter, ...enter(arrow, side));
  if (target?.band === source.band && isClear(source, source.x, target.x, board)) {
    const isLevel = meansWhole(arrow, target) && y < target.y + target.height;
    if (isLevel) return via(leftwards ? target.x + target.width : target.x);
    return via(gutter, ...enter(arrow, leftwards ? 'right' : 'left'));
  }
  if (target && (isBelow || target.band === source.band)) {
    const centre = target.x + target.width / 2;
    const overhangs = centre < source.left.from || centre > source.right.from;
    const straight = isBelow && meansWhole(arrow, target) && overhangs && !wraps;
    if (straight && isOpen(source, centre, board)) {
      return via(centre, target.y);
    }
    return via(gutter, ...descend(arrow, target, board));
  }
  if (target?.band === source.band - 1 && meansWhole(arrow, target)) {
    const foot = [target.x + target.width / 2, target.y + target.height];
    return via(gutter, board.above[source.band], ...foot);
  }
  const goesDown = target ? target.band > source.band : arrow.to.y > y;
  const across = board.above[source.band + Number(goesDown)];
  return via(gutter, across, board.trunk, ...fromTrunk(arrow, target, board));
}

/** Whether the band is empty from a box out to an x beside it. @param {Box} box @param {number} x @param {Board} board */
function isOpen(box, x, { boxes }) {
  const [low, high] = [Math.min(x, box.x) - NODE_GAP / 2, Math.max(x, box.x) + NODE_GAP / 2];
  const isAlone = boxes.every(
    (other) =>
      other === box || other.band !== box.band || other.x > high || other.x + other.width < low,
  );
  return isAlone && box.slots.length <= 3;
}

/** @param {Arrow} arrow @param {Board} board @returns {Route} */
function route(arrow, board) {
  const [source, target] = [arrow.from, arrow.to].map(({ group }) => board.boxes[group]);
  const rank = Math.abs(arrow.to.y - arrow.from.y);
  if (source) return { arrow, rank, ...fromObject(arrow, source, target, board) };
  const { start, moves } = leave(arrow, 'right');
  return { arrow, rank, start, moves: [...moves, board.trunk, ...fromTrunk(arrow, target, board)] };
}

/** @param {Column[]} columns @param {number} width @returns {Scene} */
export function boxesScene(columns, width) {
  const rootWidth = Math.round(Math.max(130, Math.min(190, width / 4)));
  const roots = placeRoots(columns.slice(0, -1).flat(), rootWidth);
  const trunk = { from: EDGE + rootWidth + 8, to: EDGE + rootWidth + 8 + TRUNK };
  const left = trunk.to + NODE_GAP / 2;
  const room = Math.max(100, width - left - NODE_GAP / 2);
  const objects = columns[columns.length - 1];
  const boxes = blocksOf(objects).map((block, i) =>
    toBox(block, i, Math.max(144, Math.min(240, room))),
  );
  const placed = [...roots.placed, ...boxes.flatMap((box) => box.placed)];
  const arrows = findArrows(placed);
  connect(boxes, arrows);
  const held = arrows
    .filter(({ from }) => from.group === ROOT)
    .flatMap(({ to }) => boxes[to.group] ?? []);
  arrange([...new Set([...held, ...boxes])], room);
  const board = { boxes, trunk, above: settle(boxes, left) };
  const title = { title: objects[0]?.title ?? '', subtitle: boxes.length > 0 ? '' : 'nothing yet' };
  const titles = [...roots.titles, ...drawTitle(title, { x: left, y: 16, width: 120 })];
  const routes = arrows.map((arrow) => route(arrow, board));
  const lines = drawRoutes(routes, { brackets: false });
  return {
    width: Math.max(left + 120, ...boxes.map((box) => box.right.to)),
    height: Math.max(roots.bottom, board.above[board.above.length - 1].from + 4),
    shapes: (window) => [...titles, ...drawRows(rowsIn(placed, window)), ...lines],
    items: placed.filter(({ row }) => !row.cells).map(toItem),
  };
}
