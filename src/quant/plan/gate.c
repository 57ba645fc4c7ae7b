#include "quant/plan/gate.h"

#include "quant/ort/kernels.h"
#include "quant/plan/source.h"
#include "target/conv_kernels.h"

enum {
    LARGEST_GATE = 1 << 13,
    RUN_OVERHEAD = 100, /* starting a run of the Mul takes as long as so many elements */
};

#define CONV_COST 0.8

bool gate_is_conv(const Recipe *recipe, const Value *value, size_t channels)
{
    const Fact *fact = fact_of(recipe->prepared->facts, value);
    bool is_for_x86 = recipe->options->target->blocks_float_convs;
    return is_for_x86 && !recipe->options->per_tensor && fits_kernels(recipe) && fact->has_rank &&
           fact->rank == MAP_RANK && source_of(recipe->prepared, value).axis == AXIS_SECOND &&
           channels % DEPTHWISE_LANES == 0;
}

int64_t gate_repeats(const Recipe *recipe, const Value *value, size_t channels)
{
    const Fact *fact = fact_of(recipe->prepared->facts, value);
    int64_t width;
    bool is_fixed =
        fact->has_rank && fact->rank > 2 && expr_number(&width, fact->dims[fact->rank - 1]);
    return is_fixed && width > 0 && width <= LARGEST_GATE / (int64_t)channels ? width : 1;
}

double gate_cost(const Recipe *recipe, const Value *value, size_t channels)
{
    if (gate_is_conv(recipe, value, channels))
        return CONV_COST;
    return 1 + RUN_OVERHEAD / ((double)channels * (double)gate_repeats(recipe, value, channels));
}
