// The parts of the snapshot format that tell what C++ objects and library types are to a reader.
#ifndef MEMWALK_INSPECT_CONTAINERS_CONTAINER_JSON_H
#define MEMWALK_INSPECT_CONTAINERS_CONTAINER_JSON_H

#include "emulator/inspect/containers/storage.h"

// How a container's elements become Values.
typedef struct {
    Inspection *inspection;
    Text *id;     // That of the value being written.
    size_t *room; // See folding.h.
    bool is_dead; // It lies in a frame that has returned.
    cJSON *(*write)(void *context, const Object *element, const char *name);
    void *context;
} ElementWriter;

// Adds `plainType`, `role`, `reference` and `container` to the object's Value, where they apply.
void container_json_add(const ElementWriter *writer, cJSON *value, const Object *object);
// Adds `owner` or `object` to the Chunk of one of the program's live blocks.
void container_json_add_owner(Inspection *inspection, cJSON *chunk, const Block *block);
// Adds to the list the storage of the containers that the view opens.
void container_json_list_opened_storage(Inspection *inspection, Addresses *list);

#endif
