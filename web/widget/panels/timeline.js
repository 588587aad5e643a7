// A slider over the steps run so far, marked with mallocs, frees, collections and findings.
/** @import { State } from '../state.js' */
import { element } from '../../diagram/dom.js';
import { setText, withCommas } from '../controls.js';

export class Timeline {
  #slider = element('input', {
    type: 'range',
    min: '0',
    max: '0',
    value: '0',
    'aria-label': 'Step',
  });
  #marks = element('div', { class: 'marks' });
  #track = element('div', { class: 'track' }, [this.#marks, this.#slider]);
  #label = element('span', { class: 'step-count' });
  element = element('div', { class: 'timeline' }, [this.#track, this.#label]);
  #runner;
  /** @type {number | undefined} Where the reader has dragged to, while a seek is under way. */
  #wanted;
  #drawnMarks = '';

  /** @param {import('../runner.js').Runner} runner */
  constructor(runner) {
    this.#runner = runner;
    this.#slider.addEventListener('input', () => this.#scrub(this.#slider.valueAsNumber));
  }

  /** @param {State} state */
  update({ snapshot, timeline }) {
    const step = this.#wanted ?? snapshot?.step ?? 0;
    const steps = Math.max(timeline.steps, step);
    const label = `step ${withCommas(step)} of ${withCommas(steps)}${timeline.complete ? '' : '+'}`;
    this.#slider.disabled = !snapshot;
    this.#slider.max = String(steps);
    this.#slider.value = String(step);
    this.#slider.setAttribute('aria-valuetext', label);
    this.#track.style.setProperty('--done', String(step / (steps || 1)));
    setText(this.#label, snapshot ? label : '');
    const marks = JSON.stringify([steps, timeline.marks]);
    if (marks === this.#drawnMarks) return;
    this.#drawnMarks = marks;
    this.#marks.replaceChildren(
      ...timeline.marks.map(({ kind, step: at }) => {
        const mark = element('span', { class: `mark-${kind}` });
        mark.style.left = `${(100 * at) / (steps || 1)}%`;
        return mark;
      }),
    );
    this.#track.title =
      timeline.marks.length > 0
        ? 'Marks above: allocations. Below: frees. Across: errors and collections.'
        : '';
  }

  /** Dragging outruns seeking, so only the latest place counts. @param {number} step */
  async #scrub(step) {
    const isSeeking = this.#wanted !== undefined;
    this.#wanted = step;
    this.update(this.#runner.state);
    if (isSeeking) return;
    if (this.#runner.state.activity === 'running') this.#runner.stop();
    for (let reached = -1; reached !== this.#wanted; ) {
      reached = this.#wanted;
      await this.#runner.move({ action: 'seek', step: reached });
    }
    this.#wanted = undefined;
    this.update(this.#runner.state);
  }
}
