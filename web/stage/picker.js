// Pointing at items and choosing them, by mouse, finger and keys, and the card that tells of them.
/** @import { Action, Box, Camera, Item, Room, Scene } from '../types/scene.js' */
import { element } from '../ui/dom.js';
import { overlap } from '../views/geometry.js';
import { EMPTY_SCENE } from '../views/scene.js';
import { onScreen, windowOf } from './camera.js';
import { Card } from './card.js';
import { pointIn } from './measures.js';

const KEY_MOVES = new Map(Object.entries({ ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }));

/**
 * @typedef {object} Links
 * @property {(action: Action) => void} onAction
 * @property {() => void} redraw
 * @property {() => {camera: Camera, room: Room}} look
 * @property {(box: Box) => void} reveal
 */

/** @param {Box} box */
const areaOf = ({ width, height }) => width * height;

export class Picker {
  #announcer = element('div', { class: 'unseen', 'aria-live': 'polite' });
  #card = new Card();
  elements = [this.#card.element, this.#announcer];
  /** @type {string | undefined} */
  selection;
  #scene = EMPTY_SCENE;
  /** @type {Item | undefined} */
  #hovered;
  /** The page keys turn slides, unless the keyboard is what picks. */
  #wasClicked = false;
  #surface;
  #links;

  /** @param {HTMLElement} surface @param {Links} links */
  constructor(surface, links) {
    this.#surface = surface;
    this.#links = links;
    surface.addEventListener('pointermove', (event) =>
      this.#hover(event.buttons ? undefined : this.#itemAt(event)),
    );
    surface.addEventListener('pointerleave', () => this.#hover(undefined));
    surface.addEventListener('click', (event) => {
      this.#wasClicked = true;
      this.#activate(this.#itemAt(event));
    });
    surface.addEventListener('keydown', (event) => this.#press(event));
    this.#card.element.addEventListener('keydown', (event) => this.#pressInCard(event));
    for (const part of [surface, this.#card.element])
      part.addEventListener('focusout', (event) => this.#blurred(event));
  }

  /** @param {Scene} scene */
  set scene(scene) {
    this.#scene = scene;
  }

  /** What one level draws by itself, another may draw as part of something. */
  get selected() {
    const { selection } = this;
    if (selection === undefined) return undefined;
    const { items } = this.#scene;
    return (
      items.find(({ key }) => key === selection) ??
      items.find(({ shows }) => shows?.includes(selection))
    );
  }

  get outlined() {
    return [this.#hovered, this.selected].filter((item) => item !== undefined);
  }

  closeCard() {
    if (this.#card.element.matches(':focus-within')) this.#surface.focus({ preventScroll: true });
    this.#hovered = undefined;
    this.#card.hide();
  }

  /** Where items lie within each other, the innermost. @param {MouseEvent} event */
  #itemAt(event) {
    const { camera } = this.#links.look();
    const { x, y } = pointIn(this.#surface, event);
    const spot = { x: camera.x + x / camera.scale, y: camera.y + y / camera.scale };
    return this.#scene.items
      .filter((item) => overlap(item, { ...spot, width: 0.01, height: 0.01 }))
      .sort((a, b) => areaOf(a) - areaOf(b))[0];
  }

  /** @param {Item} item @param {(action: Action) => void} [onChoice] */
  #showCard(item, onChoice) {
    this.#card.show(item, onScreen(this.#links.look().camera, item), onChoice);
  }

  /** @param {Item | undefined} item */
  #hover(item) {
    if (item === this.#hovered) return;
    this.#hovered = item;
    this.#surface.style.cursor = item && item.choices().length > 0 ? 'pointer' : '';
    if (!this.#card.isPinned) {
      if (item && item.describe().length > 1) this.#showCard(item);
      else this.#card.hide();
    }
    this.#links.redraw();
  }

  /** @param {Item | undefined} item */
  #select(item) {
    this.closeCard();
    if (item) this.#links.reveal(item);
    this.#announcer.textContent = item ? item.describe().join('. ') : '';
    // The next key may come before the next frame has handed this back.
    this.selection = item?.key;
    this.#links.onAction({ kind: 'select', key: item?.key });
    this.#links.redraw();
  }

  /** @param {Item | undefined} item */
  #activate(item) {
    const wasOpen = item === this.selected && this.#card.isPinned;
    this.#select(wasOpen ? undefined : item);
    if (!item || wasOpen) return;
    if (item.direct) this.#links.onAction(item.choices()[0].action);
    else {
      this.#showCard(item, (action) => {
        this.closeCard();
        this.#links.onAction(action);
      });
    }
  }

  /** @param {FocusEvent} event */
  #blurred({ relatedTarget }) {
    // Without a new target, the card itself may be what was clicked.
    if (!(relatedTarget instanceof Node)) return;
    if (relatedTarget !== this.#surface && !this.#card.element.contains(relatedTarget))
      this.#card.hide();
  }

  /** @param {number} offset */
  #moveSelection(offset) {
    const { items } = this.#scene;
    const { selected } = this;
    const { room, camera } = this.#links.look();
    const index = selected
      ? items.indexOf(selected) + offset
      : items.findIndex((item) => overlap(item, windowOf(room, camera)));
    this.#select(items[Math.max(0, Math.min(items.length - 1, index))]);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#wasClicked && event.key.startsWith('Page')) return;
    if (KEY_MOVES.has(event.key)) this.#wasClicked = false;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const offset = KEY_MOVES.get(event.key);
    if (offset) this.#moveSelection(offset);
    else if (event.key === 'Escape' && this.outlined.length > 0) this.#select(undefined);
    else if (event.key === 'Enter' && this.selected) {
      this.#activate(this.selected);
      if (this.#card.isPinned)
        this.#card.element.querySelector('button')?.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #pressInCard(event) {
    event.stopPropagation();
    if (event.key === 'Escape') this.closeCard();
    if (!event.key.startsWith('Arrow')) return;
    const buttons = [...this.#card.element.querySelectorAll('button')];
    const offset = event.key === 'ArrowRight' || event.key === 'ArrowDown' ? 1 : -1;
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + offset;
    buttons.at(index % buttons.length)?.focus();
    event.preventDefault();
  }
}
