// The findings so far: one for each kind and line, and none for what merely follows from another.
#include <stdarg.h>
#include <stdio.h>

#include "emulator/inspect/findings/state.h"

// Far more lines than anyone will mend at once.
enum { LOG_LIMIT = 1000 };

static const char *const kind_names[] = {
    [FINDING_USE_AFTER_FREE] = "use-after-free",
    [FINDING_DOUBLE_FREE] = "double-free",
    [FINDING_INVALID_FREE] = "invalid-free",
    [FINDING_HEAP_OVERFLOW] = "heap-overflow",
    [FINDING_STACK_OVERFLOW] = "stack-buffer-overflow",
    [FINDING_GLOBAL_OVERFLOW] = "global-buffer-overflow",
    [FINDING_USE_AFTER_RETURN] = "use-after-return",
    [FINDING_UNINITIALISED] = "uninitialised-read",
    [FINDING_NULL] = "null-dereference",
    [FINDING_READ_ONLY] = "read-only-write",
    [FINDING_WILD] = "wild-access",
    [FINDING_STACK_EXHAUSTED] = "stack-exhausted",
};

static uint64_t key_of(const Findings *findings, FindingKind kind, SourceLocation location) {
    const DebugInfo *info = debugger_info(findings->debugger);
    uint64_t file = 0;
    while (file < info->files.count && info->files.items[file] != location.file)
        file++;
    return file << 40 | (uint64_t)location.line << 8 | kind;
}

// A library overflows in many small writes, and the finding marks them all.
static void widen(Finding *finding, GuestAddress address, uint64_t size) {
    enum { NEAR = 4096 };
    GuestAddress end = finding->address + finding->size;
    if (!finding->size || !size || address > end + NEAR || address + size + NEAR < finding->address)
        return;
    finding->address = address < finding->address ? address : finding->address;
    finding->size = (address + size > end ? address + size : end) - finding->address;
}

Finding *log_begin(Findings *findings, FindingKind kind, GuestAddress address, uint64_t size) {
    FindingsRun *run = &findings->run;
    Moment now = findings_now(findings);
    // Reading outside an object may well bring in unset bytes, or crash.
    if (kind >= FINDING_UNINITIALISED && run->misuse_step == now.step + 1)
        return NULL;
    if (kind < FINDING_UNINITIALISED)
        run->misuse_step = now.step + 1;
    uint64_t key = key_of(findings, kind, now.location);
    const Finding *earlier = ordered_map_get(&run->log, key);
    if (earlier && earlier->moment.step == now.step)
        widen(ordered_map_put(&run->log, key), address, size);
    if (earlier || run->log.count == LOG_LIMIT)
        return NULL;
    debugger_pause(findings->debugger);
    debugger_mark(findings->debugger, MARK_FINDING);
    size_t order = run->log.count;
    Finding *finding = ordered_map_put(&run->log, key);
    *finding = (Finding){kind, order, now, address, .size = size};
    return finding;
}

void log_say(Finding *finding, const char *format, ...) {
    size_t used = strlen(finding->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(finding->message + used, sizeof finding->message - used, format, arguments);
    va_end(arguments);
}

static void add_finding(cJSON *list, const Finding *finding) {
    cJSON *json = blocks_site_json(&finding->moment);
    cJSON_AddItemToArray(list, json);
    cJSON_AddStringToObject(json, "kind", kind_names[finding->kind]);

    cJSON_AddStringToObject(json, "message", finding->message);
    if (finding->size) {
        json_add_address(json, "address", finding->address);
        json_add_integer(json, "size", (int64_t)finding->size);
    }
    const Tracked *object = &finding->object;
    if (object->kind == TRACKED_BLOCK && object->made.location.file)
        cJSON_AddItemToObject(json, "allocated", blocks_site_json(&object->made));
    if (object->kind == TRACKED_BLOCK && object->ended.location.file)
        cJSON_AddItemToObject(json, "freed", blocks_site_json(&object->ended));
}

static cJSON *json_from(const Findings *findings, uint64_t first_step, uint64_t last_step) {
    const OrderedMap *log = &findings->run.log;
    const Finding *ordered[LOG_LIMIT] = {0};
    const Finding *finding;
    for (uint64_t key = 0; (finding = ordered_map_at_or_above(log, key, &key)); key++)
        if (finding->moment.step >= first_step && finding->moment.step <= last_step)
            ordered[finding->order] = finding;
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < log->count; i++)
        if (ordered[i])
            add_finding(list, ordered[i]);
    return list;
}

cJSON *findings_of_step_json(const Findings *findings) {
    uint64_t step = debugger_shown_step(findings->debugger);
    return json_from(findings, step, step);
}

cJSON *findings_json(const Findings *findings) {
    return json_from(findings, 0, debugger_shown_step(findings->debugger));
}
