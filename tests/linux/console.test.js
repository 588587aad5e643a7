import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { launch } from '../../web/runtime/launch.js';
import { buildSource } from '../support/guests.js';
import { runGuest, startGuest } from '../support/sessions.js';

const TERMINALS = { terminals: [true, true, true] };

/** The console as a reader sees it, with the echo in brackets and a bar at each wait for input. */
async function converse(t, source, answers, options) {
  const session = await startGuest(buildSource(source), options);
  t.after(() => session.close());
  let seen = '';
  await session.run({
    onOutput(stream, bytes) {
      seen += stream === 0 ? `[${Buffer.from(bytes)}]` : Buffer.from(bytes);
    },
    readInput() {
      seen += '|';
      return answers.length > 0 ? Buffer.from(answers.shift()) : null;
    },
  });
  return seen;
}

const DOUBLER = `#include <stdio.h>
int main(void) { for (int n; printf("? "), scanf("%d", &n) == 1;) printf("%d\\n", 2 * n); }`;

test('a terminal shows the prompt, waits, and echoes each line as it is read', async (t) => {
  const seen = await converse(t, DOUBLER, ['1\n2\n', '3\n'], TERMINALS);
  assert.equal(seen, '? |[1\n]2\n? [2\n]4\n? |[3\n]6\n? |');
});

test('pipes echo nothing, and stdio holds the output back', async (t) => {
  assert.equal(await converse(t, DOUBLER, ['1\n2\n']), '||? 2\n? 4\n? ');
});

test('a child runs on while its parent waits for input', async (t) => {
  const source =
    'int main(void) { char c; if (fork()) read(0, &c, 1); else write(1, "child", 5); }';
  assert.equal(await converse(t, source, ['x\n'], TERMINALS), 'child|[x\n]');
});

test('poll waits for typing, unless its timeout is 0', async (t) => {
  const source = `#include <poll.h>
    int main(void) { struct pollfd in = {0, POLLIN};
      printf("%d\\n", poll(&in, 1, 0)); printf("%d\\n", poll(&in, 1, 5000)); }`;
  assert.equal(await converse(t, source, ['x\n'], TERMINALS), '0\n|[x\n]1\n');
});

test("stdio's buffer is 1024 bytes for a terminal and 4096 for a pipe", async () => {
  const executable = buildSource(
    '#include <stdlib.h>\nint main(void) { puts(""); printf("%p", malloc(1)); }',
  );
  assert.equal((await runGuest(executable, TERMINALS)).stdout, '\n0x5555555596b0');
  assert.equal((await runGuest(executable)).stdout, '\n0x55555555a2b0');
});

test("time and rand repeat, and sleep takes only the guest's time", async () => {
  const executable = buildSource(`#include <time.h>
    int main(void) { time_t start = time(0); srand(start); sleep(86400);
      printf("%ld %d", time(0) - start, rand()); }`);
  const { stdout } = await runGuest(executable);
  assert.match(stdout, /^86400 \d+$/);
  assert.equal((await runGuest(executable)).stdout, stdout);
});

test('written files are listed, and the next run starts without them or any harm to libc', async (t) => {
  const bytes = readFileSync(
    buildSource(`#include <stdio.h>
    int main(void) { fputs("new", fopen("out/../out.txt", "a"));
      return mkdir("/tmp/d", 0700) + 2 * !unlink("/lib/x86_64-linux-gnu/libc.so.6"); }`),
  );
  const program = {
    files: [{ name: 'out/data', bytes: Buffer.from('old') }],
    built: [{ name: 'p', bytes }],
  };
  const session = await startGuest(program);
  t.after(() => session.close());
  for (let run = 0; run < 2; run++) {
    assert.equal((await session.run()).status.exitStatus, 0);
    const { files } = await session.request('list-files', { path: '/home/student' });
    assert.deepEqual(
      files.filter(({ written }) => written),
      [{ path: '/home/student/out.txt', size: 3, written: true }],
    );
    await launch(session, program, {});
  }
});
