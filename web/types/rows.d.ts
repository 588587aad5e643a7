// The rows from which the Addresses and Machine levels, the map and the tables are made. This is
// internal.
import type { Box, Choice, Point } from './scene.js';
import type { Address } from './snapshot.js';

/** One line of a block, or with `cells`, a line of several short values. */
export interface Row {
  /** Unique, and the same from step to step. */
  key: string;
  label: string;
  /** Replaces `label` where that does not fit. */
  shortLabel?: string;
  value?: string;
  /** Replaces `value` where that does not fit. */
  shortValue?: string;
  /** A word or two on its state, such as "dangling". */
  note?: string;
  style?: keyof typeof import('../views/memory/row-styles.js').ROW_STYLES;
  /** How far it is nested in a struct or array. */
  depth?: number;
  /** The bytes that it stands for, where arrows to them land. */
  address?: Address;
  size?: number;
  /** The whole of the address in the margin, where that is not `address`. */
  origin?: Address;
  /** Its bytes are also those of the rows after it. */
  summary?: boolean;
  /** Higher addresses lie above it, as in the stack. */
  descending?: boolean;
  /** Replaces the short address in the margin. */
  margin?: string;
  /** Registers that point here. */
  markers?: string[];
  /** Compared between steps in place of the value and note, where those are abridged. */
  state?: string;
  /** Left out, it is worked out from the previous snapshot's row with the same key. */
  changed?: boolean;
  /** Outlined: chosen by `markedChunks`, or the bytes of a finding. */
  mark?: 'chosen' | 'finding';
  /** Other names by which arrows find it. Rows that share one are pointed at as a whole. */
  aliases?: string[];
  pointer?: Pointer;
  cells?: Row[];
  /** How many cells a full line has, where this one may have fewer. */
  across?: number;
  /** Draws `cells` as a linked list. */
  chain?: boolean;
  /** Replaces the text with a bar, divided to scale. */
  bar?: { share: number; style: Row['style'] }[];
  /**
   * Lines such as the whole address. These and the choices are worked out only for the row that is
   * pointed at, of the hundreds that each step builds.
   */
  details?: () => string[];
  choices?: () => Choice[];
  /** For the tables, which have no arrows: what it points at, in words. */
  leadsTo?: string;
  /** A click takes the first choice at once. */
  direct?: boolean;
}

export interface Pointer {
  /** The key or alias of the row meant. Failing that, the arrow goes to the row with `address`. */
  key?: string;
  address?: Address;
  /** Ends just after the row. */
  pastEnd?: boolean;
  style?: 'dangling' | 'link';
}

/** Rows that touch, such as a frame or a chunk. The first is usually its heading. */
export interface Block {
  rows: Row[];
  /** Among boxes, blocks of one type form lists and trees. It defaults to the heading's label. */
  type?: string;
}

export interface Section {
  title: string;
  subtitle?: string;
  blocks: Block[];
  /** Shown when there are no blocks. */
  empty?: string;
}

/**
 * Sections, one below the other. Columns stand side by side while there is room. Among boxes, the
 * blocks of the last column are the objects, and the rest are the roots.
 */
export type Column = Section[];

/** A row or cell, and where it lies. */
export interface Placed extends Box {
  row: Row;
  /** The index of its column, or among boxes, of its block. */
  group: number;
  /** For a cell: the row that it is in. */
  parent?: Placed;
}

/** A pointer and what it means. `extent` has all the rows meant, `to` being the first. */
export interface Arrow {
  from: Placed;
  to: Placed;
  extent: Placed[];
  pointer: Pointer;
}

/** A strip kept free of text, across which the lines that run along it are spread. */
export interface Gutter {
  from: number;
  to: number;
}

/** From `start`, the x, y, x, y… to go to in turn. A gutter stands for a lane in it. */
export interface Route {
  arrow: Arrow;
  start: Point;
  moves: (number | Gutter)[];
  /** Lower ranks get the lanes nearer a gutter's `from`. */
  rank: number;
}
