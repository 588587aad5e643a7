// Which part of a scene a pane shows, and how large. Nothing here needs a DOM.
/** @import { Box, Camera, Item, Point, Room } from '../types/scene.js' */

/**
 * As much of a scene as the camera looks at.
 * @typedef {Room & {smallestText: number, nodes: Box[], items: (Box & Pick<Item, 'interest' | 'isRunning'>)[]}} Scene
 */
import { boundsOf } from '../views/geometry.js';

/** The smallest text, in CSS pixels, that the camera makes of its own accord. */
export const READABLE_TEXT = 11;
// Enough for the back of a lecture hall.
const LARGEST_SCALE = 4;
// A reader may always shrink a scene this far, and further if it takes that to see all of it.
const SMALL_SCALE = 0.5;
// When the camera has to move, it shows about a row beyond what it moved for.
const MARGIN = 28;
// Less than a pixel out of view is in view.
const SLACK = 1;

/** @type {Camera} */
export const START = { x: 0, y: 0, scale: 1 };

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {Room} scene @param {Room} pane */
const wholeScale = (scene, pane) =>
  Math.min(1, pane.width / scene.width, pane.height / scene.height);

/** @param {Scene} scene */
const readableScale = ({ smallestText }) => Math.min(1, READABLE_TEXT / smallestText);

/** @param {Scene} scene @param {Room} pane @param {Camera['zoom']} zoom */
function scaleFor(scene, pane, zoom) {
  if (typeof zoom === 'number') return zoom;
  return Math.max(wholeScale(scene, pane), zoom === 'whole' ? 0 : readableScale(scene));
}

/** The part of the scene in view. @param {Room} pane @param {Camera} camera @returns {Box} */
export const windowOf = ({ width, height }, { x, y, scale }) => ({
  x,
  y,
  width: width / scale,
  height: height / scale,
});

/** Where a box of the scene lies in the pane. @param {Camera} camera @param {Box} box @returns {Box} */
export const onScreen = ({ x, y, scale }, box) => ({
  x: (box.x - x) * scale,
  y: (box.y - y) * scale,
  width: box.width * scale,
  height: box.height * scale,
});

/** @param {Camera} a @param {Camera} b */
export const isSameView = (a, b) => a.x === b.x && a.y === b.y && a.scale === b.scale;

/** Whether all of a box is in view. @param {Room} pane @param {Camera} camera @param {Box} box */
export function holds(pane, camera, box) {
  const { x, y, width, height } = windowOf(pane, camera);
  const slack = SLACK / camera.scale;
  return (
    box.x >= x - slack &&
    box.y >= y - slack &&
    box.x + box.width <= x + width + slack &&
    box.y + box.height <= y + height + slack
  );
}

/** @param {Room} scene @param {Room} pane @param {Camera} camera @returns {Camera} */
function within(scene, pane, camera) {
  const { x, y, width, height } = windowOf(pane, camera);
  return { ...camera, x: clamp(x, 0, scene.width - width), y: clamp(y, 0, scene.height - height) };
}

/** The same view of another scene, or in another pane. @param {Scene} scene @param {Room} pane @param {Camera} camera */
export const settle = (scene, pane, camera) =>
  within(scene, pane, { ...camera, scale: scaleFor(scene, pane, camera.zoom) });

/** Along one axis. Of what is too long, the start is shown. @param {number} position @param {number} room @param {number} from @param {number} length */
function revealing(position, room, from, length) {
  const spare = Math.max(0, room - length);
  if (position <= from && position >= from - spare) return position;
  const margin = Math.min(MARGIN, spare / 2);
  return clamp(position, from - spare + margin, from - margin);
}

/** Moves as little as will show a box. @param {Room} scene @param {Room} pane @param {Camera} camera @param {Box} box */
export function reveal(scene, pane, camera, box) {
  if (holds(pane, camera, box)) return camera;
  const { x, y, width, height } = windowOf(pane, camera);
  return within(scene, pane, {
    ...camera,
    x: revealing(x, width, box.x, box.width),
    y: revealing(y, height, box.y, box.height),
  });
}

/**
 * The boxes of the heaviest group that one window can hold; of equal groups, the nearest.
 *
 * The window's corners that hold a box form a rectangle, so this looks for the point that the most
 * weight covers. Such a point lies level with the present corner or on a rectangle's side. For each
 * such x, a sweep goes down the rectangles that span it.
 * @param {(Box & {weight: number})[]} boxes none bigger than the window
 * @param {Box} window
 */
