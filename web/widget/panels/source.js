// The program's files, following the one that is running.
/** @import { State } from '../store/run.js' */

import { isSameFile } from '../../runtime/sources.js';
import { button } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { actorOf } from '../store/telling.js';
import { Listing } from './listing.js';

export class SourcePanel {
  name = 'source';
  #runner;
  #setBreakpoints;
  #listing = new Listing((line) => this.#toggleBreakpoint(line));
  #names = element('div', { class: 'file-tabs', role: 'group', 'aria-label': 'Files' });
  #missing = element('p', { class: 'empty' });
  element = element('div', { class: 'column' }, [
    this.#names,
    this.#listing.element,
    this.#missing,
  ]);
  #shown = '';
  /** @type {string | undefined} */
  #followed;
  /** @type {State['program']['files'] | undefined} */
  #files;

  /** @param {import('../run/runner.js').Runner} runner @param {(lines: State['breakpoints']) => unknown} setBreakpoints */
  constructor(runner, setBreakpoints) {
    this.#runner = runner;
    this.#setBreakpoints = setBreakpoints;
  }

  title = () => 'Source';

  get shownFile() {
    return this.#shown;
  }

  /** @param {string} name */
  showFile(name) {
    this.#shown = name;
    this.update(this.#runner.state);
  }

  /** @param {State} state */
  update(state) {
    const { snapshot, program } = state;
    if (snapshot?.location.file && snapshot.instructions !== this.#followed)
      this.#shown = (state.written.length > 0 && actorOf(state)?.file) || snapshot.location.file;
    this.#followed = snapshot?.instructions;
    const file =
      program.files.find(({ name }) => name === this.#shown) ??
      program.files.find(({ name }) => isSameFile(name, this.#shown)) ??
      (snapshot?.location.file ? undefined : program.files[0]);
    this.#shown = file?.name ?? this.#shown;
    this.#updateNames(program.files);
    this.#listing.element.hidden = !file;
    this.#missing.hidden = Boolean(file) || !snapshot;
    if (file) this.#listing.show(file, state);
    else if (snapshot) this.#missing.textContent = whyMissing(snapshot.location);
  }

  /** @param {State['program']['files']} files */
  #updateNames(files) {
    if (files !== this.#files) {
      this.#files = files;
      this.#names.replaceChildren(
        ...files.map(({ name }) => button(name, () => this.showFile(name))),
      );
      this.#names.hidden = files.length < 2;
    }
    for (const tab of this.#names.children)
      tab.setAttribute('aria-pressed', String(tab.textContent === this.#shown));
  }

  /** @param {number} line */
  #toggleBreakpoint(line) {
    const { breakpoints } = this.#runner.state;
    const others = breakpoints.filter(
      (point) => point.line !== line || !isSameFile(point.file, this.#shown),
    );
    this.#setBreakpoints(
      others.length < breakpoints.length ? others : [...others, { file: this.#shown, line }],
    );
  }
}

/** @param {import('../../types/snapshot.js').Location} location */
function whyMissing({ file, line }) {
  return file
    ? `At line ${line} of ${file}. Drop that file here to follow along.`
    : 'This program has no debug information, so it steps by instruction. Build it with "gcc -g" to see its source and variables.';
}
