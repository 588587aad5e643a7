// The reader's own changes to a program: editing, drafts, and files from their disk.
/** @import { Draft } from './drafts.js' */
/** @import { Program, ProgramFile } from '../../types/program.js' */

import { languageOf } from '../../runtime/languages/index.js';
import { NEEDS_JAVAC } from '../../runtime/languages/java.js';
import { isBuilt, isSource } from '../../runtime/program.js';
import { isSameFile } from '../../runtime/sources.js';
import { element } from '../../ui/dom.js';
import { followEdits } from '../run/follow-edits.js';
import { isCompilable } from '../store/settings.js';
import { hasUnstoredDrafts } from './drafts.js';
import { EditPanel } from './edit-panel.js';
import { Keeper } from './keeper.js';
import { mergeFiles, openFiles, readFiles, starterProgram } from './programs.js';
import { showRecentPrograms } from './recent.js';
import { describeSetup, subjectOf, withSetup } from './setup.js';

const SAVE_MILLISECONDS = 300;
const NO_STOPS = { breakpoints: [], watched: [] };

export class Authoring {
  panel = new EditPanel({
    onChange: () => this.#onEdit(),
    say: (message) => this.#bench.notice.show(message),
  });
  /** Whether the program is no longer the one that the element came with. */
  hasEdits = false;
  #bench;
  /** @type {Program} */
  #original = starterProgram();
  /** @type {import('../../types/scene.js').Mode} The view that the original opened in. */
  #originalMode = 'memory';
  #keeper = new Keeper();
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while there are edits to save. */
  #saveTimer;
  #hasWarned = false;

