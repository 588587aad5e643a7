// The widget in sites built by the generators that courses use, set up as docs/embedding.md says.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openPage, serve } from '../support/browser.js';
import { ROOT, runCommand, temporaryFolder } from '../support/guests.js';

const WIDGET = `<mem-walk><pre data-name="main.c">
#include &lt;stdlib.h&gt;

int main(void) {
    int *first = malloc(sizeof *first);
    *first = 2 * 3 * 7;

    return *first &lt; 0;
}
</pre></mem-walk>`;

function build(command, args, files, staticFolder) {
  const folder = temporaryFolder(files);
  const { status, stderr } = runCommand(command, args, { cwd: folder });
  assert.equal(status, 0, stderr);
  mkdirSync(join(folder, 'out', staticFolder), { recursive: true });
  symlinkSync(join(ROOT, 'build/dist'), join(folder, 'out', staticFolder, 'memwalk'));
  return join(folder, 'out');
}

async function stepTwice(page) {
  const widget = page.locator('mem-walk');
  await widget.evaluate((element) => element.ready);
  for (const step of [1, 2]) {
    await widget.getByRole('button', { name: /^Step/ }).click();
    await page.waitForFunction((n) => document.querySelector('mem-walk').snapshot.step === n, step);
  }
  const { location, frames, heap } = await widget.evaluate((element) => element.snapshot);
  assert.equal(location.line, 7);
  assert.equal(frames[0].variables[0].value, '0x5555555592a0');
  assert.equal(heap.chunks[1].contents.value, '42');
}

test('MkDocs Material steps the widget, and swaps pages without leaving workers', async (t) => {
  const files = (url) => ({
    'mkdocs.yml': `site_name: Course
site_url: ${url}
theme: {name: material, font: false, features: [navigation.instant]}
extra_javascript: [memwalk/memwalk.js]
`,
    'docs/index.md': '# Home\n\n[Heap lesson](heap.md)\n',
    'docs/heap.md': `# Heap\n\n<div>\n${WIDGET}\n</div>\n\n[Back home](index.md)\n`,
  });
  // Instant navigation needs the site's address in its sitemap, so the server comes first.
  const root = temporaryFolder();
  const { url, sent } = await serve(t, root);
  const site = new URL('course/', url).href;
  const out = build('/usr/bin/mkdocs', ['build', '-q', '-d', 'out'], files(site), '.');
  symlinkSync(out, join(root, 'course'));

  const page = await openPage(t, site);
  await page.waitForLoadState('networkidle');
  await page.getByRole('link', { name: 'Heap lesson' }).click();
  await stepTwice(page);
  const worker = page.workers().find((each) => each.url().startsWith('blob:'));
  const closed = once(worker, 'close', { signal: AbortSignal.timeout(120_000) });
  await page.getByRole('link', { name: 'Back home' }).click();
  await closed;
  await page.getByRole('link', { name: 'Heap lesson' }).click();
  await stepTwice(page);
  assert.equal(sent.filter((path) => path.endsWith('/memwalk.js')).length, 1, 'no page reloaded');
});

test('Sphinx steps the widget', async (t) => {
  const files = {
    'conf.py': "project = 'Course'\nhtml_js_files = ['memwalk/memwalk.js']\n",
    'index.rst': `Heap\n====\n\n.. raw:: html\n\n${WIDGET.replace(/^/gm, '   ')}\n`,
  };
  const out = build('/usr/bin/sphinx-build', ['-q', '.', 'out'], files, '_static');
  const { url } = await serve(t, out);
  await stepTwice(await openPage(t, url));
});
