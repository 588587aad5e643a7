// Timing and tables for benchmarks. A busy machine only ever adds time, so the least of several counts.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** @param {string} name */
export const guestPath = (name) => fileURLToPath(new URL(`guests/${name}`, import.meta.url));

/** Seconds that a function takes. @param {() => unknown} action */
export async function timed(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

/** @param {() => Promise<number>} measure */
export async function least(measure, runs = 3) {
  let best = Infinity;
  for (let run = 0; run < runs; run++) best = Math.min(best, await measure());
  return best;
}

/** Seconds that a command takes. It must succeed. @param {string[]} words */
export function timeCommand([command, ...args], runs = 3) {
  const run = () => {
    const { status, stderr } = spawnSync(command, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
  };
  return least(() => timed(run), runs);
}

/** @param {string[][]} rows the first is the heading */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows) {
    const cells = row.map((cell, i) =>
      i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]),
    );
    console.log(cells.join('  '));
  }
}
