/* Symbolic sizes through the common operators. tests/ops holds static ones against real runs. */
#include "tests/infer/expect.h"

#define IMAGE "input x float32[n,4,h,w]; "
#define KERNEL "const k float32[8,4,3,3] 1; "
#define FOUND "input m bool[9]; i = NonZero(m); t = Transpose(i); " /* t is int64[count,1] */

static const Example examples[] = {
    /* A size that may be 1 may be broadcast, and one that may be 0 wins over 1. */
    {"input a float32[p]; input b float32[q]; y = Add(a, b)", "float32[max(p,q)]"},
    {"input a float32[p,1]; input b float32[5,3]; y = Less(a, b)", "bool[5,3]"},
    {FOUND "input b int64[q,1]; y = Add(t, b)", "int64[count,1]"},
    {"input a float32[-1,-1]; y = Relu(a)", "float32[a_dim0,a_dim1]"},
    {"input a float32; input b float32[3]; y = Mul(a, b)", "float32[...]"},
    /* ONNX Runtime lets a slope widen its input. */
    {"input a float32[1,3]; const s float32[4,3] 1; y = PRelu(a, s)", "float32[4,3]"},
    {IMAGE "const s float32[4,1,1] 1; y = PRelu(x, s)", "float32[n,4,h,w]"},

    {IMAGE "const s int64[3] 0 2 -1; y = Reshape(x, s)", "float32[n,2,2*h*w]"},
    {IMAGE "const s int64[2] -1 8; y = Reshape(x, s)", "float32[floor(n*h*w/2),8]"},
    {"input x float32[0,3]; const s int64[2] 3 0; y = Reshape(x, s) allowzero=1", "float32[3,0]"},
    {"input x float32; const s int64[3] 2 0 -1; y = Reshape(x, s)", "float32[2,unknown,unknown]"},
    {IMAGE "input s int64[2]; y = Reshape(x, s)", "float32[count,count]"},
    {IMAGE "y = Flatten(x) axis=-2", "float32[4*n,h*w]"},
    {"input x float32[n,1,3]; y = Squeeze(x)", "float32[...]"},
    {"input x float32[2,1,3]; y = Squeeze(x)", "float32[2,3]"},
    {"opset 11; input x float32[n]; y = Unsqueeze(x) axes=[-1,0]", "float32[1,n,1]"},

    {IMAGE
     "const one int64[] 1; s = SplitToSequence(x, one) axis=1 keepdims=0; y = SequenceAt(s, one)",
     "float32[...]"},
    {IMAGE "const one int64[] 1; s = SplitToSequence(x, one) axis=1; y = SequenceAt(s, one)",
     "float32[n,1,h,w]"},

    {IMAGE "y = Transpose(x) perm=[0,2,3,1]", "float32[n,h,w,4]"},
    {IMAGE "y = Concat(x, x, x) axis=2", "float32[n,4,3*h,w]"},
    {IMAGE "const e float32[0]; y = Concat(e, x) axis=1", "float32[n,4,h,w]"},
    {"opset 18; input x float32[n]; a, b, y = Split(x) num_outputs=3", "float32[n-2*ceil(n/3)]"},
    {IMAGE "const r int64[4] 1 2 1 3; y = Tile(x, r)", "float32[n,8,h,3*w]"},
    {"opset 18; " IMAGE "const p int64[2] 2 -1; const a int64[1] -1; y = Pad(x, p, _, a)",
     "float32[n,4,h,w+1]"},
    {IMAGE "input i int64[p,2]; y = GatherND(x, i)", "float32[p,h,w]"},

    {"opset 9; input x float32[n]; y = Slice(x) starts=[1] ends=[9223372036854775807]",
     "float32[n-1]"},
    {"opset 9; input x float32[n]; y = Slice(x) starts=[0] ends=[5]", "float32[min(n,5)]"},
    {"opset 9; input x float32[n]; y = Slice(x) starts=[3] ends=[-1]", "float32[max(n-4,0)]"},
    {"opset 9; input x float32[n]; y = Slice(x) starts=[-1] ends=[2147483647]", "float32[1]"},
    {"input x float32[n]; const s int64[1] -1; const e int64[1] -9223372036854775807;"
     "const d int64[1] -2; y = Slice(x, s, e, _, d)",
     "float32[ceil(n/2)]"},

    {IMAGE "const s float32[4] 1 1 2 0.5; y = Resize(x, _, s)", "float32[n,4,2*h,floor(w/2)]"},
    {IMAGE "const s float32[4] 1 1 0.7 1; y = Resize(x, _, s)", "float32[n,4,unknown,w]"},
    /* 0.7 is a little less than that in float32, but the product rounds to 7. */
    {"input x float32[10]; const s float32[1] 0.7; y = Resize(x, _, s)", "float32[7]"},
    {"opset 7; " IMAGE "y = Upsample(x) scales=[1.0,1.0,2.0,3.0]", "float32[n,4,2*h,3*w]"},

    {IMAGE KERNEL "y = Conv(x, k) strides=[2,1] pads=[1,0,1,0]", "float32[n,8,ceil(h/2),w-2]"},
    {IMAGE KERNEL "y = Conv(x, k) strides=[3,3] auto_pad=\"SAME_UPPER\"",
     "float32[n,8,ceil(h/3),ceil(w/3)]"},
    {"input x float32; " KERNEL "y = Conv(x, k)", "float32[unknown,8,unknown-2,unknown-2]"},
    {IMAGE "const k float32[4,3,2,2] 1; y = ConvTranspose(x, k) strides=[2,2] group=2",
     "float32[n,6,2*h,2*w]"},
    {IMAGE "y = MaxPool(x) kernel_shape=[2,2] strides=[2,2] ceil_mode=1",
     "float32[n,4,ceil(h/2),ceil(w/2)]"},
    /* The last window would start in the padding. */
    {"input x float32[1,1,2]; y = MaxPool(x) kernel_shape=[3] strides=[3] pads=[1,1] ceil_mode=1",
     "float32[1,1,1]"},
    {IMAGE "input v float32[w]; y = MatMul(x, v)", "float32[n,4,h]"},

    {IMAGE "y = ReduceMax(x) axes=[1,-1] keepdims=0", "float32[n,h]"},
    {IMAGE "y = ReduceSum(x) noop_with_empty_axes=1", "float32[n,4,h,w]"},
    {FOUND "y = ArgMax(t) axis=1 keepdims=0", "int64[count]"},
    {FOUND "j = NonZero(m); y = Concat(i, j) axis=1", "int64[1,2*count]"},
    {"input x float32[n]; s = Shape(x); o = ConstantOfShape(s) value=int64[1] 1\n y = NonZero(o)",
     "int64[1,n]"},
};

