// Goals for the reader to reach in any way. Each is judged from what the allocator did and holds.
/** @import { ChunkState, Decision } from '../types/heap.js' */
/** @import { Snapshot } from '../types/snapshot.js' */

/**
 * @typedef {object} Challenge
 * @property {string} title
 * @property {string} goal
 * @property {string} hint
 * @property {string} moral
 * @property {(now: Snapshot, before?: Snapshot) => unknown} isMet `before` is one line earlier
 */

const IN_BINS = ['tcache', 'fastbin', 'unsorted', 'small', 'large'];

/** @param {Snapshot} [snapshot] */
const chunksOf = (snapshot) => snapshot?.heap?.chunks ?? [];

/** @param {Snapshot} snapshot */
const callsOf = ({ events }) =>
  events.flatMap((event) => (event.kind === 'allocator' ? [event.call] : []));

/** What the allocator did in the last line. @param {Snapshot} snapshot @returns {Decision[]} */
export const decisionsOf = (snapshot) => callsOf(snapshot).flatMap(({ decisions }) => decisions);

/** @param {Snapshot} snapshot @param {Decision['kind']} kind */
const did = (snapshot, kind) => decisionsOf(snapshot).some((decision) => decision.kind === kind);

/** @param {ChunkState} state */
const holdsChunkIn = (state) => (/** @type {Snapshot} */ now) =>
  chunksOf(now).some((chunk) => chunk.state === state) ||
  now.heap?.bins.some(({ kind }) => kind === state);

/** A chunk that merged into the top leaves no trace but the pointers to it. @type {Challenge['isMet']} */
function reusesAddress(now, before) {
  const known = [
    ...chunksOf(before).flatMap(({ freed, data }) => (freed ? [data] : [])),
    ...(before?.frames[0]?.variables ?? []).map(({ value }) => value),
  ];
  return callsOf(now).some(
    (call) =>
      call.function !== 'realloc' && Number(call.result) > 0 && known.includes(call.result ?? ''),
  );
}

/** @type {Challenge['isMet']} */
function growsWhileFree(now, before) {
  const runs = before?.heap?.strip ?? [];
  const total = (/** @type {typeof runs} */ some) => some.reduce((sum, { size }) => sum + size, 0);
  return (
    did(now, 'brk') && 2 * total(runs.filter(({ state }) => IN_BINS.includes(state))) > total(runs)
  );
}

/** @type {Challenge[]} */
export const CHALLENGES = [
  {
    title: 'Get the same address back',
    goal: 'Make malloc return an address that it has returned before.',
    hint: 'malloc looks first among the freed chunks of the size that it needs.',
    moral: 'Freed memory is used again, so an old pointer to it now points into a new block.',
    isMet: reusesAddress,
  },
  {
    title: 'Leak exactly 48 bytes',
    goal: 'Lose exactly 48 bytes for good, and prove it with Leak Check.',
    hint: 'A block is lost once no variable holds its address.',
    moral: 'With no pointer to them left, those 48 bytes can never be freed.',
    isMet: ({ leaks }) => leaks?.definitely.bytes === 48,
  },
  {
    title: 'Waste the most',
    goal: 'Get a chunk of 48 bytes by asking for as few bytes as you can.',
    hint: 'malloc adds 8 bytes for the size field, and rounds up to a multiple of 16.',
    moral: '24 bytes fit a chunk of 32. One byte more costs another 16.',
    isMet: (now) =>
      chunksOf(now).some(
        ({ state, size, requested }) => state === 'used' && size === 48 && requested === 25,
      ),
  },
  {
    title: 'Reach a fastbin',
    goal: 'Put a chunk in a fastbin.',
    hint: 'A tcache bin holds seven chunks. Fastbins take blocks of up to 120 bytes.',
    moral: 'Small chunks go to a fastbin once their tcache bin is full.',
    isMet: holdsChunkIn('fastbin'),
  },
  {
    title: 'Reach the unsorted bin',
    goal: 'Put a chunk in the unsorted bin.',
    hint: 'It must be too big for the tcache (over 1,032 bytes), and not next to the top chunk.',
    moral: 'A freed chunk that nothing else takes waits in the unsorted bin for the next malloc.',
    isMet: holdsChunkIn('unsorted'),
  },
  {
    title: 'Make two chunks merge',
    goal: 'Make two free chunks merge into one. The top chunk does not count.',
    hint: 'Chunks in the tcache never merge. Free two big neighbours, with a block after them.',
    moral: 'Free neighbours merge, so that their room can serve a bigger request.',
    isMet: (now) =>
      now.heap?.bins.some(({ chunks }) =>
        decisionsOf(now).some(
          (each) => each.kind === 'merge' && each.with !== 'top' && chunks.includes(each.chunks[0]),
        ),
      ),
  },
  {
    title: 'Split a free chunk',
    goal: 'Make malloc cut a block from a freed chunk, and not from the top chunk.',
    hint: 'Get a big chunk into the unsorted bin, and then ask for less.',
    moral: 'malloc took the front of the chunk, and the rest went to the unsorted bin.',
    isMet: (now) => did(now, 'split'),
  },
  {
    title: 'Reach a large bin',
    goal: 'Put a chunk in a large bin.',
    hint: 'free never does that. malloc sorts the unsorted chunks that it cannot use.',
    moral: 'malloc passed the chunk over, and filed it by its size.',
    isMet: holdsChunkIn('large'),
  },
  {
    title: 'Reach a small bin',
    goal: 'Put a chunk in a small bin.',
    hint: 'Split a free chunk so that under 1,024 bytes are left, and then ask for more than that.',
    moral: 'Unsorted chunks of under 1,024 bytes are filed in small bins, one for each size.',
    isMet: holdsChunkIn('small'),
  },
  {
    title: 'Leave the heap',
    goal: 'Get a block that lies outside the heap, in a mapping of its own.',
    hint: 'Ask for at least 128 KiB, and for more than the top chunk holds.',
    moral: 'A very big block comes straight from the kernel, and free gives it straight back.',
    isMet: holdsChunkIn('mmap'),
  },
  {
    title: 'Grow a heap that is mostly free',
    goal: 'Make the heap grow while more than half of it lies free in the bins.',
    hint: 'The heap starts with 132 KiB. Make a big hole, and ask for a little more than it holds.',
    moral: 'That is fragmentation: there was room enough, but not in one piece.',
    isMet: growsWhileFree,
  },
];

/** A heap that the program has damaged proves nothing. @param {Challenge} challenge @param {Snapshot} now @param {Snapshot} [before] */
export const isSolved = ({ isMet }, now, before) =>
  now.status.state !== 'killed' && !now.heap?.damage?.length && Boolean(isMet(now, before));
