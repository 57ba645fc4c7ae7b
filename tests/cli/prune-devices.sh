#!/bin/bash
# The options that fit a model to a device, each verified without being asked.
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

detector=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

run 0 onnx-prune "$detector" -o body.onnx --split-decoder decode.onnx --opset 11 --pixel-input \
    --batch dynamic --data "$images" --limit 6 --format json
holds out '.verification | .passed and .samples >= 2 and (.random_data | not)'
holds out '.written.decoder == "decode.onnx" and all(.cut[]; .shape[0] == "batch" and .node != null)'
jq -c '[.cut[].tensor]' out >cut.json
run 0 onnx-shapes decode.onnx --format json
[ "$(jq -c '[.inputs[].name]' out)" = "$(cat cut.json)" ] || fail 'the decoder takes other tensors'
run 0 onnx-shapes body.onnx
has out 'opset 11'
has out 'uint8[batch,'

# The example in --help cuts something.
cp "$detector" yolo.onnx
read -ra example < <(onnx-prune --help | grep -e 'onnx-prune yolo.onnx.*--split-decoder')
run 0 "${example[@]}"
has out 'the body ends at'
has out 'verified 1 output'

run 0 onnx-prune "$detector" -o pixels.onnx --pixel-input --no-verify
lacks out verified
run 0 onnx-diff "$detector" pixels.onnx --data "$images" --limit 16 --min-fidelity 0.99
run 2 onnx-prune pixels.onnx -o again.onnx --pixel-input
has err 'needs an input of float images'

# Each of two models is fed in its own way: here another batch, and pixels too.
run 0 onnx-prune "$detector" -o three.onnx --pixel-input --batch 3 --no-verify
run 0 onnx-diff "$detector" three.onnx --data "$images" --limit 8 --min-fidelity 0.99
run 0 onnx-diff three.onnx "$detector" --data "$images" --limit 16 --min-fidelity 0.99

# A normalization is built in only if something says what it is.
sketch plain.onnx <<'END'
input x float32[1,3,4,6]; const w float32[2,3,1,1] ~1; y = Conv(x, w); output y
END
run 2 onnx-prune plain.onnx -o none.onnx --pixel-input
has err 'give --preset'
absent none.onnx
run 0 onnx-prune plain.onnx -o mean.onnx --pixel-input --mean 120,110,100 --std 50,60,70 --channels bgr
has out 'uint8[1,4,6,3]'
has out 'verified 1 output'
run 0 onnx-shapes mean.onnx --format json
has out '--channels bgr'

run 2 onnx-prune "$detector" -o same.onnx --split-decoder same.onnx
run 2 onnx-prune "$detector" -o none.onnx --batch 0
sketch mixes.onnx <<'END'
input x float32[1,4]; total: y = ReduceSum(x); output y
END
run 2 onnx-prune mixes.onnx -o none.onnx --batch 2
has err "ReduceSum 'total'"
absent none.onnx

# A decode of another runtime's operators is split off all the same.
sketch plugin.onnx <<'END'
opset 17; opset vendor 1; input x float32[1,3,4,6]; const w float32[2,3,1,1] ~1
c = Conv(x, w); y = vendor.Decode(c); output y float32[1,6]
END
run 0 onnx-prune plugin.onnx -o body.onnx --split-decoder decode.onnx
has err 'was not verified'
run 2 onnx-prune plugin.onnx -o none.onnx --split-decoder decode.onnx --verify

# A guard is in float64, so it needs no shield.
sketch selects.onnx <<'END'
input x float32[8,4]; const w float32[4,4] ~0.5; const limit float32[] 0; a = MatMul(x, w)
s = ReduceSum(a) keepdims=0; high = Greater(a, limit); i = NonZero(high); f = Cast(i) to=1
m = ReduceMax(f) keepdims=0; y = Add(s, m); output y
END
run 0 onnx-prune selects.onnx -o whole.onnx
has out 'guard'
lacks err 'shield'
