// The map of a process's whole address space, with high addresses on top.
/** @import { Block, Row, Section } from '../../../types/rows.js' */
/** @import { Sight } from '../../../types/scene.js' */
/** @import { Mapping } from '../../../types/snapshot.js' */
import { counted } from '../../../ui/wording.js';
import { HIGH_ON_TOP } from '../rows.js';

/** @type {Record<string, string>} */
const KINDS = {
  code: 'code',
  'read-only': 'read-only',
  static: 'data',
  heap: 'heap',
  stack: 'stack',
};
/** @type {Record<string, Row['style']>} */
const HEADINGS = { stack: 'frame', heap: 'used-heading' };

/** @param {number} bytes */
function roughSize(bytes) {
  const power = Math.max(1, Math.min(4, Math.floor(Math.log2(bytes) / 10)));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${'KMGT'[power - 1]}iB`;
}

/** @param {Mapping} mapping @param {Sight} sight @returns {Row} */
function mappingRow(mapping, { snapshot: { registers }, diff }) {
  const { start, end, protection, kind } = mapping;
  const size = Number(end) - Number(start);
  const holds = (/** @type {string} */ name) => {
    const offset = Number(registers[name]) - Number(start);
    return offset >= 0 && offset < size;
  };
  return {
    key: `mapping:${start}`,
    label: `${start} ${protection === '---' ? 'guard' : (KINDS[kind] ?? '')}`,
    shortLabel: start,
    value: `${roughSize(size)} ${protection}`,
    changed: diff.remapped.includes(mapping),
    markers: ['rip', 'eip', 'rsp', 'esp'].filter(holds),
    details: () => [`${counted(size, 'byte')}, from ${start} up to ${end}`],
    choices: () => [
      { label: 'Show as bytes', action: { kind: 'bytes', name: start, address: start, size } },
    ],
  };
}

/** Its key has the end that stays as it grows. @param {Mapping} mapping @returns {Row} */
const headingRow = ({ name, start, end, kind }) => ({
  key: `mapped:${name}:${kind === 'heap' ? start : end}`,
  label: name.slice(name.lastIndexOf('/') + 1) || 'anonymous memory',
  style: HEADINGS[kind] ?? 'muted-heading',
  details: () => (name ? [name] : []),
});

/** @param {Sight} sight @returns {Section} */
export function addressSpaceSection(sight) {
  const { mappings = [] } = sight.snapshot;
  /** @type {Block[]} */
  const blocks = [];
  [...mappings].reverse().forEach((mapping, index, all) => {
    const above = all[index - 1];
    const gap = above ? Number(above.start) - Number(mapping.end) : 0;
    if (gap > 0) {
      blocks.push({
        rows: [
          { key: `gap:${mapping.end}`, label: `${roughSize(gap)} not mapped`, style: 'caption' },
        ],
      });
    }
    if (gap > 0 || above?.name !== mapping.name) blocks.push({ rows: [headingRow(mapping)] });
    blocks[blocks.length - 1].rows.push(mappingRow(mapping, sight));
  });
  return {
    title: 'Address space',
    ...HIGH_ON_TOP,
    blocks,
    empty: 'nothing to show',
  };
}
