// In Chromium, from a press in the playground to its picture being drawn, up to its last line.
import { MOST_STATEMENTS } from '../../web/playground/statements.js';
import { withPage } from './chromium.js';
import { percentiles, printTable } from './measure.js';

/** Runs in the page. It allocates blocks, and frees every third. */
async function timePresses(count) {
  const widget = document.createElement('mem-walk');
  widget.setAttribute('mode', 'playground');
  await document.body.appendChild(widget).ready;
  const times = [];
  for (let line = 0; line < count; line++) {
    const form = line % 4 === 3 ? 'free' : 'malloc';
    const button = widget.shadowRoot.querySelector(`.playground [data-form=${form}]`);
    times.push(await timeWithFrame(() => nextPicture(widget, () => button.click())));
  }
  return times;
}

const times = await withPage((page) => page.evaluate(timePresses, MOST_STATEMENTS));
const half = MOST_STATEMENTS / 2;
printTable([
  ['press and drawing, ms', 'median', '95th percentile'],
  [`lines 1 to ${half}`, ...percentiles(times.slice(0, half))],
  [`lines ${half + 1} to ${MOST_STATEMENTS}`, ...percentiles(times.slice(half))],
]);
