// The front page on a slow network: the bytes and the time before its first picture.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../../tests/support/chromium.js';
import { BUILD } from '../cli/sessions.js';
import { listen, sendFile } from '../cli/static-server.js';
import { printTable } from './measure.js';

const SITE = join(BUILD, 'site');
const ROUNDS = 3;
const TEXT_TYPES = {
  html: 'text/html; charset=utf-8',
  css: 'text/css',
  js: 'text/javascript',
  json: 'application/json',
  svg: 'image/svg+xml',
};

/** A host that gzips text, as GitHub Pages does. Like such a host, it has done so beforehand. */
function compressingHost() {
  const bodies = new Map();
  return (request, response) => {
    const path = join(SITE, new URL(request.url, 'http://localhost').pathname);
    const type = TEXT_TYPES[path.split('.').at(-1)];
    if (!type || !existsSync(path)) return sendFile(SITE, request, response);
    if (!bodies.has(path)) bodies.set(path, gzipSync(readFileSync(path)));
    response.writeHead(200, { 'Content-Type': type, 'Content-Encoding': 'gzip' });
    return response.end(bodies.get(path));
  };
}

/** Runs in the page, before its own scripts. */
function watchForPicture() {
  window.firstPicture = new Promise((resolve) =>
    document.addEventListener('memwalk-step', resolve, { once: true }),
  )
    .then(() => new Promise(requestAnimationFrame))
    .then(() => scheduler.postTask(() => {}, { priority: 'user-blocking' }))
    .then(() => {
      const sizes = performance.getEntries().map(({ encodedBodySize = 0 }) => encodedBodySize);
      return { picture: performance.now(), bytes: sizes.reduce((sum, size) => sum + size) };
    });
}

/** Runs in the page. Only the emulator can step over a line. */
async function timesInPage() {
  const first = await window.firstPicture;
  await document.querySelector('mem-walk').over();
  return { ...first, emulator: performance.now() };
}

async function visit(browser, url, megabits, latency) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 660 } });
  const devtools = await page.context().newCDPSession(page);
  const throughput = (megabits * 1e6) / 8;
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', {
    offline: false,
    latency,
    downloadThroughput: throughput,
    uploadThroughput: throughput,
  });
  await page.addInitScript(watchForPicture);
  await page.goto(`${url}index.html`, { waitUntil: 'commit' });
  const times = await page.evaluate(timesInPage);
  await page.close();
  return times;
}

const rows = [['front page', 'KB before the picture', 'picture, s', 'emulator, s']];
const browser = await launchChromium();
for (const [hostName, host] of [
  ['gzip', compressingHost()],
  ['no compression', (request, response) => sendFile(SITE, request, response)],
]) {
  const { server, url } = await listen(host, 0);
  for (const [megabits, latency] of [
    [1.6, 150],
    [10, 40],
  ]) {
    const visits = [];
    while (visits.length < ROUNDS) visits.push(await visit(browser, url, megabits, latency));
    const least = (name) => Math.min(...visits.map((each) => each[name])) / 1000;
    rows.push([
      `${hostName}, ${megabits} Mbit/s, ${latency} ms`,
      least('bytes').toFixed(0),
      least('picture').toFixed(2),
      least('emulator').toFixed(2),
    ]);
  }
  server.close();
}
await browser.close();
printTable(rows);
console.log('The targets are 200 KB with gzip, and 2 s at 1.6 Mbit/s.');
