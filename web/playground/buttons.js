// The controls that spell a statement: a variable, a size or an index, and a button for each form.
/** @import { Statement } from './statements.js' */

import { button, enable, select, setChoices, textField } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { grouped } from '../ui/wording.js';
import { MOST_INDEX, parseIndex, parseSize, VARIABLES } from './statements.js';

/** @typedef {Statement['form']} Form */

/** @type {Record<Form, [label: string, help: string]>} */
const FORMS = {
  malloc: ['malloc', 'Allocate a block of this size'],
  free: ['free', 'Free the block that the variable points at'],
  null: ['= NULL', 'Set the variable to NULL'],
  calloc: ['calloc', 'Allocate a block of this size, filled with zeros'],
  realloc: ['realloc', "Change the block's size to this"],
  copy: ['Copy', 'Copy another pointer into the variable'],
  write: ['Write', 'Write one byte through the pointer, at this index'],
  read: ['Read', 'Read one byte through the pointer, at this index'],
};

/** @param {string} text @param {HTMLElement} control */
const labelled = (text, control) => element('label', {}, [text, control]);

/** @param {(Node | string)[]} children */
export const cluster = (children) => element('div', { class: 'cluster' }, children);

export class StatementButtons {
  #variable = VARIABLES[0];
  #chips = VARIABLES.map((name) => button(name, () => this.#choose(name), { class: 'code-text' }));
  #size = textField({ value: '16', class: 'size' }, () => this.#buttons.malloc.click());
  #index = textField({ value: '0', class: 'index' }, () => {});
  #from = select('Pointer to copy from', [], () => {});
  #buttons = /** @type {Record<Form, HTMLButtonElement>} */ ({});
  #onPress;
  #onMistake;

  /** @param {(statement: Statement) => void} onPress @param {(message: string) => void} onMistake */
  constructor(onPress, onMistake) {
    this.#onPress = onPress;
    this.#onMistake = onMistake;
    for (const form of /** @type {Form[]} */ (Object.keys(FORMS))) {
      const [label, title] = FORMS[form];
      this.#buttons[form] = button(label, () => this.#press(form), { title });
    }
    const { malloc, free, null: clear, calloc, realloc, copy, write, read } = this.#buttons;
    for (const main of [malloc, free, clear]) main.classList.add('primary');
    const chips = element('div', { class: 'chips', role: 'group', 'aria-label': 'Variable' });
    chips.append(...this.#chips);
    this.main = [chips, labelled('Size', this.#size), cluster([malloc, free, clear])];
    this.more = [
      cluster([calloc, realloc]),
      cluster([copy, labelled('from', this.#from)]),
      cluster([write, read, labelled('at index', this.#index)]),
    ];
    this.#choose(this.#variable);
  }

  /** @param {boolean} isEnabled */
  set isEnabled(isEnabled) {
    for (const control of Object.values(this.#buttons)) enable(control, isEnabled);
  }

  /** Sets the fields up for a statement, and returns the button that makes it. @param {Statement} statement */
  prepare(statement) {
    this.#choose(statement.variable);
    if ('size' in statement) this.#size.value = statement.size.text;
    if ('index' in statement) this.#index.value = String(statement.index);
    return this.#buttons[statement.form];
  }

  /** @param {string} name */
  #choose(name) {
    this.#variable = name;
    for (const chip of this.#chips)
      chip.setAttribute('aria-pressed', String(chip.textContent === name));
    const from = this.#from.value;
    const others = VARIABLES.filter((other) => other !== name);
    setChoices(
      this.#from,
      others.map((other) => [other, other]),
    );
    if (others.includes(from)) this.#from.value = from;
  }

  /** @param {Form} form */
  #press(form) {
    for (const field of [this.#size, this.#index]) field.removeAttribute('aria-invalid');
    const statement = this.#spell(form);
    if (statement) this.#onPress(statement);
  }

  /** @param {Form} form @returns {Statement | undefined} */
  #spell(form) {
    const variable = this.#variable;
    if (form === 'free' || form === 'null') return { form, variable };
    if (form === 'copy') return { form, variable, from: this.#from.value };
    if (form === 'read' || form === 'write') {
      const index = parseIndex(this.#index.value);
      const rule = `The index must be a whole number, no further from 0 than ${grouped(MOST_INDEX)}.`;
      return index === undefined ? this.#refuse(this.#index, rule) : { form, variable, index };
    }
    const size = parseSize(this.#size.value);
    const rule = 'The size must be a whole number of bytes, such as 24 or 0x18.';
    return size ? { form, variable, size } : this.#refuse(this.#size, rule);
  }

  /** @param {HTMLInputElement} field @param {string} rule */
  #refuse(field, rule) {
    field.setAttribute('aria-invalid', 'true');
    field.focus();
    this.#onMistake(rule);
    return undefined;
  }
}
