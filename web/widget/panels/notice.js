// One banner for whatever the reader should know just now: a failure, a message, or a wait.
/** @import { State } from '../store/run.js' */

import { button, setText } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';

/** @typedef {{text: string, isError?: boolean, action?: [label: string, act: () => unknown]}} Message */

/** @type {Partial<Record<State['activity'], string>>} */
const WAITS = { loading: 'Loading…', compiling: 'Compiling…' };

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

export class Notice {
  #text = element('p', { role: 'status' });
  #amount = element('span', { class: 'amount' });
  #bar = element('progress', { 'aria-label': 'Progress' });
  #action = button('', () => this.#act());
  #dismiss = button('×', () => this.show(undefined), { class: 'link', 'aria-label': 'Dismiss' });
  element = element('div', { class: 'notice quiet' }, [
    this.#text,
    this.#bar,
    this.#amount,
    this.#action,
    this.#dismiss,
  ]);
  #bench;
  /** @type {Message | undefined} */
  #message;
  /** @type {Message | undefined} */
  #shown;

  /** @param {import('../workbench.js').Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /** @param {Message | undefined} message */
  show(message) {
    this.#message = message;
    if (!message && this.element.matches(':focus-within')) this.#bench.focus();
    this.update(this.#bench.runner.state);
  }

  /** @param {State} state */
  update(state) {
    const { loaded, total } = this.#bench.downloads.progress;
    const isFetchingAhead = this.#bench.isEditing && total > 0;
    const wait =
      WAITS[state.activity] ?? (isFetchingAhead ? 'Downloading the compiler…' : undefined);
    const message = this.#failure(state) ?? (WAITS[state.activity] ? undefined : this.#message);
    this.#shown = message;
    setText(this.#text, message?.text ?? wait ?? '');
    setText(this.#action, message?.action?.[0] ?? '');
    setText(
      this.#amount,
      !message && wait && total > 0 ? `${megabytes(loaded)} of ${megabytes(total)} MB` : '',
    );
    this.element.classList.toggle('quiet', !message && !wait);
    this.element.classList.toggle('error', Boolean(message?.isError));
    this.#action.hidden = !message?.action;
    this.#dismiss.hidden = !message || message !== this.#message;
    this.#bar.hidden = Boolean(message) || !wait;
    if (total > 0) this.#bar.value = loaded / total;
    else this.#bar.removeAttribute('value');
  }

  /** @param {State} state @returns {Message | undefined} */
  #failure({ failure }) {
    if (!failure) return undefined;
    const isCrash = failure.name === 'ModuleCrash';
    return {
      text: isCrash
        ? `${failure.message.replace(/\.?$/, '.')} Your code is kept.`
        : failure.message,
      isError: true,
      action: [isCrash ? 'Start again' : 'Try again', () => this.#bench.retry()],
    };
  }

  #act() {
    const act = this.#shown?.action?.[1];
    this.show(undefined);
    act?.();
  }
}
