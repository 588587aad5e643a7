// Location lists and address ranges.
#include "emulator/debug/dwarf/reader.h"

static const AddressRange everywhere = {0, UINT64_MAX};

static uint64_t base_type_at(const Reader *reader, const Unit *unit, uint64_t offset_in_unit) {
    Dwarf_Off start = 0;
    Dwarf_Off length = 0;
    if (!offset_in_unit ||
        dwarf_die_CU_offset_range(unit->root->die, &start, &length, UNREAD_ERROR) != DW_DLV_OK)
        return 0;
    const Entry *type = entry_at(reader, start + offset_in_unit);
    if (!type)
        return 0;
    return entry_number(reader, type, DW_AT_byte_size) << 8 |
           (uint8_t)entry_number(reader, type, DW_AT_encoding);
}

// libdwarf hands over a block as a host pointer in an integer operand.
static const uint8_t *block_at(Dwarf_Unsigned operand) {
    return (const uint8_t *)(uintptr_t)operand; // NOLINT(performance-no-int-to-ptr)
}

static const uint8_t *keep_block(Reader *reader, const void *bytes, uint64_t size) {
    return size ? reader_keep(reader, memory_copy(bytes, size)) : NULL;
}

static uint8_t standard_code(uint8_t code) {
    switch (code) {
    case DW_OP_GNU_push_tls_address: return DW_OP_form_tls_address;
    case DW_OP_GNU_entry_value: return DW_OP_entry_value;
    case DW_OP_GNU_const_type: return DW_OP_const_type;
    case DW_OP_GNU_regval_type: return DW_OP_regval_type;
    case DW_OP_GNU_deref_type: return DW_OP_deref_type;
    case DW_OP_GNU_convert: return DW_OP_convert;
    case DW_OP_GNU_reinterpret: return DW_OP_reinterpret;
    default: return code;
    }
}

// The block names one register, perhaps with a type. Any other is left unknown.
static void resolve_entry_value(const Reader *reader, const Unit *unit, uint64_t *operands) {
    const uint8_t *block = block_at(operands[1]);
    uint64_t size = operands[0];
    Dwarf_Unsigned length = 0;
    Dwarf_Unsigned type = 0;
    operands[0] = UINT64_MAX;
    if (size == 1 && block[0] >= DW_OP_reg0 && block[0] <= DW_OP_reg31)
        operands[0] = block[0] - DW_OP_reg0;
    else if (size > 2 && standard_code(block[0]) == DW_OP_regval_type &&
             dwarf_decode_leb128((char *)block + 2, &length, &type, (char *)block + size) ==
                 DW_DLV_OK)
        operands[0] = block[1];
    operands[1] = base_type_at(reader, unit, type);
}

static void resolve_indexed_address(const Reader *reader, const Unit *unit, Operation *operation) {
    Dwarf_Addr address = 0;
    if (dwarf_debug_addr_index_to_addr(unit->root->die, operation->operands[0], &address,
                                       UNREAD_ERROR) == DW_DLV_OK)
        *operation = (Operation){DW_OP_addr, {address + reader->bias}, operation->offset, NULL};
}

// Far longer than any value that lives in registers; it keeps a damaged length from being copied.
enum { MAX_BLOCK_SIZE = 4096 };

static void resolve_operands(Reader *reader, const Unit *unit, Operation *operation,
                             Dwarf_Unsigned third) {
    uint64_t *operands = operation->operands;
    switch (operation->code) {
    case DW_OP_addr: operands[0] += reader->bias; break;
    case DW_OP_implicit_value:
        operands[0] = operands[0] > MAX_BLOCK_SIZE ? 0 : operands[0];
        operation->block = keep_block(reader, block_at(operands[1]), operands[0]);
        break;
    case DW_OP_entry_value: resolve_entry_value(reader, unit, operands); break;
    case DW_OP_addrx: resolve_indexed_address(reader, unit, operation); break;
    case DW_OP_const_type:
        operation->block = keep_block(reader, block_at(third), operands[1]);
        operands[0] = base_type_at(reader, unit, operands[0]);
        break;
    case DW_OP_convert:
    case DW_OP_reinterpret: operands[0] = base_type_at(reader, unit, operands[0]); break;
    case DW_OP_regval_type:
    case DW_OP_deref_type: operands[1] = base_type_at(reader, unit, operands[1]); break;
    default: break;
    }
}

static void read_operations(Reader *reader, const Unit *unit, Dwarf_Locdesc_c description,
                            Dwarf_Unsigned count, Expression *expression) {
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        Dwarf_Small code = 0;
        Dwarf_Unsigned operands[3] = {0};
        Dwarf_Unsigned offset = 0;
        if (dwarf_get_location_op_value_c(description, i, &code, &operands[0], &operands[1],
                                          &operands[2], &offset, UNREAD_ERROR) != DW_DLV_OK) {
            expression->operations.count = 0;
            return;
        }
        Operation operation = {standard_code(code), {operands[0], operands[1]}, offset, NULL};
        resolve_operands(reader, unit, &operation, operands[2]);
        VECTOR_PUSH(&expression->operations, operation);
    }
}

