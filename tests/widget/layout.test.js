// What a reader can see and reach, at each size.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { roomFor } from '../../web/widget/layouts/room.js';
import {
  atLine,
  atStep,
  call,
  fromMenu,
  openServed,
  press,
  programOf,
  see,
  stored,
} from './page.js';

const MENU = programOf(`#include <stdio.h>
int main(void) {
  int choice = 0, total = 0;
  total = total + choice * 1000 + (choice > 3 ? choice - 3 : 3 - choice) + total * total + 7;
  printf("1. Add\\n2. Show\\n3. Reset\\n4. Quit\\nYour choice: ");
  scanf("%d", &choice);
  return choice;
}`);

async function openAt(t, [width, height], attributes = '', program = MENU) {
  const pages = {
    '/index.html': `<!doctype html><html lang="en"><title>Course</title><meta name="viewport" content="width=device-width">
      <script src="memwalk.js" defer></script><mem-walk src="program.json" ${attributes}></mem-walk>`,
    '/program.json': stored(program),
  };
  const options = { pages, viewport: { width, height }, hasTouch: width < 500 };
  const { page } = await openServed(t, 'index.html', options);
  await call(page, (widget) => widget.ready);
  return page;
}

/** Whether all of it is on screen, with nothing over it, and no box that scrolls cuts it. */
const isWhole = (locator) =>
  locator.evaluate((target) => {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    const corners = [left + 4, right - 4].flatMap((x) => [top + 6, bottom - 6].map((y) => [x, y]));
    const isOnTop = ([x, y]) => {
      const found = target.getRootNode().elementFromPoint(x, y);
      return target.contains(found) || (found?.contains(target) && found.matches('p'));
    };
    return corners.every(isOnTop) && target.scrollWidth <= target.clientWidth + 1;
  });

const SIZES = [
  [1366, 660],
  [720, 660],
  [390, 720],
  [320, 568],
  [740, 360],
];

for (const size of SIZES) {
  test(`at ${size.join(' x ')}, the line, the sentence and a whole menu can be seen`, async (t) => {
    const page = await openAt(t, size, 'view="boxes"');
    const step = page.getByRole('button', { name: 'Step ›' });
    await (size[0] < 500 ? step.tap() : step.click());
    await atLine(page, 4);
    for (const part of ['.listing .current', '.sentences'])
      assert.ok(await isWhole(page.locator(part)), part);
    const { y, height } = await page.locator('.stage').boundingBox();
    assert.ok(height >= 200 && y + height <= size[1]);
    assert.equal(await page.locator('#output').isVisible(), false);
    await press(page, 'Run');
    await page.getByLabel('Input for the program').waitFor();
    assert.ok(await isWhole(page.locator('.listing .current')));
    if (size[1] > 500) assert.ok(await isWhole(page.locator('#output pre')));
    const overflow = await page.evaluate(() => {
      const { scrollWidth, scrollHeight } = document.documentElement;
      return [scrollWidth - innerWidth, scrollHeight - innerHeight];
    });
    assert.deepEqual(overflow, [0, 0]);
  });
}

test('on a phone, every control and every item of the menu is a 44 px target', async (t) => {
  const page = await openAt(t, [320, 568]);
  const small = (selector) =>
    page.locator(selector).evaluateAll((all) =>
      all
        .map((each) => [each.ariaLabel ?? each.textContent, each.getBoundingClientRect()])
        .filter(([, { width, height }]) => width > 0 && Math.min(width, height) < 44)
        .map(([name]) => name),
    );
  assert.deepEqual(await small(':is(.toolbar, .levels, .controls) :is(button, select, input)'), []);
  await press(page, 'More');
  assert.deepEqual(await small('.menu :is(button, select)'), []);
});

test('a low pane grows for a line that wraps many times', async (t) => {
  const sum = Array.from({ length: 12 }, () => 'argc * 1000').join(' + ');
  const program = programOf(
    `int main(int argc, char **argv) {\n${' '.repeat(16)}return ${sum};\n}`,
  );
  const page = await openAt(t, [320, 420], 'view="boxes"', program);
  await atLine(page, 2);
  await page.waitForFunction(() => {
    const box = (selector) =>
      document.querySelector('mem-walk').shadowRoot.querySelector(selector).getBoundingClientRect();
    return box('.current').height > 100 && box('.current').bottom <= box('.listing').bottom + 1;
  });
  assert.ok(await isWhole(page.locator('.listing .current')));
});

test('a projector gets larger text', () => {
  const grown = (width, height, isFullScreen) =>
    roomFor({ width, height }, isFullScreen).magnification;
  assert.equal(grown(1366, 660, false), 1);
  assert.ok(grown(1920, 1080, true) >= 1.5 && grown(3840, 2160, false) > 2);
});

test('the dividers move with the pointer and the keys, and a double click puts one back', async (t) => {
  const page = await openAt(t, [1366, 660]);
  const divider = page.getByRole('separator', { name: /picture/ });
  const left = async () => {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return Math.round((await divider.boundingBox()).x);
  };
  const start = await left();
  await page.mouse.move(start + 2, 300);
  await page.mouse.down();
  await page.mouse.move(300, 300);
  await page.mouse.up();
  assert.ok(Math.abs((await left()) - 300) <= 1);
  await divider.press('ArrowRight');
  assert.ok((await left()) > 340);
  await atStep(page, 0);
  await divider.dblclick();
  assert.equal(await left(), start);
});

test('Play steps by itself up to a breakpoint, and any move ends it', async (t) => {
  const program = programOf(
    'int main(void) {\n  int n = 0;\n  for (;;) {\n    n++;\n    n++;\n  }\n}',
  );
  const page = await openAt(t, [1366, 660], 'breakpoints="5"', program);
  await press(page, 'Play');
  await page.getByLabel('Speed of Play').selectOption('Fast');
  await atLine(page, 5);
  await press(page, 'Breakpoint at line 5');
  await press(page, 'Play');
  await see(page, '.step-count', /step \d\d/);
  await press(page, '‹ Back');
  await page.getByRole('button', { name: 'Play' }).waitFor();
});

test('changing what is shown keeps the run, and a failing panel harms no other', async (t) => {
  const page = await openAt(t, [1366, 660]);
  await call(page, async (widget) => {
    await widget.step();
    const changes = { view: 'boxes', panels: 'source memory registers', unit: 'instruction' };
    for (const [name, value] of Object.entries(changes)) widget.setAttribute(name, value);
  });
  await see(page, '.levels [aria-pressed=true]', 'Values');
  await see(page, '.registers', 'rsp');
  await atStep(page, 1);
  await page.locator('#registers .scroller').evaluate((panel) => {
    console.error = () => {};
    panel.replaceChildren = () => {
      delete panel.replaceChildren;
      throw new Error('broken');
    };
  });
  await fromMenu(page, 'Restart');
  await page.locator('#registers .has-failed').waitFor();
  await atLine(page, 3);
  await press(page, 'Step ›');
  await page.locator('#registers .has-failed').waitFor({ state: 'detached' });
});
