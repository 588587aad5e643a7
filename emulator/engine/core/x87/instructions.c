// Decodes and runs the x87's instructions. An unmasked exception shows in the status word, but is
// answered as a masked one is, and raises no signal.
#include <string.h>

#include "emulator/engine/core/x87/stack.h"
#include "emulator/engine/core/x87_unit.h"

typedef enum {
    INVALID,
    NOTHING,
    ARITHMETIC, // ModRM's middle field says which.
    COMPARE,
    COMPARE_QUIETLY,
    COMPARE_TO_FLAGS,
    COMPARE_QUIETLY_TO_FLAGS,
    LOAD,
    STORE,
    EXCHANGE,
    MOVE_IF,
    FREE,
    FUNCTION,
    CLEAR_EXCEPTIONS,
    INITIALIZE,
    LOAD_CONTROL,
    STORE_CONTROL,
    STORE_STATUS,
    LOAD_STATE,
    STORE_STATE,
} Action;

typedef struct {
    uint8_t action;
    uint8_t pops;
    uint8_t size; // Of the memory operand.
    uint8_t kind; // An X87OperandKind.
} Form;

enum { EXTENDED_SIZE = 10, REGISTER_FORMS = 0xc0, ALL_EXCEPTIONS = 0x3f };

// clang-format off
#define F(action, pops, size) {action, pops, size, OPERAND_FLOAT}
#define I(action, pops, size) {action, pops, size, OPERAND_INTEGER}
#define D(action, pops) {action, pops, 10, OPERAND_DECIMAL}
#define R(action, pops) {action, pops, 0, 0}
#define NONE R(INVALID, 0)
#define ARITHMETIC_ROW(X, size) \
    {X(ARITHMETIC, 0, size), X(ARITHMETIC, 0, size), X(COMPARE, 0, size), X(COMPARE, 1, size), \
     X(ARITHMETIC, 0, size), X(ARITHMETIC, 0, size), X(ARITHMETIC, 0, size), X(ARITHMETIC, 0, size)}

// By opcode, from D8, and ModRM's middle field.
static const Form memory_forms[8][8] = {
    ARITHMETIC_ROW(F, 4),
    {F(LOAD, 0, 4), NONE, F(STORE, 0, 4), F(STORE, 1, 4),
     F(LOAD_STATE, 0, 28), F(LOAD_CONTROL, 0, 2), F(STORE_STATE, 0, 28), F(STORE_CONTROL, 0, 2)},
    ARITHMETIC_ROW(I, 4),
    {I(LOAD, 0, 4), NONE, I(STORE, 0, 4), I(STORE, 1, 4), NONE, F(LOAD, 0, 10), NONE, F(STORE, 1, 10)},
    ARITHMETIC_ROW(F, 8),
    {F(LOAD, 0, 8), NONE, F(STORE, 0, 8), F(STORE, 1, 8),
     F(LOAD_STATE, 0, 108), NONE, F(STORE_STATE, 0, 108), F(STORE_STATUS, 0, 2)},
    ARITHMETIC_ROW(I, 2),
    {I(LOAD, 0, 2), NONE, I(STORE, 0, 2), I(STORE, 1, 2), D(LOAD, 0), I(LOAD, 0, 8), D(STORE, 1), I(STORE, 1, 8)},
};

// The same, less the instructions that a whole ModRM byte picks.
static const Form register_forms[8][8] = {
    ARITHMETIC_ROW(F, 0),
    {R(LOAD, 0), R(EXCHANGE, 0), NONE, R(STORE, 1), R(FUNCTION, 0), R(FUNCTION, 0), R(FUNCTION, 0), R(FUNCTION, 0)},
    {R(MOVE_IF, 0), R(MOVE_IF, 0), R(MOVE_IF, 0), R(MOVE_IF, 0)},
    {R(MOVE_IF, 0), R(MOVE_IF, 0), R(MOVE_IF, 0), R(MOVE_IF, 0),
     NONE, R(COMPARE_QUIETLY_TO_FLAGS, 0), R(COMPARE_TO_FLAGS, 0)},
    ARITHMETIC_ROW(F, 0),
    {R(FREE, 0), R(EXCHANGE, 0), R(STORE, 0), R(STORE, 1), R(COMPARE_QUIETLY, 0), R(COMPARE_QUIETLY, 1)},
    {R(ARITHMETIC, 1), R(ARITHMETIC, 1), R(COMPARE, 1), NONE,
     R(ARITHMETIC, 1), R(ARITHMETIC, 1), R(ARITHMETIC, 1), R(ARITHMETIC, 1)},
    {R(FREE, 1), R(EXCHANGE, 0), R(STORE, 1), R(STORE, 1),
     NONE, R(COMPARE_QUIETLY_TO_FLAGS, 1), R(COMPARE_TO_FLAGS, 1)},
};
// clang-format on

