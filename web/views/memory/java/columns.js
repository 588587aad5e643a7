// A Java program's snapshot as columns of rows.
/** @import { Column, Section } from '../../../types/rows.js' */
/** @import { Picture, SceneOptions } from '../../../types/scene.js' */
/** @import { JavaPicture } from '../../../types/java.js' */
/** @import { Value } from '../../../types/snapshot.js' */
/** @import { Context } from './values.js' */
import { heapSections } from './heap.js';
import { stackSection } from './stack.js';
import { libraryParts, listedObjects, valueRow } from './values.js';

/** @param {Value[]} globals @param {Context} context @returns {Section[]} */
function staticSections(globals, context) {
  const rows = globals.map((value) => valueRow(value, `${value.owner}.${value.name}`, context));
  return rows.length > 0 ? [{ title: 'Static fields', blocks: [{ rows }] }] : [];
}

/** @param {Picture} picture of a Java program @param {SceneOptions} options @returns {Column[]} */
export function javaColumns({ snapshot, view = {} }, { mode, toggled = new Set() }) {
  const java = /** @type {JavaPicture} */ (snapshot.java);
  const parts = libraryParts(java, snapshot.globals, toggled);
  const context = {
    java,
    parts,
    view,
    toggled,
    boxes: mode === 'boxes',
    objects: listedObjects(java),
  };
  const stacks = java.threads.map((thread) => stackSection(thread, context));
  const ended = { title: 'Stack', blocks: [], empty: 'the program has ended' };
  // Statics come first, where calls do not move them.
  const roots = [
    ...staticSections(snapshot.globals, context),
    ...(stacks.length > 0 ? stacks : [ended]),
  ];
  return [roots, heapSections(context)];
}
