/** Seeded whole numbers, each below the argument. */
export function randomSource(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}