static Form decode(uint8_t opcode, uint8_t modrm) {
    if (modrm < REGISTER_FORMS)
        return memory_forms[opcode & 7][modrm >> 3 & 7];
    switch (opcode << 8 | modrm) {
    case 0xd9e2 ... 0xd9e3:
    case 0xd9e6 ... 0xd9e7:
    case 0xd9ef: return (Form)NONE;
    case 0xd9d0:
    case 0xdbe0 ... 0xdbe1:
    case 0xdbe4: return (Form)R(NOTHING, 0);
    case 0xdae9: return (Form)R(COMPARE_QUIETLY, 2);
    case 0xdbe2: return (Form)R(CLEAR_EXCEPTIONS, 0);
    case 0xdbe3: return (Form)R(INITIALIZE, 0);
    case 0xded9: return (Form)R(COMPARE, 2);
    case 0xdfe0: return (Form)R(STORE_STATUS, 0);
    default: return register_forms[opcode & 7][modrm >> 3 & 7];
    }
}

X87Form x87_describe(uint8_t opcode, uint8_t modrm) {
    Form form = decode(opcode, modrm);
    bool stores = form.action == STORE || form.action == STORE_CONTROL ||
                  form.action == STORE_STATUS || form.action == STORE_STATE;
    return (X87Form){form.action != INVALID, form.size, stores && form.size};
}

typedef struct {
    Form form;
    unsigned opcode;
    unsigned field; // ModRM's middle.
    unsigned index; // The i of st(i), in the register forms.
    uint8_t *operand;
} Instruction;

static Real source_value(X87Step *step, const Instruction *instruction) {
    Form form = instruction->form;
    return form.size ? x87_read_operand(instruction->operand, form.kind, form.size)
                     : x87_value(step, instruction->index);
}

static bool is_verbatim(Form form) {
    return !form.size || (form.kind == OPERAND_FLOAT && form.size == EXTENDED_SIZE);
}

static void arithmetic(X87Step *step, const Instruction *instruction) {
    static X87Operation *const operations[] = {
        x87_add, x87_multiply, NULL, NULL, x87_subtract, x87_subtract, x87_divide, x87_divide,
    };
    Real top = x87_value(step, 0);
    Real other = source_value(step, instruction);
    bool reversed = instruction->field == 5 || instruction->field == 7;
    Real result = x87_apply(operations[instruction->field], reversed ? other : top,
                            reversed ? top : other, &step->context);
    bool into_other = !instruction->form.size && instruction->opcode != 0xd8;
    x87_put(step->x87, into_other ? instruction->index : 0, x87_round_result(step, result));
}

static void compare(X87Step *step, const Instruction *instruction) {
    Action action = instruction->form.action;
    bool quiet = action == COMPARE_QUIETLY || action == COMPARE_QUIETLY_TO_FLAGS;
    Real top = x87_value(step, 0);
    unsigned order = x87_compare(top, source_value(step, instruction), quiet, &step->context);
    if (action == COMPARE || action == COMPARE_QUIETLY) {
        step->conditions = X87_CONDITIONS;
        step->context.raised |= order;
        return;
    }
    // C0, C2 and C3 lie one byte above CF, PF and ZF.
    step->registers->rflags &= ~(FLAG_CF | FLAG_PF | FLAG_AF | FLAG_ZF | FLAG_SF | FLAG_OF);
    step->registers->rflags |= order >> 8;
}

static Float80 loaded_bits(X87Step *step, const Instruction *instruction) {
    if (!instruction->form.size)
        return x87_bits(step, instruction->index);
    if (is_verbatim(instruction->form))
        return x87_read_float80(instruction->operand);
    Real value = source_value(step, instruction);
    return real_to_float80(x87_apply(x87_copy, value, value, &step->context));
}

