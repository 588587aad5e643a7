// Snapshot to scene, in two pure stages: a language's rows in columns, then one of two layouts.
/** @import { Column, Picture, Scene, SceneOptions } from '../types/diagram.js' */
import { cColumns } from './c/columns.js';
import { javaColumns } from './java/columns.js';
import { boxesScene } from './scene/boxes-view.js';
import { memoryScene } from './scene/memory-view.js';
import { markChanges } from './scene/rows.js';

/**
 * @param {Picture} picture
 * @param {SceneOptions} options
 * @param {Column[]} [earlier] the columns of `picture.previous`, if they are at hand
 * @returns {Column[]}
 */
export function buildColumns(picture, options, earlier) {
  const build = picture.snapshot.java ? javaColumns : cColumns;
  const columns = build(picture, options);
  if (picture.previous)
    markChanges(columns, earlier ?? build({ snapshot: picture.previous }, options));
  return columns;
}

/** @param {Column[]} columns @param {SceneOptions} options @returns {Scene} */
export const layOut = (columns, { mode, width }) =>
  (mode === 'boxes' ? boxesScene : memoryScene)(columns, width);

/** @param {Picture} picture @param {SceneOptions} options */
export const buildScene = (picture, options) => layOut(buildColumns(picture, options), options);

/** @type {Scene} */
export const EMPTY_SCENE = { width: 1, height: 1, shapes: () => [], items: [] };

/** The width at which pictures are exported. */
export const SLIDE_WIDTH = 860;

/** A picture's title. @param {Picture} picture */
export function describePicture({ snapshot: { step, location } }) {
  const place = location.line > 0 ? `, before line ${location.line} of ${location.file}` : '';
  return `Memory at step ${step}${place}`;
}