START_TEST(shapes_follow_the_operator)
{
    assert_example(&examples[_i]);
}
END_TEST

#define SIZES IMAGE "s = Shape(x); const two int64[] 2; const one int64[1] 1; a = Gather(s, two); "

static const Example flows[] = {
    {IMAGE "y = Shape(x) start=-2", "int64[2] = h,w"},
    {IMAGE "y = Size(x)", "int64[] = 4*n*h*w"},
    {SIZES "y = ReduceProd(s) keepdims=0", "int64[] = 4*n*h*w"},
    {SIZES "b = Div(a, two); c = Mul(b, one); y = Concat(c, one) axis=0",
     "int64[2] = floor(h/2),1"},
    /* Integer division rounds towards zero. */
    {SIZES "b = Neg(a); y = Div(b, two)", "int64[] = -h+ceil(h/2)"},
    {SIZES "y = Mod(a, two)", "int64[] = h-2*floor(h/2)"},
    {SIZES "const z int64[] 0; y = Range(z, a, two)", "int64[ceil(h/2)]"},
    {SIZES "f = Cast(a) to=float32; const z float32[] 0.5; const d float32[] 1; y = Range(z, f, d)",
     "float32[h]"},
    {SIZES "f = Cast(a) to=float32; const k float32[] 1.5; g = Mul(f, k); l = Floor(g); y = "
           "Cast(l) to=int64",
     "int64[] = h+floor(h/2)"},
    {SIZES "f = Cast(a) to=float32; const k float32[] 7; g = Div(f, k); l = Ceil(g); y = Cast(l) "
           "to=int32",
     "int32[] = ceil(h/7)"},
    /* These round in float32, so no formula is right. */
    {SIZES "f = Cast(a) to=float32; const k float32[] 0.1; g = Mul(f, k); y = Cast(g) to=int64",
     "int64[]"},
    {SIZES "f = Cast(a) to=float32; const k float32[] 7; g = Div(f, k); l = Mul(g, k); y = Cast(l) "
           "to=int64",
     "int64[]"},
    {SIZES "f = Cast(a) to=float16; y = Cast(f) to=int64", "int64[]"},
    {SIZES "f = Cast(a) to=uint8; y = Cast(f) to=int64", "int64[]"},
    /* A computed 0 copies a size, and a share of an input size is taken not to be 0. */
    {SIZES "b = Min(a, two); c = Sub(b, one); const m int64[1] -1; t = Concat(c, m) axis=0; r = "
           "Reshape(x, t); y = Shape(r) end=1",
     "int64[1] = -n*min(h,2)+2*n+min(h,2)-1"},
    {SIZES "b = Div(a, two); c = Mul(b, one); const m int64[1] -1; t = Concat(c, m) axis=0; r = "
           "Reshape(x, t); y = Shape(r) end=1",
     "int64[1] = floor(h/2)"},
    /* A test for an empty input stays open; one that 0 does not sway is decided. */
    {SIZES "const z int64[] 0; y = Greater(a, z)", "bool[] = unknown"},
    {SIZES "const z int64[] 0; y = Equal(a, z)", "bool[] = unknown"},
    {SIZES "y = Cast(a) to=bool", "bool[] = unknown"},
    {SIZES "const z int64[] 0; y = Less(a, z)", "bool[] = 0"},
    /* How PyTorch writes expand(). */
    {SIZES "const m int64[] -1; e = Equal(s, m); t = Where(e, one, s); const c float32[] 1; y = "
           "Expand(c, t)",
     "float32[n,4,h,w]"},
    /* How it writes the amounts of pad(). */
    {SIZES "const r int64[2] -1 2; p = Reshape(s, r); const b int64[1] -1; const e int64[1] -100; "
           "const z int64[1] 0;"
           "q = Slice(p, b, e, z, b); t = Transpose(q); y = Reshape(t, b)",
     "int64[4] = h,n,w,4"},
    {SIZES "l, y = Split(s)", "int64[2] = h,w"},
    {FOUND "s = Shape(t); y = ConstantOfShape(s)", "float32[count,1]"},
    {"const a float32[2] 9 16; r = Sqrt(a); y = Cast(r) to=int64", "int64[2] = 3,4"},
    /* A caller may override this initializer. */
    {"input s int64[1]; const s int64[1] 5; y = ConstantOfShape(s)", "float32[unknown]"},
    {"ir 3; input s int64[1]; const s int64[1] 5; y = ConstantOfShape(s)", "float32[5]"},
};

START_TEST(values_flow_through_shape_arithmetic)
{
    assert_example(&flows[_i]);
}
END_TEST

START_TEST(a_size_from_data_has_bounds_and_may_be_zero)
{
    Model *model = sketch("input b float32[1,100,4]; input s float32[1,3,100]; const k int64[1] 10;"
                          "y = NonMaxSuppression(b, s, k)");
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    const Fact *kept = fact_of(facts, value_named(model, "y"));
    ck_assert(fact_depends_on_data(kept));
    ck_assert_int_eq(fact_is_empty(kept), ANSWER_UNKNOWN);
    ck_assert_int_eq(expr_least(kept->dims[0]), 0);
    ck_assert_int_eq(expr_greatest(kept->dims[0]), 30);
    facts_free(facts);
}
END_TEST

TEST_CASE(operators)
{
    tcase_add_loop_test(tcase, shapes_follow_the_operator, 0, COUNT_OF(examples));
    tcase_add_loop_test(tcase, values_flow_through_shape_arithmetic, 0, COUNT_OF(flows));
    tcase_add_test(tcase, a_size_from_data_has_bounds_and_may_be_zero);
}
