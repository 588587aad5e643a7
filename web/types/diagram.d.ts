// The diagram's parts: what the widget sees of it, and the scene that lies between a snapshot and
// its picture. This is internal.
import type { View } from './inspect-commands.js';
import type { Address, Snapshot } from './snapshot.js';

export type Theme = 'light' | 'dark';

/** Memory in address order, boxes and arrows without addresses, or HTML tables. */
export type Mode = 'memory' | 'boxes' | 'tables';

export interface Range {
  address: Address;
  size: number;
}

/** What the reader asked for. The widget carries it out. */
export type Action =
  | ({ kind: 'last-write' | 'watch' | 'bytes'; name: string } & Range)
  | { kind: 'seek'; step: number }
  /** Merge these fields into the view of later snapshots, and take a new one. */
  | { kind: 'view'; view: View };

/** Everything that a picture depends on. */
export interface Picture {
  snapshot: Snapshot;
  /** What differs from this one stands out. */
  previous?: Snapshot;
  /** The view that `snapshot` was taken with. */
  view?: View;
  /** Chunks to point out, such as those of one allocator decision. */
  markedChunks?: Address[];
  watched?: Range[];
}

export interface SceneOptions {
  /** The room across, in CSS pixels. */
  width: number;
  mode?: Mode;
  /** The keys of rows whose details the reader opened or closed, against their default. */
  toggled?: ReadonlySet<string>;
}

/** A name in the palette, so that one scene serves both themes. */
export type Colour = keyof typeof import('../diagram/palette.js').PALETTES.light;

export type Pattern = 'hatch' | 'dots' | 'cross';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface RectShape extends Box {
  kind: 'rect';
  fill?: Colour;
  stroke?: Colour;
  lineWidth?: number;
  dashed?: boolean;
  pattern?: Pattern;
  radius?: number;
}

/** Always monospace, so that widths are known without a DOM. `y` is the middle of the line. */
export interface TextShape extends Point {
  kind: 'text';
  text: string;
  colour: Colour;
  size: number;
  align?: 'right' | 'center';
  bold?: boolean;
  italic?: boolean;
}

/** Straight pieces with rounded corners. */
export interface LineShape {
  kind: 'line';
  points: Point[];
  colour: Colour;
  dashed?: boolean;
  /** Ends in an arrowhead. */
  head?: boolean;
  /** Starts at a dot. */
  dot?: boolean;
  /** The keys of the items that it joins. */
  joins?: string[];
}

export type Shape = RectShape | TextShape | LineShape;

export interface Choice {
  label: string;
  action: Action | { kind: 'toggle'; key: string };
}

/** Something that the reader can point at or select. */
export interface Item extends Box {
  key: string;
  /** A title, then details with whole addresses. */
  description: string[];
  choices: Choice[];
  /** A click takes the first choice at once. */
  direct?: boolean;
  /** Changed or marked in this step, so worth scrolling to. */
  notable?: boolean;
}

export interface Scene {
  width: number;
  height: number;
  /** From back to front. */
  shapes: Shape[];
  /** In reading order. */
  items: Item[];
}

/** One line of a block, or with `cells`, a line of several short values. */
export interface Row {
  /** Unique, and the same from step to step. */
  key: string;
  label: string;
  value?: string;
  /** A word or two on its state, such as "dangling". */
  note?: string;
  style?: keyof typeof import('../diagram/row-styles.js').ROW_STYLES;
  /** How far it is nested in a struct or array. */
  depth?: number;
  /** The bytes that it stands for, where arrows to them land. */
  address?: Address;
  size?: number;
  /** Replaces the short address in the margin. */
  margin?: string;
  /** Registers that point here. */
  markers?: string[];
  changed?: boolean;
  /** Outlined: chosen by `markedChunks`, or the bytes of a finding. */
  mark?: 'chosen' | 'finding';
  /** Other names by which arrows find it, beside `key`. */
  aliases?: string[];
  pointer?: Pointer;
  cells?: Row[];
  /** Draws `cells` as a linked list. */
  chain?: boolean;
  /** Replaces the text with a bar, divided to scale. */
  bar?: { share: number; style: Row['style'] }[];
  /** For hover and the tables: lines such as the whole address. */
  details?: string[];
  choices?: Choice[];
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
}

export interface Section {
  title: string;
  subtitle?: string;
  blocks: Block[];
  /** Shown when there are no blocks. */
  empty?: string;
}

/** Sections, one below the other. Columns stand side by side while there is room. */
export type Column = Section[];
