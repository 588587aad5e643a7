#include "emulator/inspect/findings/findings.h"

#include "emulator/commands/session.h"

static void list_findings(Session *session, const Request *request, Reply *reply) {
    (void)request;
    cJSON *list = session->findings ? findings_json(session->findings) : cJSON_CreateArray();
    cJSON_AddItemToObject(reply->json, "findings", list);
}

static void attach(Session *session, const Request *request, Reply *reply) {
    if (!json_boolean(request->json, "findings", false))
        return;
    if (session->debugger)
        session->findings = findings_create(session->machine, session->debugger, session->blocks,
                                            session->malloc_hooks);
    if (!session->findings)
        reply_fail(reply, "Findings need the debugger and the core engine.");
}

static void detach(Session *session) {
    if (session->findings)
        findings_destroy(session->findings);
    session->findings = NULL;
}

static const Command commands[] = {{"findings", list_findings}, {0}};

const CommandFamily findings_family = {.commands = commands, .attach = attach, .detach = detach};
