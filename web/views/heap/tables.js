// The Heap view as rows, for the tables.
/** @import { Column, Row } from '../../types/rows.js' */
/** @import { Sight } from '../../types/scene.js' */
import { binTitle, breakName, dataOf } from '../../model/chunks.js';
import { counted } from '../../ui/wording.js';
import { tally } from './bins.js';
import { binKey, subjectOf } from './subject.js';
import { findingIn, lookOf, wordsOf } from './words.js';

/** @param {string} title @param {Row[]} rows @param {string} [subtitle] */
const section = (title, rows, subtitle) => ({
  title,
  subtitle,
  blocks: rows.length > 0 ? [{ rows }] : [],
});

/** @param {Sight} sight @param {string} [selection] @returns {Column[]} */
export function heapColumns(sight, selection) {
  const subject = subjectOf(sight, selection);
  const { heap, holders, bins, mainBins, marked, opened, when, short, word } = subject;
  const variables = holders.map(({ entity, name, value, isDangling, isChanged }) => ({
    key: entity.id,
    label: name,
    value,
    note: isDangling ? 'dangling' : undefined,
    changed: isChanged,
  }));
  /** @type {Row[]} */
  const chunks = heap.chunks.map((chunk) => ({
    key: chunk.address,
    label: `chunk ${short(chunk.data)}`,
    value: `${lookOf(chunk)[0]}, ${counted(chunk.size, 'byte')}`,
    note: chunk.damage ?? (chunk.state === 'mmap' ? 'a mapping of its own' : chunk.libc),
    changed: !when && marked.has(chunk.address),
    mark: findingIn(chunk, subject)
      ? 'finding'
      : when && marked.has(chunk.address)
        ? 'chosen'
        : undefined,
  }));
  for (const { index, bytes } of [...(heap.omitted ?? [])].reverse())
    chunks.splice(index, 0, {
      key: `${index}`,
      label: 'more chunks',
      value: counted(bytes, 'byte'),
    });
  if (heap.break) chunks.push({ key: 'break', label: 'the break', value: breakName(heap.break) });
  const lists = bins.map((bin) => ({
    key: binKey(bin),
    label: binTitle(bin),
    value: bin.chunks.map((address) => short(dataOf(address, word))).join(', then ') || 'empty',
    note: bin.damage ?? `holds ${tally(bin)}`,
    changed: !when && mainBins.includes(bin),
  }));
  const words = (opened ? wordsOf(opened, subject) : []).map((each) => ({
    ...each,
    key: each.label,
    changed: each.isChanged,
  }));
  return [
    [
      section('Pointers', variables),
      section('Heap', chunks, when),
      section('Bins', lists),
      ...(opened ? [section(`The chunk at ${short(opened.data)}`, words)] : []),
    ],
  ];
}
