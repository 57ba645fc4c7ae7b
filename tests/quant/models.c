/* Whole models, calibrated on noise and run on ONNX Runtime. */
#include "analysis/flow/quantized.h"
#include "compare/layers/layers.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "passes/quiet.h"
#include "passes/simplify/simplifications.h"
#include "quant/forms/dynamic.h"
#include "quant/forms/qoperator.h"
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

#define IMAGE                                                                                      \
    "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; const v float32[4,4,3,3] ~0.2\n"
#define ROWS "input x float32[8,8]; const w float32[8,8] ~0.4; const v float32[8,8] ~0.4\n"
#define UNEVEN                                                                                     \
    "input x float32[1,4,16,16]\n"                                                                 \
    "const up float32[4,1,1,1] 30 1 0.1 0.03; const down float32[1,4,1,1] 0.03 1 10 30\n"          \
    "const w0 float32[4,4,1,1] ~0.5; const v0 float32[4,4,1,1] ~0.3\n"                             \
    "w = Mul(w0, up); v = Mul(v0, down); a = Conv(x, w)\n"
#define RESIDUAL_BLOCK                                                                             \
    IMAGE "a = Conv(x, w); s = Sigmoid(a); m = Mul(a, s); b = Conv(m, v) pads=[1,1,1,1]\n"         \
          "r = Add(m, b); j = Concat(r, m) axis=1; const u float32[4,8,1,1] ~0.3; y = Conv(j, u)"

static const char *reason_for(const char *op_type)
{
    for (size_t i = 0; i < result.float_nodes.count; i++)
        if (same_string(result.float_nodes.items[i].op_type, op_type))
            return float_reason_name(result.float_nodes.items[i].reason);
    return "not in float";
}

