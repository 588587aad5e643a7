// A leak report in Valgrind's words.
/** @import { LeakReport, LeakTotal } from '../types/heap.js' */
import { grouped } from '../ui/wording.js';

const CLASSES = /** @type {const} */ ({
  definitely: 'definitely lost',
  indirectly: 'indirectly lost',
  possibly: 'possibly lost',
  reachable: 'still reachable',
});

/** @param {LeakTotal} total */
const amount = ({ bytes, blocks }) => `${grouped(bytes)} bytes in ${grouped(blocks)} blocks`;

/** A line for each class. @param {LeakReport} report */
export function leakSummary(report) {
  const kinds = /** @type {(keyof typeof CLASSES)[]} */ (Object.keys(CLASSES));
  if (kinds.every((kind) => report[kind].blocks === 0))
    return ['All heap blocks were freed -- no leaks are possible'];
  return kinds.map((kind) => `${CLASSES[kind]}: ${amount(report[kind])}`);
}
