// Finds the instructions that make pointers to globals and static locals.
#include "emulator/inspect/findings/survey.h"

// No gap that the alignment of an array leaves is this wide.
enum { GAP_LIMIT = 32 };

typedef struct {
    const Variable *variable;
    uint64_t size;
} Global;

static Global global_at(const Surveyor *surveyor, GuestAddress address) {
    AddressSymbol symbol;
    const Variable *variable = info_global_at(surveyor->info, address);
    if (!variable || variable->is_thread_local || !variable->type->size)
        return (Global){0};
    // The type's size leaves out an initialised flexible member.
    bool has_symbol = debugger_symbol_at(surveyor->debugger, variable->address, &symbol) &&
                      symbol.name && symbol.address == variable->address;
    uint64_t size = variable->type->size;
    return (Global){variable, has_symbol && symbol.size > size ? symbol.size : size};
}

static void add_source(Surveyor *surveyor, Global global, uint64_t reach_below,
                       GuestAddress table) {
    Survey *survey = surveyor->survey;
    uint64_t key = (uint64_t)global.variable->id << 1 | (reach_below != 0);
    if (!ordered_map_get(&survey->representatives, key))
        *(uint32_t *)ordered_map_put(&survey->representatives, key) = survey->sources.count;
    const uint32_t *representative = ordered_map_get(&survey->representatives, key);
    VECTOR_PUSH(&survey->sources,
                (PointerSource){SOURCE_GLOBAL, surveyor->instruction->address, global.variable,
                                global.size, .reach_below = reach_below, .table = table,
                                .representative = *representative});
}

static void survey_address(Surveyor *surveyor, GuestAddress address, GuestAddress table) {
    Global global = global_at(surveyor, address);
    if (!global.variable)
        return;
    Global before =
        address == global.variable->address ? global_at(surveyor, address - 1) : (Global){0};
    add_source(surveyor, global, before.size, table);
}

static void survey_fixed_access(Surveyor *surveyor, GuestAddress address, const cs_x86_op *operand,
                                GuestAddress table) {
    AddressSymbol symbol;
    if (info_global_at(surveyor->info, address) ||
        (debugger_symbol_at(surveyor->debugger, address, &symbol) && symbol.name))
        return;
    for (uint64_t beyond = 0; beyond < GAP_LIMIT; beyond++) {
        Global global = global_at(surveyor, address - beyond - 1);
        if (!global.variable)
            continue;
        // Among read-only data, the compiler's constants have no symbols.
        const Type *type = global.variable->type;
        if (type->kind == TYPE_ARRAY && type->target->kind != TYPE_CONST &&
            type->target->kind != TYPE_ARRAY &&
            survey_is_element(surveyor, global.variable, beyond, operand))
            add_source(surveyor, global, 0, table);
        return;
    }
}

static void survey_memory(Surveyor *surveyor, const cs_x86_op *operand) {
    const cs_insn *instruction = surveyor->instruction;
    const x86_op_mem *memory = &operand->mem;
    bool is_relative = memory->base == X86_REG_RIP;
    GuestAddress table = memory->base && memory->base != X86_REG_EBP ? surveyor->table : 0;
    GuestAddress address = (is_relative ? instruction->address + instruction->size : table);
    address += (uint64_t)memory->disp;
    unsigned registers = (memory->base && !is_relative) + (memory->index != X86_REG_INVALID);
    if (memory->segment == X86_REG_FS || memory->segment == X86_REG_GS)
        return;
    if (instruction->id == X86_INS_LEA || registers > (table != 0))
        survey_address(surveyor, address, table);
    else
        survey_fixed_access(surveyor, address, operand, table);
}

bool survey_calls_thunk(const Surveyor *surveyor) {
    const cs_x86_op *target = surveyor->instruction->detail->x86.operands;
    uint8_t code[4]; // mov (%esp), register; ret
    return surveyor->instruction->id == X86_INS_CALL && target->type == X86_OP_IMM &&
           engine_read(surveyor->engine, target->imm, code, sizeof code) == ACCESS_OK &&
           code[0] == 0x8b && (code[1] & 0xc7) == 0x04 && code[2] == 0x24 && code[3] == 0xc3;
}

// An addition after that call gives the address of the offset table.
static void note_table(Surveyor *surveyor) {
    const cs_insn *instruction = surveyor->instruction;
    const cs_x86_op *operands = instruction->detail->x86.operands;
    if (surveyor->follows_thunk && instruction->id == X86_INS_ADD && operands[1].type == X86_OP_IMM)
        surveyor->table = (uint32_t)(instruction->address + operands[1].imm);
    surveyor->follows_thunk = surveyor->info->mode == MODE_32 && survey_calls_thunk(surveyor);
}

void survey_globals(Surveyor *surveyor) {
    const cs_insn *instruction = surveyor->instruction;
    const cs_x86 *detail = &instruction->detail->x86;
    const cs_x86_op *operands = detail->operands;
    note_table(surveyor);
    for (unsigned i = 0; i < detail->op_count; i++)
        if (operands[i].type == X86_OP_MEM)
            survey_memory(surveyor, &operands[i]);
    // Code that is not position-independent has addresses as plain numbers.
    if ((instruction->id == X86_INS_MOV || instruction->id == X86_INS_ADD) &&
        operands[0].type == X86_OP_REG && operands[1].type == X86_OP_IMM)
        survey_address(surveyor, operands[1].imm, 0);
}
