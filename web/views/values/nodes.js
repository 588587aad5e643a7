// A record as one line of cells: a node of a list or a tree, or a small object in a column.
/** @import { Entity } from '../../types/model.js' */
/** @import { Box, Colour } from '../../types/scene.js' */
/** @import { Cell, Figure, Side } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
/** @import { Sheet } from './sheet.js' */
import { fieldsOf, isGhost, withParts } from '../../model/entities.js';
import { withHeld } from '../../model/holders.js';
import { shortType } from '../../model/names.js';
import { cellOf, dataOf, narrowCellOf } from './cells.js';
import { cut, PAD, ROW, stepped, sum, widthOf } from './measures.js';
import { portsOf } from './sheet.js';

export const LINK = 14;
const LONGEST_VALUE = 16;
const MOST_FIELDS = 5;
/** @type {Side[]} */
const ALL_SIDES = ['left', 'top', 'bottom', 'right'];

/** @type {Partial<Record<Entity['state'], Colour>>} */
const FILLS = { leaked: 'leaked', garbage: 'grey', freed: 'free', returned: 'free' };

/** @type {Record<string, string | undefined>} For a link that cannot be followed in the picture. */
const SIGNS = { unset: '?', wild: '!', outside: '⋯' };

/** @param {Entity} object @returns {Colour} */
export const fillOf = ({ state }) => FILLS[state] ?? 'used';

/** @param {Cell} cell @param {string} name */
const namedWidth = ({ text }, name) => widthOf(name ? `${name} ${text}` : text) + 2 * PAD;

/** @param {Sheet} sheet @param {Cell} cell @param {string} name @param {Box} box */
function drawNamedCell(sheet, cell, name, box) {
  sheet.cell(cell, box);
  sheet.text(name, box.x + PAD, box.y + ROW / 2, 'faint');
  sheet.text(cell.text, box.x + box.width - PAD, box.y + ROW / 2, cell.ink, { align: 'right' });
}

/** A record's fields side by side, each after its name. @param {Plan} plan @param {Entity} record @returns {Figure} */
export function fieldLine(plan, record) {
  const cells = fieldsOf(record).map((field) => cellOf(plan, field));
  const names = cells.map(({ entity }) => (record.library ? '' : entity.name));
  const widths = cells.map((cell, i) => stepped(namedWidth(cell, names[i])));
  return {
    width: sum(widths),
    height: ROW,
    draw(sheet, left, y) {
      cells.forEach((cell, i) => {
        drawNamedCell(sheet, cell, names[i], {
          x: left + sum(widths.slice(0, i)),
          y,
          width: widths[i],
          height: ROW,
        });
      });
    },
  };
}

/** The cells of a node's data. Past a few, the card tells the rest. @param {Plan} plan @param {Entity} node @param {boolean} [withLinks] @returns {Cell[]} */
function dataCells(plan, node, withLinks) {
  if (node.shape !== 'record') return [cellOf(plan, node)];
  const data = withLinks ? fieldsOf(node) : dataOf(node);
  const cells = data.map((field) => (data.length === 1 ? narrowCellOf : cellOf)(plan, field));
  return cells
    .slice(0, MOST_FIELDS)
    .map((cell) => ({ ...cell, text: cut(cell.text, LONGEST_VALUE) }));
}

/** The names of the cells in a structure's nodes. @param {Entity} node */
export function legendOf(node) {
  const names = dataOf(node)
    .slice(0, MOST_FIELDS)
    .map(({ name }) => name);
  return cut(names.length > 0 ? `${shortType(node)}: ${names.join(', ')}` : shortType(node), 60);
}

/** A link's narrow cell: a dot, a slash for NULL, or a question mark. @param {Sheet} sheet @param {Entity} link @param {Box} box */
function drawLink(sheet, link, box) {
  const { x, y, width, height } = box;
  const { state } = link.pointer ?? {};
  sheet.cell(cellOf(sheet.plan, link), box);
  if (state === 'null')
    sheet.stroke(
      [
        { x: x + 3, y: y + height - 4 },
        { x: x + width - 3, y: y + 4 },
      ],
      'faint',
    );
  else if (!sheet.plan.startsArrow(link))
    sheet.text(
      SIGNS[state ?? 'null'] ?? '⋯',
      x + width / 2,
      y + height / 2,
      state === 'wild' ? 'danger' : 'faint',
      { align: 'center' },
    );
}