static const struct {
    const char *model;
    size_t integer_layers;
    const char *float_op, *reason;
} kinds[] = {
    {RESIDUAL_BLOCK, 3, "Add", "not in float"},
    {IMAGE "a = Conv(x, w); r = Relu(a); p = MaxPool(r) kernel_shape=[2,2]; y = Conv(p, v)", 2,
     "MaxPool", "not in float"},
    {IMAGE "const low float32[] 0; const high float32[] 0.3\n"
           "a = Conv(x, w); r = Clip(a, low, high); y = Conv(r, v)",
     2, "Clip", "not in float"},
    {IMAGE "a = Conv(x, w); s = Sigmoid(a); const side float32[] 640; boxes = Mul(s, side)\n"
           "const u float32[3,4,1,1] ~0.3; b = Conv(x, u); scores = Sigmoid(b); y = Concat(boxes, "
           "scores) axis=1",
     2, "Concat", "decode"},
    {IMAGE "a = Conv(x, w); zoom = Constant() value=float32[4] 1 1 2 2\n"
           "b = Resize(a, _, zoom) mode=\"linear\"; y = Conv(b, v)",
     2, "Resize", "interpolates"},
    {IMAGE
     "const none float32[1,4,8,0]; a = Conv(x, w); j = Concat(none, a) axis=3; y = Conv(j, v)",
     2, "Concat", "not in float"},
    {IMAGE "const b float32[4] ~1; a = Conv(x, w, b); y = Conv(a, v, b)", 2, "Conv",
     "not in float"},
    {IMAGE "const s float32[4,3,2,2] ~0.3; const b float32[6] ~1\n"
           "y = ConvTranspose(x, s, b) group=2",
     1, "ConvTranspose", "not in float"},
    {IMAGE
     "a = Conv(x, w); total = ReduceSum(x) keepdims=0; const half float32[] 0.5\n"
     "deep = Greater(total, half)\n"
     "y = If(deep) then_branch={ t = Conv(a, w); output t } else_branch={ e = Neg(a); output e }",
     2, "Conv", "not in float"},
    {"opset 19;" IMAGE "a = Conv(x, w); p = AveragePool(a) kernel_shape=[2,2] dilations=[2,2]\n"
     "y = Conv(p, v)",
     2, "AveragePool", "no-kernel"},
    {IMAGE "a = Conv(x, w)\n"
           "p = AveragePool(a) kernel_shape=[3,3] strides=[2,2] ceil_mode=1 count_include_pad=1\n"
           "y = Conv(p, v)",
     2, "AveragePool", "no-kernel"},
    {IMAGE "const step float32[] 0.01; const zero int8[] 0; q = QuantizeLinear(w, step, zero)\n"
           "trained = DequantizeLinear(q, step, zero); y = Conv(x, trained)",
     1, "Conv", "not in float"},
    {ROWS "a = MatMul(w, x); y = MatMul(a, v)", 1, "MatMul", "no-weights"},
    {ROWS "const b float32[8] ~2; y = Gemm(x, w, b) alpha=0.25 transA=1", 1, "Gemm",
     "not in float"},
    {ROWS "const heads float32[2,8,6] ~0.3; y = MatMul(x, heads)", 1, "MatMul", "not in float"},
    {ROWS "const mask float32[8] 0 0 0 0 0 0 -3e38 -3e38; a = MatMul(x, w); m = Add(a, mask)\n"
          "p = Softmax(m); y = MatMul(p, v)",
     2, "Add", "mask"},
    {ROWS "const spike float32[8,1] 800 0 0 0 0 0 0 0; const gain float32[8] 1\n"
          "a = MatMul(x, w); s = Add(a, spike); n = LayerNormalization(s, gain); y = MatMul(n, v)",
     2, "Add", "norm"},
    {ROWS "a = MatMul(x, w); p = Mul(a, a); const floor float32[] 1e-10; e = Add(p, floor)\n"
          "l = Log(e); y = MatMul(l, v)",
     1, "MatMul", "log"},
    {ROWS "opset com.microsoft 1; a = MatMul(x, w); g = com.microsoft.Gelu(a); y = MatMul(g, v)", 2,
     "Gelu", "no-kernel"},
    {ROWS "opset example 1; a = MatMul(x, w); p = example.Pick(a); y = MatMul(p, v)", 1, "MatMul",
     "not-runnable"},
    {ROWS "a = MatMul(x, w); p = PickBoxes(a); y = MatMul(p, v)", 1, "MatMul", "not-runnable"},
    {"input x float32[1,8,4]; const w float32[4,4] ~0.4; a = MatMul(x, w)\n"
     "count, boxes, scores, classes = EfficientNMS_TRT(a, x); y = MatMul(boxes, w)",
     1, "EfficientNMS_TRT", "not-runnable"},
    {"opset 12; input x float16[1,4,8,8]; const w float16[4,4,1,1] ~0.3\n"
     "h = Conv(x, w); y = Cast(h) to=float32",
     1, "Conv", "not in float"},
};

START_TEST(each_kind_of_graph_keeps_its_outputs)
{
    quantized(kinds[_i].model, (QuantOptions){0});
    ck_assert_uint_eq(result.integer_layers, kinds[_i].integer_layers);
    ck_assert_str_eq(reason_for(kinds[_i].float_op), kinds[_i].reason);
    ck_assert_double_gt(decibels(), 28);
}

static const char *const named_axes[] = {
    "const zoom float32[2] 2 3; b = Resize(a, _, zoom) axes=[3,2]",
    "const zoom float32[1] 1.5; b = Resize(a, _, zoom) axes=[2] mode=\"linear\"",
    "const to int64[2] 11 9; b = Resize(a, _, _, to) axes=[2,3]",
    ("const to int64[2] 6 5; const region float32[4] 0.1 0.3 0.6 0.95\n"
     "b = Resize(a, region, _, to) axes=[2,3] "
     "coordinate_transformation_mode=\"tf_crop_and_resize\""),
    "const to int64[2] 11 14\n"
    "b = Resize(a, _, _, to) axes=[2,3] keep_aspect_ratio_policy=\"not_larger\"",
    "const by int64[2] 1 2; const axes int64[1] -1; b = Pad(a, by, _, axes) mode=\"reflect\"",
    "const by int64[4] 1 2 3 0; const axes int64[2] 2 3; const fill float32[] 0.5\n"
    "b = Pad(a, by, fill, axes)",
    "const by int64[8] 1 0 3 0 0 0 2 0; const axes int64[4] 3 1 2 0\n"
    "b = Pad(a, by, _, axes) mode=\"edge\"",
    "const zoom float32[4] 1 1 0.5 0.5; b = Resize(a, _, zoom) mode=\"cubic\"",
    "const to int64[2] 10 6; b = CenterCropPad(a, to) axes=[2,3]",
};

