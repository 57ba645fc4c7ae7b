#!/bin/bash
# Shield, exclusions and rescue, with the models run.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

detector=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

# A shield changes no output, cures the finding, and survives another run.
run 1 onnx-lint "$detector"
has out mixed-range
run 0 onnx-prune "$detector" --shield -o shielded.onnx --verify --data "$images" --limit 4
run 0 onnx-lint shielded.onnx
lacks out mixed-range
run 0 onnx-prune shielded.onnx --shield -o again.onnx
same shielded.onnx again.onnx
run 0 onnx-prune shielded.onnx -o again.onnx
same shielded.onnx again.onnx

run 0 onnx-prune "$detector" -o pruned.onnx --exclusions names.json
holds names.json '.model == "pruned.onnx" and (.nodes_to_exclude | length > 10 and length == (unique | length))'
holds names.json '[.reasons[]] | unique == ["decode"]'

# One layer, rounded as a quantizer would, whose scores share a scale with boxes in pixels.
layer='
input x float32[1,2,8,8]; const side float32[] 640; const s float32[] 0.03; const z uint8[] 128
const wi int8[2,2,1,1] 30 -20 15 10; const wz int8[] 0; w = DequantizeLinear(wi, s, wz)
xq = QuantizeLinear(x, s, z); xd = DequantizeLinear(xq, s, z); c = Conv(xd, w)
p = Sigmoid(c); b = Mul(p, side)'
sketch sound.onnx <<<"$layer
y = Concat(b, p) axis=1; output y float32[1,4,8,8]"
sketch crushed.onnx <<<"$layer
const step float32[] 2.51; const zero uint8[] 0; j = Concat(b, p) axis=1
q = QuantizeLinear(j, step, zero); y = DequantizeLinear(q, step, zero); output y float32[1,4,8,8]"

run 1 onnx-lint crushed.onnx
has out 'warning[crushed-range]'
has out 'crushed.onnx --rescue'
run 1 onnx-diff sound.onnx crushed.onnx --random-data --limit 2 --min-fidelity 0.9
run 0 onnx-prune crushed.onnx --rescue -o rescued.onnx
has err 'cannot recover'
run 0 onnx-lint rescued.onnx
run 0 onnx-diff sound.onnx rescued.onnx --random-data --limit 2 --min-fidelity 0.999
