/* The heads of detectors that lose their scores, and models that only look like them. */
#include "tests/lint/expect.h"

/* As YOLOv8 and YOLO11: `cells` are boxes on a grid of 4 by 4, decoded from 16 bins a side. */
#define ANCHOR_FREE                                                                                \
    "input x float32[1,4,4,4]; const w float32[67,4,1,1] ~0.3; head = Conv(x, w)\n"                \
    "const flat int64[3] 1 67 16; rows = Reshape(head, flat)\n"                                    \
    "const sizes int64[2] 64 3; bins, logits = Split(rows, sizes) axis=1\n"                        \
    "scores = Sigmoid(logits); const sides int64[4] 1 4 16 16; r = Reshape(bins, sides)\n"         \
    "t = Transpose(r) perm=[0,2,1,3]; p = Softmax(t) axis=1\n"                                     \
    "const steps float32[1,16,1,1] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n"                        \
    "mean = Conv(p, steps); const four int64[3] 1 4 16; distance = Reshape(mean, four)\n"          \
    "near, far = Split(distance) axis=1; const anchors float32[1,2,16] 3.5\n"                      \
    "low = Sub(anchors, near); high = Add(anchors, far); cells = Concat(low, high) axis=1\n"
#define IN_PIXELS "const stride float32[1,16] 32; boxes = Mul(cells, stride)\n"
/* As YOLOv5: one Sigmoid over everything, then `xy`, `wh` and `scores`. */
#define ANCHOR_BASED                                                                               \
    "input x float32[1,4,4,4]; const w float32[7,4,1,1] ~0.3; head = Conv(x, w)\n"                 \
    "t = Transpose(head) perm=[0,2,3,1]; s = Sigmoid(t); const sizes int64[3] 2 2 3\n"             \
    "u, v, scores = Split(s, sizes) axis=3; const two float32[] 2\n"                               \
    "const grid float32[1,4,4,2] 2.5; const stride float32[] 32\n"                                 \
    "u2 = Mul(u, two); cell = Add(u2, grid); xy = Mul(cell, stride); v2 = Mul(v, two)\n"           \
    "square = Pow(v2, two); const anchor float32[2] 116 90; wh = Mul(square, anchor)\n"
#define TWO_HEADS                                                                                  \
    "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3; a = Conv(x, w)\n"                    \
    "const k float32[4,4,1,1] ~0.3; b = Conv(x, k); scores = Sigmoid(b)\n"

