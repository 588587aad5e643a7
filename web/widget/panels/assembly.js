// The current function's instructions or bytecode, under the source lines that they came from.
/** @import { State } from '../state.js' */
import { element } from '../../diagram/dom.js';
import { shortAddress } from '../../diagram/wording.js';
import { toText } from '../../runtime/bytes.js';
import { reveal, scroller, select } from '../controls.js';
import { isSameFile } from '../state.js';

export class AssemblyPanel {
  name = 'assembly';
  #runner;
  #function = element('code');
  #syntax = select(
    'Syntax',
    [
      ['intel', 'Intel'],
      ['att', 'AT&T'],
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

  /** @param {import('../runner.js').Runner} runner @param {'intel' | 'att'} syntax */
  constructor(runner, syntax) {
    this.#runner = runner;
    this.#syntax.value = syntax;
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

  async #draw() {
    const snapshot = this.#snapshot;
    const syntax = /** @type {'intel' | 'att'} */ (this.#syntax.value);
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
    this.#rows.replaceChildren(element('div', { class: 'lines' }, rows));
    const current = this.#rows.querySelector('.current');
    if (current) reveal(this.#rows, current);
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
