// From a stop of the engine to a signal, with the reason in plain words.
#include <inttypes.h>
#include <stdio.h>

#include "emulator/linux/memory/mappings.h"
#include "emulator/linux/processes/lifecycle.h"
#include "emulator/linux/signals/signals.h"

// How far below rsp an instruction may reach, and how large a frame is still believable.
enum { STACK_REACH = 65536 };
#define LARGEST_FRAME (UINT64_C(1) << 36)

static bool overflows_stack(Thread *thread, GuestAddress address, const Mapping *mapping) {
    GuestAddress pointer = thread_registers(thread)->general[RSP];
    if (thread->id != thread->process->id)
        return (!mapping || !mapping->protection) &&
               address + STACK_REACH - pointer < 2 * (uint64_t)STACK_REACH;
    GuestAddress limit = thread->process->layout.stack_limit;
    return address < limit && address + STACK_REACH >= pointer && limit - address < LARGEST_FRAME &&
           pointer > LOWEST_MAPPING;
}

static FaultKind memory_fault_kind(Thread *thread, GuestAddress address, unsigned access) {
    const Mapping *mapping = process_mapping_at(thread->process, address);
    if (address < LOWEST_MAPPING)
        return FAULT_NULL;
    if (access != PROTECT_EXECUTE && overflows_stack(thread, address, mapping))
        return FAULT_STACK_LIMIT;
    if (!mapping)
        return FAULT_UNMAPPED;
    if (mapping->protection & access && address >= mapping_past_file(mapping))
        return FAULT_PAST_FILE;
    if (!mapping->protection)
        return FAULT_NO_ACCESS;
    return access == PROTECT_EXECUTE ? FAULT_NOT_EXECUTABLE : FAULT_READ_ONLY;
}

static char *describe_illegal(const Fault *fault) {
    char bytes[3 * INSTRUCTION_MAX_LENGTH + 1] = "";
    for (size_t i = 0; i < fault->byte_count; i++)
        snprintf(bytes + 3 * i, 4, " %02x", fault->bytes[i]);
    return memory_format("the bytes%s at 0x%" PRIx64 " are no instruction of baseline x86-64",
                         bytes, fault->instruction);
}

static char *describe_access(const Fault *fault) {
    static const char *const reasons[] = {
        [FAULT_NULL] = "through a NULL pointer",
        [FAULT_UNMAPPED] = "where nothing is mapped",
        [FAULT_READ_ONLY] = "which is read-only",
        [FAULT_NOT_EXECUTABLE] = "which is data, not code",
        [FAULT_NO_ACCESS] = "which is protected",
        [FAULT_STACK_LIMIT] = "which is past the stack's limit",
        [FAULT_PAST_FILE] = "which is past the end of the mapped file",
    };
    const char *action = fault->access == PROTECT_WRITE     ? "wrote to"
                         : fault->access == PROTECT_EXECUTE ? "jumped to"
                                                            : "read from";
    return memory_format("the program %s 0x%" PRIx64 ", %s", action, fault->address,
                         reasons[fault->kind]);
}

static char *describe(const Fault *fault) {
    switch (fault->kind) {
    case FAULT_ILLEGAL: return describe_illegal(fault);
    case FAULT_PROTECTION:
        return memory_copy_string("an instruction is privileged, or its operand is not aligned");
    case FAULT_ARITHMETIC:
        return memory_copy_string("an integer was divided by zero, or the quotient does not fit");
    case FAULT_BREAKPOINT: return memory_copy_string("the program ran an int3 instruction");
    default: return describe_access(fault);
    }
}

static SignalInfo info_for(const Fault *fault) {
    enum {
        FIRST_CODE = 1,
        SECOND_CODE = 2
    }; // SEGV_MAPERR and FPE_INTDIV; SEGV_ACCERR, ILL_ILLOPN, BUS_ADRERR.
    SignalInfo info = {fault->signal, SECOND_CODE, .value = fault->address};
    if (fault->kind == FAULT_PROTECTION || fault->kind == FAULT_BREAKPOINT)
        return (SignalInfo){fault->signal, .code = SENT_BY_KERNEL};
    if (fault->kind == FAULT_NULL || fault->kind == FAULT_UNMAPPED ||
        fault->kind == FAULT_STACK_LIMIT || fault->kind == FAULT_ARITHMETIC)
        info.code = FIRST_CODE;
    return info;
}

static bool handler_can_run(Thread *thread, const Fault *fault) {
    bool has_other_stack = thread->signal_stack.size &&
                           thread->process->actions[fault->signal].flags & ACTION_ON_STACK;
    return signals_would_handle(thread, fault->signal) &&
           (fault->kind != FAULT_STACK_LIMIT || has_other_stack);
}

static void raise_fault(Thread *thread, Fault fault) {
    fault.instruction = thread_registers(thread)->rip;
    if (!fault.access)
        fault.address = fault.instruction;
    fault.fatal = !handler_can_run(thread, &fault);
    NOTIFY(thread->process->machine, fault, thread, &fault);
    if (!fault.fatal) {
        SignalInfo info = info_for(&fault);
        signals_enter_handler(thread, &info);
        return;
    }
    char *reason = describe(&fault);
    char *message = memory_format("%s: %s.", signals_description(fault.signal), reason);
    lifecycle_kill(thread->process, fault.signal, &fault, message);
    free(reason);
    free(message);
}

void thread_raise_fault(Thread *thread, GuestAddress address, unsigned access) {
    // An access that the mapping allows can only have failed for want of a page.
    const Mapping *mapping = process_mapping_at(thread->process, address);
    const Machine *machine = thread->process->machine;
    FaultKind kind = memory_fault_kind(thread, address, access);
    if (kind != FAULT_PAST_FILE && mapping && mapping->protection & access &&
        engine_backend_memory_used(machine->backend) + MEBIBYTE > machine->memory_limit) {
        lifecycle_exceed(thread->process->machine, LIMIT_MEMORY);
        return;
    }
    raise_fault(thread, (Fault){kind, .address = address, .access = access,
                                .signal = kind == FAULT_PAST_FILE ? LINUX_SIGBUS : LINUX_SIGSEGV});
}

void faults_raise(Thread *thread, const EngineStop *stop) {
    Fault fault = {FAULT_ILLEGAL, .signal = LINUX_SIGILL, .byte_count = stop->byte_count};
    memcpy(fault.bytes, stop->bytes, sizeof fault.bytes);
    switch (stop->reason) {
    case STOP_MEMORY: thread_raise_fault(thread, stop->address, stop->protection); return;
    case STOP_PROTECTION: fault = (Fault){FAULT_PROTECTION, .signal = LINUX_SIGSEGV}; break;
    case STOP_ARITHMETIC:
        fault = (Fault){FAULT_ARITHMETIC, .by_zero = stop->by_zero, .signal = LINUX_SIGFPE};
        break;
    case STOP_BREAKPOINT: fault = (Fault){FAULT_BREAKPOINT, .signal = LINUX_SIGTRAP}; break;
    default: break;
    }
    raise_fault(thread, fault);
}
