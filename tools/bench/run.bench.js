// Whole programs in WebAssembly, beside the real processor, Valgrind and Unicorn.
import { buildGuest } from '../../tests/support/guests.js';
import { startGuest } from '../../tests/support/sessions.js';
import { guestPath, least, printTable, timeCommand, timed } from './measure.js';

const MEMWALK = [process.execPath, 'tools/memwalk', 'run'];

/** Each run has a fresh module, as a new page has. @param {string} executable @param {any} options */
async function emulate(executable, options, runs = 3) {
  let instructions = 0;
  const seconds = await least(async () => {
    const session = await startGuest(executable, options);
    const taken = await timed(async () => {
      if (!options.debug) instructions = Number((await session.run()).instructions);
      else
        for (const action of /** @type {const} */ (['restart', 'finish']))
          await session.move({ action });
    });
    await session.close();
    return taken;
  }, runs);
  return { seconds, instructions };
}

const rows = [['', 'seconds', 'million instructions/s', 'x native', 'x Valgrind']];
for (const name of ['sieve', 'fib', 'list']) {
  const executable = buildGuest(guestPath(`${name}.c`));
  const native = await timeCommand([executable], 5);
  const valgrind = await timeCommand(['valgrind', '-q', executable]);
  const wasm = await emulate(executable, { build: 'wasm' });
  const asInPage = { build: 'wasm', debug: true, history: true, findings: true };
  const times = {
    native,
    'Valgrind memcheck': valgrind,
    Unicorn: (await emulate(executable, { engine: 'unicorn' }, 1)).seconds,
    WASM: wasm.seconds,
    '`memwalk run`, with start-up': await timeCommand([...MEMWALK, executable]),
    'WASM, findings and history': (await emulate(executable, asInPage, 2)).seconds,
  };
  for (const [way, seconds] of Object.entries(times)) {
    // The model allocator runs no instructions, so only the emulators share a count.
    const rate = /native|Valgrind/.test(way) ? '' : (wasm.instructions / seconds / 1e6).toFixed(0);
    const ratios = [(seconds / native).toFixed(1), (seconds / valgrind).toFixed(2)];
    rows.push([`${name}: ${way}`, seconds.toFixed(3), rate, ...ratios]);
  }
}
printTable(rows);
