/* Repairs of models that a runtime refuses or gets wrong, against twins that it gets right. */
#include "target/ort_support.h"
#include "tests/passes/expect.h"

#define IMAGE "input x float32[1,2,5,6]; const w float32[2,2,3,2] ~1\n"
#define SCALES "const by float32[4] 1 1 2 3\n"
#define PLACES "input x float32[1,3]; const at int64[1,2] 2 0; const new float32[1,2] 7 8\n"
#define HALVES "input x float16[1,1,2,2]; const big float16[1] 2048; const small float16[1] 0.5\n"
#define HOT(type)                                                                                  \
    "input x bool[4]; const n int64[] 3; const v int64[2] 5 7; at = Cast(x) to=" type "\n"         \
    "y = OneHot(at, n, v)"

static const struct {
    const char *faulty, *twin, *operators;
} repairs[] = {
    {IMAGE "y = Conv(x, w) auto_pad=\"SAME_UPPER\" dilations=[2,3]",
     IMAGE "y = Conv(x, w) pads=[2,1,2,2] dilations=[2,3]", "Conv"},
    {IMAGE "y = Conv(x, w) auto_pad=\"SAME_LOWER\" dilations=[2,2] strides=[3,2]",
     IMAGE "y = Conv(x, w) pads=[2,1,1,0] dilations=[2,2] strides=[3,2]", "Conv"},
    {IMAGE "y = MaxPool(x) kernel_shape=[2,3] strides=[2,2] pads=[1,1,1,1] ceil_mode=1", NULL,
     "MaxPool"},
    {"opset 11\n" IMAGE SCALES "y = Upsample(x, by) mode=\"linear\"",
     "opset 9\n" IMAGE SCALES "y = Upsample(x, by) mode=\"linear\"", "Resize"},
    {IMAGE "y = Upsample(x) scales=[1.0,1.0,1.5,2.0]",
     "opset 7\n" IMAGE "y = Upsample(x) scales=[1.0,1.0,1.5,2.0]", "Resize"},
    {PLACES "y = Scatter(x, at, new) axis=1", "opset 9\n" PLACES "y = Scatter(x, at, new) axis=1",
     "ScatterElements"},
    {"opset 7\n" IMAGE "y = ImageScaler(x) scale=0.5 bias=[1.0,-2.0]", NULL, "Mul Add"},
    {"opset 7\n" IMAGE "y = Affine(x) alpha=3.0 beta=-1.0", NULL, "Mul Add"},
    {"opset 6\n" IMAGE "y = Affine(x) alpha=3.0 beta=-1.0", NULL, "Mul Add"},
    {"opset 9\n" IMAGE "const a int64[1] 1; const b int64[1] 3; y = DynamicSlice(x, a, b, b)", NULL,
     "Slice"},
    {"opset 8\n" IMAGE "y = ThresholdedRelu(x) alpha=0.5", NULL, "ThresholdedRelu"},
    {"opset 8\n" IMAGE "y = MeanVarianceNormalization(x) across_channels=1", NULL,
     "MeanVarianceNormalization"},
    {"opset 9\n" IMAGE SCALES "y = Upsample(x, by) mode=\"bilinear\"",
     "opset 9\n" IMAGE SCALES "y = Upsample(x, by) mode=\"linear\"", "Resize"},
    {"opset 7\n" IMAGE "y = ScaledTanh(x) alpha=3.0 beta=0.5", NULL, "Mul Tanh Mul"},
    {"opset 7\n" IMAGE "y = ParametricSoftplus(x) alpha=3.0 beta=0.5", NULL, "Mul Softplus Mul"},
    {"opset 7\n" IMAGE "y = Crop(x) border=[1,2,3,0]", NULL, "Slice"},
    {IMAGE "y = Crop(x) border=[2,1,0,0] scale=[3,2]",
     "opset 7\n" IMAGE "y = Crop(x) border=[2,1,0,0] scale=[3,2]", "Slice"},
    {IMAGE "const by float16[4] 1 1 2 3; y = Resize(x, _, by)", IMAGE SCALES "y = Resize(x, _, by)",
     "Resize"},
    {"input x float32[n]; s = Size(x); h = Cast(s) to=float16; const a float16[] 0\n"
     "const b float16[] 1; r = Range(a, h, b); y = Cast(r) to=float32",
     "input x float32[n]; s = Size(x); h = Cast(s) to=float32; const a float32[] 0\n"
     "const b float32[] 1; y = Range(a, h, b)",
     "Size Cast Cast Range Cast Cast"},
    {"input p bool[4]; q = Not(p); y = Where(p, q, p)",
     "input p bool[4]; q = Not(p); y = And(p, q)", "Not Cast Cast Where Cast"},
    {"opset 29\n" IMAGE "y = Conv(x, w)", IMAGE "y = Conv(x, w)", "Conv"},
    {"opset ai.onnx.ml 9\n" IMAGE "y = Conv(x, w)", IMAGE "y = Conv(x, w)", "Conv"},
    {IMAGE "k = Constant() value=float32[] 8; y = Div(x, k); k = Constant() value=float32[] 2",
     NULL, "Div"},
    {"input x float16[1,1,2,2]; const w float16[1,1,1,1] 1e-3; const k float16[] 1e-4\n"
     "a = Conv(x, w); y = Mul(a, k)",
     NULL, "Conv Mul"},
    {"input x float16[4]; const k float16[] 1e-4; const l float16[] 60000\n"
     "a = Mul(k, k); b = Mul(a, l); y = Mul(x, b)",
     NULL, "Mul Mul Mul"},
    {"input x float16[4]; const k float16[] 12; const l float16[] 1e-4\n"
     "a = Exp(k); b = Mul(a, l); y = Mul(x, b)",
     NULL, "Exp Mul Mul"},
    {HALVES "a = Add(big, small); b = Sub(a, big); y = Mul(x, b)", NULL, "Add Sub Mul"},
    {HALVES "a = Add(big, small); b = Add(a, x); y = Sub(b, big)", NULL, "Add Add Sub"},
    {HALVES "const both float16[2] 2048 0.5; a = ReduceSum(both); b = Sub(a, big); y = Mul(x, b)",
     NULL, "ReduceSum Sub Mul"},
    {HALVES "const w float16[1,1,1,1] 1; c = Conv(x, w, big); d = Add(c, small); y = Sub(d, big)",
     NULL, "Conv Add Sub"},
    {HALVES "a = Mul(big, small); b = Sqrt(a); y = Mul(x, b)", NULL, "Mul"},
    {"opset 18\n" IMAGE "a, b, c, e = Split(x) axis=3 num_outputs=4; y = Concat(c, e, a) axis=3",
     IMAGE "a, b, c = Split(x) axis=3; y = Concat(c, a) axis=3", "Split Concat"},
    {"opset com.microsoft 17\n" IMAGE "y = com.microsoft.Gelu(x)",
     "opset com.microsoft 1\n" IMAGE "y = com.microsoft.Gelu(x)", "Gelu"},
    {"opset 19; input x float32[1,16,6,6]\n"
     "y = AveragePool(x) kernel_shape=[3,3] strides=[2,2] pads=[1,1,1,1] ceil_mode=1 "
     "count_include_pad=1",
     "opset 19; input x float32[1,16,6,6]; const by int64[8] 0 0 1 1 0 0 1 1\n"
     "const fill float32[] -0; p = Pad(x, by, fill)\n"
     "y = AveragePool(p) kernel_shape=[3,3] strides=[2,2] ceil_mode=1",
     "Pad AveragePool"},
    {HOT("int32"), HOT("int64"), "Cast OneHot"},
    {IMAGE "const by int64[8] 0 0 1 1 0 0 1 1; r = Relu(x); p = Pad(r, by)\n"
           "y = MaxPool(p) kernel_shape=[2,2] dilations=[6,7]",
     NULL, "Relu Pad MaxPool"},
};

