// An object, a container's elements or a whole structure as a figure.
/** @import { Entity, Structure } from '../../types/model.js' */
/** @import { Figure } from '../../types/values.js' */
/** @import { Plan } from './plan.js' */
import { fieldsOf, isGhost } from '../../model/entities.js';
import { grouped } from '../../ui/wording.js';
import { card } from './card.js';
import { cellOf, isOneCell } from './cells.js';
import { chain, inLines } from './list.js';
import { cut, LABEL, most, PAD, ROW, stacked, stepped, widthOf } from './measures.js';
import { fillOf, legendOf } from './nodes.js';
import { cellsFigure, elementRows, fieldRows } from './rows.js';
import { portsOf } from './sheet.js';
import { strip } from './strip.js';
import { tree, treeNote } from './tree.js';

const LONGEST_TYPE = 36;
const CARD_GAP = 40;

/** @param {Entity} entity */
function titleOf({ type, parts, object, length, library, shape }) {
  if (object && shape === 'sequence' && !library) return type.replace('[]', `[${length}]`);
  const bases = parts.filter(({ role }) => role === 'base').map((base) => base.type);
  return cut(bases.length > 0 ? `${type} : ${bases.join(', ')}` : type, LONGEST_TYPE);
}

/** @param {Entity} entity */
function noteOf({ state, library, length, capacity, value }) {
  if (state === 'leaked' || state === 'garbage') return state;
  if (value?.region === 'read-only') return 'read-only';
  if (!library || length === undefined) return '';
  return capacity === undefined ? grouped(length) : `${grouped(length)} of ${grouped(capacity)}`;
}

/** Faint text over a figure. @param {string} id @param {string} text @param {boolean} [isBold] @returns {Figure} */
export const caption = (id, text, isBold) => ({
  width: widthOf(text),
  height: LABEL,
  draw(sheet, x, y) {
    sheet.begin(id, { x, y, width: widthOf(text), height: LABEL - 2 });
    sheet.text(text, x, y + LABEL / 2 - 1, 'faint', { bold: isBold });
  },
});

/** Cells under a caption. @param {Entity} entity @param {Figure & {inset: number}} cells @returns {Figure} */
function captioned(entity, cells) {
  const [title, note] = [titleOf(entity), noteOf(entity)];
  const titleWidth = widthOf(`${title}  ${note}`);
  return {
    width: Math.max(titleWidth, cells.width),
    height: LABEL + cells.height,
    draw(sheet, x, y) {
      const box = { x, y, width: Math.max(titleWidth, cells.width), height: LABEL + cells.height };
      const isChanged = sheet.plan.diff.changed.has(entity.id);
      sheet.begin(entity.id, box, entity.formerId);
      if (isChanged)
        sheet.rect(
          { x: x - 2, y, width: titleWidth + 4, height: LABEL },
          { fill: 'changed', radius: 3 },
        );
      sheet.text(title, x, y + LABEL / 2, 'faint');
      sheet.text(
        note,
        x + titleWidth,
        y + LABEL / 2,
        entity.state === 'leaked' ? 'danger' : 'faint',
        { align: 'right' },
      );
      sheet.entityItem(entity, { x, y, width: titleWidth, height: LABEL });
      sheet.anchor(
        entity,
        portsOf({ x, y: y + LABEL + cells.inset, width: cells.width, height: ROW }, ['left']),
      );
      cells.draw(sheet, x, y + LABEL);
    },
  };
}

