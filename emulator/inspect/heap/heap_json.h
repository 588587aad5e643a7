// The `heap` and `leaks` of a snapshot.
#ifndef MEMWALK_INSPECT_HEAP_HEAP_JSON_H
#define MEMWALK_INSPECT_HEAP_HEAP_JSON_H

#include "emulator/inspect/heap/blocks.h"

typedef struct {
    // With a `count`, exactly these chunks are listed. Otherwise a small heap is listed whole, and
    // of a big one the chunks of this step's calls and those at `focus`, the earlier ones first.
    uint64_t from;
    uint64_t count;
    const GuestAddress *focus;
    size_t focus_count;
    const GuestAddress *library_focus; // These get the room that is left.
    size_t library_focus_count;
    const GuestAddress *opened; // These are listed besides.
    size_t opened_count;
    bool checks_leaks;
    // Adds `contents`, and whose they are, to the Chunk of one of the program's live blocks.
    void (*add_contents)(void *context, cJSON *chunk, const Block *block);
    void *context;
} HeapView;

void heap_json_add(cJSON *snapshot, Blocks *blocks, const HeapView *view);

#endif
