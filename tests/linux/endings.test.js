// What the reader is told when a program cannot start, crashes, or runs away.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { buildSource, runNatively } from '../support/guests.js';
import { debugGuest, startGuest } from '../support/sessions.js';

const HEADERS = ['stdio', 'stdlib', 'string', 'unistd', 'fcntl', 'pthread', 'signal', 'sys/wait']
  .map((name) => `#include <${name}.h>\n`)
  .join('');

const build = (body, before = '') => buildSource(`${HEADERS}${before}\nint main(void) { ${body} }`);

async function ending(t, executable, options) {
  const session = await startGuest(executable, options);
  t.after(() => session.close());
  return (await session.run()).status;
}

const CRASHES = [
  ['((int *)0)[2] = 1;', /wrote to 0x8, through a NULL pointer/],
  ['*(char *)"literal" = 1;', /wrote to 0x5555555560\w+, which is read-only/],
  ['return *(int *)0x123456789;', /read from 0x123456789, where nothing is mapped/],
  ['((void (*)(void))malloc(8))();', /jumped to 0x5555555592a0, which is data, not code/],
  ['char frame[999]; return main();', /past the stack's limit/],
  ['char huge[100000000]; huge[0] = 1;', /past the stack's limit/],
  [
    'pthread_t t; char frame[999]; if (gettid() != getpid()) main(); pthread_create(&t, 0, main, 0); pause();',
    /past the stack's limit/,
  ],
  ['int zero = 0; return 5 / zero;', /divided by zero/],
  ['__builtin_trap();', /the bytes 0f 0b.* at 0x555555555\w+ are no instruction/],
  ['asm("hlt");', /privileged/],
  ['abort();', /^Aborted/],
];

for (const [body, message] of CRASHES) {
  test(`${body} dies as on Linux, and says why`, async (t) => {
    const executable = build(body);
    const status = await ending(t, executable);
    assert.equal(status.exitStatus, runNatively(executable).status);
    assert.match(status.message, message);
  });
}

const BLOCK = 'static char block[1 << 20]; void *rest(void *p) { pause(); }';
const RUNAWAYS = [
  ['for (;;) write(1, block, sizeof block);', /printed more than 256 MiB/],
  ['for (;;) *(char *)malloc(4000) = 1;', /used more than 32 MiB of memory/],
  ['for (;;) read(open("/dev/zero", 0), malloc(1 << 20), 1 << 20);', /used more than 32 MiB/],
  ['for (;;) fork();', /more than 256 processes/],
  ['if (fork() == 0) for (;;) fork();', /more than 256 processes/],
  ['pthread_t t; for (;;) pthread_create(&t, 0, rest, 0);', /more than 2048 threads/],
  ['int f = creat("f", 0600); for (;;) write(f, block, sizeof block);', /wrote more than 256 MiB/],
  ['for (;;) mkdir("d", 0700), chdir("d");', /more than 50000 files/],
];

for (const [body, message] of RUNAWAYS) {
  test(`${body} is stopped at a limit`, async (t) => {
    const memoryLimit = /used more/.test(message.source) ? 32 * 2 ** 20 : undefined;
    const status = await ending(t, build(body, BLOCK), { memoryLimit });
    assert.equal(status.signal, 'SIGKILL');
    assert.match(status.message, message);
  });
}

test('output that is taken as it comes has no limit', async (t) => {
  const session = await startGuest(
    build('for (int i = 0; i < 300; i++) write(1, block, sizeof block);', BLOCK),
  );
  t.after(() => session.close());
  let size = 0;
  await session.run({
    onOutput(_stream, bytes) {
      size += bytes.length;
    },
  });
  assert.equal(size, 300 * 2 ** 20);
});

test('under the debugger, which keeps all output, its limit is lower', async (t) => {
  const session = await debugGuest(t, build('for (;;) write(1, block, sizeof block);', BLOCK));
  const { status } = await session.move({ action: 'continue' });
  assert.match(status.message, /printed more than 16 MiB/);
});

test('a run of few instructions and much copying still comes back soon', async (t) => {
  const body = 'for (int sink = open("/dev/null", 1);;) write(sink, block, sizeof block);';
  const session = await startGuest(build(body, BLOCK));
  t.after(() => session.close());
  const { instructions } = await session.request('run', { budget: 1e6 });
  assert.ok(Number(instructions) < 5e5);
});

test('a deadlock names who waits for whom', async (t) => {
  const locks = `pthread_mutex_t a, b;
    void *backwards(void *p) { pthread_mutex_lock(&b); sleep(1); pthread_mutex_lock(&a); }`;
  const body = `pthread_t t; pthread_mutex_lock(&a); pthread_create(&t, 0, backwards, 0);
    sleep(1); pthread_mutex_lock(&b);`;
  const { message } = await ending(t, build(body, locks));
  assert.match(
    message,
    /^Deadlock.*Thread 1 waits for a lock that thread 2 holds. Thread 2 waits for a lock that thread 1 holds/,
  );
});

test('a wait that nothing can end is a deadlock, even with a timer ticking', async (t) => {
  const body = `int ends[2]; pipe(ends); if (fork()) wait(0);
    signal(SIGALRM, SIG_IGN); ualarm(10, 10); read(ends[0], ends, 1);`;
  const { message } = await ending(t, build(body));
  assert.match(message, /Process 1 waits for a child process. Process 2 waits for a pipe/);
});

test('a file that is no program for x86 Linux is refused by name', async () => {
  const program = readFileSync(build(''));
  const patched = (offset, ...bytes) =>
    Buffer.concat([
      program.subarray(0, offset),
      Buffer.from(bytes),
      program.subarray(offset + bytes.length),
    ]);
  const files = [
    [Buffer.from('MZ\x90\0'), /a Windows program/],
    [Buffer.from([0xcf, 0xfa, 0xed, 0xfe, 0]), /a macOS program/],
    [Buffer.alloc(0), /an empty file/],
    [patched(18, 183), /64-bit ARM/],
    [program.subarray(0, 5000), /cut short/],
    [
      patched(program.indexOf('ld-linux'), ...Buffer.from('ld-other')),
      /needs the loader \/lib64\/ld-other/,
    ],
    [readFileSync(buildSource('int x;', ['-c'])), /not been linked/],
    [readFileSync(buildSource('int x;', ['-shared'])), /a shared library/],
  ];
  for (const [bytes, message] of files) {
    const expected = new RegExp(`^Error: my file cannot run: .*${message.source}`);
    await assert.rejects(startGuest({ files: [], built: [{ name: 'my file', bytes }] }), expected);
  }
});
