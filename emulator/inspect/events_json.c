#include "emulator/inspect/events_json.h"

#include <stdio.h>

#include "emulator/inspect/value_json.h"

static cJSON *add_event(cJSON *events, const char *kind) {
    cJSON *event = json_push_object(events);
    json_add_string(event, "kind", kind);
    return event;
}

static void add_call_event(Inspection *inspection, cJSON *events, size_t index) {
    const CallEvent *call = debugger_event(inspection->subject.debugger, index);
    cJSON *event = add_event(events, call->kind == CALL_ENTERED ? "call" : "return");
    json_add_string(event, "function", call->function->name);
    if (call->function->plain_name)
        json_add_string(event, "plainFunction", call->function->plain_name);
    // An optimised function that never reaches its `ret` may well have made a tail call.
    if (call->kind == CALL_RETURNED && !call->has_value && !call->function->is_optimised)
        cJSON_AddTrueToObject(event, "abandoned");
    const Type *type = call->function->return_type;
    if (call->kind != CALL_RETURNED || !call->has_value || type_strip(type)->kind == TYPE_VOID)
        return;
    Place place = frame_return_value(inspection->info, type, &call->returned);
    Root root = {.object = object_in_place(inspection->engine, type, &place)};
    root.object.name = call->function->name;
    snprintf(root.id, sizeof root.id, "r%zu", index);
    cJSON_AddItemToObject(event, "value", value_json(inspection, &root, NULL));
}

cJSON *events_json(Inspection *inspection) {
    const Debugger *debugger = inspection->subject.debugger;
    const Blocks *blocks = inspection->subject.blocks;
    cJSON *events = cJSON_CreateArray();
    size_t next = 0;
    for (size_t i = 0; i < blocks_call_count(blocks); i++) {
        while (next < debugger_event_count(debugger) &&
               debugger_event(debugger, next)->instruction < blocks_call_instruction(blocks, i))
            add_call_event(inspection, events, next++);
        cJSON_AddItemToObject(add_event(events, "allocator"), "call", blocks_call_json(blocks, i));
    }
    if (blocks_omitted_calls(blocks))
        json_add_integer(add_event(events, "omitted"), "count",
                         (int64_t)blocks_omitted_calls(blocks));
    while (next < debugger_event_count(debugger))
        add_call_event(inspection, events, next++);
    return events;
}
