// Snapshot to scene, in two pure stages: a language's rows in columns, then one of two layouts.
/** @import { Column, Picture, Scene, SceneOptions } from '../types/diagram.js' */
import { cColumns } from './c/columns.js';
import { javaColumns } from './java/columns.js';
import { boxesScene } from './scene/boxes-view.js';
import { memoryScene } from './scene/memory-view.js';
import { markChanges } from './scene/rows.js';

/** @param {Picture} picture @param {SceneOptions} options @returns {Column[]} */
export function buildColumns(picture, options) {
  const build = picture.snapshot.java ? javaColumns : cColumns;
  const columns = build(picture, options);
  if (picture.previous) markChanges(columns, build({ snapshot: picture.previous }, options));
  return columns;
}

/** @param {Picture} picture @param {SceneOptions} options @returns {Scene} */
export function buildScene(picture, options) {
  const layOut = options.mode === 'boxes' ? boxesScene : memoryScene;
  return layOut(buildColumns(picture, options), options.width);
}

/** The width at which pictures are exported. */
export const SLIDE_WIDTH = 860;

/** A picture's title. @param {Picture} picture */
export function describePicture({ snapshot: { step, location } }) {
  const place = location.line > 0 ? `, before line ${location.line} of ${location.file}` : '';
  return `Memory at step ${step}${place}`;
}
