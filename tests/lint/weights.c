/* Weights and constants that 8 bits, or a quantizer, cannot cope with. */
#include "tests/lint/expect.h"

#define CONV "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; a = Conv(x, w)\n"
#define SCORES "input x float32[2,2]; const w float32[2,2] ~0.5; s = MatMul(x, w)\n"

#define SEVEN " 1 0 -1 0 1 0 -1"

static const Example weights[] = {
    {"extreme-constant", FIRES, "Add 'm_node' puts -inf, from 'mask'",
     SCORES "const mask float32[2,2] 0 -inf 0 0; m = Add(s, mask); y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "Where 'm_node' puts -3.4e+38",
     SCORES "input keep bool[2]; const low float32[] -3.4e38; m = Where(keep, s, low)\n"
            "y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "m.onnx: 1 warning",
     SCORES "input padding float32[2]; const low float32[] -10000; mask = Mul(padding, low)\n"
            "m = Add(s, mask); y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "Add 'm_node'",
     SCORES "size = Shape(s); full = ConstantOfShape(size) value=float32[1] -1e9\n"
            "mask = Trilu(full); m = Add(s, mask); y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "Sub 'm_node' puts -10000",
     SCORES "const mask float32[2,2] 0 1e4 0 0; m = Sub(s, mask); y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "Mul 'mask_node' puts 1e+09",
     SCORES "input padding float32[2]; const high float32[] 1e9; mask = Mul(padding, high)\n"
            "m = Sub(s, mask); y = Softmax(m); output y\n"},
    {"extreme-constant", FIRES, "Where 'm_node' puts -1e+30",
     SCORES "input keep bool[2]; const high float32[] 1e30; low = Neg(high)\n"
            "m = Where(keep, s, low); output m\n"},
    {"extreme-constant", SILENT, NULL,
     SCORES "const gain float32[] 100; m = Mul(s, gain); y = Softmax(m); output y\n"},
    {"extreme-constant", SILENT, NULL,
     SCORES "const low float32[] -inf; const high float32[] 3.4e38\n"
            "y = Clip(s, low, high); output y\n"},
    {"extreme-constant", SILENT, NULL,
     SCORES "const low float32[] -1e30; y = Max(s, low); output y\n"},
    {"extreme-constant", SILENT, NULL,
     SCORES "const gain float32[] 32768; y = Mul(s, gain); output y\n"},
    {"extreme-constant", SILENT, NULL,
     SCORES "const pads int64[4] 0 0 0 1; const low float32[] -inf; p = Pad(s, pads, low)\n"
            "y = ReduceMax(p); output y\n"},

    {"non-finite-weight", FIRES, "is NaN in 1 of 4 places",
     "input x float32[1,2,8,8]; const w float32[2,2,1,1] 1 nan 1 1\n"
     "y = Conv(x, w); output y\n"},
    {"non-finite-weight", FIRES, "is not finite in 1 of 2 places",
     "input x float32[1,2,8,8]; const w float32[2,2,1,1] 1; const b float32[2] inf 0\n"
     "y = Conv(x, w, b); output y\n"},
    {"non-finite-weight", SILENT, NULL,
     SCORES "const mask float32[2] 0 -inf; y = Add(s, mask); output y\n"},

    {"hidden-weight", REPAIRED, "the weight of Conv 'y_node' comes from Constant",
     "input x float32[1,2,8,8]; w = Constant() value=float32[2,2,1,1] 1 2 3 4\n"
     "y = Conv(x, w); output y\n"},
    {"hidden-weight", REPAIRED, "comes from Cast",
     "input x float32[1,2,8,8]; const half float16[2,2,1,1] ~1\n"
     "w = Cast(half) to=float32; y = Conv(x, w); output y\n"},
    {"hidden-weight", REPAIRED, "comes from Transpose",
     "input x float32[1,64]; const k float32[96,64] ~1; w = Transpose(k)\n"
     "y = MatMul(x, w); output y\n"},
    {"hidden-weight", REPAIRED, "comes from Mul",
     "input x float32[1,2]; const k float32[2,2] ~1; const gain float32[2] 2 3\n"
     "w = Mul(k, gain); y = MatMul(x, w); output y\n"},
    {"hidden-weight", REPAIRED, "the weight of MatMul 'y_node' comes from Identity",
     "input x float32[2,2]; const k float32[2,2] ~1; w = Identity(k); y = MatMul(w, x); output "
     "y\n"},
    {"hidden-weight", SILENT, NULL,
     "input x float32[1,2]; const k int8[2,2] 3; w = Cast(k) to=float32\n"
     "y = MatMul(x, w); output y\n"},
    /* Folding a tied weight would store it twice. */
    {"hidden-weight", FIRES, "comes from Transpose",
     "input at int64[1]; const k float32[96,64] ~1; x = Gather(k, at)\n"
     "w = Transpose(k); y = MatMul(x, w); output y\n"},
    {"hidden-weight", SILENT, NULL,
     "input x float32[4,4]; t = Transpose(x); y = MatMul(x, t); output y\n"},
    {"hidden-weight", SILENT, NULL, CONV "output a\n"},

    {"initializer-as-input", REPAIRED, "the initializer 'w' is also an input",
     "input x float32[1,2,8,8]; input w float32[2,2,1,1]; const w float32[2,2,1,1] ~1\n"
     "y = Conv(x, w); output y\n"},
    {"initializer-as-input", SILENT, NULL, CONV "output a\n"},

    {"shared-parameter", REPAIRED, "shares its bias 'b'",
     CONV "const b float32[4] ~1; c = Conv(a, w, b); y = Conv(c, w, b); output y\n"},
    {"shared-parameter", FIRES, "different axes of 'w'",
     SCORES "y = Gemm(s, w) transB=1; output y\n"},
    {"shared-parameter", SILENT, NULL,
     CONV "const b float32[4] 0; c = Conv(a, w, b); y = Conv(c, w, b); output y\n"},

    {"dead-channel", FIRES, "channel 1 has weights of at most 1e-09 and a bias of 2",
     "input x float32[1,2,8,8]; const w float32[2,2,1,1] 1 1 1e-9 -1e-10\n"
     "const b float32[2] 1 2; y = Conv(x, w, b); output y\n"},
    {"dead-channel", FIRES, "channel 0",
     "input x float32[1,2]; const w float32[2,2] 1e-9 1 1e-9 1\n"
     "const b float32[2] 1 2; y = Gemm(x, w, b); output y\n"},
    {"dead-channel", FIRES, "2 channels whose bias",
     "input x float32[1,2,8,8]; const w float32[2,2,1,1] 1 1e-9 1 1e-9; const b float32[4] 1\n"
     "y = ConvTranspose(x, w, b) group=2; output y\n"},
    {"dead-channel", SILENT, NULL,
     "input x float32[1,2,8,8]; const w float32[2,2,1,1] 1e-9 1e-9 0 0\n"
     "const b float32[2] 1e-7 2; y = Conv(x, w, b); output y\n"},

    {"uneven-channels", FIRES, "differ 1000-fold",
     "input x float32[1,2,8,8]; const w float32[2,1,1,1] 30 0.03\n"
     "y = Conv(x, w) group=2; output y\n"},
    {"uneven-channels", FIRES, "1 of 6 are weak",
     "input x float32[1,1]; const w float32[1,6] 1 1 1 1 1 0.001; a = MatMul(x, w); r = Relu(a)\n"
     "const v float32[6,1] 1 1 1 1 1 1000; y = MatMul(r, v); output y\n"},
    {"uneven-channels", SILENT, NULL,
     "input x float32[1,1]; const w float32[1,6] 1 1 1 1 1 0.001; a = MatMul(x, w); r = Relu(a)\n"
     "const v float32[6,1] 1; y = MatMul(r, v); output y\n"},
    {"uneven-channels", SILENT, NULL,
     "input x float32[1,2,8,8]; const w float32[2,1,1,1] 30 1\n"
     "y = Conv(x, w) group=2; output y\n"},
    {"uneven-channels", SILENT, NULL,
     "input x float32[1,2,8,8]; const w float32[2,1,1,1] 30 0\n"
     "y = Conv(x, w) group=2; output y\n"},
    {"uneven-channels", SILENT, NULL,
     "input x float32[1,2,8,8]; const w float32[2,1,1,1] 30 0.03; const k float32[2] 1\n"
     "a = Conv(x, w) group=2; y = BatchNormalization(a, k, k, k, k); output y\n"},

    {"gemm-scaling", REPAIRED, "alpha 0.25 and beta 1",
     SCORES "const b float32[2] ~1; y = Gemm(s, w, b) alpha=0.25; output y\n"},
    {"gemm-scaling", FIRES, "Write the factor as a Mul",
     SCORES "y = Gemm(s, x) alpha=0.25; output y\n"},
    {"gemm-scaling", FIRES, "Write the factor as a Mul",
     "input x float16[2,2]; const w float16[2,2] 40000; y = Gemm(x, w) alpha=2.0; output y\n"},
    {"gemm-scaling", REPAIRED, "alpha 0.25 and beta 1",
     "input x float32[2,2]; const w float32[2,2] ~1; y = Gemm(w, x) alpha=0.25; output y\n"},
    {"gemm-scaling", SILENT, NULL, SCORES "y = Gemm(s, w) beta=0.5; output y\n"},

    {"half-precision", FIRES, "warning[half-precision]",
     "input x float16[2,2]; const w float16[2,2] ~1; y = MatMul(x, w); output y\n"},
    {"half-precision", FIRES, "note[half-precision]",
     "opset 19; input x float16[2,2]; const w float16[2,2] ~1; y = MatMul(x, w)\n"
     "output y\n"},
    {"half-precision", SILENT, NULL, SCORES "y = Cast(s) to=float16; output y\n"},

    {"outlier-constant", FIRES, "reaches 800 but is typically below 1",
     "input x float32[50]; const p float32[50] 800" SEVEN SEVEN SEVEN SEVEN SEVEN SEVEN SEVEN
     "\ny = Add(x, p); output y"},
    {"outlier-constant", SILENT, NULL,
     "input x float32[50]; const p float32[50] ~300; y = Add(x, p); output y"},

    {"wide-softmax", FIRES, "spreads over 1024 positions",
     "input x float32[2,1024]; y = Softmax(x); output y\n"},
    {"wide-softmax", FIRES, "spreads over 1024 positions",
     "opset 12; input x float32[1,32,32]; y = Softmax(x); output y\n"},
    {"wide-softmax", SILENT, NULL, "input x float32[1024,16]; y = Softmax(x); output y\n"},
};

TEST_EXAMPLES(weights)
