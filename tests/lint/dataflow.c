/* Tensors that are empty, 0-d or dead, or that decide a shape. */
#include "tests/lint/expect.h"

#define CONV "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; a = Conv(x, w)\n"
/* `chosen` has as many rows as NMS keeps. */
#define DETECTIONS                                                                                 \
    "input boxes float32[1,16,4]; input scores float32[1,1,16]\n"                                  \
    "const most int64[1] 5; kept = NonMaxSuppression(boxes, scores, most)\n"                       \
    "const two int64[] 2; index = Gather(kept, two) axis=1\n"                                      \
    "chosen = Gather(boxes, index) axis=1\n"

#define COUNTED                                                                                    \
    "input x float32[8]; const bar float32[] 0.5; passes = Greater(x, bar)\n"                      \
    "ones = Cast(passes) to=int64; count = ReduceSum(ones)\n"

static const Example dataflow[] = {
    {"reduce-over-empty", REPAIRED, "reduces axis 1 of 'chosen'",
     DETECTIONS "y = ReduceMax(chosen) axes=[1] keepdims=0; output y\n"},
    {"reduce-over-empty", REPAIRED, "ReduceMin 'y_node'",
     "opset 18\n" DETECTIONS "y = ReduceMin(chosen); output y\n"},
    {"reduce-over-empty", FIRES, "ArgMax 'y_node'",
     DETECTIONS "y = ArgMax(chosen) axis=-2; output y\n"},
    {"reduce-over-empty", FIRES, "reduces axis 0", DETECTIONS "y = ReduceMax(index); output y\n"},
    {"reduce-over-empty", SILENT, NULL, DETECTIONS "y = ReduceMax(chosen) axes=[2]; output y\n"},
    {"reduce-over-empty", SILENT, NULL, DETECTIONS "y = ReduceSum(chosen); output y\n"},
    {"reduce-over-empty", SILENT, NULL,
     "opset 18\n" DETECTIONS "y = ReduceMax(chosen) noop_with_empty_axes=1; output y\n"},
    {"reduce-over-empty", SILENT, NULL,
     "input x float32[n,4]; y = ReduceMax(x) axes=[0]; output y\n"},

    {"data-dependent-shape", FIRES, "can keep nothing, which leaves 2 float tensors empty",
     DETECTIONS "y = Relu(chosen); output y\n"},
    {"data-dependent-shape", FIRES, "NonZero 'at_node'",
     "input x float32[8]; at = NonZero(x); y = Gather(x, at); output y\n"},
    {"data-dependent-shape", FIRES, "Slice 'y_node' can keep nothing",
     COUNTED "const first int64[1] 0; y = Slice(x, first, count); output y\n"},
    {"data-dependent-shape", FIRES, "TopK 'y_node' can keep nothing",
     COUNTED "y, at = TopK(x, count); output y\n"},
    {"data-dependent-shape", SILENT, NULL,
     "input x float32[8]; const k int64[1] 3; y, at = TopK(x, k); output y\n"},
    {"data-dependent-shape", SILENT, NULL,
     "input x float32[8,4]; input length int64[1]; const first int64[1] 0\n"
     "const w float32[4,4] ~1; part = Slice(x, first, length); y = MatMul(part, w); output y\n"},
    {"data-dependent-shape", SILENT, NULL, DETECTIONS "output index\n"},

    {"float-shape-operand", REPAIRED, "Resize 'y_node' takes its shape from 's'",
     CONV "s = Constant() value=float32[4] 1 1 2 2; y = Resize(a, _, s); output y\n"},
    {"float-shape-operand", REPAIRED, "Non concat axis dimensions must match",
     CONV "const one float32[2] 1; const two float32[2] 2; s = Concat(one, two) axis=0\n"
          "y = Resize(a, _, s); output y\n"},
    {"float-shape-operand", FIRES, "--shield",
     CONV "input zoom float32[2]; const one float32[2] 1; s = Concat(one, zoom) axis=0\n"
          "y = Resize(a, _, s); output y\n"},
    {"float-shape-operand", FIRES, "it needs no",
     CONV "input c bool[]; input zoom float32[4]\n"
          "y = If(c) then_branch={ s = Abs(zoom); t = Resize(a, _, s); output t }"
          " else_branch={ e = Neg(a); output e }; output y\n"},
    {"float-shape-operand", FIRES, "from 'scaled'",
     "input x float32[1,4,h,w]; size = Shape(x); real = Cast(size) to=float32\n"
     "const zoom float32[4] 1 1 1.3 1.3; scaled = Mul(real, zoom)\n"
     "whole = Cast(scaled) to=int64; y = Resize(x, _, _, whole); output y\n"},
    {"float-shape-operand", SILENT, NULL,
     CONV "const s float32[4] 1 1 2 2; y = Resize(a, _, s); output y\n"},
    {"float-shape-operand", SILENT, NULL,
     CONV "none = Constant() value=float32[0]; size = Shape(a)\n"
          "y = Resize(a, none, none, size); output y\n"},

    {"scalar-tensor", REPAIRED, "iteration over a 0-d array",
     CONV "gain = Constant() value=float32[] 0.5; y = Mul(a, gain); output y\n"},
    {"scalar-tensor", FIRES, "'mean' is a 0-d float",
     CONV "mean = ReduceMean(a) keepdims=0; y = Sub(a, mean); output y\n"},
    {"scalar-tensor", FIRES, "'y' is a 0-d float", CONV "y = ReduceMean(a) keepdims=0; output y\n"},
    {"scalar-tensor", SILENT, NULL, CONV "const gain float32[] 0.5; y = Mul(a, gain); output y\n"},
    {"scalar-tensor", SILENT, NULL,
     CONV "gain = Constant() value=float32[1] 0.5; y = Mul(a, gain); output y\n"},
    {"scalar-tensor", SILENT, NULL,
     CONV "at = Constant() value=int64[] 0; y = Gather(a, at); output y\n"},

    {"empty-initializer", REPAIRED, "'none' [1,4,8,0]",
     CONV "const none float32[1,4,8,0]; y = Concat(none, a) axis=3; output y\n"},
    {"empty-initializer", FIRES, "Conv 'y_node' reads the weight",
     CONV "const none float32[0,4,1,1]; y = Conv(a, none); output y\n"},
    {"empty-initializer", SILENT, NULL,
     "input x float32[1,2]; input n int64[]; const none float32[0,2]\n"
     "y = Loop(n, _, none) body={ input i int64[]; input c bool[]; input v float32[k,2]\n"
     "d = Identity(c); o = Concat(v, x) axis=0; output d; output o }; output y\n"},
    {"empty-initializer", SILENT, NULL,
     CONV "const none float32[0]; const size int64[4] 1 4 16 16\n"
          "y = Resize(a, none, none, size); output y\n"},
    {"empty-initializer", SILENT, NULL,
     "input x float32[1]; const none int64[0]; y = Reshape(x, none); output y\n"},

    {"empty-concat-input", REPAIRED, "input 0 of Concat 'y_node'",
     CONV "const none float32[1,4,8,0]; y = Concat(none, a) axis=3; output y\n"},
    {"empty-concat-input", REPAIRED, "ReduceMax node",
     CONV "const zero int64[1] 0; const axis int64[1] 3; s = Slice(a, zero, zero, axis)\n"
          "y = Concat(a, s) axis=3; output y\n"},
    {"empty-concat-input", FIRES, "The result is empty too",
     "input x float32[0,2]; y = Concat(x, x) axis=1; output y\n"},
    {"empty-concat-input", SILENT, NULL, DETECTIONS "y = Concat(chosen, boxes) axis=1; output y\n"},

    {"unused-initializer", REPAIRED, "nothing reads the initializer 'spare' (16 B)",
     CONV "const spare float32[4] 1; output a\n"},
    {"unused-initializer", REPAIRED, "(in main/y_node.else_branch)",
     CONV "input c bool[]; y = If(c) then_branch={ t = Relu(a); output t } else_branch={\n"
          "const spare float32[] 1; e = Neg(a); output e }; output y\n"},
    {"unused-initializer", SILENT, NULL,
     CONV "input c bool[]; const k float32[] 2\n"
          "y = If(c) then_branch={ t = Mul(a, k); output t } else_branch={\n"
          "e = Neg(a); output e }; output y\n"},

    {"dead-node", REPAIRED, "m.onnx: 2 warnings", CONV "b = Relu(a); c = Neg(b); output a\n"},
    {"dead-node", REPAIRED, "Abs 'u_node' (in main/y_node.then_branch)",
     CONV "input c bool[]; y = If(c) then_branch={ u = Abs(a); t = Relu(a); output t\n"
          "} else_branch={ e = Neg(x); output e }; output y\n"},
    {"dead-node", SILENT, NULL, CONV "l, r = Split(a) axis=1; output l\n"},
};

TEST_EXAMPLES(dataflow)
