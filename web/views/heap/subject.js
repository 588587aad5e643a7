// Which heap to draw, who points into it, and what in it stands out.
/** @import { Bin } from '../../types/heap.js' */
/** @import { Holder, Piece, Pieces, Subject } from '../../types/heap-view.js' */
/** @import { Model } from '../../types/model.js' */
/** @import { Sight } from '../../types/scene.js' */
import { shortAddresses } from '../../model/addresses.js';
import { binOf, callsIn, chunkAround, decisionsIn, isInUse } from '../../model/chunks.js';
import { currentCall, variablesOf, withParts } from '../../model/entities.js';
import { modelOf } from '../../model/model.js';
import { nameOf } from '../../model/names.js';
import { binOrder, heapsBetween } from '../../model/replay.js';

/** @param {Bin} bin */
export const binKey = ({ kind, index, thread, arena }) =>
  `bin:${kind}:${index}:${thread ?? ''}:${arena || ''}`;

/** @param {Piece} chunk */
export const idsIn = ({ address, id, object }) =>
  [`chunk:${address}`, id ?? [], object ?? []].flat();

/** The running call's come first. @param {Model} model @param {Pieces} heap @param {Set<string>} changed @param {Subject['short']} short */
function holdersIn(model, { chunks }, changed, short) {
  const running = currentCall(model);
  const variables = variablesOf(model).filter(({ role }) => role !== 'machine');
  const isNear = (/** @type {Holder['entity']} */ { top }) => !top.call || top.call === running;
  return variables
    .flatMap((variable) => withParts(variable))
    .flatMap((entity) => {
      const { id, pointer, value, parent } = entity;
      if (value?.unset || chunkAround(chunks, value?.address)) return [];
      const target = (value?.target ?? value?.container?.target)?.address;
      // One past the end is still the block's, though the next chunk's header may lie there.
      const chunk =
        chunks.find(({ owner }) => owner === id) ??
        chunks.find(({ data, size }) => {
          const offset = Number(target) - Number(data);
          return offset >= 0 && offset < size;
        });
      const isDangling = pointer?.state === 'dangling';
      const isIdle = pointer?.state === 'null' || value?.target?.dangling === 'freed';
      if (!chunk && !(isIdle && isNear(entity) && (!parent || changed.has(id)))) return [];
      const place = target ?? chunk?.data;
      const text = place ? short(place) : model.language.nothing;
      const name = nameOf(model, entity);
      return [{ entity, name, value: text, chunk, isDangling, isChanged: changed.has(id) }];
    })
    .sort((a, b) => Number(isNear(b.entity)) - Number(isNear(a.entity)));
}

/** @param {Sight} sight */
function stepIn({ snapshot, previous, diff }) {
  const { heap } = snapshot;
  const before = previous?.process === snapshot.process ? previous.heap : undefined;
  const earlier = new Map(before?.chunks.map((chunk) => [chunk.address, chunk]));
  const changed = heap.chunks.filter((chunk) => {
    const old = earlier.get(chunk.address);
    if (diff.touched.has(chunk.id ?? '') || diff.lost.some(({ id }) => id === chunk.id))
      return true;
    if (!old) return before && !before.omitted;
    return old.state !== chunk.state || old.size !== chunk.size || old.id !== chunk.id;
  });
  const calls = callsIn(snapshot);
  const call = calls.filter(({ libc }) => !libc).at(-1) ?? calls.at(-1);
  const pointer = call?.function === 'free' ? call.arguments[0] : call?.result;
  const main =
    chunkAround(heap.chunks, pointer) ?? changed.find(({ state }) => state !== 'top') ?? changed[0];
  const marked = new Set([...changed, main ?? []].flat().map(({ address }) => address));
  const taken = call?.decisions.filter((each) => each.kind === 'take').at(-1);
  const named =
    taken?.kind === 'take' &&
    taken.chunks[0] === main?.address &&
    main &&
    isInUse(main) &&
    taken.reason !== 'to-merge'
      ? binOf(taken)
      : undefined;
  return { heap, before, main, marked, named };
}

/** @param {Sight} sight @param {number} index */
function decisionIn({ snapshot, previous }, index) {
  const decisions = decisionsIn(snapshot);
  const decision = decisions[index];
  const heaps = heapsBetween(snapshot, previous);
  const isLast = index === decisions.length - 1;
  /** @type {Pieces} */
  const heap = heaps && !isLast ? heaps[index] : snapshot.heap;
  const isBreak = decision.kind === 'brk' || decision.kind === 'no-larger-bin';
  // A later heap may have something else at the decision's addresses.
  const chunks = (heaps || isLast ? decision.chunks : [])
    .map((address) => chunkAround(heap.chunks, address))
    .concat(isBreak ? heap.chunks.find(({ state }) => state === 'top') : [])
    .flatMap((chunk) => chunk ?? []);
  const isFull = decision.kind === 'skip-tcache' && decision.reason === 'full';
  const full = heap.bins.find(
    (bin) => isFull && bin.kind === 'tcache' && bin.size === decision.size,
  );
  return {
    heap,
    before: heaps && (heaps[index - 1] ?? previous?.heap),
    main: chunks[0],
    marked: new Set(chunks.map(({ address }) => address)),
    named: 'bin' in decision && decision.kind !== 'refill' ? binOf(decision) : full,
    when: heaps || isLast ? `after decision ${index + 1}` : 'at the end of the line',
  };
}

/** @param {Sight} sight @param {string} [selection] @returns {Subject} */
export function subjectOf(sight, selection = '') {
  const { snapshot, previous, decision, diff } = sight;
  const isWalking = decision !== undefined && decision < decisionsIn(snapshot).length;
  /** @type {Pick<Subject, 'heap' | 'before' | 'main' | 'marked' | 'when'> & {named?: Bin}} */
  const moment = isWalking ? decisionIn(sight, decision) : stepIn(sight);
  const { heap, before, main, named } = moment;
  const short = shortAddresses(snapshot);
  // Until the call returns, the variables are as they were.
  const isMidway = heap !== snapshot.heap;
  const model = isMidway && previous ? modelOf(previous) : sight.model;
  const changed = new Set(isWalking ? [] : [...diff.changed, ...diff.dangled.map(({ id }) => id)]);
  const holders = holdersIn(model, heap, changed, short);

  const holding = (/** @type {Pieces | undefined} */ pieces) =>
    pieces?.bins.find(({ chunks }) => main && chunks.includes(main.address));
  const bins = [...heap.bins];
  const mainBins = [holding(heap), named ?? holding(before)].flatMap((bin) => {
    if (!bin) return [];
    const found =
      bins.find((each) => binKey(each) === binKey(bin)) ??
      bins.find((each) => bin === named && binOrder(each, bin) === 0);
    if (!found) bins.push({ ...bin, count: 0, chunks: [] });
    return found ?? bins[bins.length - 1];
  });

  const selected =
    heap.chunks.find(
      (chunk) =>
        selection.endsWith(`@${chunk.address}`) ||
        idsIn(chunk).includes(model.entities.get(selection)?.top.id ?? selection),
    ) ?? holders.find(({ entity }) => entity.id === selection)?.chunk;
  const pointedAt = holders.find(({ isChanged, chunk }) => isChanged && chunk && isInUse(chunk));
  return {
    ...moment,
    sight,
    holders,
    bins: bins.sort(binOrder),
    mainBins: [...new Set(mainBins)],
    colour: isWalking ? 'chosen' : 'accent',
    opened: isMidway ? undefined : (selected ?? main ?? pointedAt?.chunk),
    word: snapshot.architecture === 'i386' ? 4 : 8,
    short,
  };
}
