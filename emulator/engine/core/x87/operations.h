// What the x87's operations make of any operands, NaNs and infinities included. Exceptions get
// their masked response. Results are not rounded yet.
#ifndef MEMWALK_ENGINE_CORE_X87_OPERATIONS_H
#define MEMWALK_ENGINE_CORE_X87_OPERATIONS_H

#include "emulator/engine/core/x87/real.h"

// They take no NaNs: call them through x87_apply. An operation on one value ignores `b`.
typedef Real X87Operation(Real a, Real b, RealContext *context);

X87Operation x87_add, x87_subtract, x87_multiply, x87_divide, x87_square_root;
X87Operation x87_copy, x87_round_to_integer, x87_scale, x87_exponent, x87_significand;
X87Operation x87_partial_remainder, x87_nearest_remainder;
X87Operation x87_exp2_minus_one, x87_sine, x87_cosine, x87_tangent;
// With `a` as x and `b` as y: y * log2(x), y * log2(1 + x), and the angle of the point (x, y).
X87Operation x87_log2, x87_log2_of_one_plus, x87_arctangent;

Real x87_apply(X87Operation *operation, Real a, Real b, RealContext *context);
// Raises the exception, and returns the default NaN.
Real x87_invalid(RealContext *context);
// Returns C0, C2 and C3 as `fcom` sets them. A quiet comparison accepts quiet NaNs.
unsigned x87_compare(Real a, Real b, bool quiet, RealContext *context);

#endif
