// Snapshots, as web/types/java.d.ts declares them. Looking changes nothing that a run depends on.
#ifndef MEMWALK_JVM_INSPECT_H
#define MEMWALK_JVM_INSPECT_H

#include "emulator/jvm/heap/collector.h"
#include "emulator/jvm/heap/strings.h"
#include "emulator/support/json.h"

void inspect_snapshot(Vm *vm, const cJSON *view, cJSON *snapshot);
void inspect_status(const Vm *vm, cJSON *parent);
void inspect_bytecode(Vm *vm, cJSON *reply);

// The rest is shared by the files of this folder.

typedef struct {
    Ref ref;
    cJSON *json;
} ListedObject;

typedef struct {
    Vm *vm;
    const cJSON *view;
    // The objects that the values so far point at, nearest to the program's variables first.
    VECTOR(ListedObject) listed;
    size_t room;
} Inspector;

// The innermost of the program's own frames, or NULL.
const Frame *inspect_own_frame(const Thread *thread);
// Adds `text` as a member and frees it.
void inspect_add_text(cJSON *object, const char *name, Text *text);
void inspect_add_class_name(cJSON *object, const char *name, const Class *class);
void inspect_add_method_name(cJSON *object, const char *name, const Method *method);

void text_add_scalar(Text *text, char type, uint64_t bits);
void text_add_quoted(Text *text, StringView view, char quote);
// Such as "#3". It follows the object when it moves.
void text_add_object_id(Text *text, const Vm *vm, Ref object);
// Adds the text of a string, box or enum constant, and returns false for any other object.
bool text_add_summary(Text *text, const Vm *vm, Ref object);

typedef struct {
    const char *id, *name, *descriptor;
    uint64_t address, bits;
    uint32_t size;
} ValueSource;

// An object that the value points at is listed too, if `follow` and there is room.
cJSON *inspect_value(Inspector *inspector, cJSON *array, ValueSource source, bool follow);
void inspect_list(Inspector *inspector, Ref object);
cJSON *inspect_object(Inspector *inspector, Ref object);
void inspect_threads(Inspector *inspector, cJSON *snapshot, cJSON *java);
void inspect_heap(Inspector *inspector, cJSON *java);

typedef struct {
    Ref key, value;
} Element;

typedef struct {
    bool is_map;
    uint32_t size;
    VECTOR(Element) elements; // The first few, in order of iteration.
} Contents;

// False unless the object is one of the library's common collections.
bool collection_contents(const Vm *vm, Ref object, size_t most, Contents *contents);

#endif
