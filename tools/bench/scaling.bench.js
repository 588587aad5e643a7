// Each kind of job at its usual size and at ten times that, in a process of its own, as in the page.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { buildSource } from '../../tests/support/guests.js';
import { startGuest } from '../../tests/support/sessions.js';
import { readLink, writeLink } from '../../web/widget/links.js';
import { printTable, timed } from './measure.js';

const HEADERS = ['pthread', 'stdio', 'stdlib', 'string', 'sys/wait', 'unistd']
  .map((name) => `#include <${name}.h>\n`)
  .join('');

async function play(guest) {
  const session = await startGuest(guest, { debug: true, history: true, findings: true });
  await session.move({ action: 'restart' });
  const { status } = await session.move({ action: 'finish' });
  await session.snapshot();
  await session.close();
  if (status.exitStatus !== 0) throw new Error(JSON.stringify(status));
}

/** A job that runs `body` for each `i` below its size, and then `after`. */
const repeating =
  (body, after = '') =>
  (size) => {
    const executable = buildSource(`${HEADERS}
      static void *idle(void *unused) { return unused; }
      static pthread_t threads[${size}];
      int main(void) {
        for (int i = 0; i < ${size}; i++) { ${body} }
        for (int i = 0; i < ${size}; i++) { ${after} }
      }`);
    return () => play(executable);
  };

function compiling(size) {
  const line = (i) => `int f${i}(int *a, int n) { int s = ${i}; while (n--) s += a[n]; return s; }`;
  const text = `${Array.from({ length: size }, (_, i) => line(i)).join('\n')}\nint main(void) {}\n`;
  return () => play({ files: [{ name: 'main.c', bytes: Buffer.from(text) }] });
}

function linking(size) {
  const bytes = Buffer.from(randomBytes(size * 512).toString('hex'));
  const link = { attributes: {}, program: { files: [{ name: 'data.txt', bytes }] } };
  return async () => readLink({ search: '', hash: `#${await writeLink(link)}` });
}

const JOBS = {
  'functions compiled': [50, compiling],
  'megabytes written': [10, repeating('memset(malloc(1 << 20), 1, 1 << 20);')],
  'live blocks': [10_000, repeating('*(int *)malloc(16) = i;')],
  'lines printed': [5000, repeating('printf("line %d\\n", i);')],
  'files written': [
    50,
    repeating('char n[9]; sprintf(n, "%d", i); FILE *f = fopen(n, "w"); fputs(n, f); fclose(f);'),
  ],
  processes: [5, repeating('if (!fork()) _exit(0);', 'wait(NULL);')],
  threads: [
    5,
    repeating('pthread_create(&threads[i], NULL, idle, NULL);', 'pthread_join(threads[i], NULL);'),
  ],
  'kilobytes in a link': [50, linking],
};

const [job, factor] = process.argv.slice(2);
if (job) {
  const [size, prepare] = JOBS[job];
  const seconds = await timed(prepare(size * factor));
  console.log(JSON.stringify([seconds, process.resourceUsage().maxRSS / 1024]));
} else {
  const measure = (...args) =>
    JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...args]));
  const rows = [['usual job', 'seconds', 'MB', 'x time at tenfold', 'x memory at tenfold']];
  for (const [name, [size]] of Object.entries(JOBS)) {
    const [usual, tenfold] = [measure(name, '1'), measure(name, '10')];
    const growth = tenfold.map((figure, i) => (figure / usual[i]).toFixed(1));
    rows.push([`${size} ${name}`, usual[0].toFixed(2), usual[1].toFixed(0), ...growth]);
  }
  printTable(rows);
}
