// The one function that a WASM module exports, beside malloc and free.
#include "emulator/support/module.h"

typedef struct {
    char *json;
    size_t json_size;
    const uint8_t *bytes;
    size_t size;
} Answer;

// Left to itself, cJSON would drop whatever it has no room for, and carry on.
static void *allocate_or_abort(size_t size) {
    return memory_resize(NULL, size, 1);
}

// The answer lasts until the next request.
const Answer *memwalk_request(const char *json, size_t json_size, const uint8_t *bytes,
                              size_t size) {
    static void *module;
    static Reply reply;
    static Answer answer;
    if (!module) {
        cJSON_InitHooks(&(cJSON_Hooks){allocate_or_abort, free});
        module = module_create();
    }
    reply_free(&reply);
    free(answer.json);
    char *text = module_answer(module, json, json_size, bytes, size, &reply);
    answer = (Answer){text, strlen(text), reply.bytes.items, reply.bytes.count};
    return &answer;
}
