#include "analysis/flow/float_reason.h"

static const struct {
    const char *name, *text;
} reasons[FLOAT_REASON_COUNT] = {
    [MAY_BE_INTEGER] = {"none", "was not asked to be integer"},
    [FLOAT_DECIDES_SHAPE] = {"decides-shape", "decides a shape"},
    [FLOAT_DATA_DEPENDENT] = {"data-dependent", "works on a size that depends on the data"},
    [FLOAT_DECODE] = {"decode", "comes after the last learned layers"},
    [FLOAT_MASK] = {"mask", "handles a mask's extreme values"},
    [FLOAT_FEEDS_LOG] = {"log", "takes or feeds a logarithm, which magnifies small values"},
    [FLOAT_NORM] = {"norm", "is or feeds a normalization"},
    [FLOAT_DIVISOR] = {"divisor", "computes or uses a divisor"},
    [FLOAT_SOFTMAX] = {"softmax", "gives probabilities finer than an 8-bit step"},
    [FLOAT_INTERPOLATES] = {"interpolates", "interpolates or fills"},
    [FLOAT_UNKNOWN_OPERATOR] = {"unknown-operator", "is an unknown operator"},
    [FLOAT_NO_ACTIVATION] = {"no-activation", "works on constants, sizes or integers"},
    [FLOAT_ALREADY_QUANTIZED] = {"already-quantized", "was quantized before"},
    [FLOAT_IN_SUBGRAPH] = {"subgraph", "lies in a shield, or in a subgraph that cannot be integer"},
    [FLOAT_NOT_RUNNABLE] = {"not-runnable", "is or follows an operator of another runtime"},
    [FLOAT_NO_WEIGHTS] = {"no-weights", "has no stored float32 weights on its right"},
    [FLOAT_LEFT_WEIGHTS] = {"no-weights", "has its weights on the left"},
    [FLOAT_NON_FINITE_WEIGHT] = {"non-finite-weight", "has a weight that is NaN or infinite"},
    [FLOAT_NO_KERNEL] = {"no-kernel", "has no integer form"},
    [FLOAT_KEPT] = {"keep-float", "was named by --keep-float"},
    [FLOAT_RECOVERED] = {"recovered", "cost too much fidelity as integers"},
    [FLOAT_UNSEEN] = {"no-statistics", "has a tensor that calibration saw no value of"},
    [FLOAT_BLANK] = {"blank", "reads what the samples leave at 0, such as a state"},
    [FLOAT_COMPUTED_OPERANDS] = {"computed-operands", "multiplies two activations"},
    [FLOAT_CONSTANT_OPERAND] = {"constant-operand", "has a constant that would lose precision"},
    [FLOAT_STEM] = {"stem", "opens the network, where integers would be no faster"},
    [FLOAT_NARROW_HEAD] = {"narrow-head", "ends the network with few outputs, so float is cheap"},
    [FLOAT_NO_FASTER] = {"no-faster", "is no faster on integers, so only its weights are rounded"},
    [FLOAT_SLOW_ON_BYTES] = {"no-faster", "would move bytes more slowly than floats"},
    [FLOAT_ISOLATED] = {"isolated", "does not lie between integer nodes"},
    [FLOAT_LEFT_TO_TARGET] = {"left-to-target", "is left to the target, which spreads integers"},
    [FLOAT_NO_HALF_FORM] = {"no-kernel", "has no float16 form"},
    [FLOAT_OUT_OF_RANGE] = {"range", "has values that would overflow or vanish in float16"},
    [FLOAT_UNBOUNDED] = {"unbounded", "may overflow in float16, and its range is not known"},
    [FLOAT_NEEDS_DIGITS] = {"precision", "needs more digits than float16 has"},
    [FLOAT_FOLLOWS_FLOAT] = {"isolated", "follows no node that computes in float16"},
};

const char *float_reason_name(FloatReason reason)
{
    return reasons[reason].name;
}

const char *float_reason_text(FloatReason reason)
{
    return reasons[reason].text;
}
