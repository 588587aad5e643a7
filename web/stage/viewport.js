// A scrolling window on a scene. The canvas is only as big as the window, whatever the scene's size.
/** @import { Box, Choice, Item, Scene, Theme } from '../types/scene.js' */

import { element } from '../ui/dom.js';
import { EMPTY_SCENE } from '../views/scene.js';
import { Card } from './card.js';
import { Painter } from './paint/canvas.js';

const HELP =
  'Memory diagram. Up and Down choose a row, Enter lists what can be done with it, and Escape leaves it.';
/** @type {Record<string, number>} */
const KEY_MOVES = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
const SCROLL_MARGIN = 36;

/** The least change to a scroll position that shows `from` to `to`. @param {number} position @param {number} size @param {number} from @param {number} to */
const revealing = (position, size, from, to) =>
  from >= position && to <= position + size
    ? position
    : Math.min(from - SCROLL_MARGIN, Math.max(position, to + SCROLL_MARGIN - size));

export class Viewport {
  #canvas = element('canvas', { 'aria-hidden': 'true' });
  #extent = element('div');
  #scroller = element(
    'div',
    { class: 'scroller', tabindex: '0', role: 'application', 'aria-label': HELP },
    [this.#extent],
  );
  #announcer = element('div', { class: 'unseen', 'aria-live': 'polite' });
  #card = new Card();
  elements = [this.#canvas, this.#scroller, this.#card.element, this.#announcer];
  #scene = EMPTY_SCENE;
  /** @type {Theme} */
  #theme = 'light';
  /** @type {Painter | undefined} */
  #painter;
  /** @type {Item | undefined} */
  #hovered;
  /** @type {Item | undefined} */
  #selected;
  #onChoice;

  /** @param {(choice: Choice) => void} onChoice */
  constructor(onChoice) {
    this.#onChoice = onChoice;
    const scroller = this.#scroller;
    scroller.addEventListener('scroll', () => this.#scrolled());
    scroller.addEventListener('pointermove', (event) => this.#hover(this.#itemAt(event)));
    scroller.addEventListener('pointerleave', () => this.#hover(undefined));
    scroller.addEventListener('click', (event) => this.#activate(this.#itemAt(event)));
    scroller.addEventListener('keydown', (event) => this.#press(event));
    this.#card.element.addEventListener('keydown', (event) => this.#pressInCard(event));
    for (const part of [scroller, this.#card.element]) {
      part.addEventListener('focusout', (event) => this.#blurred(event));
    }
  }

  get width() {
    return this.#scroller.clientWidth;
  }

  get height() {
    return this.#scroller.clientHeight;
  }

  /** @returns {Box} */
  get #window() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#scroller;
    return { x: scrollLeft, y: scrollTop, width: clientWidth, height: clientHeight };
  }

  /** @param {boolean} hidden */
  set hidden(hidden) {
    this.#canvas.hidden = hidden;
    this.#scroller.hidden = hidden;
    this.#card.hide();
  }

  /** @param {Scene} scene @param {Theme} theme @param {boolean} follow Scroll to what changed. */
  show(scene, theme, follow) {
    this.#scene = scene;
    this.#theme = theme;
    this.#hovered = undefined;
    this.#selected = scene.items.find(({ key }) => key === this.#selected?.key);
    this.#closeCard();
    Object.assign(this.#extent.style, { width: `${scene.width}px`, height: `${scene.height}px` });
    if (follow) this.#follow();
    this.#paint();
  }

  #paint() {
    const window = this.#window;
    if (window.width === 0 || window.height === 0) return;
    if (this.#painter?.theme !== this.#theme || this.#painter.scale !== devicePixelRatio) {
      this.#painter = new Painter(this.#canvas, this.#theme, devicePixelRatio);
    }
    Object.assign(this.#canvas.style, { width: `${window.width}px`, height: `${window.height}px` });
    const chosen = [this.#hovered, this.#selected].filter((item) => item !== undefined);
    this.#painter.paint(this.#scene, window, chosen);
  }

  /** Shows all that is most interesting, or if that cannot be, some of it. */
  #follow() {
    const { items } = this.#scene;
    const interest = items.reduce((most, item) => Math.max(most, item.interest), 1);
    const wanted = items.filter((item) => item.interest === interest);
    if (wanted.length === 0) return;
    const top = Math.min(...wanted.map(({ y }) => y));
    const bottom = Math.max(...wanted.map(({ y, height }) => y + height));
    const { y, height } = this.#window;
    if (bottom - top < height - SCROLL_MARGIN)
      this.#reveal({ ...wanted[0], y: top, height: bottom - top }, false);
    else if (!wanted.some((item) => item.y >= y && item.y + item.height <= y + height)) {
      this.#reveal(wanted[0], false);
    }
  }

  /** @param {Box} box @param {boolean} sideways */
  #reveal(box, sideways) {
    const { x, y, width, height } = this.#window;
    this.#scroller.scrollTop = revealing(y, height, box.y, box.y + box.height);
    if (sideways) this.#scroller.scrollLeft = revealing(x, width, box.x, box.x + box.width);
  }

  #scrolled() {
    this.#hovered = undefined;
    if (!this.#card.isPinned) this.#card.hide();
    this.#paint();
  }

  /** @param {MouseEvent} event */
  #itemAt({ offsetX, offsetY, target }) {
    if (target !== this.#extent) return undefined;
    return this.#scene.items.find(
      ({ x, y, width, height }) =>
        offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height,
    );
  }

  /** @param {Item | undefined} item */
  #hover(item) {
    if (item === this.#hovered) return;
    this.#hovered = item;
    this.#scroller.style.cursor = item && item.choices().length > 0 ? 'pointer' : '';
    if (!this.#card.isPinned) {
      if (item && item.describe().length > 1) this.#card.show(item, this.#window);
      else this.#card.hide();
    }
    this.#paint();
  }

  /** @param {Item | undefined} item */
  #select(item) {
    this.#selected = item;
    this.#closeCard();
    if (item) this.#reveal(item, true);
    this.#announcer.textContent = item ? item.describe().join('. ') : '';
    this.#paint();
  }

  /** @param {Item | undefined} item */
  #activate(item) {
    const wasOpen = item === this.#selected && this.#card.isPinned;
    this.#select(wasOpen ? undefined : item);
    if (!item || wasOpen) return;
    if (item.direct) this.#onChoice(item.choices()[0]);
    else {
      this.#card.show(item, this.#window, (choice) => {
        this.#closeCard();
        this.#onChoice(choice);
      });
    }
  }

  #closeCard() {
    if (this.#card.element.matches(':focus-within')) this.#scroller.focus({ preventScroll: true });
    this.#card.hide();
  }

  /** @param {FocusEvent} event */
  #blurred({ relatedTarget }) {
    // Without a new target, the card itself may be what was clicked.
    if (!(relatedTarget instanceof Node)) return;
    if (relatedTarget !== this.#scroller && !this.#card.element.contains(relatedTarget))
      this.#card.hide();
  }

  /** @param {number} offset */
  #moveSelection(offset) {
    const { items } = this.#scene;
    const top = this.#scroller.scrollTop;
    const index = this.#selected
      ? items.indexOf(this.#selected) + offset
      : items.findIndex(({ y }) => y >= top);
    this.#select(items[Math.max(0, Math.min(items.length - 1, index))]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_MOVES) this.#moveSelection(KEY_MOVES[event.key]);
    else if (event.key === 'Escape' && (this.#selected || this.#hovered)) this.#select(undefined);
    else if (event.key === 'Enter' && this.#selected) {
      this.#activate(this.#selected);
      if (this.#card.isPinned) this.#card.element.querySelector('button')?.focus();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #pressInCard(event) {
    event.stopPropagation();
    if (event.key === 'Escape') this.#closeCard();
    if (!event.key.startsWith('Arrow')) return;
    const buttons = [...this.#card.element.querySelectorAll('button')];
    const offset = event.key === 'ArrowRight' || event.key === 'ArrowDown' ? 1 : -1;
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + offset;
    buttons.at(index % buttons.length)?.focus();
    event.preventDefault();
  }
}
