#!/bin/bash
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

sketch m.onnx <<'END'
opset 12
input x float32[batch,4,8,8]
const w float32[4,4,1,1] ~0.3
const nothing float32[1,4,8,0]
const stray float32[] 1
side = Constant() value_float=640.0
a = Conv(x, w)
copy = Identity(a)
scores = Sigmoid(copy)
boxes = Mul(scores, side)
y = Concat(boxes, scores) axis=1
output y float32[batch,8,8,8]
END
cp m.onnx original.onnx

# It says what it changed, and a second run has nothing to do.
run 0 onnx-prune m.onnx -o clean.onnx
has out "removed Identity 'copy_node'"
has out "(and 1 more)"
has out "wrote clean.onnx: 6 -> 4 nodes"
same m.onnx original.onnx
run 0 onnx-prune clean.onnx -o again.onnx
has out "nothing to change"
same clean.onnx again.onnx
run 0 onnx-lint --fail-on error clean.onnx

cp m.onnx in-place.onnx
run 0 onnx-prune in-place.onnx -o in-place.onnx
same in-place.onnx clean.onnx

run 0 onnx-prune m.onnx --dry-run -o dry.onnx
has out "removed 'nothing'"
has out "removed 'stray'"
absent dry.onnx

# Passes by name.
run 0 onnx-prune --list-passes
cut -d' ' -f1 out >names
while read -r name; do
    has "$SOURCES/man/onnx-prune.1" ".It Cm $name"
done <names
run 0 onnx-prune m.onnx --dry-run --only no-ops,constant-nodes
lacks out unused-initializers
run 0 onnx-prune m.onnx --dry-run --skip no-ops
lacks out Identity
run 2 onnx-prune m.onnx --dry-run --skip noops
has err "no-ops"

# Sizes, opsets and parts.
run 0 onnx-prune m.onnx -o part.onnx --dim batch=2 --from a --to scores --opset 18
run 0 onnx-shapes part.onnx
has out "[2,4,8,8]"
lacks out batch
run 0 onnx-prune m.onnx -o fixed.onnx --input x=3,4,8,8
run 0 onnx-shapes fixed.onnx
has out "[3,8,8,8]"
lacks out batch
run 2 onnx-prune part.onnx -o bad.onnx --opset 10
run 2 onnx-prune m.onnx -o bad.onnx --to score
has err "scores"

sketch single.onnx <<'END'
input x float32[batch,4]
const target int64[2] 1 4
y = Reshape(x, target)
output y
END
run 2 onnx-prune single.onnx -o bad.onnx --dim batch=2
has err "Reshape 'y_node'"

# For other quantizers.
run 0 onnx-prune m.onnx -o shielded.onnx --shield
has out shield
run 0 onnx-prune m.onnx -o listed.onnx --exclusions names.json
holds names.json '.nodes_to_exclude | index("y_node")'
run 2 onnx-prune m.onnx -o bad.onnx --exclusions m.onnx
run 2 onnx-prune m.onnx -o bad.onnx --exclusions ./bad.onnx
same m.onnx original.onnx

sketch kept.onnx <<'END'
input x float32[8]
input keep bool[8]
kept = Compress(x, keep)
y = ReduceMax(kept)
output y
END
run 0 onnx-prune kept.onnx --dry-run
has out "guarded"
lacks err "add --shield"

# Bad usage and bad input.
run 2 onnx-prune m.onnx
has err "-o FILE"
run 2 onnx-prune m.onnx -o bad.onnx --verify --rescue
run 2 onnx-prune m.onnx -o bad.onnx --data .
run 2 onnx-prune m.onnx -o missing/bad.onnx
run 2 onnx-prune missing.onnx -o bad.onnx
has err missing.onnx
: >empty.onnx
run 2 onnx-prune empty.onnx -o bad.onnx
head -c 200 m.onnx >short.onnx
run 2 onnx-prune short.onnx -o bad.onnx
sketch cycle.onnx <<<'a = Neg(y); y = Exp(a); output y'
run 2 onnx-prune cycle.onnx -o bad.onnx
has err "cycle.onnx: "
has err "cycle of 2 nodes"
absent bad.onnx
