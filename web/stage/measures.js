// A box's size in its own pixels, and in the screen's. Slide decks scale boxes with CSS transforms.
/** @import { Point } from '../types/scene.js' */

// Safari refuses a canvas of more pixels.
const LARGEST_CANVAS = 4096 * 4096;

/** Unlike `offsetWidth`, this is not rounded. @param {Element} box */
function sizeOf(box) {
  const { width, height } = getComputedStyle(box);
  return { width: Number.parseFloat(width), height: Number.parseFloat(height) };
}

/** How much its ancestors enlarge it. @param {Element} box */
export const enlargementOf = (box) =>
  Math.round((1e4 * box.getBoundingClientRect().width) / sizeOf(box).width) / 1e4;

/** In the box's own pixels. @param {Element} box @param {{clientX: number, clientY: number}} contact @returns {Point} */
export function pointIn(box, { clientX, clientY }) {
  const { left, top } = box.getBoundingClientRect();
  const scale = enlargementOf(box);
  return { x: (clientX - left) / scale, y: (clientY - top) / scale };
}

/** `density` is the device's pixels to one of the box's. Returns nothing if it is not shown. @param {Element} box */
export function measure(box) {
  if (box.clientWidth === 0 || box.clientHeight === 0) return undefined;
  const size = sizeOf(box);
  const finest = Math.sqrt(LARGEST_CANVAS / (size.width * size.height));
  // A box that is still growing from nothing is drawn as it will end.
  return { size, density: Math.min(finest, devicePixelRatio * (enlargementOf(box) || 1)) };
}

/** No event tells of an ancestor's transform, so this hears whatever usually comes with one. @param {Element} box @param {() => void} onChange @param {AbortSignal} signal */
export function watchMeasures(box, onChange, signal) {
  const resizes = new ResizeObserver(onChange);
  resizes.observe(box);
  signal.addEventListener('abort', () => resizes.disconnect());
  for (const type of ['resize', 'transitionend', 'animationend'])
    addEventListener(type, onChange, { signal, capture: true });
  box.addEventListener('pointerenter', onChange);
  const watchDensity = () => {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    for (const listener of [onChange, watchDensity])
      query.addEventListener('change', listener, { signal, once: true });
  };
  watchDensity();
}