/** @param {Sheet} sheet @param {Entity} pointer @param {Box} box @param {Side[]} sides */
function startArrow(sheet, pointer, box, sides) {
  if (!pointer.pointer?.to || sheet.plan.mannerOf(pointer) !== 'arrow') return;
  sheet.arrow(
    pointer,
    { x: box.x + box.width / 2, y: box.y + box.height / 2 },
    portsOf(box, sides),
  );
}

/**
 * @param {Plan} plan
 * @param {Entity} node
 * @param {object} options
 * @param {boolean} [options.isNamed] with its type, and each field's name
 * @param {string} [options.label] in a first cell, such as the letter that leads to it in a trie
 * @param {Entity} [options.before] a link to give a cell at the left
 * @param {Entity} [options.after] and at the right
 * @param {number} [options.radius]
 * @param {Side[]} [options.sides] those that no neighbour's arrow takes
 * @returns {Figure}
 */
export function smallNode(
  plan,
  node,
  { isNamed, label = '', before, after, radius, sides = ALL_SIDES },
) {
  const cells = dataCells(plan, node, isNamed);
  const isRecord = node.shape === 'record';
  const title = isNamed && isRecord ? cut(shortType(node), 20) : label;
  const names = cells.map(({ entity }) => (isNamed && isRecord ? entity.name : ''));
  const widths = cells.map((cell, i) =>
    Math.max(
      cells.length > 1 ? 20 : 30,
      stepped(namedWidth(cell, names[i]) - (names[i] ? 0 : 4), 5),
    ),
  );
  const titleWidth = title || cells.length === 0 ? Math.max(ROW, widthOf(title) + 2 * PAD) : 0;
  const hidden =
    isRecord && !isNamed
      ? withHeld(node).filter((part) => part.isLink && part !== before && part !== after)
      : [];
  // A link that has no arrow, and is not null, must not pass for a missing child.
  const doubt = hidden.map(({ pointer }) => SIGNS[pointer?.state ?? 'null']).find(Boolean);
  const start = (before ? LINK : 0) + titleWidth;
  const width = start + sum(widths) + (after || doubt ? LINK : 0);
  return {
    width,
    height: ROW,
    draw(sheet, x, y) {
      const whole = { x, y, width, height: ROW };
      const part = (/** @type {number} */ left, /** @type {number} */ across) => ({
        x: x + left,
        y,
        width: across,
        height: ROW,
      });
      const fill = fillOf(node);
      sheet.begin(node.id, whole, node.formerId);
      sheet.spots.set(node, whole);
      sheet.anchor(node, portsOf(whole, sides));
      sheet.rect(whole, { fill, radius });
      sheet.text(title, x + start - titleWidth / 2, y + ROW / 2, 'ink', {
        align: 'center',
        bold: Boolean(label),
      });
      cells.forEach((cell, i) => {
        const box = part(start + sum(widths.slice(0, i)), widths[i]);
        if (names[i]) drawNamedCell(sheet, cell, names[i], box);
        else
          sheet.centredCell(cell, box, {
            fill: i === 0 && !label ? fill : 'paper',
            radius: box.width === width ? radius : 0,
          });
        for (const pointer of withParts(cell.entity))
          startArrow(sheet, pointer, { ...box, width: cell.text ? 8 : box.width }, [
            'bottom',
            'top',
          ]);
      });
      if (before) drawLink(sheet, before, part(0, LINK));
      if (before)
        startArrow(
          sheet,
          before,
          part(0, LINK),
          sides.filter((side) => side !== 'right'),
        );
      if (after) drawLink(sheet, after, part(width - LINK, LINK));
      if (after) startArrow(sheet, after, part(width - LINK, LINK), ['right', 'bottom', 'top']);
      if (doubt && !after)
        sheet.text(doubt, x + width - LINK / 2, y + ROW / 2, 'faint', { align: 'center' });
      for (const link of hidden)
        if (link.pointer?.to && plan.mannerOf(link) === 'arrow')
          sheet.arrow(link, undefined, portsOf(whole, ['left', 'right', 'bottom', 'top']));
      sheet.outline(whole, 'faint', { lineWidth: 0.75, radius });
      if (!isRecord) return;
      const drawn = new Set(
        [...cells.map(({ entity }) => entity), before, after].flatMap((each) =>
          each ? withParts(each) : [],
        ),
      );
      const rest = withHeld(node).filter((each) => !drawn.has(each));
      sheet.entityItem(node, whole, rest);
      if (rest.some(({ id }) => plan.diff.changed.has(id)) && !isGhost(node))
        sheet.outline(whole, 'accent', { lineWidth: 1.5, radius });
    },
  };
}
