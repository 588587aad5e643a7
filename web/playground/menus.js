// The dialogs behind More and Experiments.
import { button, enable, openMenuAt } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { CHALLENGES } from './challenges.js';
import { EXPERIMENTS } from './experiments.js';

/** @typedef {{label: string, act: () => unknown, isEnabled?: boolean}} Entry */

/** @param {string} title @param {HTMLElement[]} children */
const group = (title, children) =>
  element('div', { role: 'group', 'aria-label': title }, [
    element('strong', { 'aria-hidden': 'true' }, [title]),
    ...children,
  ]);

/** @param {Entry} entry */
function item({ label, act, isEnabled = true }) {
  const made = button(label, () => {
    closeMenuOf(made);
    act();
  });
  enable(made, isEnabled);
  return made;
}

/** @param {Element} control */
export function closeMenuOf(control) {
  const menu = control.closest('dialog');
  menu?.close();
  menu?.remove();
}

/** @param {HTMLElement} opener @param {string} label @param {HTMLElement[]} groups */
function open(opener, label, groups) {
  openMenuAt(opener, label, groups, 'playground-menu');
}

/** @param {HTMLElement} opener @param {HTMLElement[]} lines the rarer statements' controls @param {Entry[]} entries */
export const openMore = (opener, lines, entries) =>
  open(opener, 'More', [group('Other lines', lines), group('Playground', entries.map(item))]);

/** @param {HTMLElement} opener @param {ReadonlySet<string>} solved @param {(title: string) => unknown} begin */
export function openGuides(opener, solved, begin) {
  const items = (/** @type {{title: string}[]} */ guides) =>
    guides.map(({ title }) =>
      item({ label: solved.has(title) ? `${title} ✓` : title, act: () => begin(title) }),
    );
  open(opener, 'Experiments and challenges', [
    group('Experiments', items(EXPERIMENTS)),
    group('Challenges', items(CHALLENGES)),
  ]);
}
