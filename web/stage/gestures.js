// Dragging and pinching. This is bundled apart, and loads when first needed.
// d3-zoom only recognises the gestures: its transform runs free, and each change of it becomes a move.
/** @import { Moves } from './surface.js' */
import { pointers, select } from 'd3-selection';
import { zoom, zoomIdentity } from 'd3-zoom';
import { enlargementOf } from './measures.js';

// A press that moves less than this, in pixels, is a click.
const DRAG_START = 4;

/** One finger scrolls the page, unless it sets out in a way that the picture can go. @param {HTMLElement} box @param {Moves} moves */
function shareSwipes(box, { canPan }) {
  /** @type {Touch} */
  let start;
  /** @type {boolean | undefined} */
  let isOurs;
  /** @param {TouchEvent} event */
  const begin = ({ touches }) => {
    [start, isOurs] = [touches[0], touches.length > 1 || undefined];
  };
  /** @param {TouchEvent} event */
  const move = (event) => {
    const [{ clientX, clientY }] = event.touches;
    isOurs ??= Boolean(start) && canPan({ x: clientX - start.clientX, y: clientY - start.clientY });
    if (!isOurs || !event.cancelable) event.stopImmediatePropagation();
  };
  box.addEventListener('touchstart', begin, { passive: true });
  box.addEventListener('touchmove', move, { passive: false });
}

/** The pointer, or the middle of the fingers. @param {HTMLElement} box @param {Event} event @returns {[number, number]} */
function gripOf(box, event) {
  const points = pointers(event, box).slice(0, 2);
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0));
  return [x / points.length, y / points.length];
}

/** @param {HTMLElement} box @param {Moves} moves */
export function listenToGestures(box, moves) {
  let before = zoomIdentity;
  /** @param {import('d3-zoom').D3ZoomEvent<HTMLElement, unknown>} event */
  const move = ({ transform, sourceEvent }) => {
    const [x, y] = gripOf(box, sourceEvent);
    const [fromX, fromY] = before.apply(transform.invert([x, y]));
    const scale = enlargementOf(box);
    if (transform.k !== before.k)
      moves.zoom(transform.k / before.k, { x: fromX / scale, y: fromY / scale });
    moves.pan({ x: (x - fromX) / scale, y: (y - fromY) / scale });
    before = transform;
  };
  /** @type {import('d3-zoom').ZoomBehavior<HTMLElement, unknown>} */
  const recogniser = zoom();
  recogniser.clickDistance(DRAG_START).touchable(true);
  // First, so that it can keep a swipe from d3.
  shareSwipes(box, moves);
  select(box).call(recogniser.on('zoom', move)).on('dblclick.zoom wheel.zoom', null);
}