static const Example mixed_range[] = {
    {"mixed-range", FIRES, "Concat 'y_node' joins large values, such as boxes, with scores",
     ANCHOR_FREE IN_PIXELS "y = Concat(boxes, scores) axis=1; output y\n"},
    {"mixed-range", FIRES, "input 2  scores  [1,4,4,3]  0 to 1",
     ANCHOR_BASED "y = Concat(xy, wh, scores) axis=3; output y\n"},
    /* What only carries the mixture further is not reported again. */
    {"mixed-range", FIRES, "m.onnx: 1 warning",
     ANCHOR_BASED "j = Concat(xy, wh, scores) axis=3; const flat int64[3] 1 -1 7\n"
                  "r = Reshape(j, flat); y = Concat(r, r) axis=1; output y\n"},
    /* End to end: the parts are taken apart, ranked and joined again. */
    {"mixed-range", FIRES, "also: Concat 'y_node'",
     ANCHOR_FREE IN_PIXELS
     "j = Concat(boxes, scores) axis=1; u = Transpose(j) perm=[0,2,1]\n"
     "const parts int64[2] 4 3; b, c = Split(u, parts) axis=2\n"
     "best = ReduceMax(c) axes=[2]; const k int64[1] 5; top, index = TopK(best, k) axis=1\n"
     "const repeat int64[3] 1 1 4; each = Tile(index, repeat)\n"
     "kept = GatherElements(b, each) axis=1; y = Concat(kept, top) axis=2; output y\n"},
    /* Built-in NMS, where boxes and scores first meet after the selection. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     ANCHOR_FREE IN_PIXELS
     "u = Transpose(boxes) perm=[0,2,1]; kept = NonMaxSuppression(u, scores)\n"
     "const two int64[] 2; index = Gather(kept, two) axis=1; b = Gather(u, index) axis=1\n"
     "v = Transpose(scores) perm=[0,2,1]; c = Gather(v, index) axis=1\n"
     "y = Concat(b, c) axis=2; output y\n"},
    /* Keypoints and their visibility, with no Sigmoid to bound the coordinates. */
    {"mixed-range", FIRES, "hundreds wide",
     TWO_HEADS "const grid float32[1,1,8,8] 7; const stride float32[] 32\n"
               "cell = Add(a, grid); points = Mul(cell, stride)\n"
               "y = Concat(points, scores) axis=1; output y\n"},
    /* Mask coefficients beside the scores, and boxes turned by an angle. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     ANCHOR_FREE IN_PIXELS "y = Concat(boxes, scores, bins) axis=1; output y\n"},
    {"mixed-range", FIRES, "Concat 'y_node'",
     ANCHOR_FREE "turn = Cos(scores); const axes int64[1] 1; const zero int64[1] 0\n"
                 "c = Slice(turn, zero, axes, axes); turned = Mul(cells, c)\n"
                 "const stride float32[] 32; boxes = Mul(turned, stride)\n"
                 "y = Concat(boxes, scores) axis=1; output y\n"},
    /* A dynamic export, whose grid is counted from the size of the picture. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     "input x float32[n,4,h,w]; const k float32[4,4,8,8] ~0.3\n"
     "a = Conv(x, k) strides=[8,8]; scores = Sigmoid(a); size = Shape(a)\n"
     "const last int64[] 3; columns = Gather(size, last); end = Cast(columns) to=float32\n"
     "const zero float32[] 0; const one float32[] 1; grid = Range(zero, end, one)\n"
     "cell = Add(scores, grid); stride = ConstantOfShape(size) value=float32[1] 8\n"
     "boxes = Mul(cell, stride); y = Concat(boxes, scores) axis=1; output y\n"},
    /* As YOLOX: the scores are joined before the boxes are decoded, and travel with them. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     TWO_HEADS
     "j = Concat(a, scores) axis=1; const flat int64[3] -1 8 64; r = Reshape(j, flat)\n"
     "all = Concat(r, r) axis=2; t = Transpose(all) perm=[0,2,1]; l, c = Split(t) axis=2\n"
     "size = Exp(l); const stride float32[] 32; boxes = Mul(size, stride)\n"
     "y = Concat(boxes, c) axis=2; output y"},
    /* Some exporters split through a sequence. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     TWO_HEADS
     "list = SplitToSequence(scores) axis=1; const at int64[] 0; c = SequenceAt(list, at)\n"
     "const side float32[] 640; boxes = Mul(c, side); y = Concat(boxes, c) axis=1; output y"},
    /* An assignment to a slice, and a gain for each channel. */
    {"mixed-range", FIRES, "ScatterND 'y_node'",
     ANCHOR_BASED "const at int64[1,4,4,2,4] 0; y = ScatterND(s, at, xy); output y\n"},
    {"mixed-range", FIRES, "Mul 'y_node' mixes",
     TWO_HEADS "const gain float32[4,1,1] 640 640 1 1; y = Mul(scores, gain); output y\n"},
    {"mixed-range", FIRES, "(in main/y_node.then_branch)",
     ANCHOR_FREE IN_PIXELS
     "input c bool[]\n"
     "y = If(c) then_branch={ j = Concat(boxes, scores) axis=1; output j } else_branch={\n"
     "output rows }\n"
     "output y\n"},

    /* Normalized boxes, divided before or after the join. */
    /* onnx-prune folds a factor into the layer before it, which must not hide the fault. */
    {"mixed-range", FIRES, "Concat 'y_node'",
     "input x float32[1,2,8,8]; const v float32[2,2,1,1] ~0.3; l = Conv(x, v); s = Sigmoid(l)\n"
     "const w float32[2,2,1,1] 90 -60 20 110; b = Conv(x, w); y = Concat(b, s) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL,
     "input x float32[1,2,8,8]; const v float32[2,2,1,1] ~0.3; l = Conv(x, v); s = Sigmoid(l)\n"
     "const w float32[2,2,1,1] 3 -2 1 4; b = Conv(x, w); y = Concat(b, s) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL,
     ANCHOR_FREE IN_PIXELS "const side float32[] 128; unit = Div(boxes, side)\n"
                           "y = Concat(unit, scores) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL,
     ANCHOR_BASED "const side float32[2] 128 128; p = Div(xy, side); q = Div(wh, side)\n"
                  "y = Concat(p, q, scores) axis=3; output y\n"},
    {"mixed-range", SILENT, NULL,
     TWO_HEADS "boxes = Sigmoid(a); y = Concat(boxes, scores) axis=1; output y\n"},
    /* Divided by a size that is only known at run time. */
    {"mixed-range", SILENT, NULL,
     "input x float32[n,4,h,w]; const k float32[4,4,1,1] ~0.3; a = Conv(x, k)\n"
     "scores = Sigmoid(a); size = Shape(x); const last int64[] 3\n"
     "columns = Gather(size, last); side = Cast(columns) to=float32\n"
     "const full float32[] 640; boxes = Mul(scores, full); unit = Div(boxes, side)\n"
     "y = Concat(unit, scores) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL, ANCHOR_FREE IN_PIXELS "output boxes; output scores\n"},
    /* Features beside a gate, after many residual sums, or beside a small constant token. */
    {"mixed-range", SILENT, NULL, TWO_HEADS "y = Concat(a, scores) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL,
     TWO_HEADS "c = Add(a, b); d = Add(c, c); e = Add(d, d); f = Add(e, e); g = Mul(f, f)\n"
               "y = Concat(g, scores) axis=1; output y\n"},
    {"mixed-range", SILENT, NULL,
     TWO_HEADS "const token float32[1,1,8,8] 0.01; const gain float32[] 100\n"
               "c = Mul(a, gain); y = Concat(token, c) axis=1; output y\n"},
};

TEST_EXAMPLES(mixed_range)
