#!/usr/bin/env bash
# What a program that drives the tools relies on: errors as JSON, and progress as lines.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx

for tool in onnx-{lint,shapes,prune,quant,diff,run,reduce,dot}; do
    run 2 "$tool" --hel --format json
    holds out '.version == 1 and .error.message == "unknown option '"'--hel'"'"'
    holds out '.error.hint | contains("--help")'
    has err 'unknown option'
    run 2 "$tool" --format=json --format=text --hel
    [ ! -s out ] || fail "$tool printed JSON though text was asked for last"
done

run 2 onnx-shapes --format=json missing.onnx
holds out '.error == {message: "missing.onnx: No such file or directory", hint: null}'

run 2 onnx-run "$model" --format json --data missing
holds out '.error.message | contains("missing")'
run 2 onnx-reduce "$model" --format json -o small -- true {}
holds out '.error.message | contains("does not fail")'

run 0 onnx-dot "$model" --format json --finding mixed-range
holds out '.output == null and .nodes > 2 and .edges > 2 and (.dot | startswith("digraph"))'
run 0 onnx-dot "$model" --format json -o model.svg
holds out '.output == "model.svg" and .dot == null'
has model.svg '<svg'

run 0 env ONNX_PREFLIGHT_PROGRESS=lines onnx-diff "$model" "$model" \
    --data "$FIXTURES/detector/images" --limit 4
has err 'progress: 4/4 '
