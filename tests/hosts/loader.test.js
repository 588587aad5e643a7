// memwalk.js on pages and in browsers that are not like ours.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import { DIST } from '../../tools/cli/sessions.js';
import { sendFile } from '../../tools/cli/static-server.js';
import { call, coursePages, html, openServed, press, see, typeSource } from '../widget/page.js';

const LOADER = readFileSync(join(DIST, 'memwalk.js'), 'utf8');
const SCRIPTS = readdirSync(join(DIST, 'scripts')).map((name) => `scripts/${name}`);
const ELEMENT = SCRIPTS.find((name) => name.includes('element'));
const TOO_OLD = /too old to run memwalk.*Chrome or Edge 111, Firefox 121 or Safari 16\.4/;

const stepOnce = async (page) => (await call(page, (widget) => widget.step())).location.line;

test('every script for host pages is ASCII, and memwalk.js is ES5', () => {
  for (const name of ['memwalk.js', 'release.js', ...SCRIPTS])
    assert.ok(
      readFileSync(join(DIST, name)).every((byte) => byte < 128),
      name,
    );
  const printed = (target) => transformSync(LOADER, { target }).code;
  assert.equal(printed('es5'), printed('esnext'));
});

for (const [charset, bytes] of [
  ['GBK', [0xd6, 0xd0, 0xce, 0xc4]],
  ['Big5', [0xa4, 0xa4, 0xa4, 0xe5]],
]) {
  test(`it steps and edits on a ${charset} page, from a host that names no charset`, async (t) => {
    const [before, after] = html('<mem-walk src="program.json" args="@"></mem-walk>').split('@');
    const send = (type, body) => (_, response) =>
      response.writeHead(200, { 'Content-Type': type }).end(body);
    const pages = coursePages();
    pages['/index.html'] = send(
      `text/html; charset=${charset}`,
      Buffer.concat([before, bytes, after].map((part) => Buffer.from(part))),
    );
    for (const name of ['memwalk.js', ...SCRIPTS])
      pages[`/${name}`] = send('text/javascript', readFileSync(join(DIST, name)));
    const { page } = await openServed(t, 'index.html', { pages });
    assert.equal(await page.evaluate(() => document.characterSet), charset);
    assert.equal(await stepOnce(page), 6);
    await press(page, 'Edit');
    await typeSource(page, 'int 中文;');
    await see(page, '.cm-content', 'int 中文;');
    assert.equal(await page.getByLabel('Arguments').inputValue(), '中文');
  });
}

for (const [browser, removal] of [
  ['Safari 16.3', 'delete window.DecompressionStream'],
  ['Firefox 120', "CSS.supports = (what) => !what.includes(':has')"],
  ['Chrome 110', "CSS.supports = (what) => what !== 'color'"],
]) {
  test(`a browser that lacks what ${browser} lacks is told so, and so is the page`, async (t) => {
    const pages = { '/index.html': html(`<script>${removal}</script><mem-walk></mem-walk>`) };
    const { page, sent } = await openServed(t, 'index.html', { pages });
    await see(page, 'mem-walk [role=alert]', TOO_OLD);
    await assert.rejects(
      call(page, (widget) => widget.ready),
      TOO_OLD,
    );
    await page.evaluate(() => {
      document.querySelector('main').innerHTML = '<mem-walk id="later"></mem-walk>';
    });
    await see(page, '#later', TOO_OLD);
    assert.ok(!sent.includes(`/${ELEMENT}`));
  });
}

test('a browser with only ES5 is told so, and still shows the source', async (t) => {
  const missing = 'customElements Promise Reflect Symbol Map Set URL CSS fetch globalThis';
  const strip = `'${missing}'.split(' ').forEach(function (name) { delete window[name]; });
    delete Object.entries; delete Object.assign; delete Array.from;`;
  const pages = {
    '/index.html': '<iframe src="old.html"></iframe>',
    '/old.html': `<script>${strip}</script><script src="memwalk.js"></script>
      <mem-walk><pre>int main;</pre></mem-walk>`,
  };
  const { page } = await openServed(t, 'index.html', { pages });
  const shown = await page.evaluate(() =>
    [...frames[0].document.querySelectorAll('mem-walk > *')]
      .filter(({ offsetHeight }) => offsetHeight > 0)
      .map(({ textContent }) => textContent),
  );
  assert.match(shown[0], TOO_OLD);
  assert.deepEqual(shown.slice(1), ['int main;']);
});

test('without WebAssembly, the element says what is missing', async (t) => {
  const withoutWasm = `window.Blob = class extends Blob {
    constructor(parts, options) { super(['delete self.WebAssembly;', ...parts], options); }
  }`;
  const pages = coursePages();
  pages['/index.html'] += `<script>${withoutWasm}</script>`;
  const { page } = await openServed(t, 'index.html', { pages });
  await see(page, '.notice.error', 'WebAssembly is switched off');
});

test('the whole API is there as soon as memwalk.js has run', async (t) => {
  const pages = {
    ...coursePages(),
    '/index.html': `<script src="memwalk.js"></script><body><script>
      const walk = document.body.appendChild(document.createElement('mem-walk'));
      walk.setAttribute('src', 'program.json');
      const early = Object.getOwnPropertyNames(Object.getPrototypeOf(walk));
      const moves = Promise.all([walk.ready, walk.seek(3), walk.back()]);
    </script>`,
  };
  const { page } = await openServed(t, 'index.html', { pages });
  const [steps, missing] = await page.evaluate(async () => [
    (await moves).map((snapshot) => snapshot?.step),
    Object.getOwnPropertyNames(Object.getPrototypeOf(walk)).filter((name) => !early.includes(name)),
  ]);
  assert.deepEqual(missing, [], 'for web/widget/loader/shell.js');
  assert.deepEqual(steps, [undefined, 3, 2]);
});

test('an attribute that a cached memwalk.js has not heard of is still observed', async (t) => {
  const pages = { ...coursePages(), '/memwalk.js': LOADER.replace('"step","breakpoints",', '') };
  assert.notEqual(pages['/memwalk.js'], LOADER);
  const { page } = await openServed(t, 'index.html', { pages });
  await call(page, (widget) => widget.ready.then(() => widget.setAttribute('step', '3')));
  await page.waitForFunction(() => document.querySelector('mem-walk').snapshot.step === 3);
});

test('when the code does not arrive, the element says so and can try again', async (t) => {
  const pages = { ...coursePages(), [`/${ELEMENT}`]: 'cut sho(' };
  const { page } = await openServed(t, 'index.html', { pages, allowErrors: /SyntaxError|^$/ });
  await see(page, 'mem-walk [role=alert]', /Could not download .*element.*damaged/);
  pages[`/${ELEMENT}`] = (request, response) => sendFile(DIST, request, response);
  await press(page, 'Try again');
  assert.equal(await stepOnce(page), 6);
  assert.equal(await page.locator('.memwalk-apology').count(), 0);
});

test('a nonce on memwalk.js lets in the scripts that it loads', async (t) => {
  const pages = coursePages();
  pages['/index.html'] = pages['/index.html'].replace(' defer', ' defer nonce="abc"');
  const policy = "script-src 'nonce-abc' 'wasm-unsafe-eval'; worker-src blob:";
  const headers = { 'Content-Security-Policy': policy };
  const { page } = await openServed(t, 'index.html', { pages, headers });
  assert.equal(await stepOnce(page), 6);
  await press(page, 'Edit');
  await see(page, '.cm-content', 'free(a);');
});
