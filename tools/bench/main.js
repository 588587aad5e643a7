// Usage: node tools/bench/main.js [NAME...], to run NAME.bench.js, or all of them, one at a time.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ENDING = '.bench.js';
const folder = fileURLToPath(new URL('.', import.meta.url));
const all = readdirSync(folder).filter((name) => name.endsWith(ENDING));
const asked = process.argv.slice(2).map((name) => name + ENDING);

console.log(`${cpus()[0].model}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : all) {
  console.log(`\n== ${name.slice(0, -ENDING.length)}`);
  const { status } = spawnSync(process.execPath, [join(folder, name)], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
