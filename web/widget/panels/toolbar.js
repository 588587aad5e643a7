/** @import { State } from '../store/run.js' */
/** @import { Command } from '../commands.js' */

import { button, enable, select, setChoices, setText } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { COMMANDS, keyName } from '../commands.js';
import { Timeline } from './timeline.js';

const { restart, back, step, over, out, run, stop, compile, compileAndRun, edit, share } = COMMANDS;
const MENU = /** @type {const} */ ([
  'runBack',
  'finish',
  'options',
  'open',
  'recent',
  'revert',
  'embed',
  'svg',
  'png',
  'fullScreen',
  'help',
]);

export class Toolbar {
  #bench;
  #timeline;
  /** @type {Map<HTMLButtonElement, () => Command>} */
  #buttons = new Map();
  #unit = select('Unit of a step', [], (unit) => this.#bench.setUnit(unit));
  #primary = this.#button(() => (this.#bench.isEditing ? compile : step), 'primary');
  #runOrStop = this.#button(() => this.#runCommand(), 'run');
  #before = [restart, back].map((command) => this.#button(() => command));
  #after = [over, out].map((command) => this.#button(() => command));
  #edit = this.#button(() => edit, 'link');
  #menu = element(
    'div',
    { class: 'menu' },
    MENU.map((name) => this.#button(() => COMMANDS[name])),
  );
  #more = button('More', () => this.#showMenu(this.#menu.hidden), { class: 'link more' });

  /** @param {import('../workbench.js').Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#timeline = new Timeline(bench.runner);
    const menuHolder = element('div', { class: 'menu-holder' }, [this.#more, this.#menu]);
    this.element = element('div', { class: 'toolbar', role: 'group', 'aria-label': 'Controls' }, [
      element('slot', { name: 'toolbar' }),
      element('div', { class: 'moves' }, [
        ...this.#before,
        this.#primary,
        ...this.#after,
        this.#runOrStop,
      ]),
      this.#unit,
      this.#timeline.element,
      element('div', { class: 'actions' }, [
        this.#edit,
        this.#button(() => share, 'link'),
        menuHolder,
      ]),
    ]);
    this.#showMenu(false);
    this.#menu.addEventListener('click', () => this.#closeMenu(), { capture: true });
    // Safari gives a clicked button no focus, which would close the menu before the click.
    this.#menu.addEventListener('mousedown', (event) => event.preventDefault());
    menuHolder.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#closeMenu());
    menuHolder.addEventListener('focusout', ({ relatedTarget }) => {
      if (!menuHolder.contains(/** @type {Node} */ (relatedTarget))) this.#showMenu(false);
    });
  }

  focus() {
    this.#primary.focus({ preventScroll: true });
  }

  /** @param {State} state */
  update(state) {
    const bench = this.#bench;
    for (const [control, current] of this.#buttons) {
      const { label, help, keys, isEnabled } = current();
      setText(control, label);
      control.title = keys.length > 0 ? `${help} (${keyName(keys[0])})` : help;
      enable(control, isEnabled(bench));
    }
    for (const part of [...this.#before, ...this.#after, this.#unit, this.#timeline.element])
      part.hidden = bench.isEditing;
    this.#edit.hidden = !edit.isEnabled(bench);
    const smallest = state.snapshot?.architecture === 'jvm' ? 'by bytecode' : 'by instruction';
    setChoices(this.#unit, [
      ['line', 'by line'],
      ['instruction', smallest],
    ]);
    this.#unit.value = bench.unit;
    this.#timeline.update(state);
  }

  /** @returns {Command} */
  #runCommand() {
    if (stop.isEnabled(this.#bench)) return stop;
    return this.#bench.isEditing ? compileAndRun : run;
  }

  /** @param {() => Command} current the command that the button stands for just now */
  #button(current, className = '') {
    const made = button('', () => current().act(this.#bench), { class: className });
    this.#buttons.set(made, current);
    return made;
  }

  #closeMenu() {
    this.#more.focus();
    this.#showMenu(false);
  }

  /** @param {boolean} isOpen */
  #showMenu(isOpen) {
    this.#menu.hidden = !isOpen;
    this.#more.setAttribute('aria-expanded', String(isOpen));
  }
}
