#!/bin/bash
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

run 0 onnx-prune "$FIXTURES/detector/model.onnx" -o out.onnx --verify \
    --data "$FIXTURES/detector/images" --limit 2
has out "verified 1 output on 2 samples"

# As it stands this one does not load, and it runs only on even sizes.
sketch broken.onnx <<'END'
ir 13
input x float32[1,4,size,size]
const w float32[4,4,1,1] ~0.3
const scales float32[4] 1 1 2 2
twin: y = Concat(large, x) axis=1
twin: small = Conv(x, w) strides=[2,2]
large = Resize(small, _, scales)
declare small float32[7]
output y
END
run 0 onnx-prune broken.onnx -o out.onnx --verify
has out "random sample"
run 0 onnx-prune broken.onnx -o out.onnx --verify --limit 3 --format json
holds out '.version == 1 and .model == "broken.onnx" and .written.model == "out.onnx"'
holds out '.verification | .passed and .random_data and .samples == 3 and .mismatch == null'
holds out '.before.nodes == 3 and any(.changes[]; .pass == "sort-nodes")'
run 0 onnx-prune broken.onnx --dry-run --format json
holds out '.verification == null and .written.model == null'

# Folded weights of this size wait in a scratch file, or in memory if none can be made.
sketch large.onnx <<'END'
input x float32[1,3000]
const t float32[3000,3000] ~0.02
const gain float32[] 2
w = Transpose(t)
a = MatMul(x, w)
y = Mul(a, gain)
output y
END
TMPDIR=$PWD run 0 onnx-prune large.onnx -o paged.onnx --verify --limit 1
has out "3 -> 1 node"
TMPDIR=missing run 0 onnx-prune large.onnx -o resident.onnx
same paged.onnx resident.onnx

sketch nothing.onnx <<'END'
input x float32[8]
const floor float32[] 1000
high = Greater(x, floor)
y = Compress(x, high)
output y
END
run 0 onnx-prune nothing.onnx --dry-run --verify
has err "'y' was empty on every sample"

# Folding the Mul changes how the sum is rounded, and the Sin of a huge number shows it.
sketch touchy.onnx <<'END'
input x float32[8,8]
const w float32[8,8] ~1000000
const gain float32[] 1.1
a = MatMul(x, w)
b = Mul(a, gain)
y = Sin(b)
output y
END
run 1 onnx-prune touchy.onnx -o bad.onnx --verify
has out "verification failed"
absent bad.onnx
run 0 onnx-prune touchy.onnx -o out.onnx --verify --skip fold-arithmetic

run 2 onnx-prune touchy.onnx -o bad.onnx --verify --runtime missing.so
has err missing.so
absent bad.onnx
