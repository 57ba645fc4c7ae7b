#!/usr/bin/env bash
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
data=$FIXTURES/detector/data.yaml

# The precision is what pycocotools gives for these detections and labels.
run 0 onnx-diff "$model" "$model" --data "$data" --format json --min-fidelity 1
has err "preprocessing: --size 128x128"
holds out '.version == 1 and .fidelity.value == 1 and .fidelity.kind == "detector" and .layers == null'
holds out '.fidelity.layout == "anchor-free detector, 3 classes" and .data.labels == 255'
holds out '(.a.map50_95 - 0.9024 | fabs) < 0.005 and (.b.map50 - 0.9997 | fabs) < 0.005'
holds out '[.outputs[] | [.part, .sqnr_db]] == [["boxes", "inf"], ["scores", "inf"]]'
holds out '.a.latency_ms > 0 and .b.bytes == .a.bytes and .a.detections == .b.detections'

# A sound quantization has no jump, in either form, and threads change only the latency.
for form in qdq qoperator; do
    run 0 onnx-quant "$model" --data "$data" --form "$form" -o int8.onnx
    run 0 onnx-diff "$model" int8.onnx --data "$data" --limit 24 --layers --format json --threads 1
    holds out '.fidelity.value > 0.9 and .fidelity.value <= 1 and .b.map50 > 0.95'
    holds out '.layers | .jump == null and .decay == null and .samples == 16 and (.tensors | length) > 20'
done
jq 'del(.a.latency_ms, .b.latency_ms)' out >alone
run 0 onnx-diff "$model" int8.onnx --data "$data" --limit 24 --layers --format json --threads 3
jq 'del(.a.latency_ms, .b.latency_ms)' out >together
same alone together

# One scale for boxes and scores erases the scores.
head='input x float32[1,3,8,8]; const rows int64[3] 1 -1 64; const side float32[] 640
      const wb float32[4,3,1,1] ~1; b = Conv(x, wb); r = Reshape(b, rows); u = Sigmoid(r)
      boxes = Mul(u, side); const wc float32[2,3,1,1] ~1; c = Conv(x, wc); l = Reshape(c, rows)'
sketch float.onnx <<<"$head; s = Sigmoid(l); join: y = Concat(boxes, s) axis=1; output y"
sketch crushed.onnx <<<"$head; s = Sigmoid(l); join: j = Concat(boxes, s) axis=1
    const step float32[] 2.5; q = QuantizeLinear(j, step); y = DequantizeLinear(q, step); output y"
run 1 onnx-diff float.onnx crushed.onnx --random-data --layers --min-fidelity 0.5
has err "random data shows only"
has out "Fidelity on 8 samples: 0.000 (0.000 to 0.000), BELOW the minimum of 0.5"
has out "The error first jumps at Concat 'join', from 40.0 to 0.0 dB, in y (4:6 of axis 1)"
grep -qE '100.00% +0.0 dB .* y \(scores\)' out || fail "the scores are not shown as lost"

# Each of twenty layers loses 4%, so the error after n of them is 1 - 0.96^n.
chain() {
    echo "input t0 float32[8]; const k float32[] $1; output t20"
    for i in {1..20}; do echo "n$i: t$i = Mul(t$((i - 1)), k)"; done
}
chain 1 | sketch level.onnx
chain 0.96 | sketch fading.onnx
run 0 onnx-diff level.onnx fading.onnx --random-data --layers --report fading.html
has out "The error jumps at no single tensor."
has out "builds up gradually to a ruinous level, in 19 steps"
has out "it becomes large at Mul 'n9', from 11.1 to 10.2 dB"
has fading.html "It becomes large at Mul <code>n9</code>, with 10.2 dB."
has fading.html "<rect class='chosen' x='1' width='19'"
run 0 onnx-diff level.onnx fading.onnx --random-data --layers --format json
holds out '.layers | .jump == null and .worst.node == "n20" and .decay.steps == 19'
holds out '[.layers.decay | .start, .large, .end, .steepest | .node] == ["n2", "n9", "n20", "n2"]'
chain 0.99 | sketch dimmer.onnx
run 0 onnx-diff level.onnx dimmer.onnx --random-data --layers --report dimmer.html
has out "It is largest at Mul 'n20', with 14.8 dB."
has dimmer.html "It is largest at Mul <code>n20</code>, with 14.8 dB."
lacks out gradually

sketch blind.onnx <<<"$head; const k float32[] 99; d = Sub(l, k); s = Sigmoid(d)
    y = Concat(boxes, s) axis=1; output y"
run 0 onnx-diff blind.onnx blind.onnx --random-data --format json
has err "the original model detects nothing"
holds out '.fidelity.detects_nothing and .fidelity.kind == "tensors"'
run 0 onnx-diff blind.onnx blind.onnx --data "$data" --limit 2 --scale 1/255 --report blind.html
has blind.html "No evidence: the original model detects nothing"

sketch words.onnx <<<'input x float32[2]; y = Cast(x) to=string; output y'
run 1 onnx-diff words.onnx words.onnx --random-data --min-fidelity 0.9 --report words.html
has err "holds no numbers"
has words.html "<header id='verdict' class='warning'>"
has words.html "<h1>No evidence: output"

# Each model gets the images in its own form.
sketch planar.onnx <<<'input x float32[1,3,8,8]; y = Relu(x); output y'
sketch raw.onnx <<<'input pixels uint8[1,8,8,3]; t = Transpose(pixels) perm=[0,3,1,2]
    f = Cast(t) to=float32; const white float32[] 255; y = Div(f, white); output y'
run 0 onnx-diff planar.onnx raw.onnx --data "$data" --limit 2 --min-fidelity 0.9999

# A map of another size is compared place by place.
sketch square.onnx <<<'input x float32[1,3,64,64]; y = Relu(x); output y'
sketch wide.onnx <<<'input x float32[1,3,64,96]; y = Relu(x); output y'
run 0 onnx-diff square.onnx wide.onnx --data "$data" --limit 8 --preset ultralytics --metric tensor \
    --layers --min-fidelity 0.6
lacks out 'another shape'

# Outputs that do not correspond, and names that would harm a terminal.
sketch two.onnx <<<$'input x float32[2]; "a\e[2J" = Neg(x); b = Abs(x); output "a\e[2J"; output b'
sketch one.onnx <<<'input x float32[2]; n = Concat(x, x) axis=0; output n'
run 0 onnx-diff two.onnx one.onnx --random-data --layers
has out 'a\x1b[2J; another shape on 8 samples'
has out "Only one of the models has the output 'b'"
lacks out $'\e'

# Trouble names the model, and writes nothing.
sketch unknown.onnx <<<'opset custom 1; input x float32[2]; y = custom.Plugin(x); output y'
run 2 onnx-diff one.onnx unknown.onnx --random-data --report page.html
has err "unknown.onnx: "
absent page.html
run 2 onnx-diff one.onnx float.onnx --random-data
has err "float.onnx: input 'x' is float32[1,3,8,8], but the sample is float32[2]"
run 2 onnx-diff one.onnx absent.onnx --random-data
has err "absent.onnx: No such file"
run 2 onnx-diff one.onnx one.onnx
has err "give --data PATH"
run 2 onnx-diff one.onnx one.onnx --random-data --runtime ./absent.so
has err "absent.so"
run 2 onnx-diff one.onnx one.onnx --random-data --min-fidelity 90
cp one.onnx kept.onnx
run 2 onnx-diff two.onnx one.onnx --random-data --report ./one.onnx
same one.onnx kept.onnx
