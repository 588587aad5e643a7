#include "emulator/jvm/classfile/descriptor.h"
#include "emulator/jvm/classfile/flow.h"
#include "emulator/jvm/classfile/reader.h"

enum { FIRST_ARRAY_CODE = 4, LAST_ARRAY_CODE = 11 };

static bool constant_fits(const Class *class, const Bytecode *bytecode) {
    uint8_t tag = constant_tag(class, bytecode->index);
    bool wide = tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
    switch (bytecode->opcode) {
    case OP_LDC:
    case OP_LDC_W: return tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING && !wide;
    case OP_LDC2_W: return wide;
    case OP_GETSTATIC:
    case OP_PUTSTATIC:
    case OP_GETFIELD:
    case OP_PUTFIELD: return tag == CONSTANT_FIELD;
    case OP_INVOKEVIRTUAL: return tag == CONSTANT_METHOD;
    case OP_INVOKESPECIAL:
    case OP_INVOKESTATIC: return tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
    case OP_INVOKEINTERFACE: return tag == CONSTANT_INTERFACE_METHOD;
    case OP_INVOKEDYNAMIC:
        return tag == CONSTANT_INVOKE_DYNAMIC &&
               class->constants[bytecode->index].first < class->bootstrap_count;
    case OP_NEW: return tag == CONSTANT_CLASS && *class->constants[bytecode->index].text != '[';
    case OP_ANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF: return tag == CONSTANT_CLASS;
    case OP_MULTIANEWARRAY:
        return tag == CONSTANT_CLASS && bytecode->value > 0 &&
               (size_t)bytecode->value <= strspn(class->constants[bytecode->index].text, "[");
    case OP_NEWARRAY:
        return bytecode->value >= FIRST_ARRAY_CODE && bytecode->value <= LAST_ARRAY_CODE;
    default: return true;
    }
}

static const char *check_instruction(const Method *method, const Bytecode *bytecode) {
    Opcode opcode = bytecode->opcode;
    if (!bytecode->length)
        return "an instruction is unknown or cut short";
    if (opcode == OP_JSR || opcode == OP_JSR_W || opcode == OP_RET)
        return "jsr and ret, which compilers stopped using in Java 6, are not supported";
    if (opcode_within(opcode, OP_IRETURN, OP_RETURN) &&
        opcode != opcode_for_type(OP_IRETURN, *descriptor_result(method->descriptor)))
        return "it returns the wrong type";
    return constant_fits(method->owner, bytecode) ? NULL : "an operand is of the wrong kind";
}

static bool is_start(const Method *method, const bool *starts, int64_t pc) {
    return pc >= 0 && pc < method->code_length && starts[pc];
}

static const char *check_targets(const Method *method, const bool *starts, uint32_t *pc) {
    for (*pc = 0; *pc < method->code_length;) {
        Bytecode bytecode = bytecode_decode(method, *pc);
        for (uint32_t i = 0; i < bytecode.target_count; i++)
            if (!is_start(method, starts, bytecode_target(method, &bytecode, i)))
                return "a jump does not land on an instruction";
        *pc += bytecode.length;
    }
    for (uint32_t i = 0; i < method->handler_count; i++) {
        const Handler *handler = &method->handlers[i];
        if (!is_start(method, starts, handler->target) ||
            (handler->class_index &&
             constant_tag(method->owner, handler->class_index) != CONSTANT_CLASS))
            return "an exception handler is not valid";
    }
    return NULL;
}

static const char *check_structure(const Method *method, uint32_t *pc) {
    bool *starts = memory_zeroed(method->code_length, sizeof(bool));
    const char *error = NULL;
    for (uint32_t next = 0; next < method->code_length && !error;) {
        Bytecode bytecode = bytecode_decode(method, *pc = next);
        error = check_instruction(method, &bytecode);
        starts[next] = true;
        next += bytecode.length;
    }
    if (!error)
        error = check_targets(method, starts, pc);
    free(starts);
    return error;
}

char *class_verify(const Class *class) {
    for (uint32_t i = 0; i < class->method_count; i++) {
        Flow flow = {.method = &class->methods[i]};
        if (!flow.method->code)
            continue;
        flow.error = check_structure(flow.method, &flow.pc);
        if (flow.error || !flow_run(&flow))
            return memory_format("fails verification: in %s, at bytecode %u, %s", flow.method->name,
                                 flow.pc, flow.error);
    }
    return NULL;
}
