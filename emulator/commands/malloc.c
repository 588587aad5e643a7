// The choice of allocator, made when a program starts.
#include "emulator/commands/session.h"
#include "emulator/linux/malloc/hooks.h"

static void attach(Session *session, const Request *request, Reply *reply) {
    const char *name = json_string(request->json, "allocator", "model");
    bool uses_model = strcmp(name, "model") == 0;
    if (uses_model || strcmp(name, "glibc") == 0)
        session->malloc_hooks = malloc_hooks_create(
            session->machine, cJSON_GetObjectItem(request->json, "libc"), uses_model);
    else if (strcmp(name, "none") != 0)
        reply_fail(reply, "There is no allocator \"%s\". Choose model or glibc.", name);
}

static void detach(Session *session) {
    malloc_hooks_destroy(session->malloc_hooks);
    session->malloc_hooks = NULL;
}

const CommandFamily malloc_family = {.attach = attach, .detach = detach};
