// What lies over the canvas, and takes the wheel and the keys that move the camera. The wheel is
// left to the page wherever the picture has no more to show, as with any box that scrolls.
/** @import { Point } from '../types/scene.js' */
import { element } from '../ui/dom.js';
import { pointIn } from './measures.js';

const HELP =
  'Memory diagram. Up and Down choose a value, Enter lists what can be done with it, and Escape leaves it. Plus and minus zoom, 0 fits, and W, A, S and D move the picture.';

/** Four presses double the size. */
export const ZOOM_STEP = 2 ** (1 / 4);
const PAN_STEP = 60;
// A wheel that counts in lines or pages, as pixels.
const WHEEL_UNITS = [1, 20, 300];
// A touchpad's pinch comes as many small turns of the wheel; a mouse's notch is one large turn.
const WHEEL_TO_DOUBLE = 70;
const LARGEST_TURN = 22;

/**
 * Points and drags are in the pane's pixels. A drag is how far the picture is pulled.
 * @typedef {object} Moves
 * @property {(drag: Point) => boolean} canPan
 * @property {(drag: Point) => void} pan
 * @property {(factor: number, about?: Point) => void} zoom
 * @property {() => void} fit
 */

/** @type {Record<string, (moves: Moves) => void>} */
const KEYS = {
  '+': ({ zoom }) => zoom(ZOOM_STEP),
  '=': ({ zoom }) => zoom(ZOOM_STEP),
  '-': ({ zoom }) => zoom(1 / ZOOM_STEP),
  0: ({ fit }) => fit(),
  w: ({ pan }) => pan({ x: 0, y: PAN_STEP }),
  a: ({ pan }) => pan({ x: PAN_STEP, y: 0 }),
  s: ({ pan }) => pan({ x: 0, y: -PAN_STEP }),
  d: ({ pan }) => pan({ x: -PAN_STEP, y: 0 }),
};

export class Surface {
  element = element('div', {
    class: 'surface',
    tabindex: '0',
    role: 'application',
    'aria-label': HELP,
  });
  #moves;
  #loadScript;
  #hasAskedForGestures = false;

  /** @param {Moves} moves @param {(name: string) => Promise<any>} loadScript */
  constructor(moves, loadScript) {
    this.#moves = moves;
    this.#loadScript = loadScript;
    this.element.addEventListener('wheel', (event) => this.#turn(event), { passive: false });
    this.element.addEventListener('keydown', (event) => this.#press(event));
    // A mouse has nothing to drag while the picture fits.
    this.element.addEventListener('pointermove', () => {
      if (this.element.dataset.more) this.#loadGestures();
    });
  }

  /** @param {string[]} sides those beyond which the picture goes on, which are shaded */
  update(sides) {
    const { dataset } = this.element;
    // A finger gives no warning, so its first gesture would be lost to the download.
    if (dataset.more === undefined && navigator.maxTouchPoints > 0) this.#loadGestures();
    dataset.more = sides.join(' ');
  }

  async #loadGestures() {
    if (this.#hasAskedForGestures) return;
    this.#hasAskedForGestures = true;
    /** @type {typeof import('./gestures.js').listenToGestures | undefined} */
    const listen = await this.#loadScript('gestures.js').catch(() => undefined);
    // The wheel, keys and buttons work without it, and the pointer's next visit tries again.
    if (listen) listen(this.element, this.#moves);
    else {
      const forget = () => {
        this.#hasAskedForGestures = false;
      };
      this.element.addEventListener('pointerenter', forget, { once: true });
    }
  }

  /** @param {WheelEvent} event */
  #turn(event) {
    const [x, y] = [event.deltaX, event.deltaY].map((each) => -each * WHEEL_UNITS[event.deltaMode]);
    const drag = event.shiftKey && x === 0 ? { x: y, y: 0 } : { x, y };
    // One that cannot be cancelled belongs to a scroll of the page that is under way.
    const isPan = event.cancelable && this.#moves.canPan(drag);
    if (event.ctrlKey || event.metaKey) {
      const turn = Math.max(-LARGEST_TURN, Math.min(LARGEST_TURN, y));
      this.#moves.zoom(2 ** (turn / WHEEL_TO_DOUBLE), pointIn(this.element, event));
    } else if (isPan) this.#moves.pan(drag);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const key = event.key.toLowerCase();
    if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(KEYS, key)) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[key](this.#moves);
  }
}
