#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* For each metric, a model that it claims. A `gain` of 1 is the original. */
static const struct {
    const Metric *metric;
    const char *model;
    double slight, ruinous; /* gains */
} examples[] = {
    {&metric_classes, "input x float32[4,6]; m = Mul(x, gain); y = Softmax(m); output y", 0.99, -1},
    {&metric_boxes,
     "input x float32[1,3,1,20]; const p int64[3] 1 -1 20; const k float32[1,4,1] 640\n"
     "r = Reshape(x, p); s = Sigmoid(r); m = ReduceMax(s) axes=[1]; g = Mul(m, gain)\n"
     "b = Mul(g, k); y = Concat(b, s) axis=1; output y",
     0.999, 0.3},
    {&metric_tensor, "input x float32[1,3,4]; y = Mul(x, gain); output y", 0.99, 0.5},
};

static Model *example(size_t index, double gain)
{
    return sketch("const gain float32[] %g\n%s", gain, examples[index].model);
}

static Outcome outcome_at(size_t index, double gain)
{
    Fidelity fidelity = measure(example(index, 1), example(index, gain));
    ck_assert_ptr_eq(fidelity.metric, examples[index].metric);
    return verdict_decide(&fidelity, DEFAULT_FIDELITY).outcome;
}

START_TEST(a_slight_change_passes_and_a_ruined_model_fails)
{
    size_t index = 0;
    while (index < COUNT_OF(examples) && examples[index].metric != metric_at((size_t)_i))
        index++;
    ck_assert_msg(index < COUNT_OF(examples), "no example of %s", metric_at((size_t)_i)->name);
    Fidelity same = measure(example(index, 1), example(index, 1));
    ck_assert(same.value == 1 && same.loss == 0 && same.evidence > 0);
    ck_assert_int_eq(outcome_at(index, examples[index].slight), OUTCOME_PASSED);
    ck_assert_int_eq(outcome_at(index, examples[index].ruinous), OUTCOME_FAILED);
}
END_TEST

TEST_CASE(metrics)
{
    int count = 0;
    while (metric_at((size_t)count))
        count++;
    tcase_add_loop_test(tcase, a_slight_change_passes_and_a_ruined_model_fails, 0, count);
}
