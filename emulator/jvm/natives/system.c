// System, Runtime, the clock, and what the launcher needs.
#include "emulator/jvm/heap/collector.h"
#include "emulator/jvm/natives/natives.h"

static const uint64_t START_OF_2024 = 1704067200, BILLION = 1000000000;

static uint64_t start_seconds(const Vm *vm) {
    return vm->options.clock ? vm->options.clock : START_OF_2024;
}

// Its origin is arbitrary, and follows the clock because `new Random()` takes its seed from here.
static uint64_t nano_time(NativeCall *call) {
    return call->vm->options.clock * BILLION + vm_nanoseconds(call->vm);
}

static uint64_t start_time(NativeCall *call) {
    return start_seconds(call->vm) * 1000;
}

static uint64_t current_time_millis(NativeCall *call) {
    return start_time(call) + vm_nanoseconds(call->vm) / 1000000;
}

static uint64_t nano_time_adjustment(NativeCall *call) {
    return (start_seconds(call->vm) - (uint64_t)native_long(call, 0)) * BILLION +
           vm_nanoseconds(call->vm);
}

// setIn0, setOut0 and setErr0 write final fields.
static uint64_t set_stream(NativeCall *call) {
    const Class *system = call->method->owner;
    char letter = call->method->name[3];
    const Field *field = class_field(system, letter == 'I' ? "in" : letter == 'O' ? "out" : "err");
    Ref statics = vm_class_state(call->vm, system)->statics;
    store_reference(call->vm, statics, statics + field->offset, native_object(call, 0));
    return 0;
}

// As in HotSpot, the empty survivor space does not count.
static uint64_t total_memory(NativeCall *call) {
    const Space *survivor = &call->vm->state.heap.spaces[SPACE_SURVIVOR_0];
    return call->vm->options.heap - (survivor->end - survivor->start);
}

static uint64_t free_memory(NativeCall *call) {
    return total_memory(call) - heap_used(call->vm);
}

static uint64_t collect(NativeCall *call) {
    return !(call->vm->state.heap.tried >> COLLECT_FULL & 1) &&
           collector_request(call->vm, COLLECT_FULL, CAUSE_SYSTEM_GC, 0);
}

static uint64_t processors(NativeCall *call) {
    (void)call;
    return 2;
}

static uint64_t halt(NativeCall *call) {
    call->vm->state.status = VM_EXITED;
    call->vm->state.exit_status = native_int(call, 0) & 0xff;
    return 0;
}

static uint64_t argument(NativeCall *call) {
    uint32_t index = (uint32_t)native_int(call, 0);
    return index < call->vm->arguments.count
               ? string_from_text(call->vm, call->vm->arguments.items[index], true)
               : 0;
}

static uint64_t directory(NativeCall *call) {
    return string_from_text(call->vm, call->vm->directory, true);
}

static uint64_t resource(NativeCall *call) {
    Vm *vm = call->vm;
    char *name = native_text(call, 0, true);
    Bytes bytes = {0};
    if (archive_read(vm->archive, name, &bytes) == ARCHIVE_WANTS_PIECE)
        vm_trap(vm, TRAP_NEED_PIECE);
    Ref array = bytes.count
                    ? heap_new_array(vm, vm->known.arrays[BYTE_ARRAY], (int32_t)bytes.count, true)
                    : 0;
    if (array)
        memcpy(vm->memory + array + ELEMENTS_OFFSET, bytes.items, bytes.count);
    VECTOR_FREE(&bytes);
    free(name);
    return array;
}

static uint64_t call_main(NativeCall *call) {
    Class *class = loader_require(call->vm, call->vm->main_class->name);
    if (class && class_ensure_initialized(call->vm, class))
        call->tail = class_method(class, "main", "([Ljava/lang/String;)V");
    return 0;
}

static uint64_t unsupported(NativeCall *call) {
    char *feature = native_text(call, 0, false);
    vm_fatal(call->vm, "memwalk does not support %s.", feature);
    free(feature);
    return 0;
}

const Native natives_of_system[] = {
    {"java/lang/System", "nanoTime", nano_time},
    {"java/lang/System", "currentTimeMillis", current_time_millis},
    {"java/lang/System", "setIn0 setOut0 setErr0", set_stream},
    {"java/lang/Runtime", "totalMemory maxMemory", total_memory},
    {"java/lang/Runtime", "freeMemory", free_memory},
    {"java/lang/Runtime", "gc", collect},
    {"java/lang/Runtime", "availableProcessors", processors},
    {"java/lang/Shutdown", "halt0", halt},
    {"java/lang/Shutdown", "beforeHalt", native_nothing},
    {"jdk/internal/misc/VM", "getNanoTimeAdjustment", nano_time_adjustment},
    {"jdk/internal/misc/VM", "initialize", native_nothing},
    {"jdk/internal/misc/CDS", "is* initializeFromArchive getRandomSeedForDumping", native_nothing},
    {"java/security/AccessController", "get* ensureMaterializedForStackWalk", native_nothing},
    {"java/lang/Vm", "argument", argument},
    {"java/lang/Vm", "directory", directory},
    {"java/lang/Vm", "startTime", start_time},
    {"java/lang/Vm", "resource", resource},
    {"java/lang/Vm", "callMain", call_main},
    {"java/lang/Vm", "unsupported", unsupported},
    {0},
};
