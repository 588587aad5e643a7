// Says why a memory access crashed.
#include <inttypes.h>

#include "emulator/inspect/findings/state.h"

static void explain_stack_limit(const Watch *watch, Finding *finding) {
    enum { MANY_CALLS = 100 }; // Deeper than this, blame recursion and not the size of a frame.
    Debugger *debugger = watch->findings->debugger;
    size_t depth = debugger_frame_count(debugger, debugger_thread(debugger));
    log_say(finding, "The stack has reached its limit, %zu call%s deep. ", depth,
            depth == 1 ? "" : "s");
    log_say(finding, depth > MANY_CALLS ? "Recursion that never ends is the usual cause."
                                        : "Local variables this large belong on the heap.");
}

static void explain_jump(Finding *finding, const Fault *fault) {
    if (fault->kind == FAULT_NULL)
        log_say(finding, "This line calls a function through a NULL pointer.");
    else
        log_say(finding,
                "This line jumps to 0x%" PRIx64 ", where there is no code. A function pointer is "
                "wrong, or a return address was overwritten.",
                fault->address);
}

static void explain_access(Finding *finding, const Fault *fault, const char *function) {
    log_say(finding, "%s %s ", wording_actor(function).text,
            fault->access == PROTECT_WRITE ? "writes" : "reads");
    if (fault->kind == FAULT_NULL && !fault->address)
        log_say(finding, "through a NULL pointer.");
    else if (fault->kind == FAULT_NULL)
        log_say(finding,
                "at address %" PRIu64 ": a field or element reached through a NULL pointer.",
                fault->address);
    else if (fault->kind == FAULT_READ_ONLY)
        log_say(finding,
                "to read-only memory at 0x%" PRIx64 ", as string literals and constants are.",
                fault->address);
    else if (fault->kind == FAULT_PAST_FILE)
        log_say(finding,
                "at 0x%" PRIx64 ", past the end of a mapped file. mmap does not make a file "
                "longer; ftruncate does.",
                fault->address);
    else
        log_say(finding, "at 0x%" PRIx64 ", %s.", fault->address,
                fault->kind == FAULT_NO_ACCESS ? "where no access is allowed"
                                               : "where nothing is mapped");
}

static FindingKind kind_of(FaultKind fault) {
    switch (fault) {
    case FAULT_NULL: return FINDING_NULL;
    case FAULT_READ_ONLY: return FINDING_READ_ONLY;
    case FAULT_STACK_LIMIT: return FINDING_STACK_EXHAUSTED;
    default: return FINDING_WILD;
    }
}

void faults_on_fault(void *context, Thread *thread, const Fault *fault) {
    (void)thread;
    Watch watch = findings_watch(context);
    if (!watch.objects || fault->kind > FAULT_PROTECTION)
        return;
    Finding *finding =
        log_begin(watch.findings, kind_of(fault->kind), fault->address, fault->access != 0);
    if (!finding)
        return;
    bool in_program = info_function_at(debugger_info(watch.findings->debugger), fault->instruction);
    const char *function = in_program ? NULL : calls_current(&watch);
    if (fault->kind == FAULT_STACK_LIMIT)
        explain_stack_limit(&watch, finding);
    else if (fault->kind == FAULT_PROTECTION)
        log_say(finding, "%s uses an address or an instruction that the processor refuses.",
                wording_actor(function).text);
    else if (fault->access == PROTECT_EXECUTE)
        explain_jump(finding, fault);
    else
        explain_access(finding, fault, function);
}
