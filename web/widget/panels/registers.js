/** @import { State } from '../store/run.js' */

import { scroller } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';

export class RegistersPanel {
  name = 'registers';
  element = scroller('padded', 'Register values');

  /** @param {State} state */
  title = ({ snapshot }) => (snapshot?.architecture === 'jvm' ? undefined : 'Registers');

  /** @param {State} state */
  update({ snapshot, previous }) {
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
