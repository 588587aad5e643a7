// A sentence for each kind of decision that the allocator reports.
/** @import { BinKind, Decision } from '../types/heap.js' */
import { binName, binOf, breakName, dataOf } from '../model/chunks.js';
import { counted, grouped, hex } from '../ui/wording.js';
import { explainCheck } from './allocator-checks.js';

/** @param {number} size */
export const bytes = (size) => counted(size, 'byte');

/** @typedef {{at: (which?: number) => string}} Naming Gives the address of one of the decision's chunks. */

/** @param {{bin: BinKind, index: number, size: number}} decision */
export const binWords = (decision) =>
  (decision.bin === 'unsorted' ? 'the ' : '') + binName(binOf(decision));

/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const REJECTIONS = {
  'too-large': 'no object can be that large',
  overflow: 'the count times the size is too large to represent',
  alignment: 'that is no valid alignment',
};

const CONSOLIDATIONS = {
  'large-request': 'The request is large',
  'top-too-small': 'Asking the kernel for more memory is the last resort',
  'large-free': 'At least 64 KiB have come free in one piece',
  trim: 'The program wants memory given back',
  option: 'The rules are about to change',
};

/** @param {Extract<Decision, {kind: 'take'}> & Naming} decision */
function takeWords(decision) {
  const { reason, bin, size } = decision;
  const chunk = `the chunk at ${decision.at()}`;
  if (reason === 'to-merge') return `${capitalised(chunk)} leaves ${binWords(decision)}.`;
  if (reason === 'last-remainder')
    return `The unsorted bin holds only the rest of the last chunk to be split, at ${decision.at()}. Using it again keeps small blocks side by side.`;
  if (reason === 'best-fit')
    return `${capitalised(binWords(decision))} is kept in order of size. The smallest chunk that fits has ${bytes(size)}, at ${decision.at()}.`;
  if (reason === 'larger-bin')
    return `The next larger bin that holds anything is ${binWords(decision)}. It gives ${chunk}, of ${bytes(size)}.`;
  if (bin === 'unsorted') return `In the unsorted bin, ${chunk} is exactly the right size.`;
  const order = bin === 'small' ? 'has waited longest' : 'entered it last';
  return `${capitalised(binWords(decision))} gives ${chunk}, the one that ${order}.`;
}

/** @param {Extract<Decision, {kind: 'put'}> & Naming} decision */
function putWords(decision) {
  const start = `The chunk at ${decision.at()} goes to the front of ${binWords(decision)}.`;
  if (decision.bin === 'unsorted')
    return `${start} The next chunk's header now says that it is free, and how long it is.`;
  const written =
    decision.bin === 'tcache'
      ? 'A link and a key, which catches a second free, overwrite its first 16 bytes.'
      : 'A link overwrites its first 8 bytes.';
  return `${start} ${written} Its neighbours still see it as in use, so nothing merges with it.`;
}

/** @param {Extract<Decision, {kind: 'merge'}> & Naming} decision */
function mergeWords(decision) {
  const size = bytes(decision.size);
  if (decision.with === 'top')
    return `The top chunk comes next, so they merge. It is now at ${decision.at()}, with ${size}.`;
  return decision.with === 'previous'
    ? `The chunk before it, at ${decision.at()}, is free too. They merge into one of ${size}.`
    : `The chunk after it, at ${decision.at(1)}, is free too. They merge into one of ${size}.`;
}

