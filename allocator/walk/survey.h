// The walker's first pass: what the arenas and tcaches say about where chunks are.
#ifndef MEMWALK_ALLOCATOR_WALK_SURVEY_H
#define MEMWALK_ALLOCATOR_WALK_SURVEY_H

#include "allocator/walk/heap_map.h"

// A place that something takes for the start of a chunk.
typedef struct {
    uint64_t address;
    uint64_t end; // For a top chunk: where its arena's memory ends.
    const char *damage;
    BinKind bin;
    ChunkRole role;
    bool trusted; // A chunk surely starts here. A list may lead anywhere.
} Landmark;

typedef struct {
    const HeapSource *source;
    HeapMap map;
    Landmark *landmarks;
    size_t landmark_count;
} Survey;

// Fills in all of the map but its chunks, and leaves one landmark an address, in address order.
void survey_take(Survey *survey);
// Returns room for one more item at the end of an array that only this function has grown.
void *survey_grow(void *items, size_t count, size_t item_size);

#define SURVEY_PUSH(items, count, ...)                                                             \
    ((items) = survey_grow(items, count, sizeof *(items)), (items)[(count)++] = (__VA_ARGS__))

static inline bool survey_read(const Survey *survey, uint64_t address, uint64_t *word) {
    const HeapSource *source = survey->source;
    *word = 0;
    return source->read(source->context, address, word, source->layout->word);
}

static inline unsigned survey_header(const Survey *survey) {
    return 2 * survey->source->layout->word;
}

static inline bool survey_field(const Survey *survey, uint64_t chunk, ChunkField field,
                                uint64_t *word) {
    return survey_read(survey, chunk + (uint64_t)field * survey->source->layout->word, word);
}

#endif
