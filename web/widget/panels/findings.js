// The memory errors so far, and the leak check.
/** @import { State } from '../store/store.js' */
/** @import { LeakReport } from '../../types/heap.js' */
/** @import { Finding, Site } from '../../types/snapshot.js' */

import { button, scroller } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { counted } from '../../ui/wording.js';
import { findingCount, lostRecords } from '../store/offers.js';

const LEAK_CLASSES = /** @type {const} */ ([
  ['definitely', 'definitely lost'],
  ['indirectly', 'indirectly lost'],
  ['possibly', 'possibly lost'],
  ['reachable', 'still reachable'],
]);
/** @type {Record<string, string>} */
const WHY_LOST = {
  definitely: 'not freed, and no pointer leads there',
  indirectly: 'not freed, and only lost blocks point there',
  possibly: 'not freed, and no pointer leads to the start',
};
const MOST_LISTED = 100;

export class FindingsPanel {
  name = 'findings';
  #desk;
  #list = element('div');
  #leakButton = button(
    'Leak Check',
    () =>
      this.#desk.dispatch({
        kind: 'view',
        view: { leaks: this.#desk.state.opened.leaks ? undefined : true },
      }),
    { class: 'leak-check' },
  );
  #leaks = element('div');
  element = scroller('padded findings', 'Memory errors and leaks');
  #drawn = '';

  /** @param {import('./desk.js').Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    this.element.append(this.#leakButton, this.#leaks, this.#list);
  }

  /** @param {State} state */
  title = (state) => `Findings (${findingCount(state)})`;

  /** @param {State} state */
  draw(state) {
    const { findings, view, program, snapshot } = state;
    this.#leakButton.setAttribute('aria-pressed', String(Boolean(view.leaks)));
    const isUnchecked = snapshot?.leaks?.unchecked;
    const leaks = isUnchecked ? undefined : snapshot?.leaks;
    const lost = lostRecords(state);
    const isOff = program.options?.findings === false;
    const drawn = JSON.stringify([
      findings,
      lost,
      Boolean(leaks),
      view.leaks && leaks,
      isOff,
      isUnchecked,
    ]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const items = [
      ...findings.slice(-MOST_LISTED).map((finding) => this.#findingItem(finding)),
      ...lost.map((record) => this.#leakItem(record)),
    ];
    const allWell = isOff
      ? 'Findings are switched off, under Options, so memory errors go unseen.'
      : isUnchecked
        ? "This program's malloc is not one that memwalk knows, so its heap goes unchecked."
        : `No memory errors${leaks ? ' and no leaks' : ''} up to this step.`;
    this.#list.replaceChildren(
      items.length > 0 ? element('ul', {}, items) : element('p', { class: 'caption' }, [allWell]),
    );
    this.#leaks.replaceChildren(...(leaks && view.leaks ? [this.#leakList(leaks)] : []));
  }

  /** @param {LeakReport['records'][number]} record */
  #leakItem({ kind, bytes, blocks, allocated, inChild }) {
    const amount = `${counted(bytes, 'byte')} in ${counted(blocks, 'block')}`;
    return element('li', {}, [
      element('strong', { class: 'error' }, ['leak']),
      ` ${amount} ${bytes === 1 ? 'is' : 'are'} ${kind} lost${inChild ? ' in a child process' : ''}: ${WHY_LOST[kind]}. `,
      ...this.#link('allocated', allocated),
    ]);
  }

  /** @param {Finding} finding */
  #findingItem({ kind, message, file, line, step, allocated, freed }) {
    return element('li', {}, [
      element('strong', { class: 'error' }, [kind]),
      ` ${message} `,
      ...this.#link('happened', step === undefined ? undefined : { file, line, step }),
      ...this.#link('allocated', allocated),
      ...this.#link('freed', freed),
    ]);
  }

  /** @param {LeakReport} report */
  #leakList(report) {
    const items = LEAK_CLASSES.map(([kind, words]) => {
      const { bytes, blocks } = report[kind];
      // The lost ones are listed among the findings.
      const records = report.records.filter((each) => each.kind === kind && kind === 'reachable');
      return element('li', {}, [
        element(blocks > 0 ? 'strong' : 'span', {}, [
          `${words}: ${counted(bytes, 'byte')} in ${counted(blocks, 'block')} `,
        ]),
        ...records.flatMap(({ allocated }) => this.#link('allocated', allocated)),
      ]);
    });
    return element('ul', { class: 'leaks' }, items);
  }

  /** @param {string} verb @param {Omit<Site, 'function'> | undefined} site */
  #link(verb, site) {
    if (!site) return [];
    const go = () => this.#desk.move({ action: 'seek', step: site.step });
    return [
      button(`${verb} at ${site.file}:${site.line}`, go, {
        class: 'link',
        title: `Go to step ${site.step}`,
      }),
    ];
  }
}
