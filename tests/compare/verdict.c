#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define X "input x float32[1,3,4]; const k float32[] 0.99; const low float32[] -100\n"
#define GOOD "a = Mul(x, k); output a\n"
#define NOT_A_NUMBER "d = Add(x, low); culprit: y = Sqrt(d); output y"
#define EMPTY "z = Sub(x, x); y = NonZero(z); output y"

static const struct {
    const char *reference, *candidate; /* NULL for the same */
    Outcome outcome;
    const char *reason;
} cases[] = {
    {X GOOD, NULL, OUTCOME_PASSED, NULL},
    {X GOOD "y = Neg(x); output y", X GOOD "y = Abs(x); output y", OUTCOME_FAILED,
     "by tensor of 'y'"},
    {X "y = Neg(x); output y", X NOT_A_NUMBER, OUTCOME_FAILED, "'y' has become NaN"},
    {X NOT_A_NUMBER, NULL, OUTCOME_NO_EVIDENCE, "'y' of the original model is NaN"},
    {X NOT_A_NUMBER, X "y = Neg(x); output y", OUTCOME_NO_EVIDENCE, "of the original model is NaN"},
    {X "n = RandomNormalLike(x); y = Add(x, n); output y", NULL, OUTCOME_NO_EVIDENCE,
     "draws random numbers"},
    {X "n = RandomNormalLike(x) scale=0.00001; y = Add(x, n); output y", NULL, OUTCOME_PASSED,
     NULL},
    {X GOOD NOT_A_NUMBER, NULL, OUTCOME_NO_EVIDENCE, "NaN"},
    {X EMPTY, NULL, OUTCOME_NO_EVIDENCE, "'y' is empty on every sample"},
    {X GOOD EMPTY, NULL, OUTCOME_NO_EVIDENCE, "'y' is empty on every sample"},
    {X GOOD EMPTY, X "a = Neg(x); output a\n" EMPTY, OUTCOME_FAILED, "of 'a'"},
    {X GOOD "y = Cast(x) to=string; output y", NULL, OUTCOME_NO_EVIDENCE, "'y' holds no numbers"},
    {X "d = Add(x, low); y = Relu(d); output y", NULL, OUTCOME_NO_EVIDENCE,
     "the same outputs on every sample"},
    {X GOOD "y = Shape(x); output y", NULL, OUTCOME_PASSED, NULL},
    {"input x float32[1,3,8,8]; const low float32[] -9; d = Add(x, low); y = Sigmoid(d); output y",
     NULL, OUTCOME_NO_EVIDENCE, "marks nothing"},
};

START_TEST(no_evidence_is_never_a_pass)
{
    const char *candidate = cases[_i].candidate ? cases[_i].candidate : cases[_i].reference;
    Verdict verdict =
        usual_verdict(measure(sketch("%s", cases[_i].reference), sketch("%s", candidate)));
    ck_assert_str_eq(outcome_name(verdict.outcome), outcome_name(cases[_i].outcome));
    ck_assert(verdict_accepts(&verdict) == (cases[_i].outcome == OUTCOME_PASSED));
    if (cases[_i].reason)
        assert_contains(verdict.reason, cases[_i].reason);
    if (cases[_i].outcome == OUTCOME_NO_EVIDENCE)
        ck_assert_ptr_nonnull(verdict.advice);
}
END_TEST

START_TEST(nan_is_named_even_where_it_fails_nothing)
{
    Fidelity fidelity = measure(sketch(X "y = Neg(x); output y"), sketch(X NOT_A_NUMBER));
    Verdict verdict = verdict_decide(&test_arena, &fidelity, 0, NULL);
    ck_assert_int_eq(verdict.outcome, OUTCOME_NOT_MEASURED);
    assert_contains(verdict.reason, "has become NaN");

    Model *padded = sketch(X "d = Add(x, k); y = Sqrt(d); output y");
    fidelity = measure(padded, padded);
    ck_assert_int_eq(usual_verdict(fidelity).outcome, OUTCOME_PASSED);
    assert_contains(fidelity.notes.items[0], "% of output 'y' is NaN in both");
}
END_TEST

START_TEST(noise_can_fail_a_named_minimum_but_passes_none)
{
    Fidelity near = measure(sketch(X "a = Identity(x); output a"), sketch(X GOOD));
    ck_assert_int_eq(verdict_decide(&test_arena, &near, DEFAULT_FIDELITY, NULL).outcome,
                     OUTCOME_NOT_MEASURED);
    ck_assert_int_eq(verdict_decide(&test_arena, &near, 0.9, NULL).outcome, OUTCOME_NOT_MEASURED);
    ck_assert_int_eq(verdict_decide(&test_arena, &near, 0.999, NULL).outcome, OUTCOME_FAILED);
}
END_TEST

START_TEST(few_samples_widen_the_interval_and_leave_the_minimum)
{
    const char *source = "input x float32[1,4]; const k float32[4] %g 0 0 0; a = Add(x, k); const "
                         "s float32[] 4; m = Mul(a, s); y = Softmax(m); output y";
    Model *model = sketch(source, 0.0), *biased = sketch(source, 0.3);
    RunSetup setup = noise_setup(model, 400);
    Fidelity many = measure_on(&setup, model, biased);
    setup.samples.count = 8;
    Fidelity few = measure_on(&setup, model, biased);
    ck_assert(many.low < many.value && many.value < many.high && many.high - many.low < 0.08);
    ck_assert(few.low < many.low - 0.1 && few.high >= many.value);
    ck_assert_double_eq(usual_verdict(few).minimum, usual_verdict(many).minimum);
    close_setup(&setup);
}
END_TEST

START_TEST(a_limit_on_the_map_needs_labels)
{
    Fidelity fidelity = measure(sketch(X GOOD), sketch(X GOOD));
    Scoring scoring = {.limits_map_drop = true, .max_map_drop = 2};
    ck_assert_int_eq(verdict_decide(&test_arena, &fidelity, 0, &scoring).outcome,
                     OUTCOME_NO_EVIDENCE);
    fidelity.labels =
        (LabelScores){.objects = 9, .precision = {{.map50_95 = 0.5}, {.map50_95 = 0.495}}};
    ck_assert_int_eq(verdict_decide(&test_arena, &fidelity, 0, &scoring).outcome, OUTCOME_PASSED);
    fidelity.labels.precision[CANDIDATE].map50_95 = 0.48;
    assert_contains(verdict_decide(&test_arena, &fidelity, 0, &scoring).reason, "falls by 4.00%");
}
END_TEST

TEST_CASE(verdict)
{
    tcase_add_loop_test(tcase, no_evidence_is_never_a_pass, 0, COUNT_OF(cases));
    tcase_add_test(tcase, nan_is_named_even_where_it_fails_nothing);
    tcase_add_test(tcase, noise_can_fail_a_named_minimum_but_passes_none);
    tcase_add_test(tcase, few_samples_widen_the_interval_and_leave_the_minimum);
    tcase_add_test(tcase, a_limit_on_the_map_needs_labels);
}
