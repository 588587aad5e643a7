// What the step did, in words, and a walk through the decisions of its allocator calls.
/** @import { State } from '../store/run.js' */

import { explainDecisions } from '../../explain/allocator.js';
import { button, enable, scroller, setText } from '../../ui/controls.js';
import { element } from '../../ui/dom.js';
import { describeStep } from '../store/telling.js';

export class ExplanationPanel {
  name = 'explanation';
  #runner;
  #sentences = element('p', { class: 'sentences' });
  #open = button('', () => this.#walkTo(this.#at < 0 ? 0 : -1), { class: 'link' });
  #earlier = button('‹', () => this.#walkTo(this.#at - 1), { 'aria-label': 'Previous decision' });
  #later = button('›', () => this.#walkTo(this.#at + 1), { 'aria-label': 'Next decision' });
  #decision = element('p', { role: 'status' });
  #walk = element('div', { class: 'walk' }, [this.#earlier, this.#later, this.#decision]);
  element = scroller('padded', 'Explanation of the step');
  /** @type {{text: string, chunks: string[]}[]} */
  #decisions = [];
  #at = -1;
  /** @type {State['snapshot']} */
  #snapshot;

  /** @param {import('../run/runner.js').Runner} runner */
  constructor(runner) {
    this.#runner = runner;
    this.element.append(this.#sentences, this.#walk, this.#open);
  }

  title = () => 'What just happened';

  /** @param {State} state */
  update(state) {
    const { snapshot } = state;
    setText(this.#sentences, describeStep(state));
    this.#sentences.classList.toggle(
      'error',
      Boolean(snapshot?.findings.length || snapshot?.status.cause) ||
        snapshot?.status.state === 'killed',
    );
    if (snapshot !== this.#snapshot) {
      this.#snapshot = snapshot;
      this.#decisions = (snapshot?.events ?? []).flatMap((event) =>
        event.kind === 'allocator' ? explainDecisions(event.call) : [],
      );
      this.#at = -1;
    }
    const count = this.#decisions.length;
    const isWalking = this.#at >= 0;
    this.#open.hidden = count === 0 || state.activity === 'running';
    this.#sentences.hidden = isWalking;
    this.#walk.hidden = !isWalking;
    setText(
      this.#open,
      isWalking ? 'Back to the summary' : "Walk through the allocator's decisions",
    );
    setText(
      this.#decision,
      isWalking ? `${this.#at + 1} of ${count}. ${this.#decisions[this.#at].text}` : '',
    );
    enable(this.#earlier, this.#at > 0);
    enable(this.#later, this.#at < count - 1);
  }

  /** @param {number} index -1 closes the walk */
  #walkTo(index) {
    const isOpening = this.#at < 0;
    this.#at = index;
    this.#runner.update({ markedChunks: this.#decisions[index]?.chunks ?? [] });
    if (isOpening) this.#later.focus({ preventScroll: true });
  }
}
