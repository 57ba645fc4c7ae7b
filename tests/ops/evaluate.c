/* The evaluator at the edges, where a runtime fails or its answer is not defined. */
#include "infer/evaluate.h"

#include <inttypes.h>

#include "ir/query.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define LEAST "-9223372036854775808"
#define GREATEST "9223372036854775807"

static const struct {
    const char *source, *result;
} cases[] = {
    {"const a int64[2] -7 7; const b int64[] 2; y = Div(a, b)", "-3 3"},
    {"const a int64[2] -7 7; const b int64[2] 2 -2; y = Mod(a, b)", "1 -1"},
    {"const a int64[] " GREATEST "; const b int64[] 1; y = Sub(a, b)", "9223372036854775806"},
    {"const a int64[] " GREATEST "; const b int64[] 1; y = Add(a, b)", LEAST},
    {"const a int64[] " LEAST "; y = Abs(a)", LEAST},
    {"const a int32[2] 300 -1; y = Cast(a) to=uint8", "44 255"},
    {"const a float32[2] -0.5 255.5; y = Cast(a) to=uint8", "0 255"},
    {"const a float32[3] 0.5 1.5 2.5; y = Round(a)", "0 2 2"},
    {"const a float32[] 1; const b float32[] 0; y = Div(a, b)", "inf"},
    {"const a int64[3] 1 2 3; const s int64[1] " GREATEST "; const e int64[1] " LEAST "\n"
     "const back int64[1] -2; y = Slice(a, s, e, _, back)",
     "3 1"},
    {"const a int64[] 1; const b int64[] 0; y = Div(a, b)", "cannot"},
    {"const a int64[] 1; const b int64[] 0; y = Mod(a, b)", "cannot"},
    {"const a int64[] " LEAST "; const b int64[] -1; y = Div(a, b)", "cannot"},
    {"const a int32[] -2147483648; const b int32[] -1; y = Mod(a, b)", "cannot"},
    {"const a int64[] 3; const b int64[] 39; y = Pow(a, b)", "cannot"},
    {"const a uint8[] 1; const b uint8[] 8; y = BitShift(a, b) direction=\"LEFT\"", "cannot"},
    {"const a float32[] 3e9; y = Cast(a) to=int32", "cannot"},
    {"const a float32[] -1; y = Cast(a) to=uint8", "cannot"},
    {"const a float32[] nan; y = Cast(a) to=int64", "cannot"},
    {"const a float32[2] 1 nan; y = ReduceMax(a)", "cannot"},
    {"const a float32[0]; y = ReduceMax(a) keepdims=0", "cannot"},
    {"const a int32[2] 2147483647; y = ReduceSum(a)", "cannot"},
    {"const a float32[3] 1; const i int64[] 3; y = Gather(a, i)", "cannot"},
    {"const a float32[3] 1; const i int64[1] " LEAST "; y = GatherElements(a, i)", "cannot"},
    {"const a float32[3] 1; const i int64[1,1] -4; const u float32[1] 2; y = ScatterND(a, i, u)",
     "cannot"},
    {"const a float32[2] 1; const p int64[2] 2 0; y = Pad(a, p) mode=\"reflect\"", "cannot"},
    {"const a float32[2] 1; const b float32[3] 1; y = Add(a, b)", "cannot"},
    {"const a float32[2] 1; const b int64[2] 1; y = Add(a, b)", "cannot"},
    {"const a float32[2] 1; y = RandomUniformLike(a)", "cannot"},
    {"opset 99; const a float32[2] 1; y = Neg(a)", "cannot"},
};

static void append_elements(Text *text, const Tensor *tensor)
{
    for (size_t i = 0; i < tensor->count; i++) {
        text_append(text, i > 0 ? " " : "");
        if (element_is_float(tensor->type))
            text_printf(text, "%g", tensor_real(tensor, i));
        else
            text_printf(text, "%" PRId64, tensor_int(tensor, i));
    }
}

static Status evaluate(Text *result, void *model, Error *error)
{
    enum { MOST_INPUTS = 5 };
    const Node *node = node_making(model, "y");
    const Tensor *inputs[MOST_INPUTS], *output;
    for (size_t i = 0; i < node->input_count; i++)
        inputs[i] = value_constant(node->inputs[i]);
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    const Fact *shape = fact_of(facts, node->outputs[0]);
    Arena arena = {0};
    if (node_evaluate(&output, &arena, node, inputs, &shape))
        append_elements(result, output);
    else
        text_append(result, "cannot");
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    facts_free(facts);
    return status == STATUS_OK ? text_status(result, error) : status;
}

START_TEST(computes_or_declines)
{
    Text result = {0};
    assert_ok(evaluate(&result, sketch("%s", cases[_i].source), &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), cases[_i].result);
}
END_TEST

START_TEST(survives_running_out_of_memory)
{
    assert_survives_allocation_faults(evaluate, sketch("const a float32[2] 1 2; y = Mean(a, a)"));
    assert_survives_allocation_faults(
        evaluate, sketch("const a float32[1] 1; const p int64[2] 1 1; y = Pad(a, p)"));
}
END_TEST

TEST_CASE(evaluate)
{
    tcase_add_loop_test(tcase, computes_or_declines, 0, COUNT_OF(cases));
    tcase_add_test(tcase, survives_running_out_of_memory);
}
