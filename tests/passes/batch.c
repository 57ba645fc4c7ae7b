#include "base/random.h"
#include "compare/equality/verify.h"
#include "compare/running/adapted_run.h"
#include "ir/check.h"
#include "passes/pipeline.h"
#include "tests/passes/expect.h"
#include "tests/support/faults.h"

#define SOURCE                                                                                     \
    "input x float32[%s]; const w float32[4,4,1,1] ~1; const m float32[6,6] ~1;"                   \
    "c = Conv(x, w); %s; output y"
#define STATIC "1,4,2,3"
#define ROWS "const t int64[3] 1 4 6; r = Reshape(c, t);"
#define HEADS                                                                                      \
    "const t int64[3] 2 2 6; h = Reshape(c, t); k = Transpose(h) perm=[0,2,1]; a = MatMul(h, k);"  \
    "s = Softmax(a); const b float32[2,2,1] ~1; e = Add(s, b); o = MatMul(e, h);"                  \
    "const u int64[2] 1 24; y = Reshape(o, u)"

static const struct {
    const char *sizes, *statements;
} provable[] = {
    {STATIC, ROWS "y = Softmax(r) axis=1"},
    {STATIC, "const t int64[3] 1 -1 2; y = Reshape(c, t)"},
    {"n,4,2,3", "const t int64[3] 1 -1 2; y = Reshape(c, t)"},
    {"n,4,2,3", ROWS "y = Neg(r)"},
    {"2,4,2,3", "const t int64[2] 2 -1; y = Reshape(c, t)"},
    {"1,4,h,3", "const t int64[3] 1 4 -1; y = Reshape(c, t)"},
    {"1,4,h,3", "n = Shape(c); f = Cast(n) to=float32; p = ReduceProd(f); y = Div(c, p)"},
    {STATIC, HEADS},
    {STATIC, ROWS "const token float32[1,1,6] ~1; y = Concat(token, r) axis=1"},
    {STATIC, ROWS "l = Transpose(r) perm=[1,0,2]; const f int64[2] 4 6; a = Reshape(l, f);"
                  "g = Gemm(a, m); const u int64[3] 4 1 6; b = Reshape(g, u);"
                  "y = Transpose(b) perm=[1,0,2]"},
    {STATIC, "const s int64[4] 1 4 4 6; y = Resize(c, _, _, s)"},
    {STATIC, ROWS "const k int64[1] 2; v, i = TopK(r, k); y = GatherElements(r, i) axis=2"},
    {STATIC, "p = ReduceMean(c) axes=[2,3] keepdims=0; const a int64[1] 1; y = Unsqueeze(p, a)"},
    {STATIC, ROWS "l = Transpose(r) perm=[1,0,2]; const i float32[1,8,6] ~1;"
                  "const h float32[1,8,2] ~1; const z float32[1,1,2] ~1;"
                  "_, e = LSTM(l, i, h, _, _, z, z) hidden_size=2; y = Transpose(e) perm=[1,0,2]"},
};

static TensorList noise_for(const Model *model, int64_t batch)
{
    const Type *type = model->graph->inputs.items[0].type;
    int64_t dims[MAX_RANK] = {batch};
    for (size_t axis = 1; axis < type->rank; axis++)
        dims[axis] = type->dims[axis].has_value ? type->dims[axis].value : 5;
    Tensor *tensor = tensor_new(&test_arena, type->element, type->rank, dims);
    Random random = {1};
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, random_normal(&random));
    TensorList inputs = {0};
    VECTOR_PUSH(&test_arena, &inputs, (NamedTensor){"x", tensor});
    return inputs;
}

