// The buttons in the picture's corner, and the key that one of them opens.
/** @import { Mode, Theme } from '../types/scene.js' */
import { button } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { MARKS, SAMPLE, sampleOf } from './marks.js';
import { Painter } from './paint/canvas.js';
import { ZOOM_STEP } from './surface.js';

/** The least that WCAG asks of a target. */
export const CONTROLS_HEIGHT = 24;

/** @typedef {{mode: Mode, theme: Theme, density: number}} Look */

/** @param {Look} look */
function keyEntries({ mode, theme, density }) {
  return MARKS.filter(({ modes }) => modes.includes(mode)).map((mark) => {
    const canvas = element('canvas', { 'aria-hidden': 'true' });
    Object.assign(canvas.style, { width: `${SAMPLE.width}px`, height: `${SAMPLE.height}px` });
    new Painter(canvas, theme).paint(sampleOf(mark), SAMPLE, density);
    const look = element('span', { class: 'unseen' }, [`${mark.look}: `]);
    return element('li', {}, [canvas, look, mark.meaning]);
  });
}

export class Controls {
  #key = element('ul', { class: 'key', 'aria-label': 'What the marks mean', tabindex: '0' });
  #keyButton = button('Key', () => this.#open(this.#key.hidden), { title: 'What the marks mean' });
  #fit;
  /** @type {Look | undefined} */
  #look;

  /** @param {import('./surface.js').Moves} moves */
  constructor({ zoom, fit }) {
    const zoomer = (/** @type {string} */ text, /** @type {string} */ name, factor = 1) =>
      button(text, () => zoom(factor), { 'aria-label': name, title: name });
    this.#fit = button('Fit', fit, { title: 'Show the whole picture' });
    const bar = element('div', { class: 'controls', role: 'group', 'aria-label': 'Picture' }, [
      this.#keyButton,
      zoomer('−', 'Zoom out', 1 / ZOOM_STEP),
      this.#fit,
      zoomer('+', 'Zoom in', ZOOM_STEP),
    ]);
    this.elements = [bar, this.#key];
    for (const part of [bar, this.#key])
      part.addEventListener('keydown', (event) =>
        this.#press(/** @type {KeyboardEvent} */ (event)),
      );
    this.#open(false);
  }

  /** @param {Look & {isWhole: boolean}} state */
  update({ isWhole, ...look }) {
    this.#fit.setAttribute('aria-pressed', String(isWhole));
    const isSame = JSON.stringify(look) === JSON.stringify(this.#look);
    this.#look = look;
    if (!isSame) this.#open(!this.#key.hidden);
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    this.#key.hidden = !isOpen;
    this.#keyButton.setAttribute('aria-expanded', String(isOpen));
    this.#key.replaceChildren(...(isOpen && this.#look ? keyEntries(this.#look) : []));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key !== 'Escape' || this.#key.hidden) return;
    event.stopPropagation();
    this.#keyButton.focus();
    this.#open(false);
  }
}
