#!/bin/sh
# The main job, on the bundled detector. Run it from the source folder, with the tools on PATH.
set -eu

model=fixtures/detector/model.onnx
images=fixtures/detector/images
out=${1:-demo}
mkdir -p "$out"

step() {
    printf '\n# %s\n' "$1"
    shift
    printf '$ %s\n' "$*"
    "$@"
}

step "What would go wrong in a quantizer?" \
    onnx-lint --exit-zero "$model"
step "Draw the cause." \
    onnx-dot "$model" --finding mixed-range -o "$out/mixed-range.svg"
step "Repair the graph." \
    onnx-prune "$model" -o "$out/repaired.onnx" --verify
step "Quantize, and measure the result on images that calibration did not see." \
    onnx-quant "$out/repaired.onnx" --data "$images" -o "$out/int8.onnx" \
    --report "$out/report.html" --images
printf '\nThe model is %s; open %s and %s.\n' "$out/int8.onnx" "$out/report.html" \
    "$out/mixed-range.svg"
