// Routes the arrows that the figures asked for.
/** @import { Entity } from '../../types/model.js' */
/** @import { Sheet } from './sheet.js' */
import { Router } from './router.js';

/** What an arrow ends on: its target, or what holds that where it has no row of its own. @param {Sheet} sheet @param {Entity} target */
function anchoredPart({ anchors }, target) {
  /** @type {Entity | undefined} */
  let part = target;
  // A base that is drawn as its object's own fields begins at the first of them.
  while (part?.role === 'base' && !anchors.has(part))
    part = part.parts.find(({ role }) => role !== 'machine');
  for (part ??= target; part && !anchors.has(part); ) part = part.parent;
  return part;
}

/** @param {Sheet} sheet @param {{width: number, height: number}} size */
export function routeArrows(sheet, size) {
  const arrows = sheet.arrows.flatMap((arrow) => {
    const end = anchoredPart(sheet, arrow.to);
    const entries = end && sheet.anchors.get(end);
    return end && entries ? [{ ...arrow, end, entries }] : [];
  });
  if (arrows.length === 0) return;
  const router = new Router(
    size,
    sheet.nodes,
    arrows.flatMap(({ ports, entries }) => [...ports, ...entries]),
  );
  const ends = [...new Set(arrows.map(({ end }) => end))];
  const numberOf = (/** @type {Entity} */ end) => ends.indexOf(end) + 1;
  for (const { points } of sheet.edges) router.occupy(points, ends.length + 1);
  for (const { ports, entries, end } of arrows) {
    if (ports.length === 1) router.reserve(ports[0], numberOf(end));
    if (entries.length === 1) router.reserve(entries[0], numberOf(end));
  }
  // Short arrows go first, and so run straight.
  const lengthOf = (/** @type {typeof arrows[0]} */ { ports: [from], entries: [to] }) =>
    Math.abs(from.x - to.x) + Math.abs(from.y - to.y);
  for (const { from, end, dot, ports, entries } of arrows.sort(
    (a, b) => lengthOf(a) - lengthOf(b),
  )) {
    const [exit, ...rest] = router.route(ports, entries, numberOf(end));
    sheet.edge(from, end, [dot ?? exit, ...rest]);
  }
}
