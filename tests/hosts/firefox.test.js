// Playwright cannot drive Debian's Firefox, so the page works the widget itself and posts the result.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { encodeProgram } from '../../web/runtime/program.js';
import { serve } from '../support/browser.js';
import { buildProgram, ROOT, temporaryFolder } from '../support/guests.js';

const LESSON = 'programs/linked-list/linked-list.c';

// Everything but the test's own server goes to that server as a proxy, so nothing leaves the machine.
const preferences = (url) => ({
  'network.proxy.type': 1,
  'network.proxy.http': url.hostname,
  'network.proxy.http_port': Number(url.port),
  'network.proxy.ssl': url.hostname,
  'network.proxy.ssl_port': Number(url.port),
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.trr.mode': 5,
  'datareporting.policy.dataSubmissionEnabled': false,
});

async function inPage(source) {
  const errors = [];
  addEventListener('error', (event) => errors.push(event.message));
  const widget = document.querySelector('mem-walk');
  const firstBlock = async () => {
    let snapshot = await widget.restart();
    while (snapshot.heap.chunks.length < 2) snapshot = await widget.step();
    return snapshot.heap.chunks[1].data;
  };
  const result = { errors };
  try {
    await widget.ready;
    result.precompiled = await firstBlock();
    result.picture = widget.toSVG().includes('tcache');
    await widget.load({ files: [{ name: 'edited.c', text: source }] });
    result.compiled = await firstBlock();
    const { status, location } = await widget.finish();
    result.end = [location.file, status.state];
  } catch (error) {
    errors.push(String(error));
  }
  await fetch('/result', { method: 'POST', body: JSON.stringify(result) });
}

test('a lesson steps and compiles in Firefox', { timeout: 300_000 }, async (t) => {
  const source = readFileSync(join(ROOT, LESSON), 'utf8');
  let deliver;
  const result = new Promise((resolve) => {
    deliver = resolve;
  });
  const pages = {
    '/lesson.json': JSON.stringify(encodeProgram(buildProgram(LESSON))),
    '/drive.js': `(${inPage})(${JSON.stringify(source)})`,
    '/test.html': `<!doctype html><script src="memwalk.js"></script>
      <mem-walk src="lesson.json"></mem-walk><script src="drive.js"></script>`,
    '/result': (request, response) => deliver(json(request).finally(() => response.end())),
  };
  const url = new URL('test.html', (await serve(t, 'build/dist', { pages })).url);
  const lines = Object.entries(preferences(url)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  const profile = temporaryFolder({ 'user.js': lines.join('') });
  const firefox = spawn(
    'firefox-esr',
    ['--headless', '--no-remote', '--profile', profile, url.href],
    {
      env: { ...process.env, HOME: profile },
      stdio: 'ignore',
      detached: true,
    },
  );
  const exited = once(firefox, 'exit');
  t.after(async () => {
    if (firefox.exitCode === null) process.kill(-firefox.pid, 'SIGKILL');
    await exited;
  });

  assert.deepEqual(await Promise.race([result, exited]), {
    errors: [],
    precompiled: '0x5555555592a0',
    picture: true,
    compiled: '0x5555555592a0',
    end: ['edited.c', 'exited'],
  });
});
