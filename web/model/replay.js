// The heap as it was after each of the allocator's decisions.
//
// Nothing is recorded for this. The decisions of a step are carried out again on a copy of the heap
// of the step before. If that does not end in the real heap, because decisions were left out or the
// heap is damaged, none of it is believed.
/** @import { Bin, BinKind, Decision, Heap } from '../types/heap.js' */
/** @import { Piece, Pieces } from '../types/heap-view.js' */
/** @import { Snapshot } from '../types/snapshot.js' */
import { hex } from '../ui/wording.js';
import { binOf, dataOf, decisionsIn, isInUse } from './chunks.js';

const KINDS = ['tcache', 'fastbin', 'unsorted', 'small', 'large'];
const ARENA_SPAN = 2 ** 26;

/** @param {Piece} chunk */
const endOf = ({ address, size }) => Number(address) + size;

/** @param {Bin} a @param {Bin} b */
export const binOrder = (a, b) =>
  KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.index - b.index;

class Replay {
  #real;
  #thread;

  /** @param {Snapshot} previous @param {Heap} real */
  constructor({ heap, thread }, real) {
    /** @type {Pieces} Its parts are replaced and never changed, so that moments can share them. */
    this.heap = { ...heap };
    this.#real = real;
    this.#thread = thread;
  }

