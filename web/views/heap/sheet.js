// Collects the heap view's nodes, arrows and items.
/** @import { Box, Colour, Item, RectShape, SceneEdge, SceneNode, Shape, TextShape } from '../../types/scene.js' */
import { fit, textWidth } from '../text.js';

export const TEXT = 12;
export const LINE = 15;
export const MARGIN = 10;

/** @param {string} text */
export const widthOf = (text) => Math.ceil(textWidth(text, TEXT));

/** @param {string} words @param {number} x @param {number} y @param {Partial<TextShape>} [style] @returns {Shape} */
export const text = (words, x, y, style) => ({
  kind: 'text',
  text: words,
  x,
  y,
  size: TEXT,
  colour: 'ink',
  ...style,
});

/** @param {string} words @param {Box} box @param {number} down @param {Partial<TextShape>} [style] */
export const centred = (words, { x, y, width }, down, style) =>
  text(fit(words, width, TEXT), x + width / 2, y + down, { align: 'center', ...style });

/** @param {Box} box @param {Partial<RectShape>} style @returns {Shape} */
export const rect = (box, style) => ({ ...box, ...style, kind: 'rect' });

export class Sheet {
  /** @type {SceneNode[]} */
  nodes = [];
  /** @type {SceneEdge[]} */
  edges = [];
  /** @type {Item[]} */
  items = [];

  /** @param {string} id @param {Box} box @param {Shape[]} shapes @param {string} [formerId] */
  node(id, box, shapes, formerId) {
    this.nodes.push({ id, formerId, ...box, draw: () => shapes });
  }

  /** @param {string} key @param {Box} box @param {Pick<Item, 'describe'> & Partial<Item>} rest */
  item(key, box, rest) {
    this.items.push({ key, ...box, interest: 0, choices: () => [], ...rest });
  }

  /** @param {string} id @param {number[]} ends x and y of the tail, and of the head @param {Colour} colour @param {Partial<SceneEdge>} [style] */
  arrow(id, [x, y, toX, toY], colour, style) {
    const points = [
      { x, y },
      { x: toX, y: toY },
    ];
    this.edges.push({ kind: 'line', id, points, colour, head: true, joins: [], ...style });
  }

  /** Returns the y below it. @param {string} title @param {string} remark @param {number} y @param {number} width */
  heading(title, remark, y, width) {
    const indent = title ? widthOf(title) + 10 : 0;
    const middle = y + LINE / 2;
    this.node(`heading:${title}`, { x: MARGIN, y, width, height: LINE }, [
      text(title, MARGIN, middle, { colour: 'faint', bold: true }),
      text(fit(remark, width - indent, TEXT), MARGIN + indent, middle, { colour: 'faint' }),
    ]);
    return y + LINE + 5;
  }
}
