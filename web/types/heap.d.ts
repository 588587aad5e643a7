// The heap's part of the snapshot format.
import type { Address, Site, Value } from './snapshot.js';

export interface Heap {
  /** In address order, mappings last. */
  chunks: Chunk[];
  /** Chunks left out of the list, before the one at `index`. `from` counts all chunks. */
  omitted?: { index: number; from: number; count: number; bytes: number }[];
  /** Only the bins that hold something. */
  bins: Bin[];
  /** The whole heap to scale, as runs of neighbouring chunks in one state. */
  strip: { state: ChunkState; size: number }[];
  start?: Address;
  break?: Address;
  mmapThreshold?: number;
  /** Where the heap stops making sense. */
  damage?: { address: Address; message: string }[];
}

export type ChunkState =
  'used' | 'tcache' | 'fastbin' | 'unsorted' | 'small' | 'large' | 'top' | 'mmap';

export interface Chunk {
  /** Its start, two words before what malloc returned. */
  address: Address;
  size: number;
  state: ChunkState;
  /** What malloc returned. */
  data: Address;
  /** As stored, flags included, in hexadecimal. */
  sizeField: string;
  flags: ('PREV_INUSE' | 'IS_MMAPPED' | 'NON_MAIN_ARENA')[];
  /** Set when the chunk before is free, so that the field is in use. */
  previousSize?: number;
  usable?: number;
  requested?: number;
  /** For libc's own blocks: what they are for, such as "tcache" or "stdout buffer". */
  libc?: string;
  allocated?: Site;
  freed?: Site;
  /** What the program keeps in a used chunk, typed by the pointers to it. */
  contents?: Value;
  /** What the allocator keeps in a free chunk. */
  links?: Link[];
  leak?: 'definitely' | 'indirectly' | 'possibly';
  damage?: string;
}

export interface Link {
  name: 'next' | 'key' | 'fd' | 'bk' | 'fd_nextsize' | 'bk_nextsize';
  address: Address;
  stored: string;
  /** For safe-linked fields: `stored` XOR `mask`, where `mask` is `address >> 12`. */
  decoded?: Address;
  mask?: string;
  /** The chunk that it leads to. */
  chunk?: Address;
  /** Such as "unsorted bin", for a link back to the list's head in the arena. */
  note?: string;
}

export interface Bin {
  kind: 'tcache' | 'fastbin' | 'unsorted' | 'small' | 'large';
  index: number;
  /** The chunk size that it holds; the smallest, for a large bin. */
  size?: number;
  maxSize?: number;
  count: number;
  /** For tcache bins. */
  capacity?: number;
  /** From the front of the list; at most the first few. */
  chunks: Address[];
  damage?: string;
}

export interface AllocatorCall {
  function: string;
  /** Sizes in decimal, pointers in hexadecimal. */
  arguments: string[];
  result?: string;
  /** Set when libc made the call on the program's behalf. */
  libc?: boolean;
  /** Empty when the real glibc allocator runs. */
  decisions: Decision[];
}

/** One thing that the allocator did or considered. Each kind sets the fields that apply to it. */
export interface Decision {
  kind: string;
  /** The chunks concerned. */
  chunks: Address[];
}

export interface LeakTotal {
  bytes: number;
  blocks: number;
}

export interface LeakReport {
  definitely: LeakTotal;
  indirectly: LeakTotal;
  possibly: LeakTotal;
  reachable: LeakTotal;
  /** Grouped by class and by the line that allocated. */
  records: (LeakTotal & {
    kind: 'definitely' | 'indirectly' | 'possibly' | 'reachable';
    allocated?: Site;
  })[];
}
