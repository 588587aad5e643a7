#include "emulator/inspect/findings/survey.h"

#include "emulator/inspect/findings/library.h"

// Longer ranges come only from damaged debug information.
enum { FUNCTION_MAX_SIZE = 1 << 24 };

bool survey_is_element(const Surveyor *surveyor, const Variable *array, uint64_t beyond,
                       const cs_x86_op *operand) {
    const Type *element = type_strip(array->type);
    while (element->kind == TYPE_ARRAY)
        element = type_strip(element->target);
    return surveyor->instruction->id != X86_INS_LEA && element->size &&
           operand->size == element->size && beyond % element->size == 0;
}

const Subscript *survey_subscripts(const Surveyor *surveyor, size_t *count) {
    const LineRow *row = info_line_at(surveyor->info, surveyor->instruction->address);
    return subscripts_on(surveyor->subscripts, row, count);
}

const Variable *survey_local_named(const Surveyor *surveyor, const Subscript *subscript) {
    const Scope *scope = info_scope_at(surveyor->function, surveyor->instruction->address);
    for (; scope; scope = scope->parent)
        for (size_t i = 0; i < scope->variables.count; i++)
            if (subscripts_name(subscript, scope->variables.items[i]))
                return scope->variables.items[i];
    return NULL;
}

static void survey_call(Surveyor *surveyor, const Decoder *decoder) {
    GuestAddress target = decoder_branch_target(decoder);
    AddressSymbol symbol;
    if (surveyor->instruction->id != X86_INS_CALL || info_function_at(surveyor->info, target) ||
        survey_calls_thunk(surveyor))
        return;
    const char *name = "";
    if (target && debugger_symbol_at(surveyor->debugger, target, &symbol) && symbol.name)
        name = symbol.name;
    OrderedMap *calls = &surveyor->survey->calls;
    GuestAddress address = surveyor->instruction->address;
    const char *signature = library_signature(name);
    if (signature) {
        SurveyedCall *site = ordered_map_put(calls, address);
        site->called = name;
        site->signature = signature;
    }
    SurveyedCall *after = ordered_map_put(calls, address + surveyor->instruction->size);
    after->returned = name;
}

static void survey_range(Surveyor *surveyor, Decoder *decoder, AddressRange range) {
    if (range.end - range.start > FUNCTION_MAX_SIZE)
        return;
    size_t size = range.end - range.start;
    uint8_t *code = memory_zeroed(size, 1);
    size_t at = engine_read(surveyor->engine, range.start, code, size) == ACCESS_OK ? 0 : size;
    while (at < size && decoder_read(decoder, code + at, size - at, range.start + at)) {
        surveyor->instruction = decoder->instruction;
        survey_call(surveyor, decoder);
        if (surveyor->function->is_own && !surveyor->function->is_optimised) {
            survey_locals(surveyor);
            survey_globals(surveyor);
            if (decoder_is(decoder, X86_GRP_JUMP))
                survey_note_jump(surveyor, decoder_branch_target(decoder));
        }
        surveyor->previous = range.start + at;
        at += decoder->instruction->size;
    }
    survey_finish_locals(surveyor);
    survey_finish_scopes(surveyor, range);
    free(code);
}

typedef VECTOR(const Function *) Functions;

// gcc names a nested function's symbol "inner.0". Only an optimiser makes other such names.
static Functions find_nested(Debugger *debugger) {
    const DebugInfo *info = debugger_info(debugger);
    Functions nested = {0};
    for (size_t i = 0; i < info->function_ranges.count; i++) {
        const Function *function = info->function_ranges.items[i].function;
        AddressSymbol symbol;
        if (function->is_own && function->file && !function->is_optimised &&
            debugger_symbol_at(debugger, function->entry, &symbol) && symbol.name &&
            strchr(symbol.name, '.'))
            VECTOR_PUSH(&nested, function);
    }
    return nested;
}

static bool encloses_any(const DebugInfo *info, FunctionRange outer, const Functions *nested) {
    const LineRow *last = nested->count ? info_line_at(info, outer.range.end - 1) : NULL;
    for (size_t i = 0; last && i < nested->count; i++) {
        const Function *inner = nested->items[i];
        if (inner != outer.function && inner->file == outer.function->file &&
            inner->line >= outer.function->line && inner->line <= last->line)
            return true;
    }
    return false;
}

Survey survey_program(Debugger *debugger, Process *process) {
    Engine *engine = process_engine(process);
    Subscripts subscripts = {.process = process};
    Survey survey = {.calls.record_size = sizeof(SurveyedCall),
                     .locals.record_size = sizeof(SurveyedLocal),
                     .block_starts.record_size = sizeof(size_t)};
    const DebugInfo *info = debugger_info(debugger);
    survey_list_globals(&survey, debugger);
    Functions nested = find_nested(debugger);
    Decoder decoder = decoder_open(engine_mode(engine), false);
    for (size_t i = 0; i < info->function_ranges.count; i++) {
        FunctionRange range = info->function_ranges.items[i];
        Surveyor surveyor = {&survey, debugger,    info,
                             engine,  &subscripts, .function = range.function};
        surveyor.has_nested_functions = encloses_any(info, range, &nested);
        survey_range(&surveyor, &decoder, range.range);
    }
    VECTOR_FREE(&nested);
    subscripts_free(&subscripts);
    decoder_close(&decoder);
    return survey;
}

void survey_free(Survey *survey) {
    VECTOR_FREE(&survey->sources);
    VECTOR_FREE(&survey->globals);
    ordered_map_clear(&survey->calls);
    ordered_map_clear(&survey->locals);
    ordered_map_clear(&survey->block_starts);
    VECTOR_FREE(&survey->fresh_slots);
}
