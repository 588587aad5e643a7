// The current function's instructions or bytecode, under the source lines that they came from.
/** @import { State } from '../store/run.js' */

import { toText } from '../../runtime/bytes.js';
import { isSameFile } from '../../runtime/sources.js';
import { compilerInputs } from '../../runtime/toolchain.js';
import { reveal, scroller, select } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { shortAddress } from '../../ui/wording.js';

// More would hold up the page; C++ with its templates gets there.
const MOST_LISTING_LINES = 2000;

export class AssemblyPanel {
  name = 'assembly';
  #runner;
  #function = element('code');
  #syntax = select(
    'Syntax',
    [
      ['intel', 'Intel'],
      ['att', 'AT&T'],
      ['gcc', 'gcc -S'],
    ],
    () => this.#draw(),
  );
  #rows = scroller('instructions', 'Instructions');
  element = element('div', { class: 'column' }, [
    element('div', { class: 'bar' }, [this.#function, this.#syntax]),
    this.#rows,
  ]);
  /** @type {State['snapshot']} */
  #snapshot;

  /** @param {import('../run/runner.js').Runner} runner @param {string} syntax */
  constructor(runner, syntax) {
    this.#runner = runner;
    this.#syntax.value = syntax;
  }

  get syntax() {
    return this.#syntax.value;
  }

  /** @param {State} state */
  title = ({ snapshot }) => (snapshot?.architecture === 'jvm' ? 'Bytecode' : 'Assembly');

  /** @param {State} state */
  update({ snapshot }) {
    if (snapshot === this.#snapshot) return;
    this.#snapshot = snapshot;
    this.#syntax.hidden = snapshot?.architecture === 'jvm';
    this.#draw();
  }

  #draw() {
    const isListing = this.#syntax.value === 'gcc' && this.#snapshot?.architecture !== 'jvm';
    return isListing ? this.#drawListing() : this.#drawDisassembly();
  }

  async #drawListing() {
    const snapshot = this.#snapshot;
    const { program } = this.#runner.state;
    const sources = compilerInputs(program.files);
    const name =
      sources.find((each) => isSameFile(each, snapshot?.location.file ?? '')) ?? sources[0];
    this.#function.textContent = name ? `Compiling ${name}…` : 'There is no source to compile.';
    const text = name
      ? await this.#runner.gccListing.of(program, name).catch((error) => error.message)
      : '';
    if (snapshot !== this.#snapshot || this.#syntax.value !== 'gcc') return;
    const lines = String(text).split('\n');
    const isCut = lines.length > MOST_LISTING_LINES;
    if (name) this.#function.textContent = isCut ? `The start of ${name}` : name;
    const label = `${snapshot?.location.function}:`;
    const rows = lines
      .slice(0, MOST_LISTING_LINES)
      .map((line) =>
        element('div', { class: line === label ? 'line current' : 'line' }, [
          element('code', {}, [line]),
        ]),
      );
    this.#show(rows);
  }

  /** @param {HTMLElement[]} rows */
  #show(rows) {
    this.#rows.replaceChildren(element('div', { class: 'lines' }, rows));
    const current = this.#rows.querySelector('.current');
    if (current) reveal(this.#rows, current);
  }

  async #drawDisassembly() {
    const snapshot = this.#snapshot;
    const syntax = this.#syntax.value === 'att' ? 'att' : 'intel';
    const hasEnded = snapshot?.status.state === 'exited';
    const code = hasEnded
      ? undefined
      : await this.#runner.inspect((session) => session.request('disassemble', { syntax }));
    if (snapshot !== this.#snapshot) return;
    this.#function.textContent = hasEnded ? 'The program has ended.' : (code?.function ?? '');
    const file = this.#runner.state.program.files.find(({ name }) =>
      isSameFile(name, snapshot?.location.file ?? ''),
    );
    const source = file ? toText(file.bytes).split(/\r\n?|\n/) : [];
    const rows = (code?.instructions ?? []).flatMap((instruction, index, all) => {
      const { line } = instruction;
      const row = instructionRow(instruction, snapshot?.architecture === 'jvm');
      if (!line || line === all[index - 1]?.line) return [row];
      return [
        element('div', { class: 'from-line' }, [`${line}  ${source[line - 1]?.trim() ?? ''}`]),
        row,
      ];
    });
    this.#show(rows);
  }
}

/** @param {import('../../types/debug-commands.js').Instruction} instruction @param {boolean} isBytecode */
function instructionRow({ address, bytes, text, comment, current }, isBytecode) {
  const attributes = {
    class: current ? 'line current' : 'line',
    title: `${address}: ${bytes}`,
    ...(current && { 'aria-current': 'step' }),
  };
  return element('div', attributes, [
    element('span', { class: 'address' }, [
      isBytecode ? String(Number(address)) : shortAddress(address),
    ]),
    element('code', {}, [
      text,
      element('span', { class: 'comment' }, [comment ? `  # ${comment}` : '']),
    ]),
  ]);
}
