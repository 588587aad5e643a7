// What glibc's abort messages mean. The first pattern that matches wins.

/** @type {[RegExp, string][]} */
const MEANINGS = [
  [
    /double free detected in tcache/,
    'the chunk is in the tcache already, so this is a second free',
  ],
  [/\(fasttop\)/, 'the chunk is at the front of its fastbin already, so this is a second free'],
  [/\(top\)/, 'the chunk is now the top chunk, so it has been freed before'],
  [/\(!prev\)/, "the next chunk's header says that this one is free already"],
  [/\(out\)/, 'by its size field, the chunk would end outside the heap'],
  [
    /invalid pointer/,
    'malloc cannot have returned this pointer, or the header before it is damaged',
  ],
  [/top size|old_top/, "the top chunk's size has been overwritten, most likely by an overflow"],
  [/next size/, "the next chunk's size field is impossible, most likely after an overflow"],
  [/prev_size|prev_inuse/, 'a free chunk and the header after it disagree about it'],
  [
    /unaligned/,
    "a freed chunk's link has been overwritten, most likely through a dangling pointer",
  ],
  [
    /linked list|unsorted chunks|too many chunks/,
    'the links of a list of free chunks have been overwritten',
  ],
  [/break adjusted/, 'the program has moved the break down into the heap'],
  [/size|\(fast\)|fastbin entry/, "a chunk's size field is not what it must be"],
];

/** A clause. @param {string} message */
export const explainCheck = (message) =>
  MEANINGS.find(([pattern]) => pattern.test(message))?.[1] ??
  "the allocator's records contradict each other";
