#include "emulator/engine/core/handlers.h"

#include "emulator/engine/core/flags.h"

static Handler by_size(const Op *op, Handler any, Handler four, Handler eight) {
    return op->size == 8 ? eight : op->size == 4 ? four : any;
}

static Handler for_access(const Op *op, Handler smallest, Handler near_4) {
    if (op->right == SLOT_ZERO && (op->size == 4 || op->size == 8))
        return near_4 + (op->size == 8);
    return smallest + __builtin_ctz(op->size);
}

static Handler for_one(const Op *op) {
    switch (op->kind) {
    case OP_CONSTANT: return DO_CONSTANT;
    case OP_MOVE: return op->detail ? DO_MOVE : by_size(op, DO_MOVE, DO_MOVE_4, DO_MOVE_8);
    case OP_INSERT: return DO_INSERT;
    case OP_SIGN_EXTEND: return DO_SIGN_EXTEND;
    case OP_ADDRESS:
        return op->size == 8 && op->right == SLOT_ZERO ? DO_ADDRESS_NEAR_8 : DO_ADDRESS;
    case OP_LOAD:
        return op->detail & ADDRESS_FOR_WRITE
                   ? DO_LOAD_TO_MODIFY_1 + (Handler)__builtin_ctz(op->size)
                   : for_access(op, DO_LOAD_1, DO_LOAD_NEAR_4);
    case OP_STORE: return for_access(op, DO_STORE_1, DO_STORE_NEAR_4);
    case OP_PUSH: return by_size(op, DO_GENERAL, DO_PUSH_4, DO_PUSH_8);
    case OP_POP: return by_size(op, DO_GENERAL, DO_POP_4, DO_POP_8);
    case OP_ADD: return by_size(op, DO_ADD, DO_ADD_4, DO_ADD_8);
    case OP_SUBTRACT: return by_size(op, DO_SUBTRACT, DO_SUBTRACT_4, DO_SUBTRACT_8);
    case OP_AND: return DO_AND;
    case OP_OR: return DO_OR;
    case OP_XOR: return op->left == SLOT_ZERO ? DO_CLEAR : DO_XOR;
    case OP_MULTIPLY: return DO_MULTIPLY;
    case OP_SHIFT_LEFT: return DO_SHIFT_LEFT;
    case OP_SHIFT_RIGHT: return DO_SHIFT_RIGHT;
    case OP_SHIFT_SIGNED: return DO_SHIFT_SIGNED;
    case OP_SET_IF: return DO_SET_IF;
    case OP_SELECT: return DO_SELECT;
    case OP_JUMP: return DO_JUMP;
    case OP_BRANCH: return op->detail < IF_LEFT_ZERO ? DO_BRANCH : DO_GENERAL;
    case OP_JUMP_INDIRECT: return DO_JUMP_INDIRECT;
    default: return DO_GENERAL;
    }
}

static Handler for_last_pair(const Op *first, const Op *last) {
    if (first->handler == DO_PUSH_8 && last->kind == OP_JUMP)
        return DO_CALL_8;
    if (first->handler == DO_POP_8 && last->kind == OP_JUMP_INDIRECT)
        return DO_RETURN_8;
    if (last->kind == OP_BRANCH && condition_is_comparison(last->detail)) {
        bool equal = (last->detail & ~IF_NOT) == IF_EQUAL;
        if (first->kind == OP_SUBTRACT)
            return equal ? DO_COMPARE_BRANCH_EQUAL : DO_COMPARE_BRANCH;
        if (first->kind == OP_AND)
            return equal ? DO_TEST_BRANCH_EQUAL : DO_TEST_BRANCH;
    }
    return first->handler;
}

void handlers_choose(Block *block, bool allow_pairs) {
    Op *last = &block->ops[block->op_count - 1];
    for (Op *op = block->ops; op <= last; op++)
        op->handler = for_one(op);
    if (allow_pairs && block->op_count > 1)
        last[-1].handler = for_last_pair(last - 1, last);
}
