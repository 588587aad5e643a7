// The picture's rows as HTML tables, one to a section.
/** @import { Column, Row, Section } from '../types/diagram.js' */
import { element } from './dom.js';
import { styleOf } from './scene/row-styles.js';

/** @param {Row} row */
function notesOf({ note, markers = [], changed, mark, details = [] }) {
  return [
    note,
    changed && 'changed',
    mark === 'finding' && 'memory error here',
    mark === 'chosen' && 'marked',
    ...markers.map((name) => `${name} points here`),
    details.find((line) => line.startsWith('Points ')),
  ]
    .filter(Boolean)
    .join('; ');
}

/** @param {Row} row @returns {HTMLElement[]} */
function tableRows(row) {
  if (row.cells && !row.chain) return row.cells.flatMap(tableRows);
  const { heading, small } = styleOf(row);
  const label = row.label.replace(/^[▾▸⋯] | ▸$/, '');
  const value = row.chain ? row.cells?.map((cell) => cell.label).join(', then ') : row.value;
  const cells = small
    ? [element('td', { colspan: '4' }, [`${label} ${notesOf(row)}`])]
    : [
        label
          ? element('th', { scope: heading ? 'rowgroup' : 'row' }, [label])
          : element('td', {}, []),
        element('td', {}, [value ?? '']),
        element('td', {}, [row.origin ?? row.address ?? '']),
        element('td', {}, [notesOf(row)]),
      ];
  cells[0].style.paddingLeft = `${0.5 + (row.depth ?? 0)}em`;
  const kind = heading ? 'heading' : small ? 'small' : row.changed ? 'changed' : '';
  return [element('tr', { class: kind }, cells)];
}

/** @param {Section} section */
function table({ title, subtitle, blocks, empty }) {
  if (blocks.length === 0) return element('p', {}, [`${title}: ${empty ?? 'none'}`]);
  const names = ['Name', 'Value', 'Address', 'Notes'];
  const header = element(
    'tr',
    {},
    names.map((name) => element('th', { scope: 'col' }, [name])),
  );
  return element('table', {}, [
    element('caption', {}, [subtitle ? `${title} (${subtitle})` : title]),
    element('thead', {}, [header]),
    ...blocks.map(({ rows }) => element('tbody', {}, rows.flatMap(tableRows))),
  ]);
}

/** @param {Column[]} columns */
export const buildTables = (columns) => columns.flat().map(table);
