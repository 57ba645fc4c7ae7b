#include "analysis/flow/float_plan.h"

#include "ir/query.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define IMAGE "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3\n"
#define TOKENS "input x float32[8,8]; const w float32[8,8] ~0.3\n"
#define ENCODING "const s float32[] 0.1; const z uint8[] 128\n"

static const struct {
    const char *model;
    const char *float_nodes; /* by first output, each with its reason */
} plans[] = {
    {IMAGE "a = Conv(x, w); r = Relu(a); y = Conv(r, w); output y", ""},
    /* The fixed convolution after a Softmax belongs to the decode; a trained one does not. */
    {IMAGE "const ramp float32[1,4,1,1] 0 1 2 3\n"
           "a = Conv(x, w); p = Softmax(a) axis=1; d = Conv(p, ramp); y = Neg(d); output y",
     "p:decode d:decode y:decode"},
    {IMAGE "const ramp float32[1,4,1,1] 0 1 2 3; const one int64[1] 1; a = Conv(x, w)\n"
           "e = Exp(a); t = ReduceSum(e, one); p = Div(e, t); y = Conv(p, ramp); output y",
     "e:decode t:decode p:decode y:decode"},
    {IMAGE "a = Conv(x, w); p = Softmax(a) axis=1; y = Conv(p, w); output y", "p:softmax"},
    {IMAGE "const last float32[1,4,1,1] ~0.3; a = Conv(x, w); y = Conv(a, last); output y", ""},
    {"input x float32[8,4]; const w float32[4,4] ~0.3\n"
     "const corners float32[4,4] 1 0 1 0 0 1 0 1 -0.5 0 0.5 0 0 -0.5 0 0.5\n"
     "a = MatMul(x, w); y = MatMul(a, corners); output y",
     "y:decode"},
    {IMAGE "const ramps float32[2,2,1,1] 0 1 0 1\n"
           "a = Conv(x, w); p = Softmax(a) axis=1; y = Conv(p, ramps) group=2; output y",
     "p:decode y:decode"},
    /* An input may be a layer's weight; a matrix that maps the results is none. */
    {"input x float32[1,4,8,8]; input k float32[4,4,1,1]\n"
     "a = Conv(x, k); r = Relu(a); y = Conv(r, k); output y",
     ""},
    {TOKENS
     "input camera float32[8,8]; a = MatMul(x, w); e = Exp(a); y = MatMul(e, camera); output y",
     "e:decode y:decode"},
    /* Attention is decode only when no layer follows it. */
    {TOKENS "q = MatMul(x, w); k = MatMul(x, w); a = MatMul(q, k); p = Softmax(a)\n"
            "m = MatMul(p, k); y = Gemm(m, w); output y",
     "p:softmax"},
    {TOKENS "q = MatMul(x, w); k = MatMul(x, w); y = MatMul(q, k); output y", "y:decode"},
    /* Lending its shape to a layer's input does not take a node out of the decode. */
    {IMAGE "a = Conv(x, w); g = Sigmoid(a); n = Shape(g); r = Reshape(x, n); y = Conv(r, w)\n"
           "output y; output g",
     "g:decode n:no-activation"},
    {IMAGE "const one float32[2] 1; const two float32[2] 2; f = Concat(one, two) axis=0\n"
           "u = Resize(x, _, f); y = Conv(u, w); output y",
     "f:decides-shape"},
    {IMAGE "const f float32[4] 1 1 2 2; u = Resize(x, _, f) mode=\"linear\"; y = Conv(u, w)\n"
           "output y",
     "u:interpolates"},
    {IMAGE "const f float32[4] 1 1 2 2; const r float32[8] 0 0 -1 0 1 1 2 1\n"
           "u = Resize(x, r, f) coordinate_transformation_mode=\"tf_crop_and_resize\"\n"
           "y = Conv(u, w); output y",
     "u:interpolates"},
    {TOKENS "a = MatMul(x, w); i = NonZero(a); t = Transpose(i); c = Cast(t) to=float32\n"
            "const v float32[2,8] ~1; y = MatMul(c, v); output y",
     "i:data-dependent t:data-dependent c:data-dependent y:data-dependent"},
    {TOKENS "const mask float32[8] 0 0 0 0 0 0 0 -10000; a = MatMul(x, w); m = Add(a, mask)\n"
            "p = Softmax(m); r = Relu(p); y = MatMul(r, w); output y",
     "m:mask p:mask"},
    {TOKENS "const shift float32[8] -50; a = MatMul(x, w); m = Add(a, shift); y = MatMul(m, w)\n"
            "output y",
     ""},
    {TOKENS "const top float32[] 3e38; c = Clip(x, _, top); y = MatMul(c, w); output y", ""},
    {TOKENS
     "top = Constant() value=float32[] 3e38; c = Clip(x, _, top); y = MatMul(c, w); output y",
     "top:no-activation"},
    {TOKENS
     "const mask uint8[8] 0; const s float32[] 4e6; const z uint8[] 255\n"
     "d = DequantizeLinear(mask, s, z); m = Add(x, d); p = Softmax(m); y = MatMul(p, w); output y",
     "d:mask m:mask p:mask"},
    /* A front end stays float with its layers; a Log at the end, or of an Exp, spares them. */
    {TOKENS "a = MatMul(x, w); e = Mul(a, a); l = Log(e); y = MatMul(l, w); output y",
     "a:log e:log l:log"},
    {TOKENS "a = MatMul(x, w); e = Mul(a, a); y = Log(e); output y", "e:decode y:decode"},
    {TOKENS "a = MatMul(x, w); e = Exp(a); l = Log(e); y = MatMul(l, w); output y", "l:log"},
    {TOKENS "const g float32[8] 1; a = MatMul(x, w); r = Add(a, x); n = LayerNormalization(r, g)\n"
            "y = MatMul(n, w); output y",
     "r:norm n:norm"},
    {TOKENS "a = MatMul(x, w); l = ReduceL2(a) axes=[1]; d = Div(a, l); y = MatMul(d, w); output y",
     "l:divisor d:divisor"},
    {TOKENS "const k float32[] 8; d = Div(x, k); y = MatMul(d, w); output y", ""},
    {"opset 17; opset plugin 1\n" TOKENS "u = plugin.Odd(x); y = MatMul(u, w); output y",
     "u:unknown-operator"},
    /* Subgraphs, and a model that is out of order. */
    {IMAGE "input c bool[]; r = Relu(x)\n"
           "y = If(c) then_branch={ t = Conv(r, w); g = Sigmoid(t); output g } "
           "else_branch={ e = Neg(r); output e }; output y",
     "y:decode g:decode e:decode"},
    {IMAGE "y = Sigmoid(b); b = Conv(r, w); r = Relu(x); output y", "y:decode"},
    /* Quantized models. */
    {IMAGE ENCODING "const ramp uint8[1,4,1,1] 128 138 148 158; v = DequantizeLinear(ramp, s, z)\n"
                    "a = Conv(x, w); p = Softmax(a) axis=1; q = QuantizeLinear(p, s, z)\n"
                    "d = DequantizeLinear(q, s, z); y = Conv(d, v); output y",
     "v:decode p:decode q:decode d:decode y:decode"},
    {"opset 17; opset com.microsoft 1; input x uint8[1,4,8,8]; const w uint8[4,4,1,1] 3\n" ENCODING
     "a = QLinearConv(x, s, z, w, s, z, s, z); y = com.microsoft.QLinearSigmoid(a, s, z, s, z)\n"
     "output y",
     "y:decode"},
};

