// `make soak-allocator`: 100 million random calls, on our allocator and on glibc's.
// Each round is a million calls; `node soak.js FROM TO` runs only the rounds from FROM up to TO.
import { buildTrials, differences, runOnBoth } from './harness.js';

const CALLS_PER_TRIAL = 25_000;
const TRIALS_PER_ROUND = 40;
// `make test` uses the seeds below this.
const FIRST_SEED = 10_000;

const sequences = buildTrials('sequences', ['-O2']);
const [from = 0, to = 102] = process.argv.slice(2).map(Number);
let calls = 0;
for (let round = from; round < to; round++) {
  const first = FIRST_SEED + round * TRIALS_PER_ROUND;
  const runs = runOnBoth(sequences, [first, TRIALS_PER_ROUND, CALLS_PER_TRIAL]);
  for (const difference of differences(runs)) {
    console.error(difference);
    process.exitCode = 1;
  }
  // glibc can abort when the program's own sbrk leaves the break unaligned and it then cannot grow.
  // Ours has to do the same, but such a trial is not counted, which is why there are spare rounds.
  calls +=
    [...runs.glibc.values()].filter((lines) => lines.at(-1) === 'status 0').length *
    CALLS_PER_TRIAL;
  console.log(`${calls / 1e6} million calls`);
}
console.log(process.exitCode ? 'There were differences.' : 'No differences.');