static void store(X87Step *step, const Instruction *instruction) {
    Form form = instruction->form;
    if (!form.size)
        x87_put(step->x87, instruction->index, x87_bits(step, 0));
    else if (is_verbatim(form))
        x87_write_float80(instruction->operand, x87_bits(step, 0));
    else
        x87_write_operand(instruction->operand, form.kind, form.size, x87_value(step, 0),
                          &step->context);
}

static void exchange(X87Step *step, unsigned index) {
    Float80 top = x87_bits(step, 0);
    x87_put(step->x87, 0, x87_bits(step, index));
    x87_put(step->x87, index, top);
}

static void move_if(X87Step *step, const Instruction *instruction) {
    static const unsigned tested[] = {FLAG_CF, FLAG_ZF, FLAG_CF | FLAG_ZF, FLAG_PF};
    bool set = step->registers->rflags & tested[instruction->field];
    step->conditions = 0;
    if (!x87_holds(step->x87, 0) || !x87_holds(step->x87, instruction->index))
        x87_put(step->x87, 0, x87_stack_fault(step));
    else if (set == (instruction->opcode == 0xda))
        x87_put(step->x87, 0, x87_bits(step, instruction->index));
}

static void store_state(X87 *x87, uint8_t *bytes, unsigned size) {
    x87_store_environment(x87, bytes);
    x87->control |= ALL_EXCEPTIONS;
    if (size == X87_ENVIRONMENT_SIZE)
        return;
    x87_store_stack(x87, bytes + X87_ENVIRONMENT_SIZE, EXTENDED_SIZE);
    x87_initialize(x87);
}

static void control(X87Step *step, const Instruction *instruction) {
    enum { KEPT_BY_CLEARING = 0x7f00 };
    X87 *x87 = step->x87;
    uint8_t *operand = instruction->operand;
    unsigned size = instruction->form.size;
    step->conditions = 0;
    switch (instruction->form.action) {
    case CLEAR_EXCEPTIONS: x87->status &= KEPT_BY_CLEARING; break;
    case INITIALIZE: x87_initialize(x87); break;
    case LOAD_CONTROL: x87_set_control(x87, operand[0] | operand[1] << 8); break;
    case STORE_CONTROL: memcpy(operand, &x87->control, sizeof x87->control); break;
    case STORE_STATUS:
        memcpy(size ? (void *)operand : &step->registers->general[RAX], &x87->status, 2);
        break;
    case LOAD_STATE:
        x87_load_environment(x87, operand);
        if (size > X87_ENVIRONMENT_SIZE)
            x87_load_stack(x87, operand + X87_ENVIRONMENT_SIZE, EXTENDED_SIZE);
        break;
    case STORE_STATE: store_state(x87, operand, size); break;
    default: break;
    }
}

static void perform(X87Step *step, const Instruction *instruction) {
    switch (instruction->form.action) {
    case ARITHMETIC: return arithmetic(step, instruction);
    case COMPARE ... COMPARE_QUIETLY_TO_FLAGS: return compare(step, instruction);
    case LOAD: return x87_push(step, loaded_bits(step, instruction));
    case STORE: return store(step, instruction);
    case EXCHANGE: return exchange(step, instruction->index);
    case MOVE_IF: return move_if(step, instruction);
    case FREE: return x87_free(step->x87, instruction->index);
    case FUNCTION:
        return x87_execute_function(step,
                                    REGISTER_FORMS | instruction->field << 3 | instruction->index);
    default: return control(step, instruction);
    }
}

void x87_execute(Registers *registers, uint8_t opcode, uint8_t modrm, uint8_t *operand) {
    X87 *x87 = &registers->x87;
    Instruction instruction = {decode(opcode, modrm), opcode, modrm >> 3 & 7, modrm & 7, operand};
    X87Step step = {registers, x87, {.rounding = x87->control >> 10 & 3}, X87_C1};
    perform(&step, &instruction);
    for (unsigned i = 0; i < instruction.form.pops; i++)
        x87_pop(x87);
    if (step.context.raised & X87_STACK_FAULT)
        step.conditions |= X87_C1;
    x87->status = (x87->status & ~step.conditions) | step.context.raised;
    x87_summarize(x87);
}
