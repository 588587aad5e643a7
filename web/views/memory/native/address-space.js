// The map of a process's whole address space, with high addresses on top.
/** @import { Block, Row, Section } from '../../../types/rows.js' */
/** @import { Picture } from '../../../types/scene.js' */
/** @import { Mapping, Snapshot } from '../../../types/snapshot.js' */
import { counted } from '../../../ui/wording.js';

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

/** @param {Mapping} mapping @param {Snapshot['registers']} registers @param {Mapping[]} [earlier] @returns {Row} */
function mappingRow({ start, end, protection, kind }, registers, earlier) {
  const isSame = (/** @type {Mapping} */ other) =>
    other.start === start && other.end === end && other.protection === protection;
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
    changed: earlier && !earlier.some(isSame),
    markers: ['rip', 'eip', 'rsp', 'esp'].filter(holds),
    details: () => [`${counted(size, 'byte')}, from ${start} up to ${end}`],
    choices: () => [
      { label: 'Show as bytes', action: { kind: 'bytes', name: start, address: start, size } },
    ],
  };
}

/** @param {Mapping} mapping @returns {Row} */
const headingRow = ({ name, end, kind }) => ({
  key: `mapped:${end}`,
  label: name.slice(name.lastIndexOf('/') + 1) || 'anonymous memory',
  style: HEADINGS[kind] ?? 'muted-heading',
  details: () => (name ? [name] : []),
});

/** The previous snapshot has no mappings if the map was opened since. @param {Picture} picture @returns {Section} */
export function addressSpaceSection({ snapshot, previous }) {
  const { mappings = [], registers, process } = snapshot;
  const earlier = previous?.process === process ? previous.mappings : undefined;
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
    blocks[blocks.length - 1].rows.push(mappingRow(mapping, registers, earlier));
  });
  return {
    title: 'Address space',
    subtitle: 'high addresses on top',
    blocks,
    empty: 'nothing to show',
  };
}