  /** @param {import('../workbench.js').Workbench} bench @param {AbortSignal} signal */
  constructor(bench, signal) {
    this.#bench = bench;
    addEventListener('pagehide', () => this.#save(), { signal });
    addEventListener('beforeunload', (event) => this.#guardUnstored(event), { signal });
    signal.addEventListener('abort', () => {
      this.#save();
      this.panel.destroy();
    });
  }

  get isEditing() {
    return !this.panel.element.hidden;
  }

  currentProgram() {
    return this.isEditing ? this.panel.program(true) : this.#bench.runner.state.program;
  }

  /** The breakpoints and watchpoints, as they fall in the current program. */
  currentStops() {
    return followEdits(this.#bench.runner.state, this.currentProgram());
  }

  get original() {
    return this.#original;
  }

  /**
   * Takes up the element's program. Returns another to show in its place if the reader has changed
   * it, or its switches, on an earlier visit.
   * @param {Program} original
   * @param {import('./place.js').Place} [place]
   * @param {boolean} [isShared] A link opens as it was sent. Only a reload brings the changes back.
   */
  begin(original, place, isShared = false) {
    const { runner, notice, isEditable } = this.#bench;
    this.#original = original;
    this.#originalMode = this.#bench.picture.showing.mode;
    this.#keeper = new Keeper(place);
    const found = isEditable ? this.#keeper.findDraft() : undefined;
    const draft = isShared && !found?.isThisTabs ? undefined : found?.draft;
    this.hasEdits = Boolean(draft);
    if (draft) this.#keeper.resume(draft);
    const setup = this.#keeper.readSetup(this.#subject(), isShared);
    const program = draft?.program ?? withSetup(original, setup);
    const { breakpoints, watched } = setup ?? (draft ? NO_STOPS : this.#originalStops());
    runner.update({ program, breakpoints, watched, activity: 'idle' });
    if (draft) this.#offer('Your earlier edits are back.', 'Discard them', () => this.revert());
    else if (found)
      this.#offer('You have edited this before.', 'Open my edits', () => this.#reopen(found.draft));
    else if (program !== original) {
      this.#bench.showsOptions = true;
      notice.show({
        text: 'The options are as you left them.',
        action: ['Reset them', () => this.#bench.switchTo(original)],
      });
    }
    return program === original ? undefined : program;
  }

  /** Keeps the switches, breakpoints and watchpoints for the next visit. */
  rememberSetup() {
    const program = this.currentProgram();
    // A program that was built elsewhere is not kept, so neither is what belongs to it.
    if (this.hasEdits && !isCompilable(program)) return;
    this.#keeper.saveSetup(this.#subject(), describeSetup(program, this.currentStops()));
  }

  /** The reader has changed a switch of the program on screen. @param {Program} program */
  noteSwitch(program) {
    if (this.hasEdits && isCompilable(program)) this.#keep(program);
    else this.rememberSetup();
  }

  showRecent() {
    this.#save();
    showRecentPrograms(this.#bench.element, this.#keeper.draft?.key, (draft) =>
      this.#reopen(draft),
    );
  }

  async edit() {
    const { runner, notice, source } = this.#bench;
    const { program, snapshot } = runner.state;
    if (languageOf(program).name === 'java') {
      notice.show({ text: NEEDS_JAVAC });
      return;
    }
    await this.openEditor(isCompilable(program) ? program : starterProgram());
    if (this.isEditing)
      this.panel.focus(
        snapshot && isSameFile(snapshot.location.file, source.shownFile)
          ? snapshot.location.line
          : undefined,
      );
  }

  /** @param {Program} program @param {string} [fileName] */
  async openEditor(program, fileName) {
    const { runner, downloads, notice, source } = this.#bench;
    runner.stop();
    if (!runner.state.snapshot) runner.update({ ...followEdits(runner.state, program), program });
    try {
      this.panel.open(await downloads.script('editor.js'), program, fileName ?? source.shownFile);
    } catch (error) {
      notice.show({
        text: /** @type {Error} */ (error).message,
        isError: true,
        action: ['Try again', () => this.openEditor(program)],
      });
      return;
    }
    this.panel.showDiagnostics(runner.state.diagnostics);
    this.#bench.draw();
    runner.prefetch(program);
  }

  /** @param {import('../../types/debug-commands.js').Move} [move] to make once it has started */
  async compile(move) {
    const { runner, notice } = this.#bench;
    notice.show(undefined);
    await this.#bench.attempt(async () => {
      const program = this.panel.program();
      await this.#bench.load(program);
      const isUnchanged = this.panel
        .program()
        .files.every((file, index) => file === program.files[index]);
      if (!runner.state.snapshot || !isUnchanged)
        return this.panel.showDiagnostics(runner.state.diagnostics);
      this.#closeEditor();
      if (move) await runner.move(move);
    });
  }

  async revert() {
    this.#save();
    this.#offerUndo('Your edits are set aside.');
    this.#keeper.setAside();
    this.hasEdits = false;
    this.#closeEditor();
    await this.#bench.runner.unload({ program: this.#original, ...this.#originalStops() });
    this.#bench.picture.suggest(this.#originalMode);
    await this.#bench.load(this.#original, { isFresh: true });
  }

  chooseFiles() {
    const chooser = element('input', { type: 'file', multiple: '' });
    chooser.addEventListener('change', () => this.takeFiles(chooser.files ?? []));
    chooser.click();
  }

  /** @param {Iterable<File>} chosen */
  takeFiles(chosen) {
    return this.#bench.attempt(async () => {
      const files = await readFiles(chosen);
      const { program, sources } = this.#bench.runner.state;
      const isMissingSource = (/** @type {ProgramFile} */ { name }) =>
        sources.some((source) => isSameFile(source.name, name)) &&
        !program.files.some((file) => file.name === name);
      if (files.length === 0) return;
      this.#bench.notice.show(undefined);
      if (this.isEditing && !files.some(isBuilt)) this.#addToEditor(files);
      else if (files.every(isMissingSource))
        this.#bench.runner.update({
          program: { ...program, files: mergeFiles(program.files, files) },
        });
      else await this.#replaceProgram(openFiles(files));
    });
  }

  /** @param {ProgramFile[]} files */
  #addToEditor(files) {
    const replaced = this.currentProgram().files.filter((file) =>
      files.some(({ name }) => name === file.name),
    );
    if (replaced.length > 0) {
      this.#keep(this.currentProgram());
      this.#offerUndo(`${replaced.map(({ name }) => name).join(', ')} was replaced.`);
      this.#keeper.setAside();
    }
    this.panel.add(files);
  }

  /** @param {Program} program */
  async #replaceProgram(program) {
    this.#closeEditor();
    this.#offerUndo('These files replace the program that you had.');
    this.#keeper.setAside();
    this.hasEdits = true;
    await this.#bench.runner.unload({ program, ...NO_STOPS });
    if (isCompilable(program)) this.#keep(program);
    const hasSource = program.files.some(isSource) || languageOf(program).name === 'java';
    this.#bench.picture.suggest(hasSource ? 'boxes' : 'memory');
    await this.#bench.load(program, { isFresh: true });
  }

  /** @param {string} text @param {string} label @param {() => unknown} act */
  #offer(text, label, act) {
    this.#bench.notice.show({ text, action: [label, act] });
  }

  /** For a draft that is about to be set aside. @param {string} text */
  #offerUndo(text) {
    const { draft } = this.#keeper;
    if (draft)
      this.#offer(`${text} Find your work under More, Recent programs.`, 'Undo', () =>
        this.#reopen(draft),
      );
  }

  /** @param {Draft} draft */
  async #reopen(draft) {
    this.#save();
    this.#keeper.resume(draft);
    this.hasEdits = true;
    this.#bench.notice.show(undefined);
    const { breakpoints, watched } = this.#keeper.readSetup(draft.key, false) ?? NO_STOPS;
    await this.#bench.runner.unload({ program: draft.program, breakpoints, watched });
    await this.openEditor(draft.program);
    this.panel.focus();
  }

  /** Names the program on screen, for the setup that is kept with it. */
  #subject() {
    return this.#keeper.draft?.key ?? subjectOf(this.#original, this.#originalStops());
  }

  #originalStops() {
    const { breakpoints, viewpoint } = this.#bench.settings;
    return { breakpoints, watched: viewpoint.watched ?? [] };
  }

  /** @param {BeforeUnloadEvent} event */
  #guardUnstored(event) {
    this.#save();
    if (hasUnstoredDrafts()) event.preventDefault();
  }

  #closeEditor() {
    const hadFocus = this.panel.element.matches(':focus-within');
    this.#save();
    this.panel.element.hidden = true;
    this.#bench.draw();
    if (hadFocus) this.#bench.focus();
  }

  #onEdit() {
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MILLISECONDS);
    if (this.hasEdits) return;
    this.hasEdits = true;
    this.#bench.draw();
  }

  #save() {
    if (this.#saveTimer === undefined) return;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    this.#keep(this.panel.program(true));
  }

  /** @param {Program} program */
  #keep(program) {
    const isStored = this.#keeper.save(program);
    this.rememberSetup();
    if (isStored || this.#hasWarned) return;
    this.#hasWarned = true;
    this.#bench.notice.show({
      text: 'This browser is not keeping drafts here. To keep your edits, use Share.',
    });
  }
}
