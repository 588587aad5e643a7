// A Java program as columns of rows.
/** @import { Column, Context, JavaContext, Section } from '../../../types/rows.js' */
/** @import { JavaPicture } from '../../../types/java.js' */
import { heapSections, literalSections } from './heap.js';
import { stackSection } from './stack.js';
import { isMachineOnly, listedObjects, valueRow } from './values.js';

/** @param {JavaContext} context @returns {Section[]} */
function staticSections(context) {
  const rows = context.snapshot.globals
    .filter((value) => context.isMachine || !isMachineOnly(value, context))
    .map((value) => valueRow(value, `${value.owner}.${value.name}`, context, value.name));
  return rows.length > 0 ? [{ title: 'Static fields', blocks: [{ id: 'statics', rows }] }] : [];
}

/** @param {Context} common @param {JavaPicture} java @returns {Column[]} */
export function javaColumns(common, java) {
  const earlier = common.previous?.java && listedObjects(common.previous.java);
  const context = { ...common, java, objects: listedObjects(java), earlier };
  const stacks = java.threads.map((thread) => stackSection(thread, context));
  const ended = { title: 'Stack', blocks: [], empty: 'the program has ended' };
  // Statics come first, where calls do not move them.
  const roots = [...staticSections(context), ...(stacks.length > 0 ? stacks : [ended])];
  if (!context.isMachine) roots.push(...literalSections(context));
  return [roots, heapSections(context)];
}
