// The parts of the Values view. This is internal.
import type { Sheet } from '../views/values/sheet.js';
import type { Entity } from './model.js';
import type { Colour, Point } from './scene.js';

/** Something measured, which can be drawn anywhere. */
export interface Figure {
  width: number;
  height: number;
  draw(sheet: Sheet, x: number, y: number): void;
}

/** What gives way when a picture would not fit: nothing, a recursion's outer calls, or all that can. */
export type Squeeze = 'none' | 'recursion' | 'all';

/** How a pointer to something in the model is shown. */
export type Manner =
  /** A routed arrow. */
  | 'arrow'
  /** A short arrow to a target that lies in its own row. */
  | 'hung'
  /** An edge of a list or a tree. */
  | 'structure'
  /** Its name stands at the target, and its own cell names the target. */
  | 'tag'
  /** Its cell names the target. */
  | 'words'
  /** Its cell holds the target's value, which is drawn nowhere else. */
  | 'absorbed';

/** One value as text. */
export interface Cell {
  entity: Entity;
  text: string;
  ink: Colour;
  /** An arrow starts here. */
  hasDot?: boolean;
}

/** Elements from an index on: one, a run of equal ones, or some that the snapshot left out. */
export interface Slot {
  from: number;
  count: number;
}

/** One line of a card. */
export interface Row {
  key: string;
  label: string;
  depth: number;
  entity?: Entity;
  cell?: Cell;
  /** No arrow starts or ends at it, so it need not reach the card's edges. */
  mayShare?: boolean;
  /** Faint text in place of a cell. */
  note?: string;
  /** Drawn inside the card, after the label. Its first line of values is `inset` below its top. */
  body?: Figure & { inset?: number };
  /** Drawn outside the card, at the end of a short arrow. */
  hung?: Figure;
  /** Names that stand at this row. */
  marks?: string[];
  /** The row is a run of elements, or stands for some that are left out. */
  fold?: { sequence: Entity; slot: Slot };
  /** All that `body` shows, if it makes no items of its own. */
  shows?: Entity[];
}

export type Side = 'left' | 'right' | 'top' | 'bottom';

/** Where an arrow may cross an outline, and on which side of it that is. */
export interface Port extends Point {
  side: Side;
}