START_TEST(a_repair_gives_what_its_twin_does)
{
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    Model *model = sketch("%s; output y", repairs[_i].faulty);
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), repairs[_i].operators);
    const char *twin = repairs[_i].twin ? repairs[_i].twin : repairs[_i].faulty;
    assert_same_outputs(runtime, sketch("%s; output y", twin), model, twin);
    runtime_free(runtime);
}
END_TEST

START_TEST(of_two_imports_the_last_is_kept)
{
    Model *model = sketch(IMAGE "y = HardSwish(x); output y");
    VECTOR_PUSH(&model->arena, &model->opsets, model->opsets.items[0]);
    model->opsets.items[0].version = 1;
    prune_checked(model, NULL);
    ck_assert_uint_eq(model->opsets.count, 1);
    ck_assert_int_eq(model_opset(model, ""), 17);
}
END_TEST

START_TEST(a_vendors_subgraph_keeps_its_input_names)
{
    Model *model =
        sketch("input ids int32[1,4]\n"
               "y = vendor.Search(ids) encoder={ input ids int32[1,4]; s = Neg(ids); output s }\n"
               "output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(node_graph(node_making(model, "y"), "encoder")->inputs.items[0].value->name,
                     "ids");
}
END_TEST

/* An empty Split and a lopsided average, which the kernels of later opsets get wrong. */
static const char *const converted[] = {
    "input x float32[4]; const bar float32[] 99; keep = Greater(x, bar)\n"
    "kept = Compress(x, keep); y, z = Split(kept); output y; output z",
    IMAGE "y = AveragePool(x) kernel_shape=[3,3] pads=[0,0,2,2] count_include_pad=1; output y",
    IMAGE
    "y = AveragePool(x) kernel_shape=[2,2] auto_pad=\"SAME_UPPER\" count_include_pad=1; output y",
    IMAGE "y = AveragePool(x) kernel_shape=[3,3] pads=[1,0,1,0] count_include_pad=1; output y",
    IMAGE "y = AveragePool(x) kernel_shape=[2,2] strides=[3,2] pads=[0,0,1,0] ceil_mode=1 "
          "count_include_pad=1; output y",
};

