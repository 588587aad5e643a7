/** @import { State } from '../store/store.js' */

import { scroller } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';

export class RegistersPanel {
  name = 'registers';
  element = scroller('padded', 'Register values');

  title = () => 'Registers';

  /** @param {State} state */
  draw({ snapshot, previous }) {
    const entries = Object.entries(snapshot?.registers ?? {}).map(([name, value]) => {
      const isChanged = previous && previous.registers[name] !== value;
      const shown = element(isChanged ? 'mark' : 'span', {}, [value]);
      return element('div', { class: value.length > 18 ? 'wide' : '' }, [
        element('dt', {}, [name]),
        element('dd', {}, [shown]),
      ]);
    });
    this.element.replaceChildren(element('dl', { class: 'registers' }, entries));
  }
}
