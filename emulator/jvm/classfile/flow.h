// Data-flow analysis of one method. It follows the kind of every local and operand along every
// path until nothing changes, and stops at the first instruction that misuses one. An analysis
// attaches 64 bits of its own facts to each value.
#ifndef MEMWALK_JVM_FLOW_H
#define MEMWALK_JVM_FLOW_H

#include "emulator/jvm/classfile/bytecode.h"

typedef struct {
    char kind; // As descriptor_kind gives, '2' for a wide value's second slot, or 0 for unusable.
    uint64_t facts;
} FlowValue;

typedef struct Flow Flow;

// Any hook may be NULL.
typedef struct {
    uint64_t (*parameter)(Flow *flow, uint32_t slot);
    // Gives the facts of the result. `operands` are the slots popped, or the local that is loaded.
    // It is not called for instructions that only rearrange the stack.
    uint64_t (*execute)(Flow *flow, const Bytecode *bytecode, const FlowValue *operands,
                        uint32_t count);
    // Must reach a fixed point. The default is bitwise or.
    uint64_t (*join)(uint64_t left, uint64_t right);
    uint64_t caught; // The facts of an exception at its handler.
} FlowHooks;

struct Flow {
    const Method *method;
    FlowHooks hooks;
    void *context;
    // The locals and then the operand stack, of which `used` slots are in use in all.
    FlowValue *values;
    uint32_t used, pc;
    const char *error; // A hook may set it, to give up.
};

// The method's instructions, targets and constants must be known to be well formed.
bool flow_run(Flow *flow);

// Checks that no method of the class can misuse a slot, leave its code or name a constant of the
// wrong kind. The classes of objects are checked as the code runs. Returns NULL, or a reason that
// the caller frees.
char *class_verify(const Class *class);

#endif
