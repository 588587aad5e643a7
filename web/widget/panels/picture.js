// The stage with its level control, and the reader's choices of level, folds and selection.
/** @import { Action, Level, Mode, Showing } from '../../types/scene.js' */
/** @import { State } from '../store/run.js' */
import { sourceReader } from '../../runtime/sources.js';
import { Stage } from '../../stage/index.js';
import { element } from '../../ui/dom.js';
import { isLive, rangesOf } from '../run/watches.js';
import { LevelControl } from './levels.js';

/** @param {Mode} mode @returns {mode is Level} */
const isLevel = (mode) => mode !== 'map' && mode !== 'tables';

export class PicturePanel {
  /** @type {Showing} */
  showing = { mode: 'memory', level: 'memory', folds: new Set(), theme: 'light' };
  #host = element('div', { class: 'stage' });
  #levels = new LevelControl((mode) => this.#choose(mode));
  element = element('div', { class: 'picture', hidden: '' }, [this.#levels.element, this.#host]);
  #hasChosen = false;
  #runner;
  #onAction;

  /**
   * @param {import('../run/runner.js').Runner} runner
   * @param {import('../network/downloads.js').Downloads} downloads
   * @param {(action: Action) => void} onAction for those that concern the run
   */
  constructor(runner, downloads, onAction) {
    this.#runner = runner;
    this.#onAction = onAction;
    this.stage = new Stage(this.#host, {
      onAction: (action) => this.#act(action),
      loadScript: (name) => downloads.script(name),
    });
  }

  /** Opens a view, unless the reader has chosen one. @param {Mode} mode @param {Level} [level] that of tables */
  suggest(mode, level = this.showing.level) {
    if (!this.#hasChosen) this.change({ mode, level: isLevel(mode) ? mode : level });
  }

  /** @param {Partial<Showing>} changes */
  change(changes) {
    const wanted = { ...this.showing, ...changes };
    const { picture, level } = wanted;
    const hasMap = picture?.snapshot.architecture !== 'jvm';
    const mode = wanted.mode === 'map' && !hasMap ? level : wanted.mode;
    this.showing = { ...wanted, mode };
    this.#levels.update({ mode, hasMap });
    this.stage.show(this.showing);
    if (level !== this.#runner.state.level) this.#runner.update({ level });
    if (mode === 'map' && picture && !picture.view?.mappings && !picture.snapshot.mappings)
      this.#runner.setView({ mappings: true });
  }

  /** @param {State} state @param {State} before */
  update({ snapshot, previous, view, markedChunks, watched, program }, before) {
    if (
      snapshot === before.snapshot &&
      markedChunks === before.markedChunks &&
      watched === before.watched
    )
      return;
    if (!snapshot) {
      this.change({ picture: undefined, folds: new Set(), selection: undefined });
      return;
    }
    const ranges = rangesOf(watched.filter((watch) => isLive(snapshot, watch)));
    const sourceOf = sourceReader(program);
    this.change({ picture: { snapshot, previous, view, markedChunks, watched: ranges, sourceOf } });
  }

  /** @param {Mode} mode */
  #choose(mode) {
    this.#hasChosen = true;
    this.change(isLevel(mode) ? { mode, level: mode } : { mode });
  }

  /** @param {Action} action */
  #act(action) {
    if (action.kind === 'select') this.change({ selection: action.key });
    else if (action.kind === 'toggle') {
      const folds = new Set(this.showing.folds);
      if (!folds.delete(action.key)) folds.add(action.key);
      this.change({ folds });
      if (action.view) this.#runner.setView(action.view);
    } else this.#onAction(action);
  }
}