static void read_list_entry(Reader *reader, const Unit *unit, Dwarf_Loc_Head_c head,
                            Dwarf_Unsigned index, LocationList *list) {
    Dwarf_Small kind = 0;
    Dwarf_Small source = 0;
    Dwarf_Unsigned unused = 0;
    Dwarf_Unsigned count = 0;
    Dwarf_Bool lacks_address = false;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    Dwarf_Locdesc_c description = NULL;
    if (dwarf_get_locdesc_entry_d(head, index, &kind, &unused, &unused, &lacks_address, &start,
                                  &end, &count, &description, &source, &unused, &unused,
                                  UNREAD_ERROR) != DW_DLV_OK ||
        lacks_address || !count)
        return;
    Expression expression = {.range = {start + reader->bias, end + reader->bias}};
    if (source == DW_LKIND_expression || kind == DW_LLE_default_location)
        expression.range = everywhere;
    read_operations(reader, unit, description, count, &expression);
    VECTOR_PUSH(list, expression);
}

// libdwarf 20210528 frees memory twice if an expression runs past the end of its unit.
static bool is_sound_expression(Dwarf_Attribute attribute) {
    Dwarf_Half form = 0;
    Dwarf_Unsigned size = 0;
    Dwarf_Ptr bytes = NULL;
    return dwarf_whatform(attribute, &form, UNREAD_ERROR) == DW_DLV_OK &&
           (form != DW_FORM_exprloc ||
            dwarf_formexprloc(attribute, &size, &bytes, UNREAD_ERROR) == DW_DLV_OK);
}

// libdwarf 20210528 trusts the lengths in a DWARF 5 list, and would read on past its section.
static bool is_sound_list(const Reader *reader, const Entry *entry, Dwarf_Attribute attribute) {
    Dwarf_Half form = 0;
    Dwarf_Off offset = 0;
    if (entry->unit->version < 5 || dwarf_whatform(attribute, &form, UNREAD_ERROR) != DW_DLV_OK ||
        form != DW_FORM_sec_offset)
        return true;
    if (dwarf_global_formref(attribute, &offset, UNREAD_ERROR) != DW_DLV_OK)
        return false;
    uint64_t end = reader->location_lists_size;
    unsigned length = 0;
    for (unsigned kind = DW_LLE_base_address; kind != DW_LLE_end_of_list; offset += length) {
        Dwarf_Unsigned unused = 0;
        Dwarf_Unsigned size = 0;
        Dwarf_Small *operations = NULL;
        if (offset >= end ||
            dwarf_get_loclist_lle(reader->dwarf, 0, offset, end, &length, &kind, &unused, &unused,
                                  &size, &unused, &operations, UNREAD_ERROR) != DW_DLV_OK ||
            size >= end - offset)
            return false;
    }
    return true;
}

LocationList reader_location(Reader *reader, const Entry *entry, Dwarf_Half name) {
    LocationList list = {0};
    Dwarf_Attribute attribute = entry_attribute(entry, name);
    if (!attribute)
        return list;
    Dwarf_Loc_Head_c head = NULL;
    Dwarf_Unsigned count = 0;
    if (is_sound_expression(attribute) && is_sound_list(reader, entry, attribute) &&
        dwarf_get_loclist_c(attribute, &head, &count, UNREAD_ERROR) == DW_DLV_OK) {
        for (Dwarf_Unsigned i = 0; i < count; i++)
            read_list_entry(reader, entry->unit, head, i, &list);
        dwarf_loc_head_c_dealloc(head);
    }
    dwarf_dealloc_attribute(attribute);
    return list;
}

static Operation implicit_value(Reader *reader, const void *bytes, uint64_t size) {
    size = size > MAX_BLOCK_SIZE ? 0 : size;
    return (Operation){DW_OP_implicit_value, {size}, 0, keep_block(reader, bytes, size)};
}

static Operation constant_operation(Reader *reader, const Entry *entry, Dwarf_Attribute attribute) {
    uint64_t number = 0;
    Dwarf_Form_Data16 wide;
    Dwarf_Block *block = NULL;
    Dwarf_Half form = 0;
    if (dwarf_whatform(attribute, &form, UNREAD_ERROR) == DW_DLV_OK && form == DW_FORM_data16 &&
        dwarf_formdata16(attribute, &wide, UNREAD_ERROR) == DW_DLV_OK)
        return implicit_value(reader, &wide, sizeof wide);
    if (entry_constant(entry, DW_AT_const_value, &number))
        return implicit_value(reader, &number, sizeof number);
    if (dwarf_formblock(attribute, &block, UNREAD_ERROR) == DW_DLV_OK)
        return implicit_value(reader, block->bl_data, block->bl_len);
    const char *text = entry_string(entry, DW_AT_const_value);
    return implicit_value(reader, text, text ? strlen(text) + 1 : 0);
}

