// The one function that a WASM module exports, beside malloc and free.
#include "emulator/support/module.h"

typedef struct {
    char *json;
    size_t json_size;
    const uint8_t *bytes;
    size_t size;
} Answer;

// The answer lasts until the next request.
const Answer *memwalk_request(const char *json, size_t json_size, const uint8_t *bytes,
                              size_t size) {
    static void *module;
    static Reply reply;
    static Answer answer;
    if (!module)
        module = module_create();
    reply_free(&reply);
    free(answer.json);
    char *text = module_answer(module, json, json_size, bytes, size, &reply);
    answer = (Answer){text, strlen(text), reply.bytes.items, reply.bytes.count};
    return &answer;
}
