// A growable array of any type. A zeroed one is empty. The macros evaluate `vector` more than once.
#ifndef MEMWALK_SUPPORT_VECTOR_H
#define MEMWALK_SUPPORT_VECTOR_H

#include <stdlib.h>
#include <string.h>

#include "emulator/support/memory.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

static inline void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return memory_resize(items, *capacity, item_size);
}

#define VECTOR_RESERVE(vector, needed)                                                             \
    ((vector)->items =                                                                             \
         vector_grow((vector)->items, &(vector)->capacity, (needed), sizeof *(vector)->items))

// The item must not refer to the vector itself, which may move.
#define VECTOR_PUSH(vector, ...)                                                                   \
    (VECTOR_RESERVE(vector, (vector)->count + 1),                                                  \
     (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

#define VECTOR_APPEND(vector, source, length)                                                      \
    do {                                                                                           \
        size_t appended = (length);                                                                \
        if (appended) {                                                                            \
            VECTOR_RESERVE(vector, (vector)->count + appended);                                    \
            memcpy((vector)->items + (vector)->count, (source),                                    \
                   appended * sizeof *(vector)->items);                                            \
            (vector)->count += appended;                                                           \
        }                                                                                          \
    } while (0)

#define VECTOR_REMOVE(vector, index)                                                               \
    ((void)memmove((vector)->items + (index), (vector)->items + (index) + 1,                       \
                   ((vector)->count - (index)-1) * sizeof *(vector)->items),                       \
     (void)(vector)->count--)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

#define VECTOR_FREE(vector) (free((vector)->items), (void)memset((vector), 0, sizeof *(vector)))

#endif
