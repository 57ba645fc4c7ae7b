#!/bin/bash
# Half precision for a GPU, and a body without floats for an NPU.
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

detector=$FIXTURES/detector/model.onnx
samples=(--data "$FIXTURES/detector/images" --limit 32)

run 0 onnx-quant "$detector" "${samples[@]}" --form float16 -o half.onnx --format json
holds out '.form == "float16" and .outcome == "passed" and .fidelity.value > 0.98'
holds out '.bytes.quantized < 0.65 * .bytes.float and .ports == {}'
run 0 onnx-quant "$detector" --form float16 -o blind.onnx
has out 'not measured'
run 0 onnx-diff "$detector" blind.onnx "${samples[@]}" --min-fidelity 0.98
# No range is proven here, but any input takes the second layer past 65504.
sketch loud.onnx <<'END'
input x float32[4,64]; const u float32[64,64] ~100; const v float32[64,64] ~100
a = MatMul(x, u); r = Relu(a); loud: y = MatMul(r, v); output y
END
run 0 onnx-quant loud.onnx --form float16 -o quiet.onnx --format json
holds out '[.float_nodes[] | [.node, .reason]] == [["loud", "range"]]'
run 2 onnx-quant "$detector" --form float16 --per-tensor -o none.onnx
run 2 onnx-quant "$detector" --form float16 --integer-only -o none.onnx
run 2 onnx-quant "$detector" "${samples[@]}" --target tensorrt --integer-only -o none.onnx

# Boxes and scores cannot share a scale.
run 2 onnx-quant "$detector" "${samples[@]}" --integer-io -o none.onnx
has err 'onnx-prune --split-decoder'
absent none.onnx

run 0 onnx-prune "$detector" -o body.onnx --split-decoder decode.onnx --pixel-input --no-verify
run 0 onnx-quant body.onnx --decoder decode.onnx "${samples[@]}" --target qnn --integer-io \
    -o ports.onnx --format json
holds out '.fidelity.scores[0].metric == "boxes" and .outcome == "passed" and .float_nodes == []'
holds out '.ports | length == 4 and all(.type == "uint8" and .scale > 0)'
run 0 onnx-diff "$detector" ports.onnx --decoder decode.onnx "${samples[@]}" --min-fidelity 0.85

sketch gap.onnx <<'END'
input x float32[1,4,4,4]; const w float32[4,4,1,1] ~0.5; const v float32[4,4,1,1] ~0.5
const s float32[4] 1; a = Conv(x, w); norm: n = LayerNormalization(a, s); y = Conv(n, v); output y
END
run 2 onnx-quant gap.onnx --random-data --integer-only -o none.onnx
has err "LayerNormalization 'norm'"
absent none.onnx

sketch upsamples.onnx <<'END'
input x float32[1,4,4,4]; const w float32[4,4,2,2] ~0.5; y = ConvTranspose(x, w); output y
END
run 0 onnx-quant upsamples.onnx --random-data -o channels.onnx
run 1 onnx-lint channels.onnx --target tensorrt
has out 'a ConvTranspose weight with a scale for each channel'

# The scales that a release stored are read back.
run 0 onnx-diff "$FIXTURES/statistics/model.onnx" "$FIXTURES/ports/version-1.onnx" --random-data \
    --min-fidelity 0.9

# The debugging tools run the file as it is, on real numbers or on its own integers.
sketch layer.onnx <<<'input x float32[4,8]; const w float32[8,8] ~0.5; y = MatMul(x, w); output y'
run 0 onnx-quant layer.onnx --random-data --integer-io -o integers.onnx
run 0 onnx-run layer.onnx --random-data --limit 1 --tensor x -o reals
run 0 onnx-run integers.onnx --data reals --tensor x -o rounded --profile --format json
holds out '.outputs[0].type == "uint8" and .profile.conversion_ms == 0'
jq .outputs out >from-reals.json
run 0 onnx-run integers.onnx --data rounded --format json
jq .outputs out >from-integers.json
same from-reals.json from-integers.json
# shellcheck disable=SC2016 # for the inner shell to expand
run 0 onnx-reduce integers.onnx --data reals -o small -- sh -c '! grep -qa MatMul "$0"' {}
