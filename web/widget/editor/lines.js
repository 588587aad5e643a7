// Follows a line through an edit, so that a compiler's message stays with its line.

/**
 * A line goes where the first of its characters that is left goes, not counting indentation.
 * If none is left, it has been deleted, unless only its text was replaced or it was blank.
 * @param {number} number from 1
 * @param {import('@codemirror/state').ChangeDesc} changes
 * @param {import('@codemirror/state').Text} before
 * @param {import('@codemirror/state').Text} after
 * @returns {number | undefined}
 */
export function mapLine(number, changes, before, after) {
  if (number < 1 || number > before.lines) return undefined;
  const { from, to, text } = before.line(number);
  const start = to - text.trimStart().length;
  /** @type {number | undefined} */
  let position;
  changes.iterGaps((old, now, length) => {
    const kept = Math.max(old, start);
    if (kept < Math.min(old + length, to)) position ??= now + kept - old;
  });
  let isWithinLine = true;
  changes.iterChangedRanges((changedFrom, changedTo) => {
    if (changedFrom <= from && changedTo >= to && changedTo - changedFrom > to - from)
      isWithinLine = false;
    if (start < to && changedFrom <= start && changedTo > to) isWithinLine = false;
  });
  if (isWithinLine) position ??= changes.mapPos(from, -1);
  return position === undefined ? undefined : after.lineAt(position).number;
}
