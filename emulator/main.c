// The native program answers the same requests as the WASM module, on stdin and stdout. A message
// is the size of its JSON and the size of its bytes, as 32-bit integers, and then the two parts.
#include <stdio.h>

#include "emulator/support/module.h"

static void send(const char *json, const Reply *reply) {
    uint32_t sizes[2] = {(uint32_t)strlen(json), (uint32_t)reply->bytes.count};
    fwrite(sizes, sizeof sizes, 1, stdout);
    fputs(json, stdout);
    if (reply->bytes.count)
        fwrite(reply->bytes.items, 1, reply->bytes.count, stdout);
    fflush(stdout);
}

static bool serve_one(void *module) {
    uint32_t sizes[2];
    if (fread(sizes, sizeof sizes, 1, stdin) != 1)
        return false;
    size_t total = (size_t)sizes[0] + sizes[1];
    uint8_t *message = memory_resize(NULL, total, 1);
    bool whole = fread(message, 1, total, stdin) == total;
    if (whole) {
        Reply reply;
        char *json = module_answer(module, (const char *)message, sizes[0], message + sizes[0],
                                   sizes[1], &reply);
        send(json, &reply);
        free(json);
        reply_free(&reply);
    }
    free(message);
    return whole;
}

int main(void) {
    void *module = module_create();
    while (serve_one(module))
        continue;
    module_destroy(module);
    return 0;
}
