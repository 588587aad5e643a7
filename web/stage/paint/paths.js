// Outlines as SVG path data, which the canvas reads too, so that both draw the same picture.
/** @import { LineShape, Pattern, Point } from '../../types/scene.js' */

const CORNER = 7;
const HEAD_LENGTH = 8;
const HEAD_HALF_WIDTH = 4;

export const LINE_WIDTH = 1.5;
export const DASHES = [5, 3];
export const TILE = 8;

/** @type {Record<Pattern, string>} */
export const PATTERN_PATHS = {
  hatch: 'M-1 9L9 -1M-1 1L1 -1M7 9L9 7',
  cross: 'M0 8L8 0M0 0L8 8',
  dots: 'M1 2h1.5M5 6h1.5',
  bars: 'M4 0V8',
};

/** @param {Point} point */
const pair = ({ x, y }) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/** @param {Point} from @param {Point} to @param {number} length */
function towards(from, to, length) {
  const share = length / distance(from, to);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** The line itself, which stops short of an arrowhead's tip. @param {LineShape} line */
export function strokePath({ points, head }) {
  let path = `M${pair(points[0])}`;
  const last = points.length - 1;
  for (let i = 1; i < last; i++) {
    const [before, corner, after] = [points[i - 1], points[i], points[i + 1]];
    const radius = Math.min(CORNER, distance(before, corner) / 2, distance(corner, after) / 2);
    path += `L${pair(towards(corner, before, radius))}`;
    path += `Q${pair(corner)} ${pair(towards(corner, after, radius))}`;
  }
  return `${path}L${pair(towards(points[last], points[last - 1], head ? 3 : 0))}`;
}

/** @param {Point} tip @param {Point} behind */
function headPath(tip, behind) {
  const base = towards(tip, behind, HEAD_LENGTH);
  const x = ((tip.y - base.y) * HEAD_HALF_WIDTH) / HEAD_LENGTH;
  const y = ((base.x - tip.x) * HEAD_HALF_WIDTH) / HEAD_LENGTH;
  const wings = [1, -1].map((side) => pair({ x: base.x + side * x, y: base.y + side * y }));
  return `M${pair(tip)}L${wings.join('L')}Z`;
}

/** The solid parts: arrowheads and the starting dot. @param {LineShape} line */
export function fillPath({ points, head, tail, dot }) {
  return [
    dot ? `M${pair(points[0])}m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0` : '',
    tail ? headPath(points[0], points[1]) : '',
    head ? headPath(points[points.length - 1], points[points.length - 2]) : '',
  ].join('');
}
