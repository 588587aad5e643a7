// Setting a trap changes nothing else, so that a caller who can do without may clear it again.
#include <stdarg.h>
#include <stdio.h>

#include "emulator/jvm/runtime/vm.h"

enum { LONGEST_MESSAGE = 2048 };

bool vm_trap(Vm *vm, TrapKind kind) {
    vm->trap.kind = kind;
    vm->trap.thrower = NULL;
    vm->trap.message.count = 0;
    return false;
}

static void set_message(Vm *vm, const char *format, va_list arguments) {
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    text_add(&vm->trap.message, "%s", message);
}

bool vm_throw_plain(Vm *vm, const char *exception) {
    vm->trap.exception = exception;
    return vm_trap(vm, TRAP_THROW);
}

bool vm_throw(Vm *vm, const char *exception, const char *format, ...) {
    vm_throw_plain(vm, exception);
    va_list arguments;
    va_start(arguments, format);
    set_message(vm, format, arguments);
    va_end(arguments);
    return false;
}

bool vm_fatal(Vm *vm, const char *format, ...) {
    vm_trap(vm, TRAP_FATAL);
    va_list arguments;
    va_start(arguments, format);
    set_message(vm, format, arguments);
    va_end(arguments);
    return false;
}