/** @type {{[Kind in Decision['kind']]: (decision: Decision & Naming & {kind: Kind}) => string}} */
const SENTENCES = {
  initialise: () => 'This is the first call, so the allocator sets up its empty bins.',
  'tcache-create': ({ size }) =>
    `The thread has no tcache, its own cache of small freed chunks. The allocator first gets ${bytes(size)} for one.`,
  'tcache-ready': (decision) =>
    `The tcache is now the chunk at ${decision.at()}. On to the program's own request.`,
  round: ({ request, size }) =>
    request + 8 <= 16
      ? `The request for ${bytes(request)} gets the smallest chunk that there is: ${bytes(size)} (${hex(size)}).`
      : `${bytes(request)} and an 8-byte size field, rounded up to a multiple of 16, need a chunk of ${bytes(size)} (${hex(size)}).`,
  reject: ({ reason }) => `The request is refused at once: ${REJECTIONS[reason]}.`,
  'skip-tcache': ({ reason, size }) =>
    ({
      'no-bin': `The tcache has no bin for a chunk of ${bytes(size)}.`,
      full: `${capitalised(binName({ kind: 'tcache', size }))} is full.`,
      calloc: 'calloc does not look in the tcache, even if a chunk of this size waits there.',
    })[reason],
  miss: (decision) =>
    ({
      unsorted: 'The unsorted bin has no chunk of exactly this size.',
      large: `${capitalised(binWords(decision))} has no chunk that is big enough.`,
    })[/** @type {string} */ (decision.bin)] ?? `${capitalised(binWords(decision))} is empty.`,
  take: takeWords,
  refill: (decision) =>
    `The chunk at ${decision.at()}, in ${binWords(decision)}, has the size wanted. It moves to the tcache, the quickest place to take it from.`,
  sort: (decision) =>
    `The unsorted chunk at ${decision.at()}, of ${bytes(decision.size)}, is no exact fit, so it is filed in ${binWords(decision)}.`,
  'no-larger-bin': () => 'No bin for larger chunks holds anything, which leaves the top chunk.',
  split: (decision) =>
    `The chunk is split. Its first ${bytes(decision.size)} are handed out, and the other ${grouped(decision.rest)}, at ${decision.at(1)}, go to the unsorted bin.`,
  'keep-whole': ({ rest, size }) =>
    rest === 0
      ? 'It fits exactly.'
      : `The ${bytes(rest)} to spare are too few for a chunk, so all ${grouped(size)} are handed out.`,
  'cut-top': (decision) =>
    `${bytes(decision.size)} are cut from the front of the top chunk, at ${decision.at()}. It has ${grouped(decision.rest)} left.`,
  'top-too-small': ({ available, size }) =>
    available === 0
      ? 'There is no heap yet, and so no top chunk.'
      : `The top chunk has ${bytes(available)}: too few to give ${grouped(size)} and still be a chunk.`,
  consolidate: ({ reason }) =>
    `${CONSOLIDATIONS[reason]}, so the chunks in the fastbins are merged with their free neighbours first.`,
  mmap: (decision) =>
    `${decision.size >= decision.threshold ? `The request reaches the mmap threshold of ${bytes(decision.threshold)}` : 'The heap cannot grow'}, so it gets a mapping of its own: ${bytes(decision.size)} at ${decision.at()}.`,
  brk: ({ size, address, pad }) =>
    `The heap grows: brk moves the break up by ${bytes(size)}, to ${breakName(address)}.${pad > 0 ? ` That is about ${grouped(pad)} more than is needed, to save asking again soon.` : ''}`,
  'mmap-heap': ({ size, address }) =>
    `The heap goes on in a new mapping instead: ${bytes(size)} at ${address}.`,
  fence: (decision) =>
    `The new memory does not adjoin the old top chunk at ${decision.at()}. That is fenced off, and what is left of it is freed.`,
  refused: ({ call }) => `The kernel refuses the ${call} call.`,
  'out-of-memory': () => 'No memory is to be had, so errno becomes ENOMEM.',
  'null-pointer': () => 'The pointer is NULL, so there is nothing to do.',
  'read-header': (decision) =>
    `The size field, just before the pointer, says that the chunk at ${decision.at()} has ${bytes(decision.size)} (${hex(decision.size)}).`,
  put: putWords,
  merge: mergeWords,
  trim: ({ size, address }) =>
    `The top chunk has more than it needs, so the break moves down by ${bytes(size)}, to ${breakName(address)}. That memory goes back to the kernel.`,
  threshold: ({ threshold, previous }) =>
    `The program may want this size again, so the mmap threshold rises from ${grouped(previous)} to ${bytes(threshold)}.`,
  munmap: ({ size }) =>
    `The chunk has a mapping of its own, so munmap gives all ${bytes(size)} back to the kernel.`,
  mremap: (decision) =>
    `The chunk has a mapping of its own, which mremap resizes to ${bytes(decision.size)}${decision.chunks[0] === decision.chunks[1] ? ' where it is' : ` and moves to ${decision.at(1)}, without copying`}.`,
  delegate: ({ to }) =>
    `With ${to === 'malloc' ? 'a NULL pointer' : 'a size of 0'}, realloc is just ${to}.`,
  fits: ({ size }) => `The chunk has ${bytes(size)} already, so the block stays where it is.`,
  grow: ({ into, size }) =>
    ({
      top: `The top chunk comes next, so the chunk grows into it, to ${bytes(size)}.`,
      next: `The next chunk is free, and together they have ${bytes(size)}, so the block grows in place.`,
      'new-chunk':
        'The new chunk happens to follow the old one, so they join and nothing is copied.',
    })[into],
  'cannot-grow': (decision) =>
    `The next chunk, at ${decision.at(1)}, is in use or too small, so the block needs a new chunk.`,
  copy: (decision) =>
    `${bytes(decision.size)} are copied to the new chunk at ${decision.at(1)}, and the old one is freed.`,
  'cut-off': (decision) =>
    `The ${bytes(decision.size)} to spare at the ${decision.end} become a chunk at ${decision.at()}, which is freed.`,
  clear: ({ size }) =>
    size === 0
      ? 'Memory fresh from the kernel is all zeros already, so calloc has nothing to clear.'
      : `calloc fills ${bytes(size)} with zeros.`,
  align: ({ alignment, size }) =>
    `To be sure of finding a multiple of ${grouped(alignment)} inside it, the allocator asks itself for ${bytes(size)}.`,
  discard: (decision) =>
    `The whole pages inside the free chunk at ${decision.at()}, ${bytes(decision.size)} of them, go back to the kernel.`,
  option: ({ name, value }) => `${name} is set to ${value}.`,
  arena: ({ choice }) =>
    ({
      new: 'This thread gets an arena of its own: a separate heap, so that it need not wait for others.',
      'left-over': 'This thread takes over an arena that no thread is using.',
      shared: 'There are as many arenas as are allowed, so this thread shares one.',
      main: "The thread's arena has failed, so the main arena is tried.",
    })[choice],
  subheap: ({ change, size, address }) =>
    ({
      new: `mmap reserves 64 MiB at ${address} for a thread's arena, and ${bytes(size)} are made usable.`,
      grow: `The arena's memory grows by ${bytes(size)}, inside the space reserved for it.`,
      shrink: `The last ${bytes(size)} of the arena's memory go back to the kernel.`,
      drop: `The arena's memory at ${address} is all free, so it is unmapped.`,
    })[change],
  'check-failed': ({ message }) =>
    `A check fails: ${explainCheck(message)}. glibc prints "${message}" and aborts.`,
  fault: ({ address }) =>
    `The allocator tries to use the address ${address}, and cannot: it was given a wild pointer, or the heap is damaged.`,
  endless: () => 'A list of free chunks has become a cycle, and the allocator follows it for ever.',
  omitted: ({ count }) => `${counted(count, 'more decision')} of the same sort are left out here.`,
};

/** @param {Decision} decision @param {(address: string) => string} short */
export function explainDecision(decision, short) {
  const at = (which = 0) => short(dataOf(decision.chunks[which] ?? '0x0'));
  const tell = /** @type {(decision: Decision & Naming) => string} */ (SENTENCES[decision.kind]);
  return tell({ ...decision, at });
}
