// The memory errors so far, and the leak check.
/** @import { State } from '../state.js' */
/** @import { Finding, Site } from '../../types/snapshot.js' */
import { element } from '../../diagram/dom.js';
import { grouped } from '../../diagram/wording.js';
import { button, scroller } from '../controls.js';

const LEAK_CLASSES = /** @type {const} */ ([
  ['definitely', 'definitely lost'],
  ['indirectly', 'indirectly lost'],
  ['possibly', 'possibly lost'],
  ['reachable', 'still reachable'],
]);
const MOST_LISTED = 100;

export class FindingsPanel {
  name = 'findings';
  #runner;
  #list = element('div');
  #leakButton = button(
    'Leak Check',
    () => this.#runner.setView({ leaks: this.#runner.state.view.leaks ? undefined : true }),
    { class: 'leak-check' },
  );
  #leaks = element('div');
  element = scroller('padded findings', 'Memory errors and leaks');
  #drawn = '';

  /** @param {import('../runner.js').Runner} runner */
  constructor(runner) {
    this.#runner = runner;
    this.element.append(this.#leakButton, this.#leaks, this.#list);
  }

  /** @param {State} state */
  title = ({ snapshot, findings }) =>
    snapshot?.architecture === 'jvm' ? undefined : `Findings (${findings.length})`;

  /** @param {State} state */
  update({ snapshot, findings, view }) {
    this.#leakButton.setAttribute('aria-pressed', String(Boolean(view.leaks)));
    const leaks = view.leaks && snapshot?.leaks;
    const drawn = JSON.stringify([findings, leaks]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const items = findings.slice(-MOST_LISTED).map((finding) => this.#findingItem(finding));
    this.#list.replaceChildren(
      items.length > 0
        ? element('ul', {}, items)
        : element('p', { class: 'caption' }, ['No memory errors up to this step.']),
    );
    this.#leaks.replaceChildren(...(leaks ? [this.#leakList(leaks)] : []));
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

  /** @param {import('../../types/heap.js').LeakReport} report */
  #leakList(report) {
    const items = LEAK_CLASSES.map(([kind, words]) => {
      const { bytes, blocks } = report[kind];
      const records = report.records.filter((record) => record.kind === kind).slice(0, MOST_LISTED);
      return element('li', {}, [
        element(blocks > 0 ? 'strong' : 'span', {}, [
          `${words}: ${grouped(bytes)} bytes in ${grouped(blocks)} blocks `,
        ]),
        ...records.flatMap(({ allocated }) => this.#link('allocated', allocated)),
      ]);
    });
    return element('ul', { class: 'leaks' }, items);
  }

  /** @param {string} verb @param {Omit<Site, 'function'> | undefined} site */
  #link(verb, site) {
    if (!site) return [];
    const go = () => this.#runner.move({ action: 'seek', step: site.step });
    return [
      button(`${verb} at ${site.file}:${site.line}`, go, {
        class: 'link',
        title: `Go to step ${site.step}`,
      }),
    ];
  }
}
