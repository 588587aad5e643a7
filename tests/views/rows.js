// A picture's rows and scene, with ways to find things in them by name.
import { shapesOf } from '../../web/views/geometry.js';
import { allRows } from '../../web/views/memory/rows.js';
import { buildColumns, buildScene } from '../../web/views/scene.js';
import { arrowsIn } from './geometry.js';

export function inspect(picture, options = {}) {
  const settings = { width: 860, ...options };
  const columns = buildColumns(picture, settings);
  const rows = allRows(columns);
  const scene = buildScene(picture, settings);
  const row = (name) => rows.find(({ label, shortLabel }) => label === name || shortLabel === name);
  const arrow = (name) => arrowsIn(scene).find(({ joins }) => joins[0] === row(name).key);
  const target = (name) => rows.find(({ key }) => key === arrow(name).joins[1]);
  const sectionOf = (wanted) =>
    columns.flat().find((section) => allRows([[section]]).includes(wanted));
  return { rows, scene, row, arrow, target, sectionOf };
}

/** The pieces of text that a scene has, or that start in one box of it. */
export function textsIn(scene, box) {
  const isInside = ({ x, y }) =>
    !box || (x >= box.x && x < box.x + box.width && y > box.y && y < box.y + box.height);
  return shapesOf(scene, box).filter((shape) => shape.kind === 'text' && isInside(shape));
}
