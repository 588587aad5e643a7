// The diagram as the widget uses it: a picture of a snapshot, with a choice of views.
/** @import { Action, Choice, Level, Mode, Picture, Theme } from '../types/scene.js' */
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

/** @type {[Mode, string][]} */
const MODES = [
  ['boxes', 'Values'],
  ['addresses', 'Addresses'],
  ['memory', 'Machine'],
  ['map', 'Map'],
  ['tables', 'Tables'],
];

// While only a screen reader can meet the tables, they wait for a pause in the stepping.
const TABLES_DELAY = 150;

export class Diagram {
  #viewport = new Viewport((choice) => this.#choose(choice));
  #tables = new Tables();
  #buttons = MODES.map(([mode, label]) =>
    element('button', { type: 'button', value: mode }, [label]),
  );
  #root = element('div', { class: 'diagram' }, [
    element('div', { class: 'modes', role: 'group', 'aria-label': 'View' }, this.#buttons),
    element('div', { class: 'stage' }, [...this.#viewport.elements, this.#tables.element]),
  ]);
  #resizes = new ResizeObserver(() => this.#draw(false));
  /** @type {Set<string>} */
  #toggled = new Set();
  /** @type {Picture | undefined} */
  #picture;
  /** @type {Mode} */
  #mode = 'memory';
  /** @type {Level} */
  #level = 'memory';
  /** @type {Theme} */
  #theme = 'light';
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #tablesTimer;
  #onAction;

  /**
   * @param {HTMLElement} host Gets a shadow root, which the diagram fills. It needs a height.
   * @param {(action: Action) => void} onAction
   */
  constructor(host, onAction) {
    this.#onAction = onAction;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES);
    const shadow = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    shadow.adoptedStyleSheets = [sheet];
    shadow.replaceChildren(this.#root);
    MODES.forEach(([mode], index) => {
      this.#buttons[index].addEventListener('click', () => {
        this.mode = mode;
      });
    });
    this.theme = 'light';
    this.mode = 'memory';
    this.#resizes.observe(host);
  }

  get theme() {
    return this.#theme;
  }

  set theme(theme) {
    this.#theme = theme;
    this.#root.dataset.theme = theme;
    this.#draw(false);
  }

  get mode() {
    return this.#mode;
  }

  set mode(mode) {
    this.#mode = mode;
    if (mode !== 'map' && mode !== 'tables' && mode !== this.#level) {
      this.#level = mode;
      this.#onAction({ kind: 'level', level: mode });
    }
    for (const button of this.#buttons)
      button.setAttribute('aria-pressed', String(button.value === mode));
    this.#viewport.hidden = mode === 'tables';
    this.#tables.isSeen = mode === 'tables';
    this.#draw(true);
    this.#updateTables();
    this.#askForMappings();
  }

  /** The keys of what the reader has opened or closed. */
  get folds() {
    return [...this.#toggled];
  }

  set folds(keys) {
    this.#toggled = new Set(keys);
    this.#draw(false);
    this.#updateTables();
  }

  /** @param {Picture} picture */
  show(picture) {
    const before = this.#picture;
    this.#picture = picture;
    const moved = picture.snapshot.instructions !== before?.snapshot.instructions;
    this.#draw(moved || String(picture.markedChunks) !== String(before?.markedChunks));
    this.#updateTables();
    const hasNoMap = picture.snapshot.architecture === 'jvm';
    for (const button of this.#buttons) button.hidden = hasNoMap && button.value === 'map';
    if (hasNoMap && this.#mode === 'map') this.mode = 'memory';
    this.#askForMappings();
  }

  clear() {
    this.#picture = undefined;
    this.#toggled.clear();
    this.#draw(false);
    this.#updateTables();
  }

  /** The whole picture, in the current view and theme. */
  toSvg() {
    const title = this.#picture ? describePicture(this.#picture) : 'No program';
    return sceneToSvg(this.#slide(), this.#theme, title);
  }

  toPng() {
    return sceneToPng(this.#slide(), this.#theme);
  }

  destroy() {
    this.#resizes.disconnect();
    clearTimeout(this.#tablesTimer);
    this.#root.remove();
  }

  #askForMappings() {
    if (this.#mode !== 'map' || !this.#picture || this.#picture.view?.mappings) return;
    if (!this.#picture.snapshot.mappings)
      this.#onAction({ kind: 'view', view: { mappings: true } });
  }

  /** @param {number} width */
  #options(width, mode = this.#mode) {
    return { width, mode, toggled: this.#toggled };
  }

  #slide() {
    return this.#picture ? buildScene(this.#picture, this.#options(SLIDE_WIDTH)) : EMPTY_SCENE;
  }

  /** @param {boolean} follow */
  #draw(follow) {
    const options = this.#options(this.#viewport.width);
    if (options.width === 0) return;
    const room = { ...options, height: this.#viewport.height };
    const scene = this.#picture ? buildScene(this.#picture, room) : EMPTY_SCENE;
    this.#viewport.show(scene, this.#theme, follow);
  }

  #updateTables() {
    const update = () => {
      const picture = this.#picture;
      const options = this.#options(SLIDE_WIDTH, this.#mode === 'map' ? 'map' : 'memory');
      if (!picture) this.#tables.show([]);
      else this.#tables.show(buildColumns(picture, options));
    };
    clearTimeout(this.#tablesTimer);
    if (this.#mode === 'tables') update();
    else this.#tablesTimer = setTimeout(update, TABLES_DELAY);
  }

  /** @param {Choice} choice */
  #choose({ action }) {
    if (action.kind !== 'toggle') {
      this.#onAction(action);
      return;
    }
    if (!this.#toggled.delete(action.key)) this.#toggled.add(action.key);
    this.#draw(false);
    this.#updateTables();
    if (action.view) this.#onAction({ kind: 'view', view: action.view });
  }
}
