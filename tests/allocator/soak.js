// `make soak-allocator`: 100 million random calls, on our allocator and on glibc's.
// Each round is a million calls; `node soak.js FROM TO` runs only the rounds from FROM up to TO.
import { buildTrials, differences, runOnBoth } from './harness.js';

const CALLS_PER_TRIAL = 25_000;
const TRIALS_PER_ROUND = 40;
// `make test` uses the seeds below this.
const FIRST_SEED = 10_000;

const sequences = buildTrials('sequences', ['-O2']);
const [from = 0, to = 100] = process.argv.slice(2).map(Number);
for (let round = from; round < to; round++) {
  const first = FIRST_SEED + round * TRIALS_PER_ROUND;
  const runs = runOnBoth(sequences, [first, TRIALS_PER_ROUND, CALLS_PER_TRIAL]);
  const unfinished = [...runs.glibc].filter(([, lines]) => lines.at(-1) !== 'status 0');
  for (const failure of [...differences(runs), ...unfinished]) {
    console.error(failure);
    process.exitCode = 1;
  }
  console.log(`${((round + 1 - from) * TRIALS_PER_ROUND * CALLS_PER_TRIAL) / 1e6} million calls`);
}
console.log(process.exitCode ? 'There were differences.' : 'No differences.');
