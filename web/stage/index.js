// The stage draws what it is told to, and says what the reader asked for. It owns only the camera.
/** @import { Action, Mode, Showing } from '../types/scene.js' */
import { element } from '../ui/dom.js';
import {
  buildColumns,
  buildScene,
  describePicture,
  EMPTY_SCENE,
  SLIDE_WIDTH,
} from '../views/scene.js';
import { sceneToPng } from './paint/canvas.js';
import { sceneToSvg } from './paint/svg.js';
import { STYLES } from './styles.js';
import { Tables } from './tables.js';
import { Viewport } from './viewport.js';

// While only a screen reader can meet the tables, they wait for a pause in the stepping.
const TABLES_DELAY = 150;

/** @param {Showing} showing @returns {Mode} */
const drawnMode = ({ mode, level }) => (mode === 'tables' ? level : mode);

export class Stage {
  #viewport;
  #tables = new Tables();
  #root;
  #resizes = new ResizeObserver(() => this.#draw(false));
  /** @type {Showing} */
  #showing = { mode: 'memory', level: 'memory', folds: new Set(), theme: 'light' };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #tablesTimer;

  /**
   * @param {HTMLElement} host Gets a shadow root, which the stage fills. It needs a height.
   * @param {{onAction: (action: Action) => void, loadScript: (name: string) => Promise<any>}} links
   */
  constructor(host, { onAction }) {
    this.#viewport = new Viewport(({ action }) => onAction(action));
    this.#root = element('div', { class: 'diagram' }, [
      element('div', { class: 'stage' }, [...this.#viewport.elements, this.#tables.element]),
    ]);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    const shadow = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    shadow.adoptedStyleSheets = [sheet];
    shadow.replaceChildren(this.#root);
    this.#resizes.observe(host);
  }

  /** @param {Showing} showing */
  show(showing) {
    const { picture, mode, theme } = showing;
    const before = this.#showing;
    this.#showing = showing;
    this.#root.dataset.theme = theme;
    this.#viewport.hidden = mode === 'tables';
    this.#tables.isSeen = mode === 'tables';
    this.#draw(
      mode !== before.mode ||
        picture?.snapshot.instructions !== before.picture?.snapshot.instructions ||
        String(picture?.markedChunks) !== String(before.picture?.markedChunks),
    );
    this.#updateTables();
  }

  /** The whole picture, in the current view and theme. */
  toSvg() {
    const { picture, theme } = this.#showing;
    const title = picture ? describePicture(picture) : 'No program';
    return sceneToSvg(this.#sceneIn({ width: SLIDE_WIDTH }), theme, title);
  }

  toPng() {
    return sceneToPng(this.#sceneIn({ width: SLIDE_WIDTH }), this.#showing.theme);
  }

  destroy() {
    this.#resizes.disconnect();
    clearTimeout(this.#tablesTimer);
    this.#root.remove();
  }

  /** @param {{width: number, height?: number}} room */
  #sceneIn(room) {
    const { picture, folds } = this.#showing;
    if (!picture) return EMPTY_SCENE;
    return buildScene(picture, { ...room, mode: drawnMode(this.#showing), toggled: folds });
  }

  /** @param {boolean} follow */
  #draw(follow) {
    const { width, height } = this.#viewport;
    if (width > 0)
      this.#viewport.show(this.#sceneIn({ width, height }), this.#showing.theme, follow);
  }

  #updateTables() {
    const { picture, folds, mode } = this.#showing;
    const options = { width: SLIDE_WIDTH, mode: drawnMode(this.#showing), toggled: folds };
    const update = () => this.#tables.show(picture ? buildColumns(picture, options) : []);
    clearTimeout(this.#tablesTimer);
    if (mode === 'tables') update();
    else this.#tablesTimer = setTimeout(update, TABLES_DELAY);
  }
}
