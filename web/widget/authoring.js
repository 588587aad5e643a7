// The reader's own changes to a program: editing, drafts, and files from their disk.
/** @import { Program, ProgramFile } from '../types/program.js' */
import { element } from '../diagram/dom.js';
import { languageOf } from '../runtime/languages/index.js';
import { NEEDS_JAVAC } from '../runtime/languages/java.js';
import { isBuilt } from '../runtime/program.js';
import { Draft } from './drafts.js';
import { EditPanel } from './panels/edit.js';
import { mergeFiles, openFiles, readFiles, starterProgram } from './programs.js';
import { isCompilable } from './settings.js';
import { isSameFile } from './state.js';

const SAVE_MILLISECONDS = 300;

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
  /** @type {Draft | undefined} */
  #draft;
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while there are edits to save. */
  #saveTimer;
  #hasWarned = false;

  /** @param {import('./workbench.js').Workbench} bench @param {AbortSignal} signal */
  constructor(bench, signal) {
    this.#bench = bench;
    addEventListener('pagehide', () => this.#save(), { signal });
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

  /**
   * Opens the reader's draft of this program, if there is one, and says whether there was.
   * @param {Program} original
   * @param {string} [origin] where it came from; a script's programs have no drafts
   */
  async begin(original, origin) {
    this.#original = original;
    this.#draft = origin === undefined ? undefined : new Draft(origin);
    const draft = this.#bench.isEditable ? this.#draft?.read() : undefined;
    this.hasEdits = Boolean(draft);
    this.panel.element.hidden = true;
    if (!draft) return false;
    await this.openEditor(draft);
    this.#bench.notice.show({
      text: 'Your earlier edits are back.',
      action: ['Discard them', () => this.revert()],
    });
    return true;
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

  /** @param {Program} program */
  async openEditor(program) {
    const { runner, downloads, notice, source } = this.#bench;
    runner.stop();
    if (!runner.state.snapshot) runner.update({ program });
    try {
      this.panel.open(await downloads.script('editor.js'), program, source.shownFile);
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

  /** @param {import('../types/debug-commands.js').Move} [move] to make once it has started */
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
    const edited = this.currentProgram();
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    this.#draft?.discard();
    this.hasEdits = false;
    this.#closeEditor();
    this.#offerUndo('Your edits were discarded.', edited);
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
    const before = this.currentProgram();
    const replaced = before.files.filter((file) => files.some(({ name }) => name === file.name));
    this.panel.add(files);
    if (replaced.length > 0)
      this.#offerUndo(`${replaced.map(({ name }) => name).join(', ')} was replaced.`, before);
  }

  /** @param {Program} program */
  async #replaceProgram(program) {
    const before = this.currentProgram();
    this.#save();
    if (this.hasEdits && isCompilable(before))
      this.#offerUndo('These files replace the program that you had.', before);
    this.hasEdits = true;
    this.#closeEditor();
    if (!program.built) this.#keep(program);
    await this.#bench.load(program, { isFresh: true });
  }

  /** @param {string} text @param {Program} program what to go back to */
  #offerUndo(text, program) {
    const undo = () => this.openEditor(program).then(() => this.#onEdit());
    this.#bench.notice.show({ text, action: ['Undo', undo] });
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
    if (!this.#draft || this.#draft.write({ ...program, built: undefined }) || this.#hasWarned)
      return;
    this.#hasWarned = true;
    this.#bench.notice.show({
      text: 'This browser is not keeping drafts here. To keep your edits, use Share.',
    });
  }
}
