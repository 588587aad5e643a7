// All that one element shows: its panels, joined to one runner.
/** @import { Action } from '../types/scene.js' */
/** @import { Program } from '../types/program.js' */
/** @import { Line, NamedRange, State, Watch } from './store/run.js' */
/** @import { Viewpoint } from './store/viewpoint.js' */

import { isSameFile } from '../runtime/sources.js';
import { openDialog, saveFile, setText } from '../ui/controls.js';
import { element } from '../ui/dom.js';
import { Authoring } from './authoring/index.js';
import { COMMANDS, commandFor, keyName } from './commands.js';
import { AssemblyPanel } from './panels/assembly.js';
import { BytesPanel } from './panels/bytes.js';
import { CompilerPanel } from './panels/compiler.js';
import { ConsolePanel } from './panels/console.js';
import { ExplanationPanel } from './panels/explanation.js';
import { FilesPanel } from './panels/files.js';
import { FindingsPanel } from './panels/findings.js';
import { Notice } from './panels/notice.js';
import { OptionsBar } from './panels/options.js';
import { PicturePanel } from './panels/picture.js';
import { RegistersPanel } from './panels/registers.js';
import { SourcePanel } from './panels/source.js';
import { Tabs } from './panels/tabs.js';
import { Toolbar } from './panels/toolbar.js';
import { followEdits } from './run/follow-edits.js';
import { Runner } from './run/runner.js';
import { isLive, watchOn } from './run/watches.js';
import { openShareDialog } from './sharing.js';
import { readSettings } from './store/settings.js';
import { describeStep } from './store/telling.js';

/** @typedef {import('./run/runner.js').LoadOptions & {isFresh?: boolean}} LoadOptions */