START_TEST(a_higher_opset_avoids_faulty_kernels)
{
    const char *source = converted[_i];
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    Model *model = sketch("%s", source);
    prune_checked(model, &(PruneOptions){.opset = 19});
    assert_same_outputs(runtime, sketch("%s", source), model, source);
    runtime_free(runtime);
}
END_TEST

#define OVERHANG(more)                                                                             \
    IMAGE "y = AveragePool(x) kernel_shape=[3,3] strides=[2,2] ceil_mode=1 "                       \
          "count_include_pad=1 " more "; output y"

START_TEST(a_lower_opset_keeps_an_averages_border)
{
    const char *source = _i ? OVERHANG("pads=[1,1,1,1]") : OVERHANG("");
    Runtime *runtime;
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    Model *model = sketch("opset 19\n%s", source);
    prune_checked(model, &(PruneOptions){.opset = 17});
    assert_same_outputs(runtime, sketch("opset 19\n%s", source), model, source);
    runtime_free(runtime);
}
END_TEST

static const struct {
    const char *source, *reason;
} harmed[] = {
    {OVERHANG(""), "another border"},
    {"input x float32[1,1,h,h]\n"
     "y = AveragePool(x) kernel_shape=[2,2] strides=[2,2] ceil_mode=1 count_include_pad=1; output "
     "y",
     "may overhang"},
    {"input x float32[1,1,h,h]; y = AveragePool(x) kernel_shape=[3,3] strides=[2,2] "
     "auto_pad=\"SAME_UPPER\" count_include_pad=1; output y",
     "a free size"},
    {IMAGE "y = RandomNormalLike(x); output y", "lose its kernel"},
};

START_TEST(a_higher_opset_that_would_do_harm_is_refused)
{
    Model *model = sketch("%s", harmed[_i].source);
    ChangeLog log = {0};
    ck_assert_int_eq(model_prune(model, &(PruneOptions){.opset = 22}, &log, &test_error),
                     STATUS_UNSUPPORTED);
    assert_contains(test_error.message, harmed[_i].reason);
    change_log_free(&log);
}
END_TEST

START_TEST(a_constant_node_in_a_side_file_is_found_from_a_branch)
{
    Model *model = sketch("input x float32[4]; input c bool[]; to = Constant() value=int64[2] 2 2\n"
                          "y = If(c) then_branch={ a = Reshape(x, to); output a } "
                          "else_branch={ b = Reshape(x, to); output b }; output y");
    ((Tensor *)node_tensor(node_making(model, "to"), "value"))->side_file = "m.data";
    const Node *reshape = node_graph(node_making(model, "y"), "then_branch")->first;
    ck_assert(ort_cannot_read_operand(reshape, 1));
    const char *names[] = {"external-shapes"};
    prune_checked(model, &(PruneOptions){.only = {names, 1, 1}});
    ck_assert(!ort_cannot_read_operand(reshape, 1));
}
END_TEST

START_TEST(a_shape_leaves_the_side_file)
{
    Model *model =
        sketch("input x float32[4]; const to int64[2] 2 2; y = Reshape(x, to); output y");
    ((Tensor *)value_named(model, "to")->initializer)->side_file = "m.data";
    assert_contains(prune_checked(model, NULL), "moved 'to' out of the side file");
    ck_assert_str_eq(constant_input(model, "y", 1), "[2,2]");
}
END_TEST

TEST_CASE(runtimes)
{
    tcase_add_loop_test(tcase, a_repair_gives_what_its_twin_does, 0, COUNT_OF(repairs));
    tcase_add_test(tcase, of_two_imports_the_last_is_kept);
    tcase_add_test(tcase, a_vendors_subgraph_keeps_its_input_names);
    tcase_add_loop_test(tcase, a_higher_opset_avoids_faulty_kernels, 0, COUNT_OF(converted));
    tcase_add_loop_test(tcase, a_lower_opset_keeps_an_averages_border, 0, 2);
    tcase_add_loop_test(tcase, a_higher_opset_that_would_do_harm_is_refused, 0, COUNT_OF(harmed));
    tcase_add_test(tcase, a_constant_node_in_a_side_file_is_found_from_a_branch);
    tcase_add_test(tcase, a_shape_leaves_the_side_file);
}
