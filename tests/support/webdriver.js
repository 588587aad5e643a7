// Chromium, Firefox and WebKit behind one small interface, for what must hold in all three.
// Playwright drives only its own builds of the last two, so Debian's are driven by WebDriver:
// Firefox through Marionette, which is built into it, and WebKitGTK through WebKitWebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../tools/cli/static-server.js';
import { onEnd, openPage, TIMEOUT } from './browser.js';
import { temporaryFolder } from './guests.js';

const KEYS = {
  Backspace: '\ue003',
  Tab: '\ue004',
  Enter: '\ue006',
  Shift: '\ue008',
  Control: '\ue009',
  End: '\ue010',
  Home: '\ue011',
  ArrowLeft: '\ue012',
  ArrowUp: '\ue013',
  ArrowRight: '\ue014',
  ArrowDown: '\ue015',
  Delete: '\ue017',
};

/**
 * Each opens a URL until the test ends, and returns:
 * - `evaluate(action, argument)`, which runs a function in the page;
 * - `press(keys)`, for real presses of keys such as "x", "End" and "Control+z";
 * - `click({x, y})`, for a real click of the mouse;
 * - `screenshot()`, a PNG.
 */
export const BROWSERS = { Chromium: openChromium, Firefox: openFirefox, WebKit: openWebKit };

async function openChromium(t, url) {
  const page = await openPage(t, url);
  return {
    evaluate: (action, argument) => page.evaluate(action, argument),
    async press(keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    click: ({ x, y }) => page.mouse.click(x, y),
    screenshot: () => page.screenshot(),
  };
}

/** Starts a program with a home of its own. It ends with the test, and so do its children. */
function start(t, command, args, { home = temporaryFolder(), env, stdio } = {}) {
  const child = spawn(command, args, {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: stdio ?? ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const exited = once(child, 'exit');
  onEnd(t, async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    await exited;
  });
  return child;
}

async function firstMatch(stream, pattern) {
  for await (const line of createInterface({ input: stream }))
    if (pattern.test(line)) return pattern.exec(line)[1];
  throw new Error(`the program ended without printing ${pattern}`);
}

/** `send` takes a command as its name in Marionette, its path in WebDriver, and its parameters. */
async function drive(send, url) {
  await send('SetTimeouts', 'timeouts', { script: TIMEOUT, pageLoad: TIMEOUT });
  await send('Navigate', 'url', { url });
  return {
    evaluate: (action, argument = null) =>
      send('ExecuteScript', 'execute/sync', {
        script: `return (${action})(arguments[0]);`,
        args: [argument],
      }),
    press: (keys) =>
      send('PerformActions', 'actions', {
        actions: [{ type: 'key', id: 'keyboard', actions: keys.flatMap(keyActions) }],
      }),
    click: ({ x, y }) =>
      send('PerformActions', 'actions', {
        actions: [{ type: 'pointer', id: 'mouse', actions: clickActions(x, y) }],
      }),
    screenshot: async () => Buffer.from(await send('TakeScreenshot', 'screenshot'), 'base64'),
  };
}

const clickActions = (x, y) => [
  { type: 'pointerMove', x: Math.round(x), y: Math.round(y) },
  { type: 'pointerDown', button: 0 },
  { type: 'pointerUp', button: 0 },
];

function keyActions(chord) {
  const values = chord.split(/\+(?=.)/).map((key) => KEYS[key] ?? key);
  return [
    ...values.map((value) => ({ type: 'keyDown', value })),
    ...values.reverse().map((value) => ({ type: 'keyUp', value })),
  ];
}

// Everything but the test's own server goes to that server as a proxy, so nothing leaves the machine.
const firefoxPreferences = (url) => ({
  'marionette.port': 0,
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

/** Each is its length in bytes, a colon, and JSON. */
async function* marionetteMessages(socket) {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    for (let colon = unread.indexOf(':'); colon > 0; colon = unread.indexOf(':')) {
      const end = colon + 1 + Number(unread.subarray(0, colon));
      if (end > unread.length) break;
      yield JSON.parse(unread.subarray(colon + 1, end));
      unread = unread.subarray(end);
    }
  }
}

async function openFirefox(t, url) {
  const lines = Object.entries(firefoxPreferences(new URL(url))).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  const home = temporaryFolder({ 'user.js': lines.join('') });
  const args = ['--headless', '--no-remote', '--marionette', '--profile', home];
  const { stdout } = start(t, 'firefox-esr', args, { home });
  const port = await firstMatch(stdout, /Listening on port (\d+)/);
  stdout.resume();
  const socket = connect(Number(port), '127.0.0.1');
  onEnd(t, () => socket.destroy());
  const messages = marionetteMessages(socket);
  await messages.next();
  async function send(name, _path, parameters = { full: false }) {
    const json = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = (await messages.next()).value;
    if (error) throw new Error(`${name}: ${error.message}`);
    return result.value;
  }
  await send('NewSession', 'session', {});
  return drive(send, url);
}

async function openWebKit(t, url) {
  const screen = start(t, 'Xvfb', ['-displayfd', '1', '-screen', '0', '1366x900x24']);
  const DISPLAY = `:${await firstMatch(screen.stdout, /^(\d+)$/)}`;
  // The driver cannot choose its own port.
  const { server, url: driver } = await listen(() => {}, 0);
  await once(server.close(), 'close');
  start(t, 'WebKitWebDriver', [`--port=${new URL(driver).port}`], {
    env: { DISPLAY, WEBKIT_DISABLE_COMPOSITING_MODE: '1', NO_AT_BRIDGE: '1' },
    stdio: 'ignore',
  });
  async function request(path, parameters) {
    const post = parameters && { method: 'POST', body: JSON.stringify(parameters) };
    const response = await fetch(driver + path, post);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const deadline = Date.now() + TIMEOUT;
  while (!(await request('status').catch(() => Date.now() > deadline))) await sleep(50);
  const { sessionId } = await request('session', { capabilities: {} });
  return drive(
    (_name, path, parameters) => request(`session/${sessionId}/${path}`, parameters),
    url,
  );
}
