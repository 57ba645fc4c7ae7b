#!/usr/bin/env bash
# onnx-quant: the main job, its summary, its minimum and its refusals.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

run 0 onnx-quant "$model" --data "$images" -o int8.onnx --format json
holds out '.version == 1 and .calibration_samples == 72 and .bytes.quantized < .bytes.float / 2'
holds out '.fidelity | .kind == "detector" and .value > 0.95 and .held_out and .samples == 24'
holds out '.integer_share > 0.8 and .latency_ms.float > 0 and .latency_ms.quantized > 0'
holds out 'any(.float_nodes[]; .op_type == "Concat" and .reason == "decode")'
run 0 onnx-lint int8.onnx
has int8.onnx triangle
has int8.onnx '--resize letterbox'

run 0 onnx-quant "$model" --data "$images" --limit 6 -o one.onnx --threads 1
has out 'too few to keep any out'
grep -qE '^  size +[0-9.]+x smaller: ' out || fail "the size is not in words"
grep -qE '^  speed +([0-9.]+x (faster|slower)|no clear change) \([0-9.]+x to ' out || fail "nor the speed"
grep -qE '^  in float +[0-9]+ nodes, best left so' out || fail "the float nodes are not folded"
run 0 onnx-quant "$model" --data "$images" --limit 6 -o three.onnx --threads 3
same one.onnx three.onnx

run 0 onnx-quant int8.onnx --data "$images" --limit 4 -o twice.onnx
has err 'already quantized'
run 0 onnx-quant "$model" --data "$images" --limit 4 --scale 0.00001 --min-fidelity 0 -o dark.onnx
has err 'detects nothing'
run 0 onnx-quant "$model" --dynamic-activations -o dynamic.onnx
has out 'not measured'
run 0 onnx-quant "$model" --data "$images" --limit 4 --keep-float '/neck/*,Add' -o kept.onnx --format json
holds out '[.float_nodes[] | select(.reason == "keep-float") | .op_type] | contains(["Add", "Conv"])'
run 0 onnx-quant "$model" --data "$images" --limit 4 --keep-float '/neck/*' -o kept.onnx
has out 'was named by --keep-float (and'
has out 'other nodes, best left so'

# Most of this file is a table that is only added.
sketch bulky.onnx <<<'input x float32[1,8]; const w float32[8,1] ~1; const table float32[9000] ~1
    m = MatMul(x, w); y = Add(m, table); output y'
run 0 onnx-quant bulky.onnx --random-data -o bulky.int8.onnx --format json
holds out 'any(.warnings[]; test("the result is (larger|hardly smaller) than the original"))'
holds out '.latency_ms | .spread[0] <= .speedup and .speedup <= .spread[1]'

# Without equalizing, the first two layers cannot be integer.
sketch uneven.onnx <<'END'
input x float32[1,4,8,8]
const up float32[4,1,1,1] 30 1 0.1 0.03; const down float32[1,4,1,1] 0.03 1 10 30
const u float32[4,4,1,1] ~0.5; w = Mul(u, up); v = Mul(u, down)
a = Conv(x, w); b = Conv(a, v); t = Tanh(b); y = Conv(t, u); output y float32[1,4,8,8]
END
run 0 onnx-quant uneven.onnx --random-data --without equalize --min-fidelity 0.85 -o saved.onnx
has out 'by giving 2 layers more precision'
has out 'a lower --min-fidelity keeps more on integers'
run 0 onnx-quant uneven.onnx --random-data --without equalize --min-fidelity 0 -o ruined.onnx --format json
holds out '.fidelity.value < 0.7 and .layers.recovered == 0'
run 1 onnx-quant uneven.onnx --random-data --min-fidelity 0.9999 -o short.onnx
has err 'is below 0.9999'
run 0 onnx-lint short.onnx

refused() {
    local words=$1
    shift
    run 2 onnx-quant "$@" -o refused.onnx
    has err "$words"
    absent refused.onnx
}
sketch free.onnx <<<'input x float32[n,4]; const w float32[4,4] ~1; y = MatMul(x, w); output y float32[n,4]'
sketch bare.onnx <<<'input x float32[4]; y = Relu(x); output y float32[4]'
refused 'needs samples' "$model"
refused 'nothing to quantize' bare.onnx --random-data
refused "'Conv'" "$model" --random-data --keep-float Cnv
refused 'takes no uint8' "$model" --random-data --target tensorrt --activations uint8
refused 'needs --form qdq' "$model" --random-data --target qnn --form qoperator
refused 'take 8 bits' "$model" --random-data --form qoperator --activations uint16
refused 'needs ranges in advance' "$model" --target tensorrt --dynamic-activations
refused 'needs fixed sizes' free.onnx --random-data --target qnn
refused 'missing.so' "$model" --random-data --runtime ./missing.so
refused 'nonesuch' "$model" --random-data --provider nonesuch
refused 'named as two outputs' "$model" --random-data --save-stats both --report ./both
refused 'options for images need' "$model" --dynamic-activations --crop-fraction 0.9
refused 'free.onnx: holds a model' free.onnx --random-data --save-stats free.onnx
run 0 onnx-quant free.onnx --random-data --target qnn --dim n=8 -o fixed.onnx
