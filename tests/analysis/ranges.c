#include "analysis/values/ranges.h"

#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* `j` has two columns from 0 to 100, then three from 0 to 1. */
static const char joined[] =
    "opset 17; opset com.microsoft 1; input u float32[4,2]; input v float32[4,3]\n"
    "a = Sigmoid(u); s = Sigmoid(v); const gain float32[] 100\n"
    "b = Mul(a, gain); j = Concat(b, s) axis=1\n"
    "const one int64[1] 1; const two int64[1] 2; const far int64[1] 99\n"
    "const step float32[] 0.5; const zero uint8[] 10\n";

static const struct {
    const char *source, *range; /* of `y`: the axis, then each part with its end */
} examples[] = {
    {"y = Identity(j)", "-1: 0 to 100 <2, 0 to 1 <5"},
    {"y = Transpose(j)", "-2: 0 to 100 <2, 0 to 1 <5"},
    {"y = Unsqueeze(j, two)", "-2: 0 to 100 <2, 0 to 1 <5"},
    {"const shape int64[3] 2 2 5; y = Reshape(j, shape)", "-1: 0 to 100 <2, 0 to 1 <5"},
    {"const shape int64[2] 5 4; y = Reshape(j, shape)", "0: 0 to 100, 0 to 1"},
    {"y = Slice(j, two, far, one)", "0: 0 to 1"},
    {"y = Slice(j, one, far, one)", "-1: 0 to 100 <1, 0 to 1 <4"},
    {"y = Slice(j, one, far)", "-1: 0 to 100 <2, 0 to 1 <5"},
    {"y = Slice(j, one, far, one, two)", "0: 0 to 100"},
    {"const last int64[] -1; y = Gather(j, last) axis=1", "0: 0 to 1"},
    {"input rows int64[7]; y = Gather(j, rows)", "-1: 0 to 100 <2, 0 to 1 <5"},
    {"input columns int64[5]; y = Gather(j, columns) axis=1", "0: 0 to 100"},
    {"y = ReduceMax(j) axes=[1]", "0: 0 to 100"},
    {"y = Concat(j, j) axis=0", "-1: 0 to 100 <2, 0 to 1 <5"},
    {"y = Concat(s, j) axis=1", "-1: 0 to 1 <3, 0 to 100 <5, 0 to 1 <8"},
    {"const k float32[5] 100 100 1 1 2; y = Div(j, k)", "-1: 0 to 1 <4, 0 to 0.5 <5"},
    {"y = Sub(step, b)", "0: -99.5 to 0.5"},
    {"d = Sub(a, step); const k float32[] 2; y = Pow(d, k)", "0: 0 to 0.25"},
    {"d = Sub(a, step); y = Div(gain, d)", "0: about -4 to 4"},
    {"const low float32[] 0; const high float32[] 6; y = Clip(u, low, high)", "0: 0 to 6"},
    {"e = Exp(a); t = ReduceSum(e, one); y = Div(e, t)", "0: 0 to 1"},
    {"e = Exp(a); t = ReduceSum(e, one); p = Div(e, t); const bins float32[2] 3 15\n"
     "y = MatMul(p, bins)",
     "0: about 0 to 15"},
    {"y = Relu(u)", "0: about 0 to 4"},
    {"k = Mul(b, gain); y = Cast(k) to=int8", "0: about 0 to 1e+04"},
    {"y = ArgMax(j) axis=1", "0: 0 to 4"},
    {"input free float32[n,w]; size = Shape(free); y = Gather(size, one)", "0: about 640 to 640"},
    {"q = QuantizeLinear(j, step, zero); y = DequantizeLinear(q, step, zero)",
     "-1: 0 to 100 <2, 0 to 1 <5"},
    {"const k uint8[] 30; y = DequantizeLinear(k, step, zero)", "0: 10 to 10"},
    {"q = QuantizeLinear(a, step, zero); const k uint8[] 30\n"
     "y = com.microsoft.QLinearMul(q, step, zero, k, step, zero, step, zero)",
     "0: 0 to 10"},
};

static const char *describe(const Range *range)
{
    Text text = {0};
    text_printf(&text, "%d:", range->axis);
    for (size_t i = 0; i < range->part_count; i++) {
        text_append(&text, i > 0 ? ", " : " ");
        text_append_interval(&text, range->parts[i].interval);
        if (range->axis != 0)
            text_printf(&text, " <%d", (int)range->parts[i].end);
    }
    return text_finish(&text, &test_arena);
}

static const Range *range_of_y(const char *source)
{
    Model *model = sketch("%s%s\noutput y", joined, source);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    const Range *range = range_of(ranges_find(&test_arena, model, facts), value_named(model, "y"));
    facts_free(facts);
    return range;
}

START_TEST(ranges_follow_each_part)
{
    ck_assert_str_eq(describe(range_of_y(examples[_i].source)), examples[_i].range);
}
END_TEST

START_TEST(too_many_parts_keep_the_narrowest_and_the_whole)
{
    const Range *range = range_of_y("n = Mul(s, step); y = Concat(j, j, j, j, j, n) axis=1");
    ck_assert_int_eq(range->axis, 0);
    ck_assert_double_eq(range->whole.high, 100);
    assert_contains(describe(range), "0 to 0.5");
}
END_TEST

TEST_CASE(ranges)
{
    tcase_add_loop_test(tcase, ranges_follow_each_part, 0, (int)COUNT_OF(examples));
    tcase_add_test(tcase, too_many_parts_keep_the_narrowest_and_the_whole);
}
