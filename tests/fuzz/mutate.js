// Seeded damage to bytes and to JSON, for the parsers that are written in JavaScript.
import { basename } from 'node:path';

const HANG_MILLISECONDS = 60_000;

const ODD_VALUES = [
  null,
  true,
  -1,
  0,
  0.5,
  2 ** 53,
  '',
  '..',
  '/',
  '\0',
  '__proto__',
  [],
  {},
  [[]],
];

/** `random(n)` gives an integer below n. */
export function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

export function damageBytes(bytes, random) {
  const copy = Buffer.from(bytes);
  if (random(4) === 0) return copy.subarray(0, random(copy.length));
  for (let count = 1 + random(3); count > 0; count--) copy[random(copy.length)] = random(256);
  return copy;
}

export function damageJson(value, random) {
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  if (keys.length === 0 || random(10) === 0) return ODD_VALUES[random(ODD_VALUES.length)];
  const key = keys[random(keys.length)];
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = random(8) === 0 ? undefined : damageJson(value[key], random);
  return copy;
}

/** Calls `attempt` with one seed after another, for as many seconds as the command line says. */
export async function fuzz(attempt) {
  const end = Date.now() + 1000 * Number(process.argv[2]);
  let seed = 0;
  const watchdog = setTimeout(() => {
    throw new Error(`Seed ${seed} hangs.`);
  }, HANG_MILLISECONDS).unref();
  try {
    for (; Date.now() < end; watchdog.refresh()) await attempt(generator(++seed));
  } catch (error) {
    console.error(`Seed ${seed} failed.`);
    throw error;
  }
  console.log(`${basename(process.argv[1], '.fuzz.js')}: ${seed} inputs`);
}
