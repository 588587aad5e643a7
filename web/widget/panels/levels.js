// The choice of level, and of the two views that stand beside the levels.
/** @import { Mode } from '../../types/scene.js' */

import { button } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';

/** @type {Record<Mode, [label: string, hint: string]>} */
const MODES = {
  boxes: ['Values', 'Names, values and arrows'],
  addresses: ['Addresses', 'Frames and blocks where they lie, with their sizes'],
  memory: ['Machine', 'Every word of memory'],
  map: ['Map', 'The whole address space'],
  tables: ['Tables', 'The level last chosen, as text'],
};

export class LevelControl {
  #buttons;

  /** @param {(mode: Mode) => void} onChoice */
  constructor(onChoice) {
    this.#buttons = Object.entries(MODES).map(([value, [label, title]]) =>
      button(label, () => onChoice(/** @type {Mode} */ (value)), { value, title }),
    );
    this.element = element(
      'div',
      { class: 'levels', role: 'group', 'aria-label': 'View' },
      this.#buttons,
    );
  }

  /** @param {{mode: Mode, hasMap: boolean}} chosen */
  update({ mode, hasMap }) {
    for (const each of this.#buttons) {
      each.setAttribute('aria-pressed', String(each.value === mode));
      each.hidden = each.value === 'map' && !hasMap;
    }
  }
}
