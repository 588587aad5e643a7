// What the reader is told when a program cannot start, crashes, or deadlocks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { buildSource, runNatively } from '../support/guests.js';
import { startGuest } from '../support/sessions.js';

const HEADERS = [
  'stdio',
  'stdlib',
  'string',
  'unistd',
  'fcntl',
  'pthread',
  'signal',
  'sys/mman',
  'sys/wait',
]
  .map((name) => `#include <${name}.h>\n`)
  .join('');

const build = (body, before = '') => buildSource(`${HEADERS}${before}\nint main(void) { ${body} }`);

async function ending(t, executable) {
  const session = await startGuest(executable);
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
  [
    'return *(char *)mmap(0, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);',
    /^Bus error: .* past the end of the mapped file/,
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
