// A heap too large to draw whole, as a bar to scale. A click on it chooses the chunks to show.
/** @import { Pieces } from '../../types/heap-view.js' */
/** @import { Choice } from '../../types/scene.js' */
/** @import { Sheet } from './sheet.js' */
import { grouped } from '../../ui/wording.js';
import { LINE, MARGIN, rect, text, widthOf } from './sheet.js';
import { lookOf } from './words.js';

/** As many chunks as fit a laptop. */
export const PART = 40;
const HEIGHT = 22;
// Wide enough for a finger.
const TARGET = 32;

/** @param {number} from @returns {Choice} */
export const partChoice = (from, count = PART) => ({
  label: count ? 'Show these chunks' : 'Follow the changes',
  action: { kind: 'view', view: { chunks: { from, count } } },
});

/** Listed chunks and gaps, each with its first byte and its first chunk among all. @param {Pieces} heap */
function stretchesOf({ chunks, omitted = [] }) {
  let [start, from] = [0, 0];
  return [...chunks, undefined]
    .flatMap((chunk, index) => [
      ...omitted.filter((gap) => gap.index === index).map((gap) => ({ ...gap, isListed: false })),
      ...(chunk && chunk.state !== 'mmap' ? [{ count: 1, bytes: chunk.size, isListed: true }] : []),
    ])
    .map((stretch) => {
      const placed = { ...stretch, start, from };
      start += stretch.bytes;
      from += stretch.count;
      return placed;
    });
}

/** Returns the y below it. @param {Sheet} sheet @param {Pieces} heap @param {boolean} isChosen @param {number} y @param {number} width */
export function drawOverview(sheet, heap, isChosen, y, width) {
  // The top chunk is often most of the heap, and would leave no room for the rest.
  const runs = heap.strip.at(-1)?.state === 'top' ? heap.strip.slice(0, -1) : heap.strip;
  const total = runs.reduce((sum, { size }) => sum + size, 0);
  if (total === 0) return y;
  /** @param {number} start @param {number} bytes */
  const span = (start, bytes) => ({
    x: MARGIN + (start / total) * width,
    y,
    width: Math.max(1, (Math.min(bytes, total - start) / total) * width),
    height: HEIGHT,
  });
  const stretches = stretchesOf(heap).filter(({ start }) => start < total);
  let filled = 0;
  const bar = span(0, total);
  sheet.node('overview', bar, [
    ...runs.map((run) => {
      filled += run.size;
      return rect(span(filled - run.size, run.size), { fill: lookOf(run)[1] });
    }),
    rect(bar, { stroke: 'rule' }),
    ...stretches
      .filter(({ isListed }) => isListed)
      .map(({ start, bytes }) =>
        rect({ ...span(start, bytes), y: y + HEIGHT + 1, height: 3 }, { fill: 'accent' }),
      ),
  ]);
  const parts = Math.floor(width / TARGET);
  for (let part = 0; part < parts; part++) {
    const offset = (part * total) / parts;
    const { start, bytes, from, count } =
      stretches.filter((each) => each.start <= offset).pop() ?? {};
    if (start === undefined || from === undefined || !bytes || !count) continue;
    // Within a gap, chunks are taken to be of one size.
    const first = from + Math.floor((Math.min(offset - start, bytes - 1) / bytes) * count);
    sheet.item(`part:${part}`, span(offset, total / parts), {
      direct: true,
      describe: () => ['The heap to scale', `Choose to see it from chunk ${grouped(first + 1)} on`],
      choices: () => [partChoice(first)],
    });
  }
  if (!isChosen) return y + HEIGHT + 10;
  const back = partChoice(0, 0);
  const box = { x: MARGIN, y: y + HEIGHT + 6, width: widthOf(back.label), height: LINE + 8 };
  sheet.node('follow', box, [text(back.label, box.x, box.y + 11, { colour: 'accent' })]);
  sheet.item('follow', box, { direct: true, describe: () => [back.label], choices: () => [back] });
  return box.y + box.height + 4;
}
