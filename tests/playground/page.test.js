// Presses the playground's real buttons in Chromium.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EXPERIMENTS } from '../../web/playground/experiments.js';
import { stepAfter } from '../../web/playground/statements.js';
import { openPage, serve } from '../support/browser.js';
import { buildSource, runNatively } from '../support/guests.js';

const PAGE = `<!doctype html><html lang="en"><title>Playground</title>
<script src="memwalk.js" defer></script><mem-walk mode="playground"></mem-walk>`;

async function openPlayground(t) {
  const { url, sent } = await serve(t, 'build/dist', { pages: { '/index.html': PAGE } });
  const page = await openPage(t, `${url}index.html`);
  const widget = page.locator('mem-walk');
  await widget.evaluate((element) => element.ready);
  const panel = page.getByRole('group', { name: 'Playground' });
  const press = (name) => panel.getByRole('button', { name, exact: true }).click();
  /** The snapshot, once so many statements have run. */
  async function after(count) {
    await page.waitForFunction(
      (step) => document.querySelector('mem-walk').snapshot?.step === step,
      stepAfter(Array(count)),
    );
    return widget.evaluate((element) => element.snapshot);
  }
  const says = (text) => panel.getByRole('status').filter({ hasText: text }).waitFor();
  return { page, panel, press, after, says, sent };
}

const variable = (snapshot, name) =>
  snapshot.frames[0].variables.find((each) => each.name === name);
const states = ({ heap }) => heap.chunks.slice(1).map(({ state }) => state);
const lastDecision = ({ events }) => events.findLast(({ call }) => call).call.decisions.at(-1);

const OUTCOMES = {
  'Last in, first out': (end) => assert.equal(variable(end, 'd').value, variable(end, 'c').value),
  'Fill a tcache bin': (end) =>
    assert.deepEqual(states(end), [...Array(7).fill('tcache'), 'fastbin', 'top']),
  'Merge with the top chunk': (end) => {
    assert.deepEqual(states(end), ['tcache', 'top']);
    assert.equal(end.heap.chunks[2].data, variable(end, 'b').value);
  },
  'Leak a block': async (end, { says }) => {
    assert.equal(end.heap.chunks[1].leak, 'definitely');
    await says(/definitely lost: 16 bytes in 1 blocks.*still reachable: 32 bytes in 1 blocks/);
  },
  'Free twice': async (end, { says }) => {
    assert.equal(end.status.exitStatus, 134);
    assert.equal(lastDecision(end).message, 'free(): double free detected in tcache 2');
    await says('free(): double free detected in tcache 2');
  },
  'Write after freeing': (end) => {
    assert.equal(end.status.signal, 'SIGSEGV');
    assert.equal(end.findings[0].kind, 'null-dereference');
  },
  'Grow with realloc': (end) => assert.deepEqual(states(end), ['tcache', 'used', 'used', 'top']),
  'Overflow into a header': (end) => {
    assert.equal(end.status.state, 'killed');
    assert.deepEqual([end.heap.chunks[2].sizeField, end.heap.damage.length], ['0x78', 1]);
  },
};

test('each guided experiment leads to what it promises', async (t) => {
  const playground = await openPlayground(t);
  const { panel, after, says, sent } = playground;
  for (const { title, steps, moral } of EXPERIMENTS) {
    await t.test(title, async () => {
      await panel.getByRole('combobox', { name: 'Guided experiments' }).selectOption(title);
      for (let done = 0; done < steps.length; done++) {
        await says(`${done + 1} of ${steps.length}. ${steps[done].hint}`);
        await panel.locator('.suggested').click();
      }
      await says(moral);
      await OUTCOMES[title](
        await after(steps.filter(({ statement }) => statement).length),
        playground,
      );
    });
  }
  assert.deepEqual(
    sent.filter((path) => /compiler/.test(path)),
    [],
  );
});

test('free play: every button, mistakes, undo and the program to take away', async (t) => {
  const { page, panel, press, after, says } = await openPlayground(t);
  const size = panel.getByRole('textbox', { name: 'Size' });

  await size.fill('lots');
  await press('malloc');
  await says('The size must be a whole number');
  await size.fill('1'.repeat(30));
  await press('malloc');
  assert.equal(variable(await after(1), 'a').value, '0x0');

  await size.fill('40');
  await press('calloc');
  await press('b');
  await press('Copy');
  await panel.getByRole('textbox', { name: 'at index' }).fill('3');
  await press('Write');
  await press('a');
  await press('Read');
  assert.equal(variable(await after(5), 'value').value, "120 'x'");

  await size.fill('2,000');
  await press('realloc');
  await press('free');
  await after(7);
  await page.getByRole('button', { name: /Walk through/ }).click();
  await page.getByText(/The size field, just before the pointer, says .* 2,016 bytes/).waitFor();

  await press('free');
  assert.equal((await after(8)).status.signal, 'SIGABRT');
  await says('Undo brings you back');
  await press('Undo');
  assert.equal((await after(7)).status.state, 'running');
  await press('= NULL');
  await after(8);
  await press('Leak Check');
  await says('All heap blocks were freed');

  await press('Reset');
  await after(0);
  await press('Undo');
  await after(8);
  await press('Get the program');
  const text = await page.getByRole('textbox', { name: 'playground.c' }).inputValue();
  assert.match(text, /b = a;\n +b\[3\] = 'x';\n +value = a\[3\];\n +a = realloc\(a, 2000\);/);
  assert.equal(runNatively(buildSource(text)).status, 0);
});
