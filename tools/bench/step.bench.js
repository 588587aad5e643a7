// In Chromium, from asking for a step to its picture being drawn; and what a widget holds in memory.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSource, ROOT } from '../../tests/support/guests.js';
import { withPage } from './chromium.js';
import { printTable } from './measure.js';

const LOOP = 'for (int turn = 0; turn < 1000; turn++)\n total += turn;';
const SAMPLES = 200;

/** Each ends with the loop, in which the steps are timed. */
const PROGRAMS = {
  'a small list': list(3),
  '10,000 live blocks': list(10_000),
  '10,000 frames': `static int descend(int depth) {
    if (depth < 10000) return descend(depth + 1);
    int total = 0;\n${LOOP}
    __builtin_exit(0);
}
int main(void) { return descend(1); }`,
};

/** @param {number} length */
function list(length) {
  return `#include <stdlib.h>
struct node { int value; struct node *next; };
int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < ${length}; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){i, head};
        head = node;
    }
    int total = 0;\n${LOOP}
}`;
}

/** Runs in the page. Drawing waits for a frame, so its time is measured there and added. */
async function timeSteps({ text, elf, samples }) {
  let drawing = 0;
  const requestFrame = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    requestFrame((time) => {
      const start = performance.now();
      draw(time);
      document.body.getBoundingClientRect();
      drawing += performance.now() - start;
    });
  const widget = document.createElement('mem-walk');
  document.body.append(widget);
  const files = [
    { name: 'main.c', text },
    { name: 'main', bytes: Uint8Array.from(elf) },
  ];
  await widget.load({ files });
  const end = await widget.finish();
  await widget.seek(end.step - 2 * samples);
  const times = [];
  for (let i = 0; i < samples; i++) {
    drawing = 0;
    const start = performance.now();
    await widget.step();
    const stepping = performance.now() - start - drawing;
    await new Promise((resolve) => requestFrame(() => setTimeout(resolve)));
    times.push(stepping + drawing);
  }
  return times.sort((a, b) => a - b);
}

const rows = [['step and drawing, ms', 'median', '95th percentile', 'of a 16 ms frame']];
for (const [name, text] of Object.entries(PROGRAMS)) {
  const elf = [...readFileSync(buildSource(text))];
  const times = await withPage((page) => page.evaluate(timeSteps, { text, elf, samples: SAMPLES }));
  const [median, high] = [times[SAMPLES / 2], times[SAMPLES * 0.95]];
  rows.push([name, median.toFixed(1), high.toFixed(1), (median / 16).toFixed(2)]);
}
printTable(rows);

/** Megabytes of private memory that the page's process holds, workers included. */
async function pageMemory(page) {
  await (await page.context().newCDPSession(page)).send('HeapProfiler.collectGarbage');
  const browser = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  const sizes = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) =>
      Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]),
    );
  return Math.max(...sizes) / 1024;
}

const text = readFileSync(join(ROOT, 'programs/linked-list/linked-list.c'), 'utf8');
const source = { name: 'main.c', text };
const elf = [...readFileSync(buildSource(text))];
await withPage(async (page) => {
  const empty = await pageMemory(page);
  const play = ({ source, elf }) => {
    const widget = document.body.appendChild(document.createElement('mem-walk'));
    const built = elf ? [{ name: 'main', bytes: Uint8Array.from(elf) }] : [];
    return widget.load({ files: [source, ...built] }).then(() => widget.finish());
  };
  await page.evaluate(play, { source, elf });
  const lesson = await pageMemory(page);
  await page.evaluate(play, { source });
  const compile = await pageMemory(page);
  console.log(`A lesson's widget adds ${(lesson - empty).toFixed(0)} MB to the page (target 64).`);
  console.log(`One that has compiled adds ${(compile - lesson).toFixed(0)} MB (target 400).`);
});
