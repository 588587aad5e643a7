// The interpreter's routines. Each is the common case of one op, or of a few that often follow one
// another. When its case does not apply, it leaves its first op to execute_op.
#ifndef MEMWALK_ENGINE_CORE_HANDLERS_H
#define MEMWALK_ENGINE_CORE_HANDLERS_H

#include "emulator/engine/core/block.h"

// A number is a size in bytes, and NEAR means an address without an index.
typedef enum {
    DO_GENERAL,
    DO_CONSTANT,
    DO_MOVE,
    DO_MOVE_4,
    DO_MOVE_8,
    DO_INSERT,
    DO_SIGN_EXTEND,
    DO_ADDRESS,
    DO_ADDRESS_NEAR_8,
    DO_LOAD_1,
    DO_LOAD_2,
    DO_LOAD_4,
    DO_LOAD_8,
    DO_LOAD_16,
    DO_LOAD_NEAR_4,
    DO_LOAD_NEAR_8,
    DO_LOAD_TO_MODIFY_1,
    DO_LOAD_TO_MODIFY_2,
    DO_LOAD_TO_MODIFY_4,
    DO_LOAD_TO_MODIFY_8,
    DO_STORE_1,
    DO_STORE_2,
    DO_STORE_4,
    DO_STORE_8,
    DO_STORE_16,
    DO_STORE_NEAR_4,
    DO_STORE_NEAR_8,
    DO_PUSH_4,
    DO_PUSH_8,
    DO_POP_4,
    DO_POP_8,
    DO_ADD,
    DO_ADD_4,
    DO_ADD_8,
    DO_SUBTRACT,
    DO_SUBTRACT_4,
    DO_SUBTRACT_8,
    DO_AND,
    DO_OR,
    DO_XOR,
    DO_CLEAR,
    DO_MULTIPLY,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_SHIFT_SIGNED,
    DO_SET_IF,
    DO_SELECT,
    DO_JUMP,
    DO_BRANCH,
    DO_JUMP_INDIRECT,
    // These take two ops.
    DO_CALL_8,
    DO_RETURN_8,
    DO_COMPARE_BRANCH,
    DO_COMPARE_BRANCH_EQUAL,
    DO_TEST_BRANCH,
    DO_TEST_BRANCH_EQUAL,
} Handler;

// The tracker must see every op, so it allows no pairs.
void handlers_choose(Block *block, bool allow_pairs);

#endif