export class Workbench {
  /** @type {'line' | 'instruction'} */
  unit;
  /** Where the playground's buttons go. */
  dock = element('div', { class: 'dock' });
  /** @type {(() => void) | undefined} Set when there is not even a program to try again with. */
  reopen;
  /** @type {{update(state: State): unknown}[]} Further parts to keep up to date. */
  followers = [];
  #lifetime = new AbortController();
  #announcer = element('p', { class: 'unseen', role: 'status' });
  #hint = element('p', { class: 'hint' }, [
    'The stack and the heap appear here once the program starts.',
  ]);
  #memory = element('div', { class: 'memory' }, [this.#hint]);
  #toolbar;
  #options;
  #assembly;
  #bytes;
  #console;
  #code;
  #details;
  #io;
  #onState;
  /** @type {State} The state last drawn. */
  #drawn;
  /** @type {LoadOptions} */
  #lastLoad = {};

  /**
   * @param {import('./store/settings.js').Attributes} attributes
   * @param {import('./network/downloads.js').Downloads} downloads
   * @param {import('./run/engine.js').Engine} engine
   * @param {(state: State, before: State) => void} onState
   */
  constructor(attributes, downloads, engine, onState) {
    const { signal } = this.#lifetime;
    const settings = readSettings(attributes);
    const runner = new Runner(engine, () => this.draw());
    this.attributes = attributes;
    this.downloads = downloads;
    this.settings = settings;
    this.runner = runner;
    this.unit = settings.unit;
    this.showsOptions = settings.showsOptions;
    this.isEditable = settings.isEditable && !settings.isPlayground;
    this.notice = new Notice(this);
    this.authoring = new Authoring(this, signal);
    this.source = new SourcePanel(runner, (lines) => this.#setBreakpoints(lines));
    this.picture = new PicturePanel(runner, downloads, (action) => this.#act(action));
    this.#memory.prepend(this.picture.element);
    this.#onState = onState;
    this.#drawn = runner.state;
    this.#toolbar = new Toolbar(this);
    this.#options = new OptionsBar(this);
    this.#assembly = new AssemblyPanel(runner, settings.syntax);
    this.#bytes = new BytesPanel(runner);
    this.#console = new ConsolePanel(runner);

    /** @param {import('./panels/tabs.js').Panel[]} panels */
    const wanted = (panels) => panels.filter(({ name }) => settings.panels.has(name));
    this.#code = new Tabs('code', 'Code', wanted([this.source, this.#assembly, this.#bytes]));
    this.#details = new Tabs(
      'details',
      'Details',
      wanted([new ExplanationPanel(runner), new FindingsPanel(runner), new RegistersPanel()]),
    );
    this.#io = new Tabs('io', 'Input and output', [
      this.#console,
      ...wanted([new FilesPanel(runner)]),
      new CompilerPanel(),
    ]);
    this.#code.select(settings.code);
    this.#memory.hidden = !settings.panels.has('memory');
    this.element = element('div', { class: 'workbench', tabindex: '-1' }, [
      this.#toolbar.element,
      this.#options.element,
      this.dock,
      element('div', { class: 'main' }, [
        this.#code.element,
        this.authoring.panel.element,
        this.#memory,
        this.notice.element,
      ]),
      element('div', { class: 'foot' }, [this.#details.element, this.#io.element]),
      this.#announcer,
    ]);
    this.#listen(signal);
    this.picture.suggest(settings.view, settings.viewpoint.level);
    this.draw();
  }

  get isEditing() {
    return this.authoring.isEditing;
  }

  /** @param {Program} program @param {LoadOptions} [options] `isFresh` opens it with the element's own unit and tab */
  async load(program, options = {}) {
    this.#lastLoad = options;
    this.reopen = undefined;
    await this.runner.load(program, options);
    const { snapshot, failure, messages, sources, program: loaded } = this.runner.state;
    if (snapshot) {
      if (this.#io.selected === 'compiler') this.#io.select('output');
      if (sources.length === 0) this.setUnit('instruction');
      else if (options.isFresh) this.setUnit(this.settings.unit);
      if (sources.length === 0 || options.isFresh)
        this.#code.select(sources.length > 0 ? this.settings.code : 'assembly');
    } else if (messages && !loaded.built && !failure) {
      this.#io.select('compiler');
      setText(this.#announcer, `The program did not compile. ${messages.slice(0, 300)}`);
    } else if (!failure && !this.isEditing && !this.runner.isBusy) {
      this.notice.show({
        text: 'Stopped before the program had started.',
        action: ['Try again', () => this.retry()],
      });
    }
  }

  retry() {
    if (this.isEditing) return this.authoring.compile();
    if (this.reopen) return this.reopen();
    const { program, snapshot } = this.runner.state;
    return this.load(program, snapshot ? {} : this.#lastLoad);
  }

  /** Runs the same program under other switches. @param {Program} program */
  async switchTo(program) {
    await this.runner.unload({ program, ...followEdits(this.runner.state, program) });
    this.authoring.noteSwitch(program);
    await this.load(program);
  }

  /** Forgets typed input and choices of thread, so that the reader can try others. */
  restart() {
    const { runner } = this;
    const { typed, choices, program } = runner.state;
    if (typed.length > 0 || choices.length > 0 || !runner.session) return this.load(program);
    if (runner.state.activity === 'running') runner.stop();
    return runner.move({ action: 'restart' });
  }

  /** @param {'line' | 'instruction'} unit */
  setUnit(unit) {
    this.unit = unit;
    this.draw();
  }

  toggleOptions() {
    this.showsOptions = !this.showsOptions;
    this.draw();
  }

  /** @param {Watch[]} watched */
  async setWatched(watched) {
    await this.runner.setWatched(watched);
    this.authoring.rememberSetup();
  }

  /** What the reader has chosen to look at, for a link. */
  describeView() {
    const { view, snapshot, program } = this.runner.state;
    const file = this.isEditing ? this.authoring.panel.shownFile : this.source.shownFile;
    const usualFile = (!this.isEditing && snapshot?.location.file) || program.files[0]?.name;
    const { mode, level, folds } = this.picture.showing;
    const isUsual = (/** @type {string | undefined} */ tab) =>
      tab === 'explanation' || tab === 'output';
    return {
      mode,
      code: this.#code.selected,
      syntax: this.#assembly.syntax,
      viewpoint: {
        tabs: [this.#details.selected, this.#io.selected].filter((tab) => tab && !isUsual(tab)),
        file: usualFile && file && !isSameFile(file, usualFile) ? file : undefined,
        bytes: this.#bytes.chosen,
        view,
        level: level === mode || level === 'memory' ? undefined : level,
        folds: [...folds],
      },
    };
  }

  /** @param {Viewpoint} viewpoint */
  takeViewpoint({ tabs = [], file, bytes, folds }) {
    for (const name of tabs) for (const pane of [this.#details, this.#io]) pane.select(name);
    if (file) this.source.showFile(file);
    if (bytes) this.#bytes.show(bytes);
    if (folds) this.picture.change({ folds: new Set(folds) });
    this.draw();
  }

  share() {
    return this.attempt(() => openShareDialog(this));
  }

  /** @param {'svg' | 'png'} format */
  savePicture(format) {
    return this.attempt(async () => {
      const picture =
        format === 'svg'
          ? new Blob([this.picture.stage.toSvg()], { type: 'image/svg+xml' })
          : await this.picture.stage.toPng();
      saveFile(`memwalk-step-${this.runner.state.snapshot?.step}.${format}`, picture);
    });
  }

  toggleFullScreen() {
    return this.attempt(() =>
      document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen(),
    );
  }

  showKeys() {
    const rows = Object.values(COMMANDS)
      .filter(({ keys }) => keys.length > 0)
      .map(({ keys, help }) => [keys.map(keyName).join(' or '), help]);
    rows.push(
      ['↑ ↓', 'In the picture, pick a value; in the gutter, a line'],
      ['+ − 0', 'In the picture, zoom in, zoom out, or fit'],
      ['W A S D', 'In the picture, move it'],
      ['Escape, then Tab', 'Leave the editor'],
    );
    const list = rows.flatMap(([keys, help]) => [
      element('dt', {}, [keys]),
      element('dd', {}, [help]),
    ]);
    openDialog(this.element, 'Keys', [element('dl', { class: 'keys' }, list)]);
  }

  /** Tells the reader if it fails. @param {() => Promise<unknown>} action */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      this.notice.show({ text: /** @type {Error} */ (error).message, isError: true });
    }
  }

  focus() {
    this.#toolbar.focus();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const command = commandFor(event);
    if (!command) return;
    if (event.key !== 'Escape') event.preventDefault();
    // A held key must not queue up steps faster than they are taken.
    if (command.isEnabled(this) && !(event.repeat && this.runner.isBusy)) command.act(this);
  }

  draw() {
    const { state } = this.runner;
    const before = this.#drawn;
    const hadFocus = this.element.matches(':focus-within');
    const beginsWaiting = state.activity === 'waiting' && before.activity !== 'waiting';
    this.#drawn = state;
    this.element.classList.toggle('is-editing', this.isEditing);
    const showsSmallSteps = this.unit === 'instruction' || state.snapshot?.architecture === 'jvm';
    this.#code.companion = showsSmallSteps ? 'assembly' : undefined;
    if (beginsWaiting) this.#io.select('output');
    // A panel that was not asked for still opens when the reader cannot go on without it.
    const isNeeded =
      state.activity === 'waiting' || state.typed.length > 0 || (state.messages && !state.snapshot);
    this.#io.element.hidden = !(
      this.settings.panels.has('output') ||
      this.settings.panels.has('files') ||
      isNeeded
    );
    this.picture.element.hidden = !state.snapshot;
    this.#hint.hidden = Boolean(state.snapshot);
    for (const part of [
      this.#toolbar,
      this.#options,
      this.notice,
      this.#details,
      ...this.followers,
    ])
      part.update(state);
    this.#announce(state, before);
    // Last come those that measure the page, so that the browser lays it out only once.
    this.#io.update(state);
    this.#code.update(state);
    this.picture.update(state, before);
    if (hadFocus && beginsWaiting) this.#console.focus();
    else if (
      hadFocus &&
      before.activity !== 'idle' &&
      state.activity === 'idle' &&
      !this.element.querySelector(':focus')?.getClientRects().length
    )
      this.focus();
    this.#onState(state, before);
  }

  destroy() {
    this.#lifetime.abort();
    this.runner.destroy();
    this.picture.stage.destroy();
    this.element.remove();
  }

  /** Only for the element that the reader is using. @param {State} state @param {State} before */
  #announce(state, before) {
    const { snapshot, activity } = state;
    if (
      !snapshot ||
      (snapshot === before.snapshot && activity === before.activity) ||
      !this.element.matches(':focus-within')
    )
      return;
    const { line } = snapshot.location;
    const place =
      activity === 'running' ? '' : `Step ${snapshot.step}${line > 0 ? `, line ${line}` : ''}. `;
    setText(this.#announcer, place + describeStep(state));
  }

  /** @param {Line[]} lines */
  async #setBreakpoints(lines) {
    await this.runner.setBreakpoints(lines);
    this.authoring.rememberSetup();
  }

  /** @param {NamedRange} range */
  #toggleWatch({ name, address, size }) {
    const { watched, snapshot } = this.runner.state;
    if (!snapshot) return;
    const others = watched.filter(
      (other) => other.address !== address || other.size !== size || !isLive(snapshot, other),
    );
    if (others.length < watched.length) this.setWatched(others);
    else this.setWatched([...watched, watchOn(snapshot, { name, address, size })]);
  }

  /** @param {Action} action */
  #act(action) {
    const { runner } = this;
    if (action.kind === 'seek') runner.move({ action: 'seek', step: action.step });
    if (action.kind === 'view') runner.setView(action.view);
    if (action.kind === 'watch') this.#toggleWatch(action);
    if (action.kind === 'last-write') runner.goToLastWrite(action);
    if (action.kind === 'bytes') {
      this.#bytes.show(action);
      this.#code.select('bytes');
    }
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const root = this.element;
    this.downloads.addEventListener('progress', () => this.notice.update(this.runner.state), {
      signal,
    });
    root.addEventListener('keydown', (event) => this.handleKey(event));
    // Books and slide decks turn their pages on the same keys.
    for (const type of ['keydown', 'keypress', 'keyup'])
      root.addEventListener(type, (event) => event.stopPropagation());
    root.addEventListener('dragover', (event) => {
      if (!this.isEditable || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      root.classList.add('is-dropping');
    });
    root.addEventListener('dragleave', () => root.classList.remove('is-dropping'));
    root.addEventListener('drop', (event) => {
      root.classList.remove('is-dropping');
      if (!this.isEditable || !event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.authoring.takeFiles([...event.dataTransfer.files]);
    });
  }
}
