// The program's terminal: what it has written up to this step, and a line to type its input on.
/** @import { State } from '../store/store.js' */

import { button, scroller, textField } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { grouped } from '../../ui/wording.js';

const STREAM_CLASSES = ['stdin', 'stdout', 'stderr'];
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes begin with one
const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]/g;

export class ConsolePanel {
  name = 'output';
  #desk;
  #text = scroller('padded terminal', 'Program output');
  #field = textField(
    { 'aria-label': 'Input for the program', placeholder: 'Type, then Enter' },
    (text) => this.#send(`${text}\n`),
  );
  #prompt = element('div', { class: 'bar prompt' }, [
    this.#field,
    button('Send', () => this.#send(`${this.#field.value}\n`)),
    button('End of file', () => this.#end(), { title: 'Ctrl+D' }),
  ]);
  element = element('div', { class: 'column' }, [this.#text, this.#prompt]);
  /** @type {State['output'] | undefined} */
  #output;

  /** @param {import('./desk.js').Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    this.#prompt.hidden = true;
    new ResizeObserver(() => this.#showEnd()).observe(this.#text);
    this.#field.addEventListener('keydown', (event) => {
      if (!event.ctrlKey || event.key !== 'd') return;
      event.preventDefault();
      this.#end();
    });
    this.#field.addEventListener('paste', (event) => this.#pasteLines(event));
  }

  title = () => 'Output';

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  /** @param {State} state */
  draw({ output, activity }) {
    // It stays through the short run between two reads, so that typing is not interrupted.
    const wasHidden = this.#prompt.hidden;
    if (activity !== 'running') this.#prompt.hidden = activity !== 'waiting';
    if (output === this.#output && wasHidden === this.#prompt.hidden) return;
    this.#output = output;
    const decoders = STREAM_CLASSES.map(() => new TextDecoder());
    const spans = output.spans.map(({ stream, bytes }) => {
      const text = decoders[stream].decode(bytes, { stream: true }).replace(ESCAPE_SEQUENCE, '');
      return element('span', { class: STREAM_CLASSES[stream] }, [text]);
    });
    const note =
      output.from > 0
        ? `${grouped(output.from)} earlier bytes are not shown.`
        : 'Nothing printed yet.';
    const notes =
      output.from > 0 || spans.length === 0 ? [element('p', { class: 'caption' }, [note])] : [];
    this.#text.replaceChildren(...notes, element('pre', {}, spans));
    this.#showEnd();
  }

  #showEnd() {
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  /** @param {string} text */
  #send(text) {
    this.#field.value = '';
    this.#desk.type(text);
  }

  #end() {
    if (this.#field.value) this.#send(this.#field.value);
    this.#desk.type(null);
  }

  /** A one-line field would join pasted lines; a terminal sends each. @param {ClipboardEvent} event */
  #pasteLines(event) {
    const lines = (event.clipboardData?.getData('text') ?? '').split(/\r\n?|\n/);
    if (lines.length < 2) return;
    event.preventDefault();
    lines[0] = this.#field.value + lines[0];
    const unfinished = lines.pop() ?? '';
    for (const line of lines) this.#send(`${line}\n`);
    this.#field.value = unfinished;
  }
}
