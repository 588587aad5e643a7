// The workloads and the compile in Chromium, through the element, beside native Valgrind.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildGuest, temporaryFolder } from '../../tests/support/guests.js';
import { withPage } from './chromium.js';
import { guestPath, printTable, timeCommand } from './measure.js';

/** Runs in the page: seconds to the first picture, or to the end, for each program in turn. */
async function timePrograms({ programs, toEnd }) {
  const widget = document.body.appendChild(document.createElement('mem-walk'));
  const times = [];
  for (const files of programs) {
    const start = performance.now();
    await widget.load({
      files: files.map(({ name, bytes }) => ({ name, bytes: Uint8Array.from(bytes) })),
    });
    if (toEnd) await widget.finish();
    times.push((performance.now() - start) / 1000);
  }
  return times;
}

const rows = [['in Chromium, findings and history on', 'seconds', 'x Valgrind']];
const add = (name, seconds, base) =>
  rows.push([name, seconds.toFixed(2), (seconds / base).toFixed(1)]);

for (const name of ['sieve', 'fib', 'list']) {
  const executable = buildGuest(guestPath(`${name}.c`));
  const programs = [[{ name, bytes: [...readFileSync(executable)] }]];
  const [seconds] = await withPage((page) =>
    page.evaluate(timePrograms, { programs, toEnd: true }),
  );
  add(name, seconds, await timeCommand(['valgrind', '-q', executable]));
}

const source = guestPath('typical.c');
const executable = join(temporaryFolder(), 'typical');
const server =
  (await timeCommand(['gcc', '-g', '-O0', source, '-o', executable])) +
  (await timeCommand(['valgrind', '-q', executable]));
const programs = [0, 1, 2, 3, 4].map((edit) => [
  { name: 'typical.c', bytes: [...Buffer.from(`${readFileSync(source)}\nint edit = ${edit};\n`)] },
]);
const [cold, ...warm] = await withPage((page) => page.evaluate(timePrograms, { programs }));
add('typical.c, cold, downloads from loopback included', cold, server);
add('typical.c, warm', Math.min(...warm), server);
printTable(rows);
