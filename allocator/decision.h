// One thing that the allocator did or considered. `Decision` in web/types/heap.d.ts says what the
// fields mean for each kind.
#ifndef MEMWALK_ALLOCATOR_DECISION_H
#define MEMWALK_ALLOCATOR_DECISION_H

#include <stdint.h>

typedef enum { BIN_NONE, BIN_TCACHE, BIN_FAST, BIN_UNSORTED, BIN_SMALL, BIN_LARGE } BinKind;

// The constant, its name, and the names under which `size`, `amount` and `text` are published.
#define DECISION_KINDS(X)                                                                          \
    X(INITIALISE, "initialise", NULL, NULL, NULL)                                                  \
    X(TCACHE_CREATE, "tcache-create", "size", NULL, NULL)                                          \
    X(TCACHE_READY, "tcache-ready", NULL, NULL, NULL)                                              \
    X(ROUND, "round", "size", "request", NULL)                                                     \
    X(REJECT, "reject", NULL, NULL, "reason")                                                      \
    X(SKIP_TCACHE, "skip-tcache", "size", NULL, "reason")                                          \
    X(MISS, "miss", "size", NULL, NULL)                                                            \
    X(TAKE, "take", "size", NULL, "reason")                                                        \
    X(REFILL, "refill", "size", NULL, NULL)                                                        \
    X(SORT, "sort", "size", NULL, NULL)                                                            \
    X(NO_LARGER_BIN, "no-larger-bin", NULL, NULL, NULL)                                            \
    X(SPLIT, "split", "size", "rest", NULL)                                                        \
    X(KEEP_WHOLE, "keep-whole", "size", "rest", NULL)                                              \
    X(CUT_TOP, "cut-top", "size", "rest", NULL)                                                    \
    X(TOP_TOO_SMALL, "top-too-small", "size", "available", NULL)                                   \
    X(CONSOLIDATE, "consolidate", NULL, NULL, "reason")                                            \
    X(MMAP, "mmap", "size", "threshold", NULL)                                                     \
    X(BRK, "brk", "size", "pad", NULL)                                                             \
    X(MMAP_HEAP, "mmap-heap", "size", NULL, NULL)                                                  \
    X(FENCE, "fence", NULL, NULL, NULL)                                                            \
    X(REFUSED, "refused", NULL, NULL, "call")                                                      \
    X(OUT_OF_MEMORY, "out-of-memory", NULL, NULL, NULL)                                            \
    X(NULL_POINTER, "null-pointer", NULL, NULL, NULL)                                              \
    X(READ_HEADER, "read-header", "size", NULL, NULL)                                              \
    X(PUT, "put", "size", NULL, NULL)                                                              \
    X(MERGE, "merge", "size", NULL, "with")                                                        \
    X(TRIM, "trim", "size", NULL, NULL)                                                            \
    X(THRESHOLD, "threshold", "threshold", "previous", NULL)                                       \
    X(MUNMAP, "munmap", "size", NULL, NULL)                                                        \
    X(MREMAP, "mremap", "size", NULL, NULL)                                                        \
    X(DELEGATE, "delegate", NULL, NULL, "to")                                                      \
    X(FITS, "fits", "size", NULL, NULL)                                                            \
    X(GROW, "grow", "size", NULL, "into")                                                          \
    X(CANNOT_GROW, "cannot-grow", NULL, NULL, NULL)                                                \
    X(COPY, "copy", "size", NULL, NULL)                                                            \
    X(CUT_OFF, "cut-off", "size", NULL, "end")                                                     \
    X(CLEAR, "clear", "size", NULL, NULL)                                                          \
    X(ALIGN, "align", "size", "alignment", NULL)                                                   \
    X(DISCARD, "discard", "size", NULL, NULL)                                                      \
    X(OPTION, "option", NULL, "value", "name")                                                     \
    X(ARENA, "arena", NULL, NULL, "choice")                                                        \
    X(SUBHEAP, "subheap", "size", NULL, "change")                                                  \
    X(CHECK_FAILED, "check-failed", NULL, NULL, "message")                                         \
    X(FAULT, "fault", NULL, NULL, NULL)                                                            \
    X(ENDLESS, "endless", NULL, NULL, NULL)

typedef enum {
#define DECISION_CONSTANT(constant, name, size, amount, text) DECISION_##constant,
    DECISION_KINDS(DECISION_CONSTANT)
#undef DECISION_CONSTANT
} DecisionKind;

// Fields that do not apply are zero.
typedef struct {
    DecisionKind kind;
    BinKind bin;
    unsigned index;
    const char *text; // Static.
    uint64_t chunk;
    uint64_t other;   // A second chunk.
    uint64_t address; // Something that is no chunk, such as the break.
    uint64_t size;
    uint64_t amount;
} Decision;

#endif
