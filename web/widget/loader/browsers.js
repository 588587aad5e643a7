// The oldest browsers that memwalk supports. The bundler and tests/tree/ hold the code to them.

/** Named as in MDN's compatibility data. */
export const OLDEST = { chrome: '111', edge: '111', firefox: '121', safari: '16.4' };

export const TOO_OLD =
  `This browser is too old to run memwalk. It needs Chrome or Edge ${OLDEST.chrome}, ` +
  `Firefox ${OLDEST.firefox} or Safari ${OLDEST.safari}, or anything newer. ` +
  `On an iPhone or iPad, every browser needs iOS ${OLDEST.safari}.`;

/**
 * For each browser, one of these came in exactly its oldest version. They are asked for in place
 * of a version number, which many browsers hide or borrow.
 */
export const LANDMARKS = {
  'api.DecompressionStream': () => 'DecompressionStream' in window,
  'css.types.color.color-mix': () => CSS.supports('color', 'color-mix(in srgb, red, red)'),
  'css.selectors.has': () => CSS.supports('selector(:has(a))'),
};

export function isSupported() {
  const landmarks = /** @type {Record<string, () => boolean>} */ (LANDMARKS);
  return Object.keys(landmarks).every((name) => landmarks[name]());
}