static Status describe_plan(Text *text, void *user, Error *error)
{
    const Model *model = user;
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    Arena arena = {0};
    const FloatPlan *plan = float_plan_new(&arena, model, facts);
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (plan && !float_plan_allows(plan, node))
            text_printf(text, "%s%s:%s", text->length ? " " : "", node->outputs[0]->name,
                        float_reason_name(float_plan_verdict(plan, node).reason));
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    facts_free(facts);
    return status == STATUS_OK ? text_status(text, error) : status;
}

START_TEST(dataflow_decides_what_stays_float)
{
    Text text = {0};
    assert_ok(describe_plan(&text, sketch("%s", plans[_i].model), &test_error));
    ck_assert_str_eq(text_finish(&text, &test_arena), plans[_i].float_nodes);
}
END_TEST

START_TEST(a_decode_names_its_last_layer)
{
    Model *model = sketch(IMAGE "a = Conv(x, w); b = Conv(a, w); y = Sigmoid(b); output y");
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    const FloatPlan *plan = float_plan_new(&test_arena, model, facts);
    ck_assert_ptr_eq(float_plan_verdict(plan, node_making(model, "y")).cause,
                     node_making(model, "b"));
    ck_assert(float_plan_is_last_layer(plan, node_making(model, "b")));
    ck_assert(!float_plan_is_last_layer(plan, node_making(model, "a")));
    facts_free(facts);
}
END_TEST

START_TEST(a_cycle_and_absent_inputs_are_survived)
{
    Text text = {0};
    Model *model =
        sketch("a = Add(b, nowhere); b = Log(a); c = MatMul(_, b); d = Div(c); output d");
    assert_ok(describe_plan(&text, model, &test_error));
    assert_contains(text_finish(&text, &test_arena), "d:decode");
}
END_TEST

START_TEST(planning_survives_allocation_faults)
{
    assert_survives_allocation_faults(describe_plan, sketch("%s", plans[1].model));
}
END_TEST

TEST_CASE(float_plan)
{
    tcase_add_loop_test(tcase, dataflow_decides_what_stays_float, 0, COUNT_OF(plans));
    tcase_add_test(tcase, a_decode_names_its_last_layer);
    tcase_add_test(tcase, a_cycle_and_absent_inputs_are_survived);
    tcase_add_test(tcase, planning_survives_allocation_faults);
}
