// The Heap view: variables, the chunks that they point at, the bins, and one chunk opened.
/** @import { Bin } from '../../types/heap.js' */
/** @import { Piece, Subject } from '../../types/heap-view.js' */
/** @import { Room, Scene, Sight } from '../../types/scene.js' */
import { counted } from '../../ui/wording.js';
import { boundsOf } from '../geometry.js';
import { fit } from '../text.js';
import { drawBin, drawDamage, headWidth } from './bins.js';
import { drawOverview, partOf } from './overview.js';
import { LINE, MARGIN, rect, Sheet, TEXT, text, widthOf } from './sheet.js';
import { addHolderItem, cellsByRegion, colourOf, drawRow, wrapped } from './strip.js';
import { subjectOf } from './subject.js';
import { describe, lookOf, spelled, wordsOf } from './words.js';

const NARROWEST = 280;
// From this width on, the opened chunk stands beside the bins.
const WIDE = 720;
const OPENED = { width: 310, row: 21 };

/** Pointers that lead to no chunk. Returns the y below them. @param {Sheet} sheet @param {Subject} subject @param {number} y @param {number} room */
function drawIdle(sheet, { holders }, y, room) {
  const idle = holders.filter(({ chunk }) => !chunk);
  for (const isDangling of [true, false]) {
    const group = idle.filter((holder) => holder.isDangling === isDangling);
    if (group.length === 0) continue;
    const title = `${isDangling ? 'dangling' : group[0].value}:`;
    const place = { x: MARGIN, y, width: widthOf(title), height: LINE };
    sheet.node(title, place, [text(title, MARGIN, y + 7, { colour: 'faint' })]);
    let x = MARGIN + place.width + 4;
    for (const holder of group) {
      const name = fit(holder.name, room - 8, TEXT);
      const width = widthOf(name) + 8;
      if (x + width > MARGIN + room) [x, y] = [MARGIN, y + LINE + 2];
      const box = { x, y, width, height: LINE };
      sheet.node(holder.entity.id, box, [
        rect(box, { fill: holder.isChanged ? 'changed' : 'paper' }),
        text(name, x + 4, y + 7, { bold: true, colour: colourOf(holder) }),
      ]);
      addHolderItem(sheet, holder, box);
      x += width;
    }
    y += LINE + 5;
  }
  return y;
}

/** @param {Sheet} sheet @param {Subject} subject @param {Piece} chunk @param {number} x @param {number} y @param {number} width */
function drawOpened(sheet, subject, chunk, x, y, width) {
  const words = wordsOf(chunk, subject);
  const { row } = OPENED;
  const box = { x, y, width, height: row * (words.length + 1) };
  const title = `the chunk at ${subject.short(chunk.data)}, opened`;
  sheet.node('opened', box, [
    rect({ ...box, height: row }, { fill: lookOf(chunk)[1], stroke: 'rule' }),
    text(fit(title, width - 12, TEXT), x + 6, y + row / 2, { bold: true }),
    ...words.flatMap(({ label, value, isChanged }, i) => {
      const top = y + row * (i + 1);
      const name = fit(label, Math.max(width / 3, width - 20 - widthOf(value)), TEXT);
      const shown = fit(value, width - 18 - widthOf(name), TEXT);
      const fill = isChanged ? 'changed' : 'paper';
      return [
        rect({ x, y: top, width, height: row }, { fill, stroke: 'rule' }),
        text(name, x + 6, top + row / 2, { colour: 'faint' }),
        text(shown, x + width - 6, top + row / 2, { align: 'right' }),
      ];
    }),
  ]);
  sheet.item(`opened@${chunk.address}`, box, {
    describe: () => [describe(chunk, subject)[0], ...spelled(chunk, subject)],
  });
}

/** @param {Subject} subject @param {string} region */
function remarkOn({ heap, when }, region) {
  if (region === 'MAPPINGS') return `threshold ${counted(heap.mmapThreshold ?? 0, 'byte')}`;
  if (region !== 'HEAP') return 'a heap for other threads';
  if (heap.chunks.every(({ state }) => state === 'mmap') && !heap.omitted)
    return when ? `${when}: none yet` : 'nothing allocated yet';
  return when ?? 'chunks in address order';
}

/**
 * @param {Subject} subject
 * @param {number} width
 * @param {boolean} isRoomy variables are boxes with their values, and not just names
 * @param {Bin} [near] a bin to draw right under the row of the main chunk
 * @returns {Scene}
 */
function layOut(subject, width, isRoomy, near) {
  const { sight, heap, bins, main, opened } = subject;
  const sheet = new Sheet();
  const room = width - 2 * MARGIN;
  let y = 6;
  for (const [region, cells] of cellsByRegion(subject, room, isRoomy)) {
    y = sheet.heading(region, remarkOn(subject, region), y, room);
    const isChosen = Boolean(sight.view.chunks?.count);
    if (region === 'HEAP' && (heap.omitted || isChosen))
      y = drawOverview(sheet, heap, isChosen, y, room);
    for (const row of wrapped(cells, room)) {
      y = drawRow(sheet, subject, row, y, isRoomy);
      if (near && row.some(({ chunk }) => chunk === main))
        y = drawBin(sheet, subject, near, y, room, headWidth(near));
    }
  }
  y = drawIdle(sheet, subject, y, room);
  for (const { message } of heap.damage ?? [])
    if (!bins.some(({ damage }) => damage === message)) y = drawDamage(sheet, message, y, room);

  const isWide = width >= WIDE;
  const [top, binsRoom] = [y + 4, isWide ? room - OPENED.width - 12 : room];
  const remark = bins.length > 0 ? 'lists of free chunks, by size' : 'all empty';
  y = sheet.heading('BINS', remark, top, binsRoom);
  const indent = Math.max(...bins.map(headWidth));
  for (const bin of bins.filter((each) => each !== near))
    y = drawBin(sheet, subject, bin, y, binsRoom, binsRoom > 500 ? indent : headWidth(bin));
  if (opened && isWide)
    drawOpened(sheet, subject, opened, width - MARGIN - OPENED.width - 2, top, OPENED.width);
  else if (opened) drawOpened(sheet, subject, opened, MARGIN, y + 4, Math.min(room, 380));

  const { nodes, edges, items } = sheet;
  const bounds = boundsOf(nodes);
  return { width, height: bounds.y + bounds.height + 6, nodes, edges, items, smallestText: TEXT };
}

/** @param {Sight} sight @param {Room} room @param {string} [selection] @returns {Scene} */
export function heapScene(sight, room, selection) {
  const whole = subjectOf(sight, selection);
  const width = Math.max(NARROWEST, room.width);
  const subject = { ...whole, heap: partOf(whole), isNarrow: width < WIDE };
  // What is opened must not move the strip from under the pointer, so it has no say in the layout.
  const plain = { ...subject, opened: undefined };
  if (width >= WIDE && layOut(plain, width, true).height + 2 * OPENED.row <= room.height)
    return layOut(subject, width, true);
  const scene = layOut(subject, width, false);
  const wanted = scene.items.filter(({ interest }) => interest === 2);
  const isApart = boundsOf(wanted).height + 2 * LINE > room.height;
  return isApart && subject.main ? layOut(subject, width, false, subject.mainBins[0]) : scene;
}
