// Puts pointers' names beside the small nodes that they point at, wherever there is room. A name
// never moves a node, so a tree stands still while a pointer walks it.
/** @import { Box, Point, Room } from '../../types/scene.js' */
/** @import { Sheet } from './sheet.js' */
import { crosses, overlap } from '../geometry.js';
import { widthOf } from './measures.js';

const HEIGHT = 12;
const SPACE = 2;

/** @param {Box} node @param {string} names @returns {(Box & {text: string})[]} */
function placesAround({ x, y, width, height }, names) {
  const across = widthOf(`▴${names}`);
  const [middle, level] = [x + width / 2, y + (height - HEIGHT) / 2];
  const tip = widthOf('▴') / 2;
  return [
    { text: `▴${names}`, x: middle - tip, y: y + height + SPACE },
    { text: `◂${names}`, x: x + width + SPACE, y: level },
    { text: `${names}▸`, x: x - SPACE - across, y: level },
    { text: `${names}▴`, x: middle + tip - across, y: y + height + SPACE },
    { text: `▾${names}`, x: middle - tip, y: y - SPACE - HEIGHT },
    { text: `▾${names}`, x: x + width - 2 * tip, y: y - SPACE - HEIGHT },
    { text: `${names}▾`, x: x + 2 * tip - across, y: y - SPACE - HEIGHT },
  ].map((place) => ({ ...place, width: across, height: HEIGHT }));
}

/** @param {Sheet} sheet @param {Box} box @param {Room} room */
function isFree({ nodes, edges }, box, { width, height }) {
  const isCrossed = (/** @type {Point[]} */ points) =>
    points.slice(1).some((to, i) => crosses(points[i], to, box, SPACE));
  return (
    box.x >= 0 &&
    box.x + box.width <= width &&
    box.y + box.height <= height &&
    !nodes.some((node) => overlap(node, box)) &&
    !edges.some(({ points }) => isCrossed(points))
  );
}

/** A node with no room for its names is still outlined, and their own rows name it. @param {Sheet} sheet @param {Room} room */
export function placeTags(sheet, room) {
  for (const [node, pointers] of sheet.plan.tags) {
    const spot = sheet.spots.get(node);
    if (!spot) continue;
    const names = [...new Set(pointers.map(({ name }) => name))];
    const ways = [names.join(','), `${names.at(-1)},…`].slice(0, names.length);
    const place = ways
      .flatMap((text) => placesAround(spot, text))
      .find((box) => isFree(sheet, box, room));
    const { x, y, width, height } = place ?? spot;
    sheet.begin(`tag:${pointers[pointers.length - 1].id}`, { x, y, width, height });
    if (place) sheet.text(place.text, x, y + HEIGHT / 2, 'accent');
    else sheet.outline(spot, 'accent', { dashed: true });
  }
}
