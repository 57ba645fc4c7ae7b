#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

run 0 onnx-shapes "$FIXTURES/detector/model.onnx" --check --data "$FIXTURES/detector/images" --limit 2
has out "check passed"
has out "2 runs on ONNX Runtime"

# It runs only with a batch of 1 and a length that 7 divides.
sketch picky.onnx <<'END'
input x float32[batch,4,length]
const zero int64[1] 0
one = Squeeze(x, zero)
a, b, c, d, e, f, g = Split(one) axis=1
found = NonZero(a)
sizes = Shape(found)
output sizes
END
run 0 onnx-shapes picky.onnx --check --format json
holds out '.check | .passed and .compared == 10 and .sizes[0].value == 1 and .sizes[1].value % 7 == 0'

# The sizes that it tries are not held against a branch that they do not take.
sketch branches.onnx <<'END'
input x float32[rows,4]; const one int64[1] 1; const first int64[1] 0
rows = Shape(x) end=1; alone = Equal(rows, one)
y = If(alone) then_branch={ a = Squeeze(x, first); output a } else_branch={ b = ReduceSum(x, first) keepdims=0; output b }
output y
END
run 0 onnx-shapes branches.onnx --check

# The model promises that its inputs are equally long, and the data breaks that promise.
sketch pair.onnx <<'END'
input a float32[1,n]; input b float32[1,n]
y = Concat(a, b) axis=1
output y
END
zeros() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '<f4', 'fortran_order': False, 'shape': (1, $1), }"
    head -c $((4 * $1)) /dev/zero
}
zeros 2 >a.npy
zeros 3 >b.npy
run 1 onnx-shapes pair.onnx --check --data a=a.npy --data b=b.npy -o out.onnx
has out "check failed"
has out "'y' was inferred as float32[1,2*n], but is float32[1,5]"
absent out.onnx
run 2 onnx-shapes pair.onnx --check --data a=a.npy --data b=a.npy -o a.npy
has err "a.npy: holds an array"
