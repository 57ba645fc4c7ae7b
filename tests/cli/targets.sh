#!/bin/bash
# Every form and target of the bundled detector runs, detects, and is quiet under onnx-lint.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

detector=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

run 0 onnx-quant "$detector" --data "$images" --limit 16 --save-stats detector.stats

# works MODEL: it agrees with the float model, and has nothing graver than a note.
works() {
    run 0 onnx-diff "$detector" "$1" --data "$images" --limit 8 --min-fidelity 0.7
    run 0 onnx-lint "$1"
}

for target in cpu vnni arm openvino tensorrt qnn; do
    run 0 onnx-quant "$detector" --stats detector.stats --target $target -o $target.onnx
    run 0 onnx-lint $target.onnx --target $target
    has out target-float
    works $target.onnx
done

for form in '--form qoperator' '--form qoperator --per-tensor' '--form qoperator --target arm' \
    '--activations int8 --symmetric' '--activations uint16 --target qnn'; do
    read -ra options <<<"$form"
    run 0 onnx-quant "$detector" --stats detector.stats "${options[@]}" -o form.onnx
    works form.onnx
done

run 0 onnx-quant "$detector" --dynamic-activations -o dynamic.onnx
works dynamic.onnx

# A model that is made for one target is faulted for another.
run 1 onnx-lint cpu.onnx --target tensorrt
has out 'warning[target-rejects]'
run 1 onnx-lint dynamic.onnx --target qnn
has out 'warning[target-rejects]'
run 1 onnx-lint vnni.onnx --target cpu
has out 'warning[saturating-weights]'
run 1 onnx-lint arm.onnx --target vnni
has out 'warning[unfused-kernel]'
run 2 onnx-lint cpu.onnx --target gpu
has err 'cpu, vnni, arm, openvino, tensorrt, qnn'

# An empty Concat input, at an opset without per-channel scales, in the QOperator form.
sketch empty.onnx <<'END'
opset 11; input x float32[1,4,8,8]; const nothing float32[1,4,8,0]
const v float32[4,4,1,1] ~0.3; const w float32[4,4,1,1] ~0.3
a = Conv(x, v); j = Concat(nothing, a) axis=3; y = Conv(j, w); output y float32[1,4,8,8]
END
run 0 onnx-quant empty.onnx --random-data --form qoperator --min-fidelity 0.9 -o empty-int8.onnx
has out 'per channel'
run 0 onnx-lint empty-int8.onnx
has out 'in QOperator form'
