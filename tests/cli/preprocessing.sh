#!/usr/bin/env bash
# Preprocessing that is found or guessed, as onnx-quant and onnx-diff show it.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

data=(--data "$FIXTURES/detector/images" --limit 8)
layers='const v float32[16,3,3,3] ~0.3; const w float32[16,16,3,3] ~0.1; const u float32[4,16,1,1] ~0.3
    a = Conv(n, v); r = Relu(a); b = Conv(r, w); s = Relu(b); y = Conv(s, u); output y'
input='input x float32[1,3,16,16]'
sketch divides.onnx <<<"$input; const k float32[] 255; n = Div(x, k); $layers"
sketch silent.onnx <<<"$input; n = Identity(x); $layers"

run 0 onnx-quant "$FIXTURES/detector/model.onnx" "${data[@]}" -o known.onnx --format json
holds out '.preprocessing | .source == "metadata" and .candidates == []'
run 0 onnx-quant silent.onnx --random-data -o noise.onnx --format json
holds out '.preprocessing == null'

run 0 onnx-quant divides.onnx "${data[@]}" --channels rgb -o found.onnx --format json
has err '--scale 1 (found by trying the model)'
holds out '.outcome == "passed" and .preprocessing.source == "found"'
holds out '.preprocessing.options | endswith("--scale 1")'
run 0 onnx-diff divides.onnx found.onnx "${data[@]}" --format json
holds out '.preprocessing | .source == "metadata" and (.options | endswith("--scale 1"))'

# Nothing tells what this model takes, and ranges from 0 to 1 would ruin it for the others.
form=(--without choose-forms)
run 1 onnx-quant silent.onnx "${data[@]}" "${form[@]}" -o guess.onnx --format json --report guess.html
has err "no evidence: the preprocessing is a guess"
has err "or '--channels bgr --scale 1 --mean 0 --std 1'"
holds out '.outcome == "no-evidence" and .preprocessing.source == "guessed"'
has guess.html '<h1>No evidence: the preprocessing is a guess'
read -ra copied < <(jq -r '.preprocessing.candidates[-1]' out)
run 0 onnx-quant silent.onnx "${data[@]}" "${form[@]}" "${copied[@]}" -o given.onnx --format json
holds out '.outcome == "passed" and .preprocessing.source == "given"'

# A guess does not become knowledge by being recorded.
run 1 onnx-diff silent.onnx guess.onnx "${data[@]}" --min-fidelity 0.85 --format json
holds out '.fidelity.outcome == "no-evidence" and .preprocessing.source == "guessed"'
run 0 onnx-diff "$FIXTURES"/guess/version-1.onnx{,} "${data[@]}" --format json
holds out '.preprocessing | .source == "guessed" and (.options | contains("--size 8x8"))'
run 0 onnx-diff silent.onnx silent.onnx "${data[@]}" --min-fidelity 0.85
has out 'note: the preprocessing is a guess, but the result passes under each'

run 0 onnx-quant "$FIXTURES/detector/model.onnx" "${data[@]}" --scale 0.00001 --min-fidelity 0 \
    -o wrong.onnx --format json
has err 'the options for images may be wrong'
holds out 'any(.warnings[]; contains("answers far better to --channels rgb --scale 1/255"))'

# Statistics keep the preprocessing that they were gathered with.
run 0 onnx-quant divides.onnx "${data[@]}" --scale 0.5 --save-stats half.stats
run 0 onnx-quant divides.onnx "${data[@]}" --stats half.stats --min-fidelity 0 -o half.onnx --format json
has err 'fed as they were for the saved statistics'
holds out '.preprocessing.options | endswith("--scale 0.5")'
run 0 onnx-quant divides.onnx --stats half.stats -o blind.onnx
has blind.onnx onnx_preflight.preprocessing_guessed
