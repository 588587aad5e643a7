// A row of tabs over panels, of which only the visible one is kept up to date.
/** @import { State } from '../store/run.js' */

import { button, setText } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';

/**
 * @typedef {object} Panel
 * @property {string} name
 * @property {HTMLElement} element
 * @property {(state: State) => string | undefined} title undefined hides the tab
 * @property {(state: State) => unknown} update
 */

export class Tabs {
  /** @type {string | undefined} The panel to show below the first, while that is selected. */
  companion;
  #entries;
  #selected;
  /** @type {State | undefined} */
  #state;

  /** @param {string} className @param {string} label @param {Panel[]} panels */
  constructor(className, label, panels) {
    this.#entries = panels.map((panel) => {
      const { name } = panel;
      const tab = button('', () => this.select(name), {
        role: 'tab',
        id: `${name}-tab`,
        'aria-controls': name,
      });
      const body = element('div', { role: 'tabpanel', id: name, 'aria-labelledby': tab.id }, [
        panel.element,
      ]);
      return { panel, tab, body };
    });
    this.#selected = panels[0]?.name;
    const list = element(
      'div',
      { role: 'tablist', 'aria-label': label },
      this.#entries.map(({ tab }) => tab),
    );
    list.addEventListener('keydown', (event) => this.#onKey(event));
    this.element = element('div', { class: `pane ${className}` }, [
      list,
      ...this.#entries.map(({ body }) => body),
    ]);
    this.element.hidden = panels.length === 0;
  }

  get selected() {
    return this.#selected;
  }

  /** @param {string} name */
  select(name) {
    if (this.#entries.some(({ panel }) => panel.name === name)) this.#selected = name;
    if (this.#state) this.update(this.#state);
  }

  /** @param {State} state */
  update(state) {
    this.#state = state;
    const offered = this.#entries.filter(({ panel }) => panel.title(state));
    const shown = offered.find(({ panel }) => panel.name === this.#selected) ?? offered[0];
    for (const entry of this.#entries) {
      const { panel, tab, body } = entry;
      setText(tab, panel.title(state) ?? '');
      tab.hidden = !offered.includes(entry);
      tab.setAttribute('aria-selected', String(entry === shown));
      tab.tabIndex = entry === shown ? 0 : -1;
      body.hidden = entry !== shown && !(shown === offered[0] && panel.name === this.companion);
    }
    for (const { panel, body } of offered) if (!body.hidden) panel.update(state);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const tabs = this.#entries.map(({ tab }) => tab).filter(({ hidden }) => !hidden);
    const at = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tab = tabs.at(to % tabs.length);
    tab?.click();
    tab?.focus();
  }
}
