// What a student does, in each browser: opens a lesson, steps, edits, mends a mistake and compiles.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encodeProgram } from '../../web/runtime/program.js';
import { serve } from '../support/browser.js';
import { buildProgram } from '../support/guests.js';
import { BROWSERS } from '../support/webdriver.js';

const MISTAKE = `#include <stdio.h>
int main(void) {
    int total = 3;
    total = total * 1
    total *= 10;
    printf("%d\\n", total);
}
`;

/** Runs in the page. */
function prepare() {
  window.errors = [];
  addEventListener('error', ({ message }) => errors.push(message));
  addEventListener('unhandledrejection', ({ reason }) => errors.push(String(reason)));
  window.widget = document.querySelector('mem-walk');
  window.until = async (test) => {
    while (!test()) {
      if (errors.length > 0) throw new Error(errors.join());
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  };
  // Safari has this only from 17.4.
  delete Element.prototype.checkVisibility;
}

const pages = {
  '/lesson.json': JSON.stringify(encodeProgram(buildProgram('programs/linked-list/linked-list.c'))),
  '/index.html': `<!doctype html><script src="memwalk.js"></script>
    <mem-walk src="lesson.json"></mem-walk><script>(${prepare})()</script>`,
};

for (const [name, open] of Object.entries(BROWSERS)) {
  test(`in ${name}, a lesson steps, and an edit compiles`, { timeout: 600_000 }, async (t) => {
    const page = await open(t, `${(await serve(t, 'build/dist', { pages })).url}index.html`);
    const appears = (selector) =>
      page.evaluate((wanted) => until(() => widget.shadowRoot.querySelector(wanted)), selector);

    await page.evaluate(async () => {
      await widget.ready;
      [...widget.shadowRoot.querySelectorAll('button')]
        .find(({ textContent }) => textContent.startsWith('Step'))
        .focus();
    });
    await page.press(['ArrowRight']);
    const lesson = await page.evaluate(async () => {
      await until(() => widget.snapshot.step === 1);
      while (widget.snapshot.heap.chunks.length < 2) await widget.step();
      return [widget.snapshot.heap.chunks[1].data, widget.toSVG().includes('tcache')];
    });
    assert.deepEqual(lesson, ['0x5555555592a0', true]);

    await page.press(['e']);
    await appears('.cm-content:focus');
    await page.press(['Control+a']);
    await page.evaluate((text) => document.execCommand('insertText', false, text), MISTAKE);
    await page.press(['Control+Enter']);
    await appears('.editor .remark.error');
    await page.press(['End', ...'; // fixed', 'Control+Enter']);
    const end = await page.evaluate(async () => {
      await until(() => widget.snapshot?.location.line === 3);
      const { status } = await widget.finish();
      return [status.state, widget.output, errors];
    });
    assert.deepEqual(end, ['exited', '30\n', []]);
  });
}