static void assert_each_sample_as_before(Runtime *runtime, const PipelineResult *result,
                                         const Model *model, const char *label)
{
    Session *before, *after;
    Results expected, actual;
    TensorList inputs = noise_for(model, 3);
    assert_ok(session_open(&before, runtime, result->reference, NULL, &test_error));
    assert_ok(session_open(&after, runtime, model, NULL, &test_error));
    assert_ok(session_run(&actual, after, &inputs, &test_error));
    assert_ok(session_run_in_batches(&expected, before, result->reference, result->traced_batch,
                                     &inputs, &test_error));
    const Tensor *output = actual.outputs.items[0].tensor;
    ck_assert_int_eq(output->dims[0], 3);
    assert_same_tensor(expected.outputs.items[0].tensor, output, actual.outputs.items[0].name,
                       label);
    results_free(&expected);
    results_free(&actual);
    session_free(before);
    session_free(after);
}

START_TEST(each_sample_of_a_new_batch_gets_what_it_got_alone)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    for (size_t i = 0; i < 2 * COUNT_OF(provable); i++) {
        const char *statements = provable[i / 2].statements;
        Model *model = sketch(SOURCE, provable[i / 2].sizes, statements);
        PipelineOptions options = {.batch = i % 2 ? DYNAMIC_BATCH : 3, .keeps_reference = true};
        PipelineResult result;
        if (pipeline_run(&result, model, &options, &test_error) != STATUS_OK)
            ck_abort_msg("%s: %s", statements, test_error.message);
        assert_ok(model_check(model, &test_error));
        ck_assert_int_gt(result.traced_batch, 0);
        assert_each_sample_as_before(runtime, &result, model, statements);
        pipeline_result_free(&result);
    }
    runtime_free(runtime);
}

static Status rebatch_a_clone(Text *text, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    PipelineResult result;
    Status status = pipeline_run(&result, model, &(PipelineOptions){.batch = 3}, error);
    if (status == STATUS_OK)
        text_append_type(text, model->graph->outputs.items[0].type);
    pipeline_result_free(&result);
    model_free(model);
    return status;
}

START_TEST(a_node_that_mixes_the_samples_is_named)
{
    static const char *const mixing[] = {
        "y = ReduceSum(c)",
        "y = Softmax(c) axis=0",
        "y = Concat(c, x) axis=0",
        "y = NonZero(c)",
        "const first int64[] 0; y = Gather(c, first)",
        "const t int64[2] 4 6; r = Reshape(c, t); y = Gemm(r, r) transB=1",
        "_, y = MaxPool(c) kernel_shape=[1,1]",
    };
    for (size_t i = 0; i < COUNT_OF(mixing); i++)
        assert_fails(rebatch_a_clone(&(Text){0}, sketch(SOURCE, STATIC, mixing[i]), &test_error),
                     "_node' treats each sample alone");
    assert_fails(
        rebatch_a_clone(&(Text){0}, sketch(SOURCE, STATIC, "y = Transpose(c)"), &test_error),
        "would not come first");
    assert_fails(rebatch_a_clone(&(Text){0},
                                 sketch(SOURCE, STATIC, "input b float32[3]; y = Add(c, b)"),
                                 &test_error),
                 "begin with different sizes");
}

START_TEST(an_open_batch_is_only_fixed)
{
    Text text = {0};
    assert_ok(
        rebatch_a_clone(&text, sketch(SOURCE, "n,4,2,3", "y = Softmax(c) axis=0"), &test_error));
    ck_assert_str_eq(text_finish(&text, &test_arena), "float32[3,4,2,3]");
}

START_TEST(memory_may_run_out_while_changing_the_batch)
{
    assert_survives_allocation_faults(rebatch_a_clone, sketch(SOURCE, STATIC, HEADS));
}

TEST_CASE(batch)
{
    tcase_add_test(tcase, each_sample_of_a_new_batch_gets_what_it_got_alone);
    tcase_add_test(tcase, a_node_that_mixes_the_samples_is_named);
    tcase_add_test(tcase, an_open_batch_is_only_fixed);
    tcase_add_test(tcase, memory_may_run_out_while_changing_the_batch);
}