START_TEST(a_node_that_names_its_axes_still_runs)
{
    const Model *original =
        quantized(arena_printf(&test_arena, "opset 18;" IMAGE "a = Conv(x, w); %s; y = Conv(b, v)",
                               named_axes[_i]),
                  (QuantOptions){0});
    RunSetup setup = {.runtime = runtime, .samples = all_samples(dataset)};
    Reference *reference;
    Fidelity fidelity;
    assert_ok(reference_record(&reference, &setup, original, &test_error));
    assert_ok(
        fidelity_measure(&fidelity, &test_arena, &setup, reference, result.model, &test_error));
    reference_free(reference);
    ck_assert_double_gt(fidelity.value, 0.96);

    const Tensor *unpruned = run_on_noise(result.model);
    assert_ok(pass_run_quietly(result.model, &reshape_chains_pass, 0, &test_error));
    assert_near(unpruned, run_on_noise(result.model), 1e-6);
}

static const char *const odd_resizes[] = {
    "const zoom float32[4] 1 1 1 3; b = Resize(a, _, zoom) mode=\"cubic\"",
    "const to int64[4] 1 4 16 16; const region float32[8] 0 0 -0.2 0 1 1 1.2 1\n"
    "b = Resize(a, region, _, to) coordinate_transformation_mode=\"tf_crop_and_resize\"",
};

START_TEST(a_resize_that_integers_would_break_stays_float)
{
    const char *name = "Resize";
    quantized(
        arena_printf(&test_arena, IMAGE "a = Conv(x, w); %s; y = Conv(b, v)", odd_resizes[_i / 2]),
        (QuantOptions){
            .method = METHOD_MINMAX, .quantize = {&name, _i % 2, 1}, .min_fidelity = 0.9});
    ck_assert_uint_eq(result.recovered_layers, 0);
    ck_assert_str_ne(reason_for("Resize"), "not in float");
    ck_assert_double_gt(decibels(), 28);
}

