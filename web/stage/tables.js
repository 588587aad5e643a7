// The picture's rows as HTML tables, one to a section.
/** @import { Column, Row, Section } from '../types/rows.js' */
import { element } from '../ui/dom.js';
import { styleOf } from '../views/memory/row-styles.js';

const HEADINGS = ['Name', 'Value', 'Address', 'Notes'];

/** @param {Row} row */
function notesOf({ note, markers = [], changed, mark, leadsTo }) {
  return [
    note,
    changed && 'changed',
    mark === 'finding' && 'memory error here',
    mark === 'chosen' && 'marked',
    ...markers.map((name) => `${name} points here`),
    leadsTo,
  ]
    .filter(Boolean)
    .join('; ');
}

/**
 * What one row of a table says. A note spans the table, and has only `texts[0]`.
 * @typedef {{kind: string, depth: number, texts: string[]}} Line
 */

/** @param {Row} row @returns {Line[]} */
function linesOf(row) {
  if (row.cells && !row.chain) return row.cells.flatMap(linesOf);
  const { heading, small } = styleOf(row);
  const label = row.label.replace(/^[▾▸⋯] | ▸$/, '');
  const value = row.chain ? row.cells?.map((cell) => cell.label).join(', then ') : row.value;
  const texts = small
    ? [`${label} ${notesOf(row)}`]
    : [label, value ?? '', row.origin ?? row.address ?? '', notesOf(row)];
  const kind = heading ? 'heading' : small ? 'small' : row.changed ? 'changed' : '';
  return [{ kind, depth: row.depth ?? 0, texts }];
}

/** @param {Line} line */
function tableRow({ kind, depth, texts: [label, ...rest] }) {
  const first =
    rest.length > 0 && label
      ? element('th', { scope: kind === 'heading' ? 'rowgroup' : 'row' }, [label])
      : element('td', { colspan: String(HEADINGS.length - rest.length) }, [label]);
  first.style.paddingLeft = `${0.5 + depth}em`;
  return element('tr', { class: kind }, [first, ...rest.map((text) => element('td', {}, [text]))]);
}

/** @param {string} caption */
function emptyTable(caption) {
  const headings = HEADINGS.map((name) => element('th', { scope: 'col' }, [name]));
  return element('table', {}, [
    element('caption', {}, [caption]),
    element('thead', {}, [element('tr', {}, headings)]),
  ]);
}

/** Leaves alone the children that stay, in the same order. @param {Element} parent @param {Element[]} children */
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Keeps the blocks that a step did not change, which saves time, and a screen reader's place. */
export class Tables {
  element = element('div', { role: 'group', 'aria-label': 'Memory as tables' });
  /** @type {Map<string, HTMLElement>} By what they say. */
  #parts = new Map();

  /** @param {boolean} isSeen false leaves the tables to screen readers */
  set isSeen(isSeen) {
    this.element.className = isSeen ? 'tables' : 'unseen';
    if (isSeen) this.element.tabIndex = 0;
    else this.element.removeAttribute('tabindex');
  }

  /** @param {Column[]} columns */
  show(columns) {
    const before = this.#parts;
    this.#parts = new Map();
    const tables = columns.flat().map((section) => this.#table(section, before));
    setChildren(this.element, tables);
  }

  /** @param {Section} section @param {Map<string, HTMLElement>} before */
  #table({ title, subtitle, blocks, empty }, before) {
    /** @param {string} key @param {() => HTMLElement} make */
    const part = (key, make) => {
      const made = before.get(key) ?? make();
      before.delete(key);
      this.#parts.set(key, made);
      return made;
    };
    if (blocks.length === 0) return element('p', {}, [`${title}: ${empty ?? 'none'}`]);
    const caption = subtitle ? `${title} (${subtitle})` : title;
    const table = part(caption, () => emptyTable(caption));
    const bodies = blocks.map(({ rows }) => {
      const lines = rows.flatMap(linesOf);
      return part(JSON.stringify(lines), () => element('tbody', {}, lines.map(tableRow)));
    });
    setChildren(table, [...table.querySelectorAll(':scope > :not(tbody)'), ...bodies]);
    return table;
  }
}
