#include "infer/signature.h"
#include "tests/passes/expect.h"
#include "tests/support/faults.h"

#define SOURCE "opset %d; input x float32[n,4,6]; const g float32[6] ~1; %s; output y"

typedef struct {
    int opset;
    const char *statements;
    const char *operators; /* at opset 11; or a part of the refusal */
} Lowered;

static const Lowered lowered[] = {
    {13, "y = Softmax(x)", "Softmax"},
    {13, "y = LogSoftmax(x) axis=1", "Transpose LogSoftmax Transpose"},
    {13, "const s int64[2] 1 3; a, y = Split(x, s) axis=1", "Split"},
    {18, "a, b, c, y = Split(x) axis=1 num_outputs=4", "Split"},
    {18,
     "const p float32[1,4,1] 1; const t int64[3] 1 1 7; e = Expand(p, t);"
     "a, y = Split(e) axis=2 num_outputs=2",
     ""},
    {13, "const k int64[1] 1; u = Unsqueeze(x, k); y = Neg(u)", "Unsqueeze Neg"},
    {18, "const k int64[2] 1 -1; y = ReduceMean(x, k) keepdims=0", "ReduceMean"},
    {18, "const k int64[1] 2; y = ReduceSum(x, k) noop_with_empty_axes=1", "ReduceSum"},
    {19, "const s float32[3] 1 1 2; y = Resize(x, _, s) antialias=0", "Resize"},
    {18, "const s float32[1] 2; y = Resize(x, _, s) axes=[2]", "Resize"},
    {18, "const p int64[2] 1 2; const k int64[1] -1; y = Pad(x, p, _, k)", "Pad"},
    {14, "const t int64[2] -1 3; y = Reshape(x, t) allowzero=1", "Reshape"},
    {15, "y = Shape(x) end=1", "Shape Slice"},
    {14, "y = HardSwish(x)", "HardSigmoid Mul"},
    {18, "y = Mish(x)", "Softplus Tanh Mul"},
    {20, "y = Gelu(x)", "Div Erf Add Mul Mul"},
    {20, "y = Gelu(x) approximate=\"tanh\"", "Mul Mul Mul Add Mul Tanh Add Mul Mul"},
    {17, "y = LayerNormalization(x, g, g)", "ReduceMean Sub Pow ReduceMean Add Sqrt Div Mul Add"},
    {23, "y = RMSNormalization(x, g)", "Pow ReduceMean Add Sqrt Div Mul"},
    {21, "const c float32[4] ~1; y = GroupNormalization(x, c, c) num_groups=2",
     "Reshape InstanceNormalization Reshape Mul Add"},
    {13, "y = GreaterOrEqual(x, g)", "Greater Equal Or"},
    {13, "const two int64[] 2; y = Pow(x, two)", "Pow"},
    {13, "a = ArgMax(x) axis=2; const l int64[] 2; const h int64[] 4; y = Clip(a, l, h)",
     "ArgMax Greater Where Less Where"},
};

START_TEST(an_older_opset_computes_the_same)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    for (const Lowered *row = lowered; row < lowered + COUNT_OF(lowered); row++) {
        Model *after = sketch(SOURCE, row->opset, row->statements);
        prune_checked(after, &(PruneOptions){.opset = 11});
        ck_assert_int_eq(model_opset(after, ""), 11);
        ck_assert_str_eq(operators_of(after), row->operators);
        FOR_EACH_NODE(node, after->graph)
            ck_assert_msg(!node_breaks_signature(NULL, node, NULL), "%s", row->statements);
        assert_same_outputs(runtime, sketch(SOURCE, row->opset, row->statements), after,
                            row->statements);
    }
    runtime_free(runtime);
}

static const Lowered refused[] = {
    {14, "y = Trilu(x)", "Trilu 'y_node' has no older form"},
    {13, "input k int64[1]; y = ReduceSum(x, k)", "no short, constant list"},
    {18, "a, y = Split(x) num_outputs=2", "may not divide evenly"},
    {19, "const p int64[6] 0 0 1 0 0 1; y = Pad(x, p) mode=\"wrap\"", "wraps around"},
    {12, "y = ArgMax(x) select_last_index=1", "select_last_index"},
    {13, "const s float32[4] 0.1; y = QuantizeLinear(x, s)", "a scale for each channel"},
    {14, "b = Cast(x) to=uint8; y = Add(b, b)", "uint8"},
};

static Status lower(Model *model, int64_t opset, Error *error)
{
    ChangeLog log = {0};
    Status status = model_prune(model, &(PruneOptions){.opset = opset}, &log, error);
    change_log_free(&log);
    return status;
}

START_TEST(what_has_no_older_form_is_named)
{
    for (const Lowered *row = refused; row < refused + COUNT_OF(refused); row++)
        assert_fails(lower(sketch(SOURCE, row->opset, row->statements), 11, &test_error),
                     row->operators);
    assert_fails(lower(sketch(SOURCE, 13, "y = Neg(x)"), 10, &test_error), "the lowest is 11");
}

static Status lower_a_clone(Text *result, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    Status status = lower(model, 11, error);
    text_printf(result, "%zu", model->graph->node_count);
    model_free(model);
    return status;
}

START_TEST(memory_may_run_out_while_lowering)
{
    assert_survives_allocation_faults(
        lower_a_clone,
        sketch(SOURCE, 20, "a = Gelu(x); b = LayerNormalization(a, g); y = Softmax(b) axis=1"));
}

TEST_CASE(lowering)
{
    tcase_add_test(tcase, an_older_opset_computes_the_same);
    tcase_add_test(tcase, what_has_no_older_form_is_named);
    tcase_add_test(tcase, memory_may_run_out_while_lowering);
}