START_TEST(the_runtime_fuses_all_but_the_head)
{
    quantized(RESIDUAL_BLOCK, (QuantOptions){0});
    ck_assert_uint_eq(kernel_count("QLinearConv"), 2);
    ck_assert_double_eq_tol(result.integer_share, 160.0 / 192, 1e-9);
    quantized(RESIDUAL_BLOCK, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(kernel_count("QLinearConv"), 3);
    ck_assert_uint_eq(kernel_count("QuantizeLinear"), 1);
    ck_assert_double_eq(result.integer_share, 1);
}

/* This holds on any processor, but only one without VNNI can fail it. */
START_TEST(fused_kernels_do_not_saturate)
{
    static const char *const layers[] = {"[16,4,3,3]", "[16,3,3,3]", "[8,16,1,1]", "[7,5,2,3]"};
    static const int depths[] = {4, 3, 16, 5};
    quantized(
        arena_printf(&test_arena,
                     "input x float32[1,%d,8,8]; const w float32%s ~1; const top float32[] 30\n"
                     "bright = Add(x, top); y = Conv(bright, w)",
                     depths[_i], layers[_i]),
        (QuantOptions){0});
    ck_assert_uint_eq(kernel_count("QLinearConv"), 1);

    RunSetup setup = {
        .runtime = runtime, .samples = all_samples(dataset), .optimization = OPTIMIZE_NONE};
    Reference *unfused;
    Fidelity fidelity;
    assert_ok(reference_record(&unfused, &setup, result.model, &test_error));
    setup.optimization = OPTIMIZE_ALL;
    assert_ok(fidelity_measure(&fidelity, &test_arena, &setup, unfused, result.model, &test_error));
    reference_free(unfused);
    ck_assert_double_gt(fidelity.value, 0.999);
}

static const char *const uneven_models[] = {
    UNEVEN "r = Relu(a); y = Conv(r, v)",
    UNEVEN "r = Relu(a); t = Transpose(v) perm=[1,0,2,3]; y = ConvTranspose(r, t)",
    UNEVEN "const low float32[] 0; const six float32[] 6; r = Clip(a, low, six); y = Conv(r, v)",
    UNEVEN "p, q = Split(a) axis=1; l = LeakyRelu(q); j = Concat(p, l) axis=1; y = Conv(j, v)",
    UNEVEN "b = Conv(x, w) pads=[0,0,0,0]; n = Relu(b); r = Add(a, n); y = Conv(r, v)",
    "input x float32[64,4]; const up float32[4] 30 1 0.1 0.03; const w0 float32[4,8] ~0.3\n"
    "const down float32[4,1] 0.03 1 10 30; w = Mul(w0, down); t = Tanh(x); a = Mul(t, up)\n"
    "y = MatMul(a, w)",
    /* The last layer is large, so that the SiLU's extra Mul is a small part of the work. */
    "input x float32[1,4,24,24]; const up float32[4,1,1,1] 100 4 4 4; const w0 float32[4,4,1,1] "
    "~0.5\n"
    "const down float32[1,4,1,1] 0.04 1 1 1; const v0 float32[256,4,3,3] ~0.3\n"
    "w = Mul(w0, up); v = Mul(v0, down); a = Conv(x, w); s = Sigmoid(a); m = Mul(a, s)\n"
    "y = Conv(m, v)",
};

START_TEST(uneven_channels_are_equalized)
{
    quantized(uneven_models[_i], (QuantOptions){.skipped_steps = STEP_EQUALIZE});
    double without = decibels();
    quantized(uneven_models[_i], (QuantOptions){0});
    ck_assert_uint_eq(result.equalized_layers, 1);
    ck_assert_double_gt(decibels(), MAX(without + 6, 28));
}

START_TEST(equalized_tensors_can_still_be_compared)
{
    const Model *original = quantized(uneven_models[_i], (QuantOptions){0});
    RunSetup setup = {.runtime = runtime, .samples = all_samples(dataset)};
    LayerComparison comparison;
    assert_ok(
        layers_compare(&comparison, &test_arena, &setup, original, result.model, &test_error));
    ck_assert_uint_eq(comparison.unmatched, 0);
    ck_assert_double_gt(comparison.worst->passed_on, 25);
}

START_TEST(channels_that_a_float_node_reads_keep_their_size)
{
    quantized(UNEVEN "r = Relu(a); b = Conv(r, v); t = Tanh(r); y = Add(b, t)", (QuantOptions){0});
    ck_assert_uint_eq(result.equalized_layers, 0);
}

START_TEST(a_layer_kept_in_float_stays_so_in_the_runtime)
{
    const char *name = "b_node";
    quantized(RESIDUAL_BLOCK, (QuantOptions){.keep_float = {&name, 1, 1}});
    ck_assert_str_eq(reason_for("Conv"), "keep-float");
    ck_assert_uint_eq(kernel_count("QLinearConv"), 1);
}

START_TEST(a_sum_kept_in_float_stays_so_in_the_runtime)
{
    const char *name = "Add";
    quantized(IMAGE "a = Conv(x, w); b = Conv(a, w); r = Add(a, b); y = Conv(r, v)",
              (QuantOptions){.keep_float = {&name, 1, 1}});
    ck_assert_uint_eq(kernel_count("QLinearAdd"), 0);
    ck_assert_uint_eq(kernel_count("QLinearConv"), 3);
}

START_TEST(a_plugin_that_ends_a_half_model_still_reads_halves)
{
    quantized("opset example 1; input x float16[1,4,8,8]; const w float16[4,4,1,1] ~0.3\n"
              "a = Conv(x, w); y = example.Pick(a)",
              (QuantOptions){0});
    ck_assert_uint_eq(result.integer_layers, 1);
    const Node *cast = node_making(result.model, "y")->inputs[0]->producer;
    ck_assert(node_is(cast, "Cast"));
    ck_assert_int_eq(node_int(cast, "to", 0), ELEMENT_FLOAT16);
}

START_TEST(a_model_stuck_at_opset_11_gets_one_scale_a_weight)
{
    quantized("opset 11;" IMAGE
              "const roi float32[0]; const zoom float32[4] 1 1 2 2; a = Conv(x, w)\n"
              "b = Resize(a, roi, zoom) coordinate_transformation_mode=\"tf_half_pixel_for_nn\"\n"
              "y = Conv(b, v)",
              (QuantOptions){0});
    ck_assert_int_eq(model_opset(result.model, ""), 11);
    ck_assert(result.options.per_tensor);
    ck_assert_uint_eq(result.warnings.count, 2);
    ck_assert_uint_eq(result.integer_layers, 2);
    ck_assert_double_gt(decibels(), 28);
}

START_TEST(the_stem_of_an_image_model_stays_float)
{
    const char *model = "input x float32[1,3,32,32]; const w float32[4,3,1,1] ~0.5\n"
                        "const v float32[4,4,2,2] ~0.3; const u float32[64,4,3,3] ~0.2\n"
                        "a = Conv(x, w); r = Relu(a); b = Conv(r, v) strides=[2,2]; y = Conv(b, u)";
    quantized(model, (QuantOptions){0});
    ck_assert_str_eq(reason_for("Conv"), "stem");
    ck_assert_uint_eq(result.integer_layers, 1);
    quantized(model, for_target("arm"));
    ck_assert_uint_eq(result.integer_layers, 2);
    quantized(model, for_target("tensorrt"));
    ck_assert_uint_eq(result.integer_layers, 3);
}

START_TEST(pointwise_layers_join_the_stem_together)
{
    const char *model = "input x float32[1,3,32,32]; const w float32[4,3,1,1] ~0.5\n"
                        "const v float32[4,4,2,2] ~0.3; const p float32[4,4,1,1] ~0.4\n"
                        "const k float32[4,4,%d,%d] ~0.3; const u float32[64,4,3,3] ~0.2\n"
                        "a = Conv(x, w); b = Conv(a, v) strides=[2,2]; c = Conv(b, p)\n"
                        "d = Conv(b, k) auto_pad=\"SAME_UPPER\"; e = Conv(c, p); s = Add(d, e)\n"
                        "y = Conv(s, u)";
    quantized(arena_printf(&test_arena, model, 1, 1), for_target("vnni"));
    ck_assert_uint_eq(result.integer_layers, 2);
    quantized(arena_printf(&test_arena, model, 3, 3), for_target("vnni"));
    ck_assert_uint_eq(result.integer_layers, 4);
}

/* A second shrinking Conv is not taken for the first one's sequel. */
START_TEST(thin_layers_join_the_stem_without_vnni)
{
    const char *model = "input x float32[1,3,32,32]; const w float32[4,3,1,1] ~0.5\n"
                        "const v float32[4,4,2,2] ~0.3; const k float32[4,4,3,3] ~0.2\n"
                        "const p float32[4,8,1,1] ~0.3; const wide float32[4,4,7,7] ~0.1\n"
                        "const u float32[512,4,3,3] ~0.2\n"
                        "a = Conv(x, w); b = Conv(a, v) strides=[2,2]\n"
                        "c = Conv(b, k) pads=[1,1,1,1]; j = Concat(b, c) axis=1; d = Conv(j, p)\n"
                        "e = Conv(d, wide) strides=[2,2] pads=[3,3,3,3]; f = Conv(e, k)\n"
                        "y = Conv(f, u)";
    quantized(model, (QuantOptions){0});
    ck_assert_uint_eq(result.integer_layers, 3);
    quantized(model, for_target("vnni"));
    ck_assert_uint_eq(result.integer_layers, 5);
}

START_TEST(an_einsum_that_is_no_product_is_not_called_a_decode)
{
    quantized("input x float32[2,6,8]; const w float32[8,8] ~0.3; const v float32[8,4] ~0.3\n"
              "a = MatMul(x, w); y = Einsum(a, v) equation=\"btd,de->be\"",
              (QuantOptions){0});
    ck_assert_str_eq(reason_for("Einsum"), "no-kernel");
}

START_TEST(the_plan_can_be_overruled)
{
    const char *model = ROWS "a = MatMul(x, w); y = MatMul(a, x)", *pattern = "y_*";
    quantized(model, (QuantOptions){0});
    ck_assert_uint_eq(result.integer_layers, 1);
    quantized(model, (QuantOptions){.quantize = {&pattern, 1, 1}});
    ck_assert_uint_eq(result.integer_layers, 2);
    ck_assert_double_gt(decibels(), 28);
}

START_TEST(a_forced_softmax_of_nearly_equal_shares_does_not_overflow)
{
    const char *name = "Softmax";
    quantized(ROWS "const small float32[8,8] ~0.03; a = MatMul(x, small); y = Softmax(a)",
              (QuantOptions){.quantize = {&name, 1, 1}});
    ck_assert_uint_eq(kernel_count("QLinearSoftmax"), 1);
    ck_assert_double_gt(decibels(), 28);
}

START_TEST(an_embedding_table_becomes_integers)
{
    quantized("input words int64[16]; const table float32[1024,16] ~1; const w float32[16,8] ~0.3\n"
              "e = Gather(table, words); y = MatMul(e, w)",
              (QuantOptions){0});
    ck_assert_uint_lt(3 * result.quantized_bytes, result.float_bytes);
    ck_assert_double_gt(decibels(), 30);
}

static const struct {
    const char *target;
    size_t quantizers;
    ElementType activation, bias;
} placements[] = {
    {"cpu", 7, ELEMENT_UINT8, ELEMENT_INT32},      {"vnni", 7, ELEMENT_UINT8, ELEMENT_INT32},
    {"arm", 7, ELEMENT_INT8, ELEMENT_INT32},       {"qnn", 8, ELEMENT_UINT8, ELEMENT_INT32},
    {"openvino", 3, ELEMENT_UINT8, ELEMENT_FLOAT}, {"tensorrt", 3, ELEMENT_INT8, ELEMENT_FLOAT},
};

START_TEST(each_target_gets_its_placement)
{
    quantized(RESIDUAL_BLOCK, for_target(placements[_i].target));
    ck_assert_uint_eq(node_count("QuantizeLinear"), placements[_i].quantizers);
    FOR_EACH_NODE(node, result.model->graph) {
        if (node_is_quantize(node))
            ck_assert_int_eq(node->inputs[2]->initializer->type, placements[_i].activation);
        if (node_is(node, "Conv"))
            ck_assert_int_eq(value_before_rounding(node->inputs[2])->initializer->type,
                             placements[_i].bias);
    }
    ck_assert_str_eq(model_metadata(result.model, TARGET_METADATA_KEY), placements[_i].target);
    ck_assert_double_gt(decibels(), 26);
}

START_TEST(a_clip_that_nearly_matches_its_range_still_loads)
{
    static const char *const limits[] = {"-0.3", "-0.2", "-0.11", "-0.07"};
    quantized(arena_printf(&test_arena,
                           IMAGE "const low float32[] %s; const high float32[] 0.3\n"
                                 "a = Conv(x, w); r = Clip(a, low, high); y = Conv(r, v)",
                           limits[_i]),
              for_target("openvino"));
    ck_assert_uint_eq(result.integer_layers, 2);
    ck_assert_double_gt(decibels(), 28);
}

START_TEST(tensorrt_quantizes_the_skip_and_shares_across_a_concat)
{
    quantized(RESIDUAL_BLOCK, for_target("tensorrt"));
    const Node *sum = node_making(result.model, "r");
    ck_assert(node_is_dequantize(sum->inputs[0]->producer));
    ck_assert(node_is(sum->inputs[1]->producer, "Conv"));
    const Node *joined = node_making(result.model, "y")->inputs[0]->producer;
    ck_assert_ptr_eq(joined->inputs[1], sum->inputs[0]->producer->inputs[1]);
    ck_assert_int_eq(tensor_int(joined->inputs[2]->initializer, 0), 0);
}

static const QuantOptions forms[] = {
    {.form = &qoperator_form},
    {.per_tensor = true},
    {.activation = ELEMENT_INT8, .symmetric = true},
    {.activation = ELEMENT_UINT16},
    {.activation = ELEMENT_INT16, .symmetric = true},
    {.form = &dynamic_form},
    {.method = METHOD_MINMAX},
    {.method = METHOD_PERCENTILE},
    {.method = METHOD_ENTROPY},
};

START_TEST(each_form_keeps_the_outputs)
{
    quantized(RESIDUAL_BLOCK, forms[_i]);
    ck_assert_uint_eq(result.integer_layers, 3);
    ck_assert_double_gt(decibels(), 25);
}

TEST_CASE(models)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, each_kind_of_graph_keeps_its_outputs, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tcase, a_node_that_names_its_axes_still_runs, 0, COUNT_OF(named_axes));
    tcase_add_loop_test(tcase, a_resize_that_integers_would_break_stays_float, 0,
                        2 * COUNT_OF(odd_resizes));
    tcase_add_test(tcase, the_runtime_fuses_all_but_the_head);
    tcase_add_loop_test(tcase, fused_kernels_do_not_saturate, 0, 4);
    tcase_add_loop_test(tcase, uneven_channels_are_equalized, 0, COUNT_OF(uneven_models));
    tcase_add_loop_test(tcase, equalized_tensors_can_still_be_compared, 0, COUNT_OF(uneven_models));
    tcase_add_test(tcase, channels_that_a_float_node_reads_keep_their_size);
    tcase_add_test(tcase, a_layer_kept_in_float_stays_so_in_the_runtime);
    tcase_add_test(tcase, a_sum_kept_in_float_stays_so_in_the_runtime);
    tcase_add_test(tcase, a_plugin_that_ends_a_half_model_still_reads_halves);
    tcase_add_test(tcase, a_model_stuck_at_opset_11_gets_one_scale_a_weight);
    tcase_add_test(tcase, the_stem_of_an_image_model_stays_float);
    tcase_add_test(tcase, thin_layers_join_the_stem_without_vnni);
    tcase_add_test(tcase, pointwise_layers_join_the_stem_together);
    tcase_add_test(tcase, an_einsum_that_is_no_product_is_not_called_a_decode);
    tcase_add_test(tcase, the_plan_can_be_overruled);
    tcase_add_test(tcase, a_forced_softmax_of_nearly_equal_shares_does_not_overflow);
    tcase_add_test(tcase, an_embedding_table_becomes_integers);
    tcase_add_loop_test(tcase, each_target_gets_its_placement, 0, COUNT_OF(placements));
    tcase_add_loop_test(tcase, a_clip_that_nearly_matches_its_range_still_loads, 0, 4);
    tcase_add_test(tcase, tensorrt_quantizes_the_skip_and_shares_across_a_concat);
    tcase_add_loop_test(tcase, each_form_keeps_the_outputs, 0, COUNT_OF(forms));
}
