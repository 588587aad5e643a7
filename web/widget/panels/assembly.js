// The current function's instructions or bytecode, under the source lines that they came from.
/** @import { State } from '../store/store.js' */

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
  #desk;
  #function = element('code');
  #syntax = select(
    'Syntax',
    [
      ['intel', 'Intel'],
      ['att', 'AT&T'],
      ['gcc', 'gcc -S'],
    ],
    (syntax) => this.#desk.dispatch({ kind: 'set', changes: { syntax } }),
  );
  #rows = scroller('instructions', 'Instructions');
  element = element('div', { class: 'column' }, [
    element('div', { class: 'bar' }, [this.#function, this.#syntax]),
    this.#rows,
  ]);
  /** Counts the drawings, so that a late answer to an earlier one is dropped. */
  #turn = 0;

  /** @param {import('./desk.js').Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** @param {State} state */
  title = ({ can }) => can.codeName;

  /** @param {State} state */
  draw(state) {
    const { syntax, can } = state;
    this.#syntax.hidden = !can.machineCode;
    this.#syntax.value = syntax;
    const turn = ++this.#turn;
    if (syntax === 'gcc' && can.machineCode) this.#drawListing(state, turn);
    else this.#drawDisassembly(state, turn);
  }

  /** @param {State} state @param {number} turn */
  async #drawListing({ snapshot, program }, turn) {
    const sources = compilerInputs(program.files);
    const name =
      sources.find((each) => isSameFile(each, snapshot?.location.file ?? '')) ?? sources[0];
    this.#function.textContent = name ? `Compiling ${name}…` : 'There is no source to compile.';
    const text = name ? await this.#desk.gccListing(name).catch((error) => error.message) : '';
    if (turn !== this.#turn) return;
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

  /** @param {State} state @param {number} turn */
  async #drawDisassembly({ snapshot, program, can, syntax: chosen }, turn) {
    const syntax = chosen === 'att' ? 'att' : 'intel';
    const hasEnded = snapshot?.status.state === 'exited';
    const code = hasEnded
      ? undefined
      : await this.#desk.inspect((session) => session.request('disassemble', { syntax }));
    if (turn !== this.#turn) return;
    this.#function.textContent = hasEnded ? 'The program has ended.' : (code?.function ?? '');
    const file = program.files.find(({ name }) => isSameFile(name, snapshot?.location.file ?? ''));
    const source = file ? toText(file.bytes).split(/\r\n?|\n/) : [];
    const rows = (code?.instructions ?? []).flatMap((instruction, index, all) => {
      const { line } = instruction;
      const row = instructionRow(instruction, !can.machineCode);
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
