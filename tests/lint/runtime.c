/* Valid models that a runtime will not load or run, and invalid ones whose meaning is plain. */
#include "tests/lint/expect.h"

#define IMAGE "input x float32[1,4,6,6]; const w float32[4,4,3,3] ~1\n"
#define MASKS "input x float32[4]; const k float32[] 0; p = Less(x, k); q = Not(p)\n"
#define BORDER "const pads int64[8] 0 0 1 1 0 0 1 1\n"
#define KEPT                                                                                       \
    "input x float32[64]; const k float32[] 0; good = Greater(x, k); kept = Compress(x, good)\n"
#define ROUNDED                                                                                    \
    "const s float32[] 0.1; const z uint8[] 128; const i int8[] 0\n"                               \
    "q = QuantizeLinear(x, s, z); d = DequantizeLinear(q, s, z)\n"
#define CUBIC(of, zoom)                                                                            \
    IMAGE "const by float32[4] 1 1 2 " zoom "; t = Transpose(" of ") perm=[0,3,1,2]\n"             \
          "r = Resize(t, _, by) mode=\"cubic\"; y = Transpose(r) perm=[0,2,3,1]; output y"
#define POWER_NORM(n)                                                                              \
    IMAGE "const n float32[] " n "; const e float32[] 0.1; const g float32[6] ~1; p = Pow(x, n)\n" \
          "m = ReduceMean(p) axes=[-1]; a = Add(m, e); s = Sqrt(a); d = Div(x, s); y = Mul(d, "    \
          "g); output y"
#define AVERAGE(more) IMAGE "y = AveragePool(x) count_include_pad=1 " more "; output y"
#define INTEGER_CONV(of_weight, of_result)                                                         \
    "input x uint8[1,2,4,4]; const w uint8[2,2,1,1] 1; const z uint8[] 0\n"                        \
    "const one float32[] 1; const each float32[2] 1 2\n"                                           \
    "y = QLinearConv(x, one, z, w, " of_weight ", z, " of_result ", z); output y"
#define PADDED(type)                                                                               \
    "input x " type "[1,1,4,4]\n" BORDER "p = Pad(x, pads); y = MaxPool(p) kernel_shape=[2,2]\n"   \
    "output y"
#define HOT(type)                                                                                  \
    "input x " type "[4]; const n int64[] 3; const v int64[2] 0 1; y = OneHot(x, n, v); output y"
#define QUARTERS(size)                                                                             \
    "opset 18; input x float32[" size "]; a, b, c, y = Split(x) num_outputs=4; output a; output y"
#define BEYOND(between)                                                                            \
    IMAGE BORDER "p = Pad(x, pads)\n" between "; y = MaxPool(b) kernel_shape=[2,2]; output y"
#define DILATED(by)                                                                                \
    IMAGE BORDER "r = Relu(x); p = Pad(r, pads); y = MaxPool(p) kernel_shape=[2,2] "               \
                 "dilations=[1," by "]; output y"
#define NORM "input x float32[1,3,8]; r = Relu(x); a = Add(x, r)\n"

