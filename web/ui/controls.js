// Small pieces that the panels are built from. Strings always stay text.
import { element } from './dom.js';

// Of a line of code, as styles/code.css sets it.
const LINE_HEIGHT = 21;
// Between a menu and the screen's edge.
const EDGE = 8;

/** @param {string} label @param {() => unknown} action @param {Record<string, string>} [attributes] */
export function button(label, action, attributes = {}) {
  const made = element('button', { type: 'button', ...attributes }, [label]);
  made.addEventListener('click', () => made.getAttribute('aria-disabled') !== 'true' && action());
  return made;
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. @param {Element} control @param {unknown} isEnabled */
export function enable(control, isEnabled) {
  control.setAttribute('aria-disabled', String(!isEnabled));
}

/** @param {string} label @param {[value: string, text: string][]} choices @param {(value: any) => unknown} onChoice */
export function select(label, choices, onChoice) {
  const made = element('select', { 'aria-label': label });
  setChoices(made, choices);
  made.addEventListener('change', () => onChoice(made.value));
  return made;
}

/** @param {HTMLSelectElement} list @param {[value: string, text: string][]} choices */
export function setChoices(list, choices) {
  const present = Array.from(list.options, ({ value, text }) => [value, text]);
  if (String(present) === String(choices)) return;
  list.replaceChildren(...choices.map(([value, text]) => element('option', { value }, [text])));
}

/** For code and the like, which no browser should correct. */
export const VERBATIM = {
  spellcheck: 'false',
  autocapitalize: 'off',
  autocomplete: 'off',
  autocorrect: 'off',
};

/** A one-line field. Forms would not do, since a sandbox blocks them. @param {Record<string, string>} attributes @param {(text: string) => unknown} onEnter */
export function textField(attributes, onEnter) {
  const field = element('input', { type: 'text', ...VERBATIM, ...attributes });
  field.addEventListener(
    'keydown',
    ({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter(field.value),
  );
  return field;
}

/** A part that scrolls, which the keyboard can reach. @param {string} className @param {string} label */
export function scroller(className, label) {
  return element('div', {
    class: `scroller ${className}`,
    tabindex: '0',
    role: 'group',
    'aria-label': label,
  });
}

/**
 * Scrolls only this box: scrollIntoView would move the host page too.
 * @param {HTMLElement} box @param {Element} row @param {Element} [other] shown too, if both fit
 */
export function reveal(box, row, other = row) {
  const outer = box.getBoundingClientRect();
  const [inner, second] = [row, other].map((each) => each.getBoundingClientRect());
  const both = {
    top: Math.min(inner.top, second.top),
    bottom: Math.max(inner.bottom, second.bottom),
  };
  const { top, bottom } = both.bottom - both.top <= outer.height ? both : inner;
  // A slide deck, or a full screen, scales the element.
  const scale = outer.height / box.offsetHeight || 1;
  const line = LINE_HEIGHT * scale;
  // In whole lines, so that none is cut at the top.
  const above = Math.max(0, Math.floor((outer.height - (bottom - top)) / 2 / line)) * line;
  const margin = Math.min(2 * line, above);
  if (top < outer.top + margin - 1 || bottom > outer.bottom - margin + 1)
    box.scrollTop += (top - outer.top - above) / scale;
}

/** Leaves an unchanged text alone, so that a screen reader does not repeat it. @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {string} name @param {Blob} blob */
export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Opens a dialog in `parent`, which removes itself when closed. @param {Element} parent @param {string} title @param {(Node | string)[]} children */
export function openDialog(parent, title, children) {
  const close = button('Close', () => dialog.close());
  const heading = element('div', { class: 'dialog-heading' }, [
    element('strong', {}, [title]),
    close,
  ]);
  const dialog = element('dialog', { 'aria-label': title }, [heading, ...children]);
  dialog.addEventListener('close', () => dialog.remove());
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Under the button if it fits there, and on screen in any case. @param {HTMLElement} menu @param {Element} opener */
function place(menu, opener) {
  const [box, { width, height }] = [opener, menu].map((each) => each.getBoundingClientRect());
  const { clientWidth } = document.documentElement;
  const within = (/** @type {number} */ wanted, /** @type {number} */ most) =>
    `${Math.max(EDGE, Math.min(wanted, most - EDGE))}px`;
  menu.style.left = within(box.right - width, clientWidth - width);
  menu.style.top = within(box.bottom + EDGE / 2, innerHeight - height);
}

/** A modal dialog, so that a small element does not clip it. @param {HTMLElement} opener @param {string} label @param {Element[]} groups */
export function openMenuAt(opener, label, groups, className = '') {
  const menu = element('dialog', { class: `menu ${className}`, 'aria-label': label }, [
    element('div', {}, groups),
  ]);
  // Its contents cover it, so a click that reaches it was on the backdrop.
  menu.addEventListener('click', ({ target }) => target === menu && menu.close());
  menu.addEventListener('close', () => menu.remove());
  opener.focus({ preventScroll: true });
  opener.closest('.workbench')?.append(menu);
  menu.showModal();
  place(menu, opener);
  return menu;
}

/** @param {string} name @param {string} hint @param {string} text @param {number} rows @param {Element[]} [more] buttons */
export function copyField(name, hint, text, rows, more = []) {
  const field = element('textarea', { readonly: '', rows: String(rows), 'aria-label': name }, [
    text,
  ]);
  const result = element('span', { role: 'status' });
  const copy = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(text);
      result.textContent = 'Copied.';
    } catch {
      result.textContent = 'Press Ctrl+C to copy.';
    }
  };
  return element('div', { class: 'copy-field' }, [
    element('p', {}, [
      element('strong', {}, [name]),
      element('span', { class: 'caption' }, [hint]),
      result,
      button('Copy', copy, { 'aria-label': `Copy the ${name.toLowerCase()}` }),
      ...more,
    ]),
    field,
  ]);
}