/** @param {Entity} ghost @param {number} [height] @returns {Figure} */
function ghostFigure(ghost, height = 2 * ROW) {
  const title = cut(ghost.name || ghost.type, LONGEST_TYPE);
  const word = ghost.state === 'freed' ? 'freed' : 'gone';
  const width = stepped(Math.max(100, widthOf(title) + 2 * PAD), 20);
  return {
    width,
    height,
    draw(sheet, x, y) {
      const box = { x, y, width, height };
      const middle = y + height / 2;
      sheet.begin(ghost.id, box);
      sheet.rect(box, { fill: 'free', stroke: 'link', dashed: true });
      sheet.text(title, x + width / 2, middle - 8, 'ink', { align: 'center' });
      sheet.text(word, x + width / 2, middle + (title ? 8 : 0), 'ink', {
        align: 'center',
        bold: true,
      });
      sheet.entityItem(ghost, box);
      sheet.anchor(ghost, [
        ...portsOf({ ...box, height: ROW }, ['left']),
        ...portsOf(box, ['top', 'bottom']),
      ]);
    },
  };
}

/** @param {Plan} plan @param {Entity} entity @param {number} room */
function cardOf(plan, entity, room) {
  const heading = {
    id: entity.id,
    text: titleOf(entity),
    note: noteOf(entity),
    fill: fillOf(entity),
    ink: /** @type {const} */ ('ink'),
    entity,
  };
  const place = { depth: 0, room };
  if (entity.shape === 'record' && fieldsOf(entity).length === 0) return card(heading, []);
  if (isOneCell(plan, entity))
    return card(heading, [{ key: entity.id, label: '', depth: 0, cell: cellOf(plan, entity) }], 60);
  return card(heading, (entity.shape === 'record' ? fieldRows : elementRows)(plan, entity, place));
}

/** An object, or the elements of a container. @param {Plan} plan @param {Entity} entity @param {number} room @returns {Figure} */
export function objectFigure(plan, entity, room) {
  if (isGhost(entity)) return ghostFigure(entity);
  const isIndexedString =
    entity.shape === 'scalar' && entity.isString && plan.indices.indexed.has(entity);
  const cells = isIndexedString
    ? strip(plan, entity, room)
    : !isOneCell(plan, entity) && cellsFigure(plan, entity, room);
  return cells ? captioned(entity, cells) : cardOf(plan, entity, room);
}

/** A short list, with a row for each field. @param {Plan} plan @param {Structure} list @param {number} room @param {Entity[]} ghosts @returns {Figure} */
function cardList(plan, { nodes }, room, ghosts) {
  const entities = [...ghosts, ...nodes.map(({ entity }) => entity)];
  const cards = entities.map((entity) =>
    isGhost(entity) ? undefined : cardOf(plan, entity, room),
  );
  const height = most(cards.map((each) => each?.height ?? 2 * ROW));
  const placed = inLines(
    cards.map((each, i) => each ?? ghostFigure(entities[i], height)),
    { room, gap: CARD_GAP, between: CARD_GAP },
  );
  return {
    width: most(placed.map(({ x, width }) => x + width)),
    height: most(placed.map((each) => each.y + each.height)) + ROW / 2,
    draw(sheet, left, top) {
      for (const { figure, x, y } of placed) figure.draw(sheet, left + x, top + y);
    },
  };
}

/** @param {Plan} plan @param {Structure} structure @param {number} room @param {Entity[]} ghosts freed nodes that were a list's first @returns {Figure} */
export function structureFigure(plan, structure, room, ghosts) {
  if (plan.hasCards(structure)) return cardList(plan, structure, room, ghosts);
  const { entity } = structure.root;
  const isTree = structure.kind === 'tree';
  const legend = [legendOf(entity) + (isTree ? treeNote(structure) : ''), noteOf(entity)]
    .filter(Boolean)
    .join('  ');
  if (isTree && !plan.trees.has(structure)) plan.trees.set(structure, tree(plan, structure));
  const shape = plan.trees.get(structure) ?? chain(plan, structure, room, { ghosts });
  const first = plan.model.structures.find(
    ({ root }) => root.entity.type === entity.type && !plan.inPlace.has(root.entity),
  );
  const hasLegend = first === structure || entity.state !== 'live';
  return hasLegend ? stacked([caption(`${entity.id}/legend`, legend), shape], 4) : shape;
}
