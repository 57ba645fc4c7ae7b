/* What verifying takes for rounding, and what it asks of a default session. */
#include "compare/equality/verify.h"
#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static Verification verify_rewrite(Rewrite rewrite)
{
    RunSetup setup = noise_setup(rewrite.after, 4);
    setup.optimization = OPTIMIZE_NONE;
    Verification result;
    assert_ok(models_verify(&result, &test_arena, &setup, &rewrite, &test_error));
    close_setup(&setup);
    return result;
}

static Verification verify(const char *before, const char *after)
{
    return verify_rewrite((Rewrite){.before = sketch("%s; output y", before),
                                    .after = sketch("%s; output y", after)});
}

#define X "input x float32[1,2,32,32]\n"
#define FAINT(shift) X "const k float32[] " shift "; logit = Add(x, k); y = Sigmoid(logit)"
#define SCALED(gain) X "const k float32[] " gain "; y = Mul(x, k)"
#define IN_HALF(gain)                                                                              \
    X "const k float16[] " gain "; h = Cast(x) to=float16; m = Mul(h, k); y = Cast(m) to=float32"

static const struct {
    const char *before, *after;
    bool agree;
} pairs[] = {
    {FAINT("-15"), FAINT("-15.0001"), true},
    {FAINT("-15"), FAINT("-12"), false},
    /* Nothing bounds these, so they are held to their own size. */
    {SCALED("1e-9"), SCALED("1.01e-9"), false},
    {IN_HALF("1"), IN_HALF("1.002"), true},
    {IN_HALF("1"), IN_HALF("1.1"), false},
};

START_TEST(rounding_follows_the_bounds_and_the_inner_types)
{
    ck_assert_int_eq(verify(pairs[_i].before, pairs[_i].after).mismatch == NULL, pairs[_i].agree);
}
END_TEST

/* The runtime merges a Pad of plain zeros into the pool, which then ignores them. */
#define POOLED(fill)                                                                               \
    X "const by int64[8] 0 0 1 1 0 0 1 1; const fill float32[] " fill "; const k float32[] 2\n"    \
      "n = Sub(x, k); p = Pad(n, by, fill); y = MaxPool(p) kernel_shape=[2,2]"

START_TEST(a_default_session_must_not_spoil_the_new_model_alone)
{
    assert_contains(verify(POOLED("-0"), POOLED("0")).mismatch, "session changes output 'y'");
    Verification both = verify(POOLED("0"), POOLED("0"));
    ck_assert_ptr_null(both.mismatch);
    ck_assert_str_eq(both.optimizer_fault, "changes output 'y'");
    Verification cured = verify(POOLED("0"), POOLED("-0"));
    ck_assert(!cured.mismatch && !cured.optimizer_fault);
}
END_TEST

START_TEST(a_default_session_must_not_spoil_the_decoder)
{
    const Rewrite split = {.before = sketch(POOLED("-0") "; output y"),
                           .after = sketch(X "raw = Neg(x); output raw"),
                           .decoder = sketch(POOLED("0") "; output y")};
    assert_contains(verify_rewrite(split).mismatch, "session changes output 'y'");
}
END_TEST

START_TEST(noise_has_sizes_that_the_model_allows)
{
    static const char narrow[] =
        "input x float32[n,width]; const w float32[6,4] ~1; y = MatMul(x, w)";
    static const char grouped[] =
        "input x float32[n,?]; const to int64[3] 0 -1 7; y = Reshape(x, to)";
    ck_assert_int_eq(verify(narrow, narrow).verdict.outcome, OUTCOME_PASSED);
    ck_assert_int_eq(verify(grouped, grouped).verdict.outcome, OUTCOME_PASSED);
}
END_TEST

TEST_CASE(rounding)
{
    tcase_add_loop_test(tcase, rounding_follows_the_bounds_and_the_inner_types, 0, COUNT_OF(pairs));
    tcase_add_test(tcase, a_default_session_must_not_spoil_the_new_model_alone);
    tcase_add_test(tcase, a_default_session_must_not_spoil_the_decoder);
    tcase_add_test(tcase, noise_has_sizes_that_the_model_allows);
}
