// A bin as its name and a chain of chunks. A doubly linked one has both links, and ends at the bin again.
/** @import { Bin } from '../../types/heap.js' */
/** @import { Subject } from '../../types/heap-view.js' */
/** @import { Sheet } from './sheet.js' */
import { binTitle, dataOf } from '../../model/chunks.js';
import { counted, grouped } from '../../ui/wording.js';
import { fit, wrap } from '../text.js';
import { centred, LINE, MARGIN, rect, TEXT, text, widthOf } from './sheet.js';
import { binKey } from './subject.js';

const HEIGHT = 22;
const ROW = HEIGHT + 6;
const LINK = 16;

const ORDERS = {
  tcache: 'malloc takes the newest, at the left',
  fastbin: 'malloc takes the newest, at the left',
  unsorted: 'malloc looks at the oldest first, at the right',
  small: 'malloc takes the oldest, at the right',
  large: 'In order of size, the largest at the left',
};

/** @param {Bin} bin */
const isDouble = ({ kind }) => kind !== 'tcache' && kind !== 'fastbin';

/** @param {Bin} bin */
export const tally = ({ count, capacity }) => (capacity ? `${count}/${capacity}` : grouped(count));

/** @param {Bin} bin */
export const headWidth = (bin) => widthOf(`${binTitle(bin)} ${tally(bin)}`) + 10;

/**
 * Returns the y below it. It keeps to one line, unless that would hide a marked chunk or the reader opens it.
 * @param {Sheet} sheet @param {Subject} subject @param {Bin} bin @param {number} y @param {number} room @param {number} indent
 */
export function drawBin(sheet, subject, bin, y, room, indent) {
  const { sight, marked, main, mainBins, colour, short, word } = subject;
  const key = binKey(bin);
  const isMain = mainBins.includes(bin);
  const head = { x: MARGIN, y, width: Math.min(indent, room - 90), height: HEIGHT };
  const title = fit(binTitle(bin), head.width - widthOf(tally(bin)) - 14, TEXT);
  sheet.node(key, head, [
    rect(head, { fill: isMain ? 'changed' : 'wash', radius: 4 }),
    text(title, head.x + 4, y + HEIGHT / 2, isMain ? { colour } : {}),
    text(tally(bin), head.x + head.width - 4, y + HEIGHT / 2, { align: 'right', colour: 'faint' }),
  ]);
  sheet.item(key, head, {
    interest: bin === mainBins[0] ? 2 : Number(isMain),
    describe: () => [`${binTitle(bin)}: ${counted(bin.count, 'chunk')}`, ORDERS[bin.kind]],
  });

  const labels = bin.chunks.map((address) => short(dataOf(address, word)));
  const width = Math.max(44, ...labels.map((label) => widthOf(label) + 8));
  const start = head.x + head.width;
  const across = Math.max(1, Math.floor((room - head.width) / (width + LINK)));
  const slots = bin.count + Number(isDouble(bin));
  const isOpen = sight.toggled.has(key);
  const needed = main ? bin.chunks.indexOf(main.address) + 1 : 0;
  const most = isOpen || slots <= across ? Infinity : Math.max(across - 1, needed);
  const shown = bin.chunks.slice(0, most);
  const rest = bin.count - shown.length;
  /** The place of the chain's nth link, with the arrows that lead to it. @param {number} n */
  const slot = (n) => {
    const x = start + (n % across) * (width + LINK) + LINK;
    const top = y + Math.floor(n / across) * ROW;
    const middle = top + HEIGHT / 2;
    const shift = isDouble(bin) ? 5 : 0;
    sheet.arrow(`${key}:${n}`, [x - LINK + 1, middle - shift, x, middle - shift], 'link');
    if (shift)
      sheet.arrow(`${key}:${n}:back`, [x - 1, middle + shift, x - LINK, middle + shift], 'faint');
    return { x, y: top, width, height: HEIGHT };
  };
  shown.forEach((address, n) => {
    const box = slot(n);
    const stroke = marked.has(address) ? colour : undefined;
    const shapes = [
      rect(box, { fill: 'free', stroke, lineWidth: 2, radius: 4 }),
      centred(labels[n], box, HEIGHT / 2),
    ];
    sheet.node(`label:${address}`, box, shapes, `chunk:${address}`);
    sheet.item(`${key}:${n}@${address}`, box, {
      interest: address === main?.address ? 2 : Number(marked.has(address)),
      describe: () => [`The chunk at ${dataOf(address, word)}`, `Number ${n + 1} in the bin`],
    });
  });
  const end = rest > 0 ? `+${grouped(rest)}` : isDouble(bin) && bin.count > 0 ? 'bin' : '';
  if (end) {
    const box = slot(shown.length);
    const shapes = [
      rect(box, { fill: rest > 0 ? 'freeWash' : 'wash', radius: 4 }),
      centred(end, box, HEIGHT / 2, { colour: 'faint' }),
    ];
    sheet.node(`${key}:end`, box, shapes);
    if (shown.length < bin.chunks.length)
      sheet.item(`${key}:end`, box, {
        direct: true,
        describe: () => [counted(rest, 'more chunk')],
        choices: () => [{ label: 'Unfold', action: { kind: 'toggle', key } }],
      });
  } else if (bin.count === 0) {
    const box = { x: start + 8, y, width, height: HEIGHT };
    sheet.node(`${key}:empty`, box, [text('empty', box.x, y + HEIGHT / 2, { colour: 'faint' })]);
  }
  const below = y + Math.max(1, Math.ceil((shown.length + (end ? 1 : 0)) / across)) * ROW;
  return bin.damage ? drawDamage(sheet, bin.damage, below, room) : below;
}

/** Returns the y below it. @param {Sheet} sheet @param {string} message @param {number} y @param {number} width */
export function drawDamage(sheet, message, y, width) {
  const lines = wrap(`Damaged. ${message}`, width, TEXT);
  const box = { x: MARGIN, y, width, height: lines.length * LINE };
  const shapes = lines.map((line, i) => text(line, MARGIN, y + 7 + i * LINE, { colour: 'danger' }));
  sheet.node(`damage:${message}`, box, shapes);
  return y + box.height + 6;
}