LocationList reader_constant_location(Reader *reader, const Entry *entry) {
    LocationList list = {0};
    Dwarf_Attribute attribute = entry_attribute(entry, DW_AT_const_value);
    if (!attribute)
        return list;
    Expression expression = {.range = everywhere};
    VECTOR_PUSH(&expression.operations, constant_operation(reader, entry, attribute));
    VECTOR_PUSH(&list, expression);
    dwarf_dealloc_attribute(attribute);
    return list;
}

static void add_range(const Reader *reader, Scope *scope, uint64_t start, uint64_t end) {
    AddressRange range = {start + reader->bias, end + reader->bias};
    if (range.start >= reader->info->code_range.start && range.start < range.end &&
        range.end <= reader->info->code_range.end)
        VECTOR_PUSH(&scope->ranges, range);
}

static void read_dwarf5_ranges(const Reader *reader, Dwarf_Attribute attribute, Dwarf_Half form,
                               uint64_t value, Scope *scope) {
    Dwarf_Rnglists_Head head = NULL;
    Dwarf_Unsigned count = 0;
    Dwarf_Unsigned unused = 0;
    if (dwarf_rnglists_get_rle_head(attribute, form, value, &head, &count, &unused, UNREAD_ERROR) !=
        DW_DLV_OK)
        return;
    for (Dwarf_Unsigned i = 0; i < count; i++) {
        unsigned length = 0;
        unsigned kind = 0;
        Dwarf_Bool lacks_address = false;
        Dwarf_Unsigned start = 0;
        Dwarf_Unsigned end = 0;
        if (dwarf_get_rnglists_entry_fields_a(head, i, &length, &kind, &unused, &unused,
                                              &lacks_address, &start, &end,
                                              UNREAD_ERROR) == DW_DLV_OK &&
            !lacks_address && kind != DW_RLE_base_address && kind != DW_RLE_base_addressx)
            add_range(reader, scope, start, end);
    }
    dwarf_dealloc_rnglists_head(head);
}

static void read_dwarf4_ranges(const Reader *reader, const Entry *entry, uint64_t offset,
                               Scope *scope) {
    Dwarf_Ranges *ranges = NULL;
    Dwarf_Signed count = 0;
    if (dwarf_get_ranges_a(reader->dwarf, offset, entry->die, &ranges, &count, NULL,
                           UNREAD_ERROR) != DW_DLV_OK)
        return;
    uint64_t base = entry->unit->base;
    for (Dwarf_Signed i = 0; i < count; i++) {
        if (ranges[i].dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = ranges[i].dwr_addr2;
        else if (ranges[i].dwr_type == DW_RANGES_ENTRY)
            add_range(reader, scope, base + ranges[i].dwr_addr1, base + ranges[i].dwr_addr2);
    }
    dwarf_ranges_dealloc(reader->dwarf, ranges, count);
}

static void read_range_list(const Reader *reader, const Entry *entry, Dwarf_Attribute attribute,
                            Scope *scope) {
    Dwarf_Half form = 0;
    Dwarf_Unsigned value = 0;
    if (dwarf_whatform(attribute, &form, UNREAD_ERROR) != DW_DLV_OK ||
        (form == DW_FORM_sec_offset
             ? dwarf_global_formref(attribute, &value, UNREAD_ERROR)
             : dwarf_formudata(attribute, &value, UNREAD_ERROR)) != DW_DLV_OK)
        return;
    if (entry->unit->version >= 5)
        read_dwarf5_ranges(reader, attribute, form, value, scope);
    else
        read_dwarf4_ranges(reader, entry, value, scope);
}

void reader_ranges(Reader *reader, const Entry *entry, Scope *scope) {
    Dwarf_Attribute attribute = entry_attribute(entry, DW_AT_ranges);
    if (attribute) {
        read_range_list(reader, entry, attribute, scope);
        dwarf_dealloc_attribute(attribute);
        return;
    }
    Dwarf_Addr low = 0;
    Dwarf_Addr high = 0;
    Dwarf_Half form = 0;
    enum Dwarf_Form_Class form_class = DW_FORM_CLASS_UNKNOWN;
    if (dwarf_lowpc(entry->die, &low, UNREAD_ERROR) == DW_DLV_OK &&
        dwarf_highpc_b(entry->die, &high, &form, &form_class, UNREAD_ERROR) == DW_DLV_OK)
        add_range(reader, scope, low, form_class == DW_FORM_CLASS_CONSTANT ? low + high : high);
}
