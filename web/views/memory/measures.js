// Sizes that the parts of a row view agree on, in CSS pixels.

export const TEXT = 12;
export const SMALL_TEXT = 11;
/** Between a row's border and its text. */
export const INSET = 6;
/** Above a line of cells, where an arrow runs in to the cell that it means. */
export const CELL_GUTTER = 13;
/** To the right of a column, for register markers. */
export const MARKER_MARGIN = 34;
