// A picture as a scene, in any view.
/** @import { Column } from '../types/rows.js' */
/** @import { Picture, Scene, SceneOptions } from '../types/scene.js' */

import { javaColumns } from './memory/java/columns.js';
import { memoryScene } from './memory/layout.js';
import { cColumns } from './memory/native/columns.js';
import { markChanges } from './memory/rows.js';
import { sightOf } from './sight.js';
import { valuesScene } from './values/index.js';

/**
 * @param {Picture} picture
 * @param {SceneOptions} options
 * @returns {Column[]}
 */
export function buildColumns(picture, options) {
  const build = picture.snapshot.java ? javaColumns : cColumns;
  const columns = build(picture, options);
  if (picture.previous) markChanges(columns, build({ snapshot: picture.previous }, options));
  return columns;
}

/** The room in which pictures are exported. */
export const SLIDE_WIDTH = 860;
export const SLIDE_HEIGHT = 480;

/** @param {Picture} picture @param {SceneOptions} options @returns {Scene} */
export function buildScene(picture, options) {
  const { mode, width, height = SLIDE_HEIGHT, toggled } = options;
  if (mode === 'boxes') return valuesScene(sightOf(picture, toggled), { width, height });
  return memoryScene(buildColumns(picture, options), width);
}

/** @type {Scene} */
export const EMPTY_SCENE = {
  width: 1,
  height: 1,
  nodes: [],
  edges: [],
  items: [],
  smallestText: 12,
};

/** A picture's title. @param {Picture} picture */
export function describePicture({ snapshot: { step, location } }) {
  const place = location.line > 0 ? `, before line ${location.line} of ${location.file}` : '';
  return `Memory at step ${step}${place}`;
}
