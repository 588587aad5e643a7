// The current method's bytecode, worded much as javap words it.
#include <ctype.h>

#include "emulator/jvm/classfile/bytecode.h"
#include "emulator/jvm/inspect/inspect.h"

enum { WINDOW_BYTES = 1024, SHOWN_BYTES = 6, SHOWN_CASES = 12, FIRST_ARRAY_CODE = 4 };

static void add_constant(Text *text, const Class *class, const Constant *constant) {
    static const char numbers[] = "IFJD";
    Characters characters = {0};
    switch (constant->tag) {
    case CONSTANT_INTEGER ... CONSTANT_DOUBLE:
        text_add_scalar(text, numbers[constant->tag - CONSTANT_INTEGER], constant->bits);
        break;
    case CONSTANT_CLASS: text_add_class(text, constant->text, NAME_SIMPLE); break;
    case CONSTANT_STRING:
        characters_add_utf8(&characters, constant->text, strlen(constant->text));
        text_add_quoted(
            text, (StringView){(const uint8_t *)characters.items, (uint32_t)characters.count, true},
            '"');
        VECTOR_FREE(&characters);
        break;
    case CONSTANT_FIELD ... CONSTANT_INTERFACE_METHOD:
        text_add_class(text, constant_owner_name(class, constant), NAME_SIMPLE);
        text_add(text, "."); // fall through
    default:
        text_add(text, "%s", constant->text);
        if (constant->tag != CONSTANT_FIELD)
            text_add_parameters(text, constant->descriptor, NAME_SIMPLE);
    }
}

static void add_operands(Text *text, const Method *method, const Bytecode *bytecode) {
    uint8_t written = method->code[bytecode->pc];
    switch (opcode_table[written == OP_WIDE ? bytecode->opcode : written].format) {
    case FORMAT_NONE: break;
    case FORMAT_BYTE:
    case FORMAT_SHORT:
        if (written == OP_NEWARRAY)
            text_add(text, " %s", primitives[bytecode->value - FIRST_ARRAY_CODE].name);
        else
            text_add(text, " %d", bytecode->value);
        break;
    case FORMAT_LOCAL: text_add(text, " %u", bytecode->index); break;
    case FORMAT_INCREMENT: text_add(text, " %u, %d", bytecode->index, bytecode->value); break;
    case FORMAT_SWITCH:
        for (uint32_t i = 1; i < bytecode->target_count && i <= SHOWN_CASES; i++)
            text_add(text, " %d: %d,", bytecode_switch_key(method, bytecode, i),
                     (int)bytecode_target(method, bytecode, i));
        text_add(text, "%s default:", bytecode->target_count > SHOWN_CASES + 1 ? " …," : "");
        // fall through
    case FORMAT_BRANCH:
    case FORMAT_LONG_BRANCH:
        text_add(text, " %d", (int)bytecode_target(method, bytecode, 0));
        break;
    default:
        text_add(text, " ");
        add_constant(text, method->owner, &method->owner->constants[bytecode->index]);
    }
}

// A variable's scope starts after the store that first sets it.
static const LocalVariable *variable_used(const Method *method, const Bytecode *bytecode) {
    OperandFormat format = opcode_table[bytecode->opcode].format;
    if (format != FORMAT_LOCAL && format != FORMAT_INCREMENT)
        return NULL;
    const LocalVariable *variable = method_variable(method, bytecode->index, bytecode->pc);
    return variable ? variable
                    : method_variable(method, bytecode->index, bytecode->pc + bytecode->length);
}

static void add_instruction(cJSON *json, const Method *method, const Bytecode *bytecode) {
    const uint8_t *code = method->code + bytecode->pc;
    Text text = {0};
    json_add_address(json, "address", bytecode->pc);
    for (uint32_t i = 0; i < bytecode->length && i < SHOWN_BYTES; i++)
        text_add(&text, "%s%02x", i ? " " : "", code[i]);
    inspect_add_text(json, "bytes", &text);
    for (const char *name = opcode_table[*code == OP_WIDE ? bytecode->opcode : *code].name; *name;
         name++)
        text_add(&text, "%c", tolower(*name));
    add_operands(&text, method, bytecode);
    inspect_add_text(json, "text", &text);
    if (method_line(method, bytecode->pc))
        json_add_integer(json, "line", method_line(method, bytecode->pc));
    if (variable_used(method, bytecode))
        cJSON_AddStringToObject(json, "comment", variable_used(method, bytecode)->name);
}

void inspect_bytecode(Vm *vm, cJSON *reply) {
    const Frame *frame = vm->state.status == VM_EXITED ? NULL : inspect_own_frame(vm_thread(vm));
    cJSON *instructions = cJSON_AddArrayToObject(reply, "instructions");
    if (!frame) {
        cJSON_AddStringToObject(reply, "function", "");
        return;
    }
    inspect_add_method_name(reply, "function", frame->method);
    for (uint32_t pc = 0; pc < frame->method->code_length && pc < frame->pc + WINDOW_BYTES;) {
        Bytecode bytecode = bytecode_decode(frame->method, pc);
        if (pc + WINDOW_BYTES > frame->pc) {
            cJSON *json = json_push_object(instructions);
            add_instruction(json, frame->method, &bytecode);
            json_add_flag(json, "current", pc == frame->pc);
        }
        pc += bytecode.length;
    }
}
