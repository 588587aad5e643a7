// The functions that the opcode table names, and the parameters that it gives them.
#ifndef MEMWALK_ENGINE_CORE_DECODE_LOWERINGS_H
#define MEMWALK_ENGINE_CORE_DECODE_LOWERINGS_H

#include "emulator/engine/core/decode/decoder.h"

// arithmetic.c. The parameter of the first three is an OpKind, perhaps with ONLY_FLAGS.
enum { ONLY_FLAGS = 0x80 };
enum { COUNT_IMMEDIATE, COUNT_ONE, COUNT_CL };
Lowering lower_alu_to_rm, lower_alu_to_reg, lower_alu_to_accumulator, lower_alu_group,
    lower_unary_group, lower_increment_group, lower_increment_register, lower_shift_group,
    lower_double_shift, lower_multiply, lower_multiply_immediate, lower_bit_test,
    lower_bit_test_group, lower_bit_scan, lower_byte_swap, lower_exchange_add,
    lower_compare_exchange, lower_compare_exchange_8, lower_decimal;

// moves.c
Lowering lower_move_to_rm, lower_move_to_reg, lower_move_immediate_to_rm,
    lower_move_immediate_to_register, lower_move_zero_extended, lower_move_sign_extended,
    lower_move_if, lower_set_if, lower_load_address, lower_exchange, lower_exchange_accumulator,
    lower_widen_accumulator, lower_spread_sign, lower_table_look_up, lower_string,
    lower_store_non_temporal, lower_read_segment, lower_write_segment;

// control.c
Lowering lower_push_register, lower_pop_register, lower_push_immediate, lower_pop_rm,
    lower_push_all, lower_pop_all, lower_push_flags, lower_pop_flags, lower_flags_to_ah,
    lower_flags_from_ah, lower_change_flag, lower_enter, lower_leave, lower_jump, lower_branch,
    lower_loop, lower_call, lower_return, lower_indirect_group, lower_trap, lower_interrupt,
    lower_system_call, lower_nothing, lower_cpuid, lower_timestamp, lower_x87, lower_state_group;

// vectors.c
Lowering lower_vector, lower_vector_xmm_only, lower_vector_float, lower_vector_shift_group,
    lower_shuffle_integers, lower_shuffle_floats, lower_sign_mask, lower_move_floats,
    lower_move_aligned, lower_move_half, lower_move_integers, lower_move_word_to_vector,
    lower_move_word_from_vector, lower_move_quadword, lower_store_vector, lower_insert_word,
    lower_extract_word, lower_masked_store, lower_empty_mmx;

// floats.c
Lowering lower_float, lower_float_flags, lower_float_resize, lower_float_from_integer,
    lower_float_to_integer, lower_convert_singles, lower_convert_doubles;

#endif
