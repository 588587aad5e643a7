// The controls that spell a statement: a variable, a size or an index, and a button for each form.
/** @import { Statement } from './statements.js' */

import { button, enable, select, setChoices, setText, textField } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { grouped } from '../ui/wording.js';
import { closeMenuOf } from './menus.js';
import { MOST_INDEX, parseIndex, parseSize, statementText, VARIABLES } from './statements.js';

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
const cluster = (children) => element('div', { class: 'cluster' }, children);

/** @param {string[]} names @returns {[string, string][]} */
const choicesOf = (names) => names.map((name) => [name, name]);

/** @param {Form} form */
export const labelOf = (form) => FORMS[form][0];

export class StatementButtons {
  #variable = select('Variable', choicesOf(VARIABLES), (name) => this.choose(name));
  /** @type {string | undefined} While an empty variable is on offer, the lines that need a block keep to this one. */
  #filled;
  #size = textField({ value: '16', class: 'size', 'aria-label': 'Size in bytes' }, () =>
    this.#buttons.malloc.click(),
  );
  #index = textField({ value: '0', class: 'index' }, () => {});
  #from = select('Pointer to copy from', [], () => {});
  #buttons = /** @type {Record<Form, HTMLButtonElement>} */ ({});
  #targets = [0, 1].map(() => element('span', { class: 'target', 'aria-hidden': 'true' }));
  #onPress;
  #onMistake;

  /** @param {(statement: Statement) => void} onPress @param {(message: string) => void} onMistake */
  constructor(onPress, onMistake) {
    this.#onPress = onPress;
    this.#onMistake = onMistake;
    for (const form of /** @type {Form[]} */ (Object.keys(FORMS))) {
      const [label, title] = FORMS[form];
      this.#buttons[form] = button(label, () => this.#press(form), { title, 'data-form': form });
    }
    const { malloc, free, null: clear, calloc, realloc, copy, write, read } = this.#buttons;
    malloc.classList.add('primary');
    free.append(this.#targets[0]);
    clear.prepend(this.#targets[1]);
    // Picking the variable on offer is no change, but it is a choice.
    this.#variable.addEventListener('click', () => this.choose(this.#variable.value));
    this.#variable.classList.add('variable');
    const unit = element('span', { 'aria-hidden': 'true' }, ['bytes']);
    this.fields = [this.#variable, element('label', { class: 'amount-field' }, [this.#size, unit])];
    this.main = [malloc, free, clear];
    this.more = [
      cluster([calloc, realloc]),
      cluster([copy, labelled('from', this.#from)]),
      cluster([write, read, labelled('at index', this.#index)]),
    ];
    this.choose(VARIABLES[0]);
  }

  /** @param {boolean} isEnabled */
  set isEnabled(isEnabled) {
    for (const control of Object.values(this.#buttons)) enable(control, isEnabled);
  }

  /** Sets the fields up for a statement, and returns the button that makes it. @param {Statement} statement */
  prepare(statement) {
    this.choose(statement.variable);
    if ('size' in statement) this.#size.value = statement.size.text;
    if ('index' in statement) this.#index.value = String(statement.index);
    return this.#buttons[statement.form];
  }

  /** @param {string} name @param {string} [filled] the variable just given a block, if `name` is only on offer */
  choose(name, filled) {
    this.#variable.value = name;
    this.#filled = filled;
    for (const target of this.#targets) setText(target, filled ?? '');
    for (const form of /** @type {const} */ (['free', 'null']))
      this.#buttons[form].title = statementText({ form, variable: filled ?? name });
    for (const form of /** @type {const} */ (['realloc', 'write', 'read']))
      setText(this.#buttons[form], filled ? `${labelOf(form)} ${filled}` : labelOf(form));
    const from = filled ?? this.#from.value;
    const others = VARIABLES.filter((other) => other !== name);
    setChoices(this.#from, choicesOf(others));
    if (others.includes(from)) this.#from.value = from;
  }

  /** @param {Form} form */
  #press(form) {
    for (const field of [this.#size, this.#index]) field.removeAttribute('aria-invalid');
    closeMenuOf(this.#buttons[form]);
    const statement = this.#spell(form);
    if (statement) this.#onPress(statement);
  }

  /** @param {Form} form @returns {Statement | undefined} */
  #spell(form) {
    const fills = form === 'malloc' || form === 'calloc' || form === 'copy';
    const variable = (!fills && this.#filled) || this.#variable.value;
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
