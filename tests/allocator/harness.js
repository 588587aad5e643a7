// Runs the guests of this folder natively, on glibc's allocator and on ours.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildGuest, ROOT, runCommand } from '../support/guests.js';

const { shared } = JSON.parse(readFileSync(join(ROOT, 'build/libc.json'), 'utf8'));
const libc = Object.values(shared).find(({ symbols }) => 'tcache_key' in symbols);

/** The environment from which the guests learn where libc's private variables are. */
export const OFFSETS = Object.entries({ ...libc.symbols, tcacheSlot: libc.tcacheSlot }).map(
  ([name, offset]) => `${name}=${offset}`,
);

// Built-ins would let gcc drop or change the calls.
export const buildTrials = (name, flags = []) =>
  buildGuest(`tests/allocator/guests/${name}.c`, ['-D_GNU_SOURCE', '-fno-builtin', ...flags]);

/** What each trial printed, by its name. */
export function parseTrials(output) {
  const trials = output.split(/^== /m).slice(1);
  return new Map(
    trials.map((text) => text.trim().split('\n')).map(([name, ...rest]) => [name, rest]),
  );
}

/** `build` is "fast" or "covered"; `environment` holds NAME=VALUE words. */
export function runOnBoth(executable, args, { build = 'fast', environment = [] } = {}) {
  const preload = `LD_PRELOAD=${join(ROOT, `build/allocator/${build}/preload.so`)}`;
  const [glibc, model] = [0, 1].map((usesModel) => {
    const settings = [...OFFSETS, ...environment, preload, `USE_MODEL=${usesModel}`];
    const words = ['-R', 'env', '-i', ...settings, executable, ...args.map(String)];
    const { stderr, status } = runCommand('setarch', words);
    if (status !== 0) throw new Error(`${executable} ended with status ${status}: ${stderr}`);
    return parseTrials(stderr);
  });
  return { glibc, model };
}

/** The trials that did not print the same on both. */
export function differences({ glibc, model }) {
  return [...glibc]
    .filter(([name, lines]) => String(lines) !== String(model.get(name)))
    .map(([name, lines]) => ({ name, glibc: lines, model: model.get(name) }));
}