  /** @param {string} address */
  #at(address) {
    return this.heap.chunks.find((chunk) => chunk.address === address);
  }

  /** @param {string} address */
  #arenaOf(address) {
    const span = (/** @type {string} */ each) => Math.floor(Number(each) / ARENA_SPAN);
    return this.#real.chunks.find((each) => each.arena && span(each.address) === span(address))
      ?.arena;
  }

  /** @param {Bin} wanted @param {string} address a chunk's @param {Bin[]} bins */
  #find({ kind, index }, address, bins = this.heap.bins) {
    return bins.find(
      (bin) =>
        bin.kind === kind &&
        bin.index === index &&
        (kind === 'tcache'
          ? (bin.thread ?? this.#thread) === this.#thread
          : (bin.arena ?? 0) === (this.#arenaOf(address) ?? 0)),
    );
  }

  /** @param {Bin} old @param {string[]} chunks @param {number} gain */
  #refill(old, chunks, gain) {
    const bins = [
      ...this.heap.bins.filter((bin) => bin !== old),
      { ...old, chunks, count: old.count + gain },
    ];
    this.heap.bins = bins.filter(({ count }) => count > 0).sort(binOrder);
  }

  /** A long bin lists only its front, so a chunk may leave one that does not list it. @param {string} address */
  #unlist(address, kind = this.#at(address)?.state, size = this.#at(address)?.size ?? 0) {
    const { bins } = this.heap;
    const couldHold = (/** @type {Bin} */ bin) =>
      bin.kind === kind &&
      bin.count > bin.chunks.length &&
      size >= (bin.size ?? 0) &&
      size <= (bin.maxSize ?? bin.size ?? size);
    const bin = bins.find(({ chunks }) => chunks.includes(address)) ?? bins.find(couldHold);
    if (!bin) return;
    const position = bin.chunks.indexOf(address);
    const rest = bin.chunks.filter((_, i) => i !== position);
    this.#refill(bin, rest, -1);
  }

  /** @param {string} address @param {{bin: BinKind, index: number, size: number}} where */
  #list(address, where) {
    const { size } = where;
    this.#place(address, size, where.bin);
    const blank = binOf(where);
    const bin = this.#find(blank, address) ?? {
      ...this.#find(blank, address, this.#real.bins),
      ...blank,
    };
    const chunks = [...bin.chunks];
    // A large bin is in falling order of size, and a chunk goes second among its equals.
    const sizes = bin.kind === 'large' ? chunks.map((each) => this.#at(each)?.size ?? 0) : [];
    const position = sizes.filter((each) => each > size).length + Number(sizes.includes(size));
    if (position < chunks.length || chunks.length === bin.count)
      chunks.splice(position, 0, address);
    this.#refill(bin, chunks, 1);
  }

  /** Makes a chunk, in place of all that it covers. @param {string} address @param {number} size @param {Piece['state']} state */
  #place(address, size, state) {
    const old = this.#at(address);
    const kept = old && isInUse(old) && isInUse({ state }) ? old : {};
    const arena = state === 'mmap' ? undefined : this.#arenaOf(address);
    const made = { ...kept, address, data: dataOf(address), size, state, arena };
    const others = this.heap.chunks.filter(
      (each) => endOf(each) <= Number(address) || Number(each.address) >= endOf(made),
    );
    const isMapped = (/** @type {Piece} */ each) => Number(each.state === 'mmap');
    this.heap.chunks = [...others, made].sort(
      (a, b) => isMapped(a) - isMapped(b) || Number(a.address) - Number(b.address),
    );
  }

  /** @param {string} address @param {Piece['state']} state @param {number} end */
  #placeUpTo(address, end, state) {
    this.#place(address, end - Number(address), state);
  }

  /** @param {string} address */
  #drop(address) {
    this.heap.chunks = this.heap.chunks.filter((chunk) => chunk.address !== address);
  }

  /** @param {Decision} decision */
  apply(decision) {
    const [first, second] = decision.chunks;
    const size = 'size' in decision ? decision.size : 0;
    const old = this.#at(first);
    const top = this.heap.chunks.find(
      ({ state, arena }) => state === 'top' && arena === (first && this.#arenaOf(first)),
    );
    switch (decision.kind) {
      case 'read-header':
        if (!old && this.heap.omitted) this.#place(first, size, 'used');
        break;
      case 'take':
        this.#unlist(first, decision.bin, size);
        this.#place(first, size, decision.reason === 'exact' ? 'used' : 'held');
        break;
      case 'refill':
        this.#unlist(first, decision.bin, size);
        this.#list(first, { ...decision, bin: 'tcache' });
        break;
      case 'sort':
        this.#unlist(first, 'unsorted', size);
        this.#list(first, decision);
        break;
      case 'put':
        this.#list(first, decision);
        break;
      case 'split':
        this.#place(first, size, 'used');
        this.#list(second, { bin: 'unsorted', index: 1, size: decision.rest });
        break;
      case 'cut-top':
        this.#place(first, size, 'used');
        this.#place(second, decision.rest, 'top');
        break;
      case 'keep-whole':
        this.#place(first, size, 'used');
        break;
      case 'merge':
        if (decision.with !== 'top') this.#unlist(decision.with === 'next' ? second : first);
        this.#place(first, size, decision.with === 'top' ? 'top' : 'held');
        break;
      case 'grow':
        if (decision.into === 'next') this.#unlist(second);
        this.#place(first, size, 'used');
        if (decision.into === 'top' && top) this.#placeUpTo(second, endOf(top), 'top');
        break;
      case 'cut-off':
        if (decision.end === 'back') this.#placeUpTo(second, Number(first), 'used');
        else if (old) this.#placeUpTo(second, endOf(old), 'used');
        this.#place(first, size, 'held');
        break;
      case 'brk':
      case 'trim': {
        const end = Number(decision.address);
        this.#placeUpTo(top?.address ?? hex(end - size), end, 'top');
        this.heap.break = decision.address;
        break;
      }
      case 'mmap':
        this.#place(first, size, 'mmap');
        break;
      case 'mremap':
        this.#drop(first);
        this.#place(second, size, 'mmap');
        break;
      case 'munmap':
        this.#drop(first);
        break;
      case 'threshold':
        this.heap.mmapThreshold = decision.threshold;
        break;
      case 'tcache-ready':
        this.heap.chunks = this.heap.chunks.map((each) =>
          each === old ? { ...each, libc: 'tcache' } : each,
        );
    }
    const { chunks, omitted } = this.heap;
    const strip = omitted ? [] : chunks.filter(({ state }) => state !== 'mmap');
    return { ...this.heap, strip, omitted: omitted && gapsIn(chunks) };
  }

  /** As far as both list them, the chunks and the bins are the real ones. */
  get isReal() {
    const [own, real] = [this.heap, this.#real];
    const isListed = (/** @type {Piece} */ chunk) => {
      const found = this.#at(chunk.address);
      return found ? found.size === chunk.size && found.state === chunk.state : own.omitted;
    };
    const isAlike = (/** @type {Bin} */ a) =>
      own.bins.some(
        (b) =>
          binOrder(a, b) === 0 &&
          a.count === b.count &&
          a.chunks.every((each, i) => each === (b.chunks[i] ?? each)),
      );
    return (
      real.chunks.every(isListed) &&
      Boolean(real.omitted || own.chunks.length <= real.chunks.length) &&
      real.bins.length === own.bins.length &&
      real.bins.every(isAlike)
    );
  }
}

/** How many chunks lie in each is not known. @param {Piece[]} chunks */
const gapsIn = (chunks) =>
  chunks.flatMap(({ address, state }, index) => {
    const before = chunks[index - 1];
    const bytes = before && before.state !== 'top' ? Number(address) - endOf(before) : 0;
    return bytes > 0 && state !== 'mmap' ? [{ index, from: 0, count: 0, bytes }] : [];
  });

/**
 * The heap after each decision of a step, or nothing if that cannot be known.
 * @param {Snapshot} snapshot
 * @param {Snapshot} [previous]
 * @returns {Pieces[] | undefined}
 */
export function heapsBetween(snapshot, previous) {
  if (!previous || previous.process !== snapshot.process) return undefined;
  const decisions = decisionsIn(snapshot);
  // Within a line, the instruction before may have seen some of these decisions already.
  const isSeen =
    previous.step === snapshot.step &&
    JSON.stringify(decisionsIn(previous).slice(0, 3)) === JSON.stringify(decisions.slice(0, 3));
  if (isSeen || decisions.some(({ kind }) => kind === 'omitted')) return undefined;
  const replay = new Replay(previous, snapshot.heap);
  const heaps = decisions.map((decision) => replay.apply(decision));
  return replay.isReal ? heaps : undefined;
}
