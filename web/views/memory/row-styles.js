/** @import { Row } from '../../types/rows.js' */
/** @import { Colour, Pattern } from '../../types/scene.js' */

/**
 * @typedef {object} RowStyle
 * @property {Colour} ink
 * @property {Colour} [fill]
 * @property {Colour} [stroke]
 * @property {Pattern} [pattern]
 * @property {boolean} [heading]
 * @property {boolean} [bold]
 * @property {boolean} [italic]
 * @property {boolean} [dashed]
 * @property {boolean} [small] Small print, which wraps.
 */

/** @param {RowStyle} style */
const define = (style) => style;

export const ROW_STYLES = {
  frame: define({ fill: 'frame', stroke: 'frame', ink: 'frameInk', heading: true, bold: true }),
  'dead-heading': define({ fill: 'grey', stroke: 'rule', ink: 'faint', heading: true }),
  'muted-heading': define({ fill: 'grey', stroke: 'rule', ink: 'ink', heading: true }),
  'used-heading': define({ fill: 'used', stroke: 'rule', ink: 'ink', heading: true }),
  'free-heading': define({ fill: 'free', stroke: 'rule', ink: 'ink', heading: true }),
  'leaked-heading': define({
    fill: 'leaked',
    stroke: 'danger',
    ink: 'ink',
    dashed: true,
    heading: true,
  }),
  plain: define({ fill: 'paper', stroke: 'rule', ink: 'ink' }),
  group: define({ fill: 'wash', stroke: 'rule', ink: 'ink' }),
  muted: define({ fill: 'wash', stroke: 'rule', ink: 'faint' }),
  unset: define({ fill: 'paper', stroke: 'rule', ink: 'faint', italic: true, pattern: 'dots' }),
  dead: define({ fill: 'wash', stroke: 'rule', ink: 'faint', pattern: 'hatch' }),
  free: define({ fill: 'freeWash', stroke: 'rule', ink: 'ink', pattern: 'bars' }),
  leaked: define({ fill: 'paper', stroke: 'rule', ink: 'ink', pattern: 'cross' }),
  dangling: define({ fill: 'paper', stroke: 'rule', ink: 'danger' }),
  damage: define({ fill: 'dangerWash', stroke: 'danger', ink: 'danger', small: true }),
  open: define({ fill: 'wash', stroke: 'rule', ink: 'faint', dashed: true }),
  fold: define({ fill: 'wash', stroke: 'rule', ink: 'accent' }),
  padding: define({ fill: 'wash', stroke: 'rule', ink: 'faint', small: true }),
  caption: define({ ink: 'faint', small: true }),
};

/** @param {Pick<Row, 'style'>} row */
export const styleOf = (row) => ROW_STYLES[row.style ?? 'plain'];
