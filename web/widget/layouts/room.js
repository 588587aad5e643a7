// The layout that suits a size, in CSS pixels.
/** @import { Layout } from '../store/store.js' */

// Below this, the toolbar's controls no longer fit in one row with a timeline.
const LEAST_STACKED_WIDTH = 560;
// Room for some 45 characters of source beside a picture of a stack and a heap.
const LEAST_WIDE_WIDTH = 900;
// A lower element, such as on a phone held sideways, has no room for the source above the picture.
const LEAST_STACKED_HEIGHT = 420;
const LEAST_ROOMY_WIDTH = 860;
// Past these sizes all of it grows. A full screen is often a projector's, so that begins sooner.
const NATURAL = { inPage: { width: 1600, height: 850 }, fullScreen: { width: 1280, height: 700 } };

/** @param {{width: number, height: number}} size @param {boolean} isFullScreen */
export function roomFor({ width, height }, isFullScreen) {
  const natural = isFullScreen ? NATURAL.fullScreen : NATURAL.inPage;
  const magnification = Math.max(1, Math.min(width / natural.width, height / natural.height));
  const isWide = width >= LEAST_WIDE_WIDTH || height < LEAST_STACKED_HEIGHT;
  /** @type {Layout} */
  const layout = width < LEAST_STACKED_WIDTH ? 'narrow' : isWide ? 'wide' : 'stacked';
  return { layout, isTight: width < LEAST_ROOMY_WIDTH, magnification };
}