static const Example running[] = {
    {"new-opset", REPAIRED, "loads up to 28", "opset 29\n" IMAGE "y = Conv(x, w); output y"},
    {"new-opset", REPAIRED, "1.24 loads up to 25", "opset 26\n" IMAGE "y = Relu(x); output y"},
    {"new-opset", REPAIRED, "ai.onnx.ml", "opset ai.onnx.ml 9\n" IMAGE "y = Relu(x); output y"},
    {"new-opset", FIRES, "older opset", "opset 29\n" IMAGE "y = Log1p(x); output y"},
    {"new-opset", FIRES, "older opset",
     "opset 29; input x float32[2,3,4]; const m float32[4,5] 1; y = Gemm(x, m); output y"},
    {"new-opset", FIRES, "version 99", "opset 99\n" IMAGE "y = Relu(x); output y"},
    {"new-opset", REPAIRED, "com.microsoft is imported as version 2",
     "opset com.microsoft 2\n" IMAGE "y = com.microsoft.Gelu(x); output y"},
    {"new-opset", SILENT, NULL, "opset 25\n" IMAGE "y = Relu(x); output y"},
    {"shape-conflict", SILENT, NULL,
     "opset 29; input x float32[2,3,4]; const m float32[4,5] 1; y = Gemm(x, m); output y"},
    {"shape-conflict", SILENT, NULL,
     "opset 99; input x float32[2,3]; const m float32[4] 1; y = Add(x, m); output y"},
    {"operator-signature", SILENT, NULL,
     "opset 25; input x float32[1,2,4,8]; y = Attention(x, x, x) left_window_size=2; output y"},

    {"missing-kernel", REPAIRED, "Where 'y_node' on bool", MASKS "y = Where(p, q, p); output y"},
    {"missing-kernel", FIRES, "Erf 'y_node' on float64",
     "input x float64[4]; y = Erf(x); output y"},
    {"missing-kernel", FIRES, "vendor's plugin",
     "input b float32[1,9,4]; input s float32[1,9,2]; n, y, c, l = EfficientNMS_TRT(b, s); output "
     "y"},
    {"missing-kernel", FIRES, "the batch as its first axis",
     "input x float32[1,3,2]; const m float32[1,2,2] ~1\n"
     "y = RNN(x, m, m) hidden_size=2 layout=1; output y"},
    {"missing-kernel", FIRES, "several scales", INTEGER_CONV("one", "each")},
    {"missing-kernel", SILENT, NULL, INTEGER_CONV("each", "one")},
    {"missing-kernel", SILENT, NULL, MASKS "y = Where(p, x, k); output y"},
    {"missing-kernel", SILENT, NULL, "input x float16[4]; y = Erf(x); output y"},
    {"missing-kernel", SILENT, NULL, "input x float32[4]; y = HardSwish(x); output y"},
    {"missing-kernel", FIRES, "on float64", "input x float64[4]; y = HardSwish(x); output y"},
    {"missing-kernel", SILENT, NULL, "opset 18; input x float64[4]; y = HardSwish(x); output y"},
    {"missing-kernel", FIRES, "on float64", "opset 20; input x float64[4]; y = Gelu(x); output y"},
    {"missing-kernel", SILENT, NULL,
     "opset 20; input x float64[4]; y = Gelu(x) approximate=\"tanh\"; output y"},
    {"missing-kernel", REPAIRED, "on int32 and int64", HOT("int32")},
    {"missing-kernel", FIRES, "Bernoulli",
     "opset 22; input x float32[4]; y = Bernoulli(x); output y"},
    {"missing-kernel", SILENT, NULL, HOT("int64")},
    {"missing-kernel", FIRES, "with a result of bool",
     "input x float32[3,3]; y = EyeLike(x) dtype=9; output y"},
    {"missing-kernel", SILENT, NULL, "input x float32[3,3]; y = EyeLike(x) dtype=7; output y"},
    {"missing-kernel", REPAIRED, "last part is empty", QUARTERS("6")},
    {"missing-kernel", SILENT, NULL, QUARTERS("7")},
    {"shape-conflict", FIRES, "cannot split 5 into 4 parts", QUARTERS("5")},
    {"unknown-operator", FIRES, "warning[", IMAGE "y = mmdeploy.grid_sampler(x, x); output y"},
    {"unknown-operator", SILENT, NULL, "opset 7\n" IMAGE "y = Affine(x) alpha=2.0; output y"},

    {"optimizer-fault", REPAIRED, "the zeros",
     IMAGE BORDER "p = Pad(x, pads); y = MaxPool(p) kernel_shape=[2,2]; output y"},
    {"optimizer-fault", SILENT, NULL,
     IMAGE BORDER "r = Relu(x); p = Pad(r, pads); y = MaxPool(p) kernel_shape=[2,2]; output y"},
    {"optimizer-fault", REPAIRED, "note[",
     IMAGE BORDER "p = Pad(x, pads); y = AveragePool(p) kernel_shape=[2,2]; output y"},
    {"optimizer-fault", REPAIRED, "warning[",
     "opset 19\n" IMAGE "const pads int64[8] 0 0 0 0 0 0 1 1; p = Pad(x, pads)\n"
     "y = AveragePool(p) kernel_shape=[2,2]; output y"},
    {"optimizer-fault", REPAIRED, "1.20 to 1.26",
     "opset 19\n" IMAGE "const pads int64[8] 0 0 1 0 0 0 1 0; p = Pad(x, pads)\n"
     "y = AveragePool(p) kernel_shape=[2,2]; output y"},
    {"optimizer-fault", REPAIRED, "the zeros", DILATED("7")},
    {"optimizer-fault", SILENT, NULL, DILATED("6")},
    {"optimizer-fault", REPAIRED, "after Pad", BEYOND("b = Identity(p)")},
    {"optimizer-fault", REPAIRED, "after Pad",
     BEYOND("const one float32[] 1; a = Dropout(p); b = Mul(one, a)")},
    {"optimizer-fault", REPAIRED, "after Pad", BEYOND("a = Cast(p) to=float16; b = Identity(a)")},
    {"optimizer-fault", SILENT, NULL, BEYOND("b = Identity(p); n = Neg(b); output n")},
    {"optimizer-fault", REPAIRED, "the zeros", PADDED("int8")},
    {"optimizer-fault", SILENT, NULL, PADDED("uint8")},
    {"optimizer-fault", REPAIRED, "again as uint8",
     "input q int32[2,8]; const s float32[] 0.1; d = DequantizeLinear(q, s); y = Transpose(d)\n"
     "output y"},
    {"optimizer-fault", REPAIRED, "refuses to shrink", CUBIC("x", "0.5")},
    {"optimizer-fault", SILENT, NULL, CUBIC("x", "2")},
    {"optimizer-fault", SILENT, NULL, CUBIC("w", "0.5")},
    {"optimizer-fault", REPAIRED, "squares", POWER_NORM("4")},
    {"optimizer-fault", SILENT, NULL, POWER_NORM("2")},
    {"optimizer-fault", REPAIRED, "the Cast",
     "input h float16[2,6]; const n float32[] 2; const g float32[6] ~1; x = Cast(h) to=float32\n"
     "u = ReduceMean(x) axes=[-1]; c = Sub(x, u); p = Pow(c, n); m = ReduceMean(p) axes=[-1]\n"
     "a = Add(m, n); s = Sqrt(a); d = Div(c, s); k = Mul(d, g); y = Add(k, g); output y"},
    {"optimizer-fault", REPAIRED, "note[",
     IMAGE "const m float32[6,4] ~1; const c float32[4] 1; p = MatMul(x, m)\n"
           "y = BatchNormalization(p, c, c, c, c); output y"},
    {"optimizer-fault", REPAIRED, "1.32",
     "opset 21; input q int8[2,3,4]; const s float32[] 0.1; const z int8[] 1\n"
     "const m float32[4,4] ~1; const b float32[4] ~1; d = DequantizeLinear(q, s, z)\n"
     "p = MatMul(d, m); y = Add(p, b); output y"},
    {"optimizer-fault", REPAIRED, "fails to load",
     "input x float32[4,4]; t = Transpose(x); r = Relu(x); u = Transpose(r); y = Gemm(t, u)\n"
     "output y; output t"},
    {"optimizer-fault", REPAIRED, "last axis",
     NORM "const g float32[1,1,8] ~1; y = LayerNormalization(a, g); output y"},
    {"optimizer-fault", SILENT, NULL,
     NORM "const g float32[8] ~1; y = LayerNormalization(a, g); output y"},
    {"optimizer-fault", REPAIRED, "negative values",
     "input q int8[2,8]; const s float32[] 0.1; d = DequantizeLinear(q, s); y = Transpose(d)\n"
     "output y"},
    {"optimizer-fault", REPAIRED, "wrong type",
     "opset 21\n" IMAGE "const s float32[] 0.1; const z int8[] 1; q = QuantizeLinear(x, s, z)\n"
     "d = DequantizeLinear(q, s, z); y = Transpose(d); output y"},
    {"optimizer-fault", REPAIRED, "one scale for an activation",
     IMAGE ROUNDED "c = Conv(d, w); const each float32[4] 1 2 3 4; y = QuantizeLinear(c, each)\n"
                   "output y"},

    {"dilated-same-padding", REPAIRED, "first run",
     IMAGE "y = Conv(x, w) auto_pad=\"SAME_UPPER\" dilations=[2,2]; output y"},
    {"dilated-same-padding", FIRES, "--input",
     "input x float32[1,4,h,h]; const w float32[4,4,3,3] ~1\n"
     "y = Conv(x, w) auto_pad=\"SAME_UPPER\" dilations=[2,2] strides=[2,2]; output y"},
    {"dilated-same-padding", SILENT, NULL,
     IMAGE "y = Conv(x, w) auto_pad=\"SAME_UPPER\" dilations=[1,1]; output y"},

    {"miscounted-average", FIRES, "1.26", AVERAGE("kernel_shape=[3,3] strides=[2,2] ceil_mode=1")},
    {"miscounted-average", SILENT, NULL, AVERAGE("kernel_shape=[2,2] strides=[2,2] ceil_mode=1")},
    {"miscounted-average", FIRES, "1.24",
     "opset 19\n" AVERAGE("kernel_shape=[2,2] pads=[0,0,1,1]")},
    {"miscounted-average", FIRES, "1.24",
     "opset 19\n" AVERAGE("kernel_shape=[2,2] pads=[1,0,1,0]")},
    {"miscounted-average", REPAIRED, "1.26",
     "opset 19\n" AVERAGE("kernel_shape=[3,3] strides=[2,2] ceil_mode=1")},
    {"miscounted-average", SILENT, NULL, "opset 19\n" AVERAGE("kernel_shape=[3,3] pads=[1,1,1,1]")},

    {"too-few-elements", FIRES, "needs 10 elements",
     KEPT "const ten int64[1] 10; y, i = TopK(kept, ten); output y"},
    {"too-few-elements", FIRES, "needs 1 element of",
     KEPT "const last int64[] -1; y = Gather(kept, last); output y"},
    {"too-few-elements", FIRES, "needs 3 elements",
     KEPT "const at int64[2] 0 2; y = GatherElements(kept, at); output y"},
    {"too-few-elements", FIRES, "needs 4 elements",
     KEPT "const at int64[2,1] 0 3; y = GatherND(kept, at); output y"},
    {"too-few-elements", FIRES, "needs 2 elements",
     KEPT "found = NonZero(good); const at int64[2,2] 0 1 0 -2; y = GatherND(found, at); output y"},
    {"too-few-elements", SILENT, NULL,
     KEPT "found = NonZero(good); const at int64[1,1] 0; y = GatherND(found, at); output y"},
    {"too-few-elements", FIRES, "needs 4 elements",
     KEPT "const at int64[1] 3; y = ScatterND(kept, at, k); output y"},
    {"too-few-elements", FIRES, "needs 2 elements",
     "opset 18\n" KEPT "y, z = Split(kept) num_outputs=2; output y"},
    {"too-few-elements", FIRES, "needs 5 elements",
     KEPT "const parts int64[2] 2 3; y, z = Split(kept, parts); output y"},
    {"too-few-elements", FIRES, "needs 6 elements",
     KEPT "const to int64[2] 2 3; y = Reshape(kept, to); output y"},
    {"too-few-elements", SILENT, NULL,
     KEPT "const to int64[2] 1 -1; y = Reshape(kept, to); output y"},
    {"too-few-elements", SILENT, NULL,
     KEPT
     "const ten int64[1] 10; n = Shape(kept); m = Min(n, ten); y, i = TopK(kept, m); output y"},

    {"training-mode", FIRES, "own statistics",
     IMAGE "const c float32[4] 1; y, m, v = BatchNormalization(x, c, c, c, c) training_mode=1\n"
           "output y"},
    {"training-mode", FIRES, "random", IMAGE "const on bool[] 1; y = Dropout(x, _, on); output y"},
    {"training-mode", SILENT, NULL, IMAGE "const on bool[] 0; y = Dropout(x, _, on); output y"},

    {"false-dynamic-size", FIRES, "batch is declared dynamic",
     "input x float32[batch,8]; const to int64[3] 1 2 4; y = Reshape(x, to); output y"},
    {"false-dynamic-size", FIRES, "batch is declared dynamic",
     "input x float32[3,batch,2]; const m float32[1,2,2] ~1; const h float32[1,1,2] 0\n"
     "y = RNN(x, m, m, _, _, h) hidden_size=2; output y"},
    {"false-dynamic-size", SILENT, NULL,
     "input x float32[batch,8]; const to int64[3] -1 2 4; y = Reshape(x, to); output y"},

    {"operator-signature", REPAIRED, "withdrawn",
     "opset 11\n" IMAGE "const by float32[4] 1 1 2 2; y = Upsample(x, by); output y"},
    {"operator-signature", REPAIRED, "float16",
     IMAGE "const by float16[4] 1 1 2 2; y = Resize(x, _, by); output y"},
    {"operator-signature", FIRES, "same type",
     IMAGE "const h float16[] 1; y = Add(x, h); output y"},
    {"operator-signature", SILENT, NULL, "opset 8\n" IMAGE "y = ThresholdedRelu(x); output y"},
    {"operator-signature", SILENT, NULL,
     "opset 18\n" IMAGE "const g float32[2] 1; y = GroupNormalization(x, g, g) num_groups=2\n"
     "output y"},
    {"duplicate-name", SILENT, NULL,
     "k: a = Constant() value=float32[] 1; k: b = Constant() value=float32[] 2; y = Add(a, b)\n"
     "output y"},

    {"saturating-weights", FIRES, "adds up to 254",
     "input x float32[1,4,2,2]; const w float32[4,4,1,1] 12.7\n" ROUNDED
     "wq = QuantizeLinear(w, s, i); wd = DequantizeLinear(wq, s, i); c = Conv(d, wd)\n"
     "y = QuantizeLinear(c, s, z); output y"},
    {"saturating-weights", SILENT, NULL,
     "input x float32[1,4,2,2]; const w float32[4,4,1,1] 6.4\n" ROUNDED
     "wq = QuantizeLinear(w, s, i); wd = DequantizeLinear(wq, s, i); c = Conv(d, wd)\n"
     "y = QuantizeLinear(c, s, z); output y"},
};

TEST_EXAMPLES(running)
