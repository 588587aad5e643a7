#include "emulator/linux/files/blob.h"

#include <stdlib.h>
#include <string.h>

#include "emulator/support/memory.h"

static const uint8_t *page_at(PageSource *source, uint64_t offset) {
    static const uint8_t past_the_end[GUEST_PAGE_SIZE];
    Blob *blob = (Blob *)source;
    if (offset >= blob->size)
        return past_the_end;
    return blob_require(blob, offset, 1) ? blob->bytes + offset : NULL;
}

static void destroy(PageSource *source) {
    Blob *blob = (Blob *)source;
    free(blob->bytes);
    free(blob->arrived);
    free(blob);
}

static Blob *create_empty(size_t size) {
    Blob *blob = memory_zeroed(1, sizeof *blob);
    blob->source = (PageSource){page_at, destroy, 1};
    blob->size = size;
    return blob;
}

static void allocate_bytes(Blob *blob) {
    blob->bytes = memory_zeroed(blob->size / GUEST_PAGE_SIZE + 1, GUEST_PAGE_SIZE);
}

Blob *blob_create(size_t size) {
    Blob *blob = create_empty(size);
    allocate_bytes(blob);
    return blob;
}

Blob *blob_create_lazy(size_t size, uint32_t id, FileNeed *need) {
    Blob *blob = create_empty(size);
    blob->arrived = memory_zeroed(size / FILE_PIECE_SIZE + 1, sizeof *blob->arrived);
    blob->id = id;
    blob->need = need;
    return blob;
}

Blob *blob_retain(Blob *blob) {
    blob->source.references++;
    return blob;
}

void blob_release(Blob *blob) {
    if (blob && --blob->source.references == 0)
        destroy(&blob->source);
}

bool blob_supply(Blob *blob, uint64_t offset, const uint8_t *bytes, size_t size) {
    if (offset % FILE_PIECE_SIZE || offset > blob->size || size > blob->size - offset ||
        (size % FILE_PIECE_SIZE && offset + size != blob->size))
        return false;
    if (!blob->bytes)
        allocate_bytes(blob);
    for (size_t done = 0; done < size; done += FILE_PIECE_SIZE) {
        bool *arrived = &blob->arrived[(offset + done) / FILE_PIECE_SIZE];
        if (!*arrived)
            memcpy(blob->bytes + offset + done, bytes + done,
                   size - done < FILE_PIECE_SIZE ? size - done : FILE_PIECE_SIZE);
        *arrived = true;
    }
    return true;
}

bool blob_require(Blob *blob, uint64_t offset, uint64_t size) {
    if (!blob->arrived || offset >= blob->size || size == 0)
        return true;
    uint64_t end = size < blob->size - offset ? offset + size : blob->size;
    for (uint64_t piece = offset / FILE_PIECE_SIZE; piece * FILE_PIECE_SIZE < end; piece++) {
        if (!blob->arrived[piece]) {
            *blob->need = (FileNeed){blob->id, piece * FILE_PIECE_SIZE};
            return false;
        }
    }
    return true;
}
