// A teacher uploads a new release to a host that lets browsers cache everything for a day.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { filesBelow } from '../../tools/cli/host-files.js';
import { DIST } from '../../tools/cli/sessions.js';
import { HAS_SCRIPT_COPY, scriptThatProvides } from '../../web/widget/network/scripts.js';
import { openPage, serve } from '../support/browser.js';
import { temporaryFolder } from '../support/guests.js';
import { call, html, LIST, press, see, stored, typeSource } from '../widget/page.js';

const NO_CORS = /blocked by CORS policy|net::ERR_FAILED/;

/** This build as another release: its scripts and emulator have other URLs, and it says its name. */
function releaseNamed(name) {
  const rename = (text) => text.replace(/\b(scripts|modules\/x86)\//g, `$1-${name}/`);
  const read = (path) => readFileSync(join(DIST, path), 'utf8');
  const [element] = /scripts\/element-\w+\.js/.exec(read('release.js'));
  const folder = temporaryFolder({
    'list.json': stored({ ...LIST, arguments: [name] }),
    'memwalk.js': rename(read('memwalk.js')),
    'release.js': rename(read('release.js')),
  });
  for (const part of ['scripts/', 'modules/x86/', 'packs/runtime/'])
    cpSync(join(DIST, part), join(folder, rename(part)), { recursive: true });
  writeFileSync(join(folder, rename(element)), `window.release="${name}";${rename(read(element))}`);
  for (const file of filesBelow(folder).filter((each) => HAS_SCRIPT_COPY.test(each))) {
    const path = join(folder, file);
    writeFileSync(`${path}.js`, scriptThatProvides(readFileSync(path, 'base64')));
  }
  return folder;
}

const RELEASES = { first: releaseNamed('first'), second: releaseNamed('second') };

async function openCourse(t, { isForeign, allowErrors } = {}) {
  const site = join(temporaryFolder(), 'site');
  const upload = (name) => {
    rmSync(site, { force: true });
    symlinkSync(RELEASES[name], site);
  };
  upload('first');
  const pages = {};
  const host = await serve(t, site, { pages, headers: { 'Cache-Control': 'max-age=86400' } });
  pages['/index.html'] = html(
    `<mem-walk src="${host.url}list.json"></mem-walk>`,
    `${host.url}memwalk.js`,
  );
  const { url } = isForeign ? await serve(t, site, { pages }) : host;
  const page = await openPage(t, `${url}index.html`, { allowErrors });
  assert.deepEqual(await stepOnce(page), ['first', 6]);
  return { page, upload, ...host };
}

const stepOnce = (page) =>
  call(page, async (widget) => {
    const { location } = await widget.step();
    return [window.release, location.line];
  });

const timesSent = (sent, path) => sent.filter((each) => each === path).length;

for (const [route, options] of [
  ['fetch', {}],
  ['script copies', { isForeign: true, allowErrors: NO_CORS }],
]) {
  test(`by ${route}, a cached memwalk.js runs the site's release, newer or older`, async (t) => {
    const { page, upload, sent } = await openCourse(t, options);
    for (const name of ['second', 'first']) {
      upload(name);
      await page.reload();
      assert.deepEqual(await stepOnce(page), [name, 6]);
    }
    assert.equal(timesSent(sent, '/memwalk.js'), 1);
    assert.equal(timesSent(sent, options.isForeign ? '/list.json.js' : '/list.json'), 3);
  });
}

test('a page left open says when its parts are gone, and a reload keeps the edits', async (t) => {
  const { page, upload } = await openCourse(t, { allowErrors: /404/ });
  await press(page, 'Edit');
  await typeSource(page, 'int mine;');
  upload('second');
  await page.keyboard.press('Control+Enter');
  await see(page, '.notice.error', 'new version of memwalk. Reload the page');
  await see(page, '.cm-content', 'int mine;');
  await page.reload();
  await see(page, '.cm-content', 'int mine;');
  assert.equal(await page.evaluate(() => window.release), 'second');
});

test('a lesson that has been seen opens again offline', async (t) => {
  const { page, url } = await openCourse(t, { allowErrors: /ERR_INTERNET_DISCONNECTED/ });
  await page.goto('about:blank');
  await page.context().setOffline(true);
  await page.goto(`${url}index.html`);
  assert.deepEqual(await stepOnce(page), ['first', 6]);
});

test('the cached memwalk.js of 0.1.0 is refused, and replaced for the next tab', async (t) => {
  const script = `(${async function likeTheFirstRelease() {
    const cover = await (await fetch('modules/x86.json')).json();
    await (await caches.open('memwalk-1')).add(cover.script.url);
    const { body } = await fetch(cover.script.url);
    const source = await new Response(body.pipeThrough(new DecompressionStream('gzip'))).blob();
    const worker = new Worker(URL.createObjectURL(source));
    worker.onmessage = ({ data }) => document.querySelector('mem-walk').append(data.crash);
    worker.postMessage([{ wasm: new Uint8Array(8) }]);
  }})()`;
  const pages = {
    '/index.html': html('<mem-walk src="list.json"></mem-walk>'),
    '/list.json': stored(LIST),
    '/memwalk.js': script,
  };
  const { url } = await serve(t, DIST, { pages, headers: { 'Cache-Control': 'max-age=86400' } });
  const page = await openPage(t, `${url}list.json`);
  await page.evaluate(async () => (await fetch('memwalk.js')).text());
  delete pages['/memwalk.js'];
  await page.goto(`${url}index.html`);
  await see(page, 'mem-walk', 'new version of memwalk. Open this page in a new tab');
  const tab = await page.context().newPage();
  await tab.goto(`${url}index.html`);
  assert.deepEqual(await stepOnce(tab), [undefined, 6]);
});
