#include "compare/layers/growth.h"

#include <math.h>

#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { MOST_LAYERS = 10, NONE = -1 };

/* Chains of layers, by their errors in percent, and the places that should be named. */
static const struct {
    double errors[MOST_LAYERS];
    int jump, worst, steps, start, large, steepest, end;
} chains[] = {
    {{2, 4, 7, 12, 22, 35, 55, 65, 40}, NONE, 7, 6, 2, 5, 6, 7},
    {{2, 4, 7, 12, 22, 35, 45, 20}, NONE, 6, 0, NONE, NONE, NONE, NONE},
    /* A small jump does not explain what follows, and a large one does. */
    {{8, 14, 25, 45, 60}, 0, 4, 5, 0, 3, 3, 4},
    {{2, 45, 55, 70}, 1, 3, 0, NONE, NONE, NONE, NONE},
    /* The damage was done before the jump. */
    {{4, 7, 13, 25, 45, 55, 100}, 6, 6, 5, 1, 4, 4, 5},
    /* A layer that only looks better is no step, and nothing is worse than a total loss. */
    {{4, 7, 13, 3, 25, 49, 75, 100, 150}, NONE, 8, 6, 1, 5, 6, 7},
};

static LayerComparison chain_of(const double *errors)
{
    LayerComparison chain = {0};
    size_t cause = NO_LAYER;
    double before = 40;
    for (size_t i = 0; i < MOST_LAYERS && errors[i] > 0; i++) {
        double decibels = 20 * log10(100 / errors[i]);
        VECTOR_PUSH(&test_arena, &chain.layers,
                    (LayerError){
                        .passed_on = decibels, .cause = cause, .drop = fmax(before - decibels, 0)});
        if (decibels < before) {
            before = decibels;
            cause = i;
        }
    }
    return chain;
}

static int place(const LayerComparison *chain, const LayerError *layer)
{
    return layer ? (int)(layer - chain->layers.items) : NONE;
}

START_TEST(jumps_and_decay_are_told_apart)
{
    LayerComparison chain = chain_of(chains[_i].errors);
    growth_find(&chain, &test_arena);
    ck_assert_int_eq(place(&chain, chain.jump), chains[_i].jump);
    ck_assert_int_eq(place(&chain, chain.worst), chains[_i].worst);
    ck_assert_uint_eq(chain.decay.steps, chains[_i].steps);
    ck_assert_int_eq(place(&chain, chain.decay.start), chains[_i].start);
    ck_assert_int_eq(place(&chain, chain.decay.large), chains[_i].large);
    ck_assert_int_eq(place(&chain, chain.decay.steepest), chains[_i].steepest);
    ck_assert_int_eq(place(&chain, chain.decay.end), chains[_i].end);
}
END_TEST

/* The first layer's weights grow fourfold; the second's shrink to match, or do not. */
START_TEST(rescaling_that_the_next_layer_undoes_is_no_jump)
{
    const char *source = "input x float32[1,4,8,8]; const w float32[4,4,1,1] %g\n"
                         "const v float32[4,4,1,1] %g; const u float32[4,4,1,1] 0.5\n"
                         "a = Conv(x, w); r = Relu(a); p = MaxPool(r) kernel_shape=[2,2]\n"
                         "b = Conv(p, v); y = Conv(b, u); output y";
    bool is_undone = _i;
    Model *model = sketch(source, 1.0, 1.0);
    RunSetup setup = noise_setup(model, 2);
    LayerComparison result;
    assert_ok(layers_compare(&result, &test_arena, &setup, model,
                             sketch(source, 4.0, is_undone ? 0.2525 : 1.0), &test_error));
    ck_assert_double_lt(tensor_error_decibels(&result.layers.items[0].error), 0);
    ck_assert_ptr_eq(result.jump, is_undone ? NULL : &result.layers.items[0]);
    close_setup(&setup);
}
END_TEST

TEST_CASE(growth)
{
    tcase_add_loop_test(tcase, rescaling_that_the_next_layer_undoes_is_no_jump, 0, 2);
    tcase_add_loop_test(tcase, jumps_and_decay_are_told_apart, 0, COUNT_OF(chains));
}
