#!/usr/bin/env bash
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

body='input x float32[1,3,8,8]; const wb float32[4,3,1,1] ~1; b = Conv(x, wb)
      const wc float32[2,3,1,1] ~1; l = Conv(x, wc); const shift float32[] SHIFT; c = Add(l, shift)
      const gain float32[] GAIN; depth = Mul(x, gain)'
ports='output b float32[1,4,8,8]; output c float32[1,2,8,8]; output depth float32[1,3,8,8]'
decode='const rows int64[3] 1 -1 64; const side float32[] 640; r = Reshape(b, rows); u = Sigmoid(r)
        boxes = Mul(u, side); f = Reshape(c, rows); s = Sigmoid(f); y = Concat(boxes, s) axis=1'
variant() { sed "s/SHIFT/$1/; s/GAIN/$2/" <<<"$body; $3"; }
variant 0 1 "$ports" | sketch body.onnx
variant -6 1 "$ports" | sketch blind.onnx
variant 0 -1 "$ports" | sketch inverted.onnx
variant 0 1 "$decode; output y; output depth" | sketch whole.onnx
sketch decoder.onnx <<<"input b float32[1,4,8,8]; input c float32[1,2,8,8]; $decode; output y"

judge() { run 0 onnx-diff "$1" "$2" --decoder decoder.onnx --random-data --format json; }
judge body.onnx body.onnx
holds out '.fidelity.layout == "anchor-free detector, 2 classes" and .a.detections > 0'
judge body.onnx blind.onnx
holds out '.fidelity.value < 0.5'

# An output that the decoder does not read is still compared.
run 0 onnx-diff body.onnx inverted.onnx --decoder decoder.onnx --random-data --format json
holds out '.outputs[] | select(.output == "depth") | .relative_error > 1'

# The decoder follows only the model that it fits.
judge whole.onnx body.onnx
holds out '.fidelity.value == 1 and .a.detections == .b.detections'
run 2 onnx-diff whole.onnx whole.onnx --decoder decoder.onnx --random-data
has err "its input 'b' is no output of whole.onnx"

run 0 onnx-quant body.onnx --decoder decoder.onnx --random-data -o int8.onnx --format json
holds out '.fidelity.layout == "anchor-free detector, 2 classes"'
run 2 onnx-quant body.onnx --decoder decoder.onnx --random-data -o decoder.onnx
run 2 onnx-quant body.onnx --decoder decoder.onnx --dynamic-activations -o int8.onnx
has err "--decoder"