function heaviestGroup(boxes, window) {
  const ranges = boxes.map((box) => ({
    box,
    left: Math.min(box.x, box.x + box.width - window.width),
    top: Math.min(box.y, box.y + box.height - window.height),
  }));
  // The sort is stable, so at one y a rectangle opens before any closes.
  const sides = [
    ...ranges.map((range) => ({ range, y: range.top, gain: range.box.weight })),
    ...ranges.map((range) => ({ range, y: range.box.y, gain: -range.box.weight })),
  ].sort((a, b) => a.y - b.y);
  let best = { x: 0, y: 0, weight: 0, distance: 0 };
  for (const x of new Set([window.x, ...ranges.flatMap(({ left, box }) => [left, box.x])])) {
    let [weight, from] = [0, 0];
    for (const { range, y: to, gain } of sides) {
      if (x < range.left || x > range.box.x) continue;
      if (gain < 0 && weight >= best.weight) {
        const y = clamp(window.y, from, to);
        const distance = Math.hypot(x - window.x, y - window.y);
        if (weight > best.weight || distance < best.distance) best = { x, y, weight, distance };
      }
      [weight, from] = [weight + gain, to];
    }
  }
  const { x, y } = best;
  return ranges
    .filter(({ box, left, top }) => x >= left && x <= box.x && y >= top && y <= box.y)
    .map(({ box }) => box);
}

/** @param {Scene} scene @param {Room} pane @param {Camera} camera */
function showRunningCall(scene, pane, camera) {
  const heading = scene.items.find(({ isRunning }) => isRunning);
  if (!heading || holds(pane, camera, heading)) return camera;
  const frame = scene.nodes.findLast((node) => holds(node, { ...node, scale: 1 }, heading));
  return reveal(scene, pane, reveal(scene, pane, camera, frame ?? heading), heading);
}

/**
 * The camera for a new step. It holds all that is marked or changed, or else as much as one view
 * can, marks first. If there is nothing of the kind, it holds the running call.
 * @param {Scene} scene
 * @param {Room} pane
 * @param {Camera} [before]
 * @returns {Camera}
 */
export function follow(scene, pane, before = START) {
  const camera = settle(scene, pane, before);
  const wanted = scene.items.filter(({ interest }) => interest > 0);
  if (wanted.length === 0) return showRunningCall(scene, pane, camera);
  if (holds(pane, camera, boundsOf(wanted))) return camera;
  const window = windowOf(pane, camera);
  const boxes = wanted.map(({ x, y, width, height, interest }) => ({
    x,
    y,
    width: Math.min(width, window.width),
    height: Math.min(height, window.height),
    weight: wanted.length ** (interest - 1),
  }));
  return reveal(scene, pane, camera, boundsOf(heaviestGroup(boxes, window)));
}

/** @param {Scene} scene @param {Room} pane @param {Camera} camera @param {number} factor @param {Point} about in the pane; what lies there stays there */
export function zoomBy(scene, pane, camera, factor, about) {
  const least = Math.min(SMALL_SCALE, wholeScale(scene, pane), camera.scale);
  const scale = clamp(camera.scale * factor, least, LARGEST_SCALE);
  const shift = 1 / camera.scale - 1 / scale;
  const [x, y] = [camera.x + about.x * shift, camera.y + about.y * shift];
  return within(scene, pane, { x, y, scale, zoom: scale });
}

/** @param {Scene} scene @param {Room} pane @param {Camera} camera @param {Point} drag how far the scene is pulled, in the pane's pixels */
export function panBy(scene, pane, camera, drag) {
  const { x, y, scale } = camera;
  return within(scene, pane, { ...camera, x: x - drag.x / scale, y: y - drag.y / scale });
}

/** Shows the whole scene. Where that is too small to read, a second time undoes it. @param {Scene} scene @param {Room} pane @param {Camera} camera */
export function toggleFit(scene, pane, camera) {
  const isTooBig = wholeScale(scene, pane) < readableScale(scene);
  const zoom = isTooBig && camera.zoom !== 'whole' ? 'whole' : undefined;
  return follow(scene, pane, { ...camera, zoom });
}

/** The sides of the pane beyond which the scene goes on. @param {Room} scene @param {Room} pane @param {Camera} camera */
export function sidesWithMore(scene, pane, camera) {
  const { x, y, width, height } = windowOf(pane, camera);
  const beyond = {
    top: y,
    right: scene.width - x - width,
    bottom: scene.height - y - height,
    left: x,
  };
  return Object.entries(beyond)
    .filter(([, length]) => length * camera.scale > 2 * SLACK)
    .map(([side]) => side);
}
