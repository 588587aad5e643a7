import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPage } from '../support/browser.js';
import {
  atStep,
  call,
  drop,
  fromMenu,
  LIST,
  openServed,
  openWidget,
  press,
  see,
  shared,
} from './page.js';

const pressed = (page) => page.locator('.levels [aria-pressed=true]').textContent();

const OWN_FILES = [...LIST.files, ...LIST.built];

test('each level is pressed by its name in `view`, and an element without one keeps Machine', async (t) => {
  const { page } = await openWidget(t);
  assert.equal(await pressed(page), 'Machine');
  const pictures = new Set();
  for (const [view, label] of Object.entries({
    boxes: 'Values',
    addresses: 'Addresses',
    memory: 'Machine',
  })) {
    const svg = await call(
      page,
      async (widget, name) => {
        widget.setAttribute('view', name);
        await widget.seek(8);
        return widget.toSVG();
      },
      view,
    );
    assert.equal(await pressed(page), label);
    pictures.add(svg);
  }
  assert.equal(pictures.size, 3);
});

test('the reader’s own code opens at Values, unless they have chosen a level', async (t) => {
  const { page: empty } = await openServed(t, 'app.html');
  await empty.locator('.cm-content').waitFor();
  assert.equal(await pressed(empty), 'Values');
  const { page } = await openWidget(t, { attributes: 'step="3"' });
  await drop(page, OWN_FILES);
  await atStep(page, 0);
  assert.equal(await pressed(page), 'Values');
  await press(page, 'Addresses');
  await press(page, 'Step ›');
  await atStep(page, 1);
  await drop(page, OWN_FILES);
  await atStep(page, 0);
  assert.equal(await pressed(page), 'Addresses');
});

test('tables follow the level, also through a link', async (t) => {
  const { page } = await openWidget(t, { attributes: 'step="8" view="tables"' });
  await see(page, '.tables', 'return address');
  await press(page, 'Values');
  await fromMenu(page, 'Tables');
  const other = await openPage(t, await shared(page, 'Link'));
  for (const each of [page, other]) {
    await see(each, '.tables', 'main');
    assert.doesNotMatch(await each.locator('.tables').innerText(), /return address|0x5555/);
  }
});
