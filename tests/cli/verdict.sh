#!/usr/bin/env bash
# The verdict as the tools give it: exit 0 only for a model that is shown to do its job.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
data=$FIXTURES/detector/data.yaml
pictures=("$FIXTURES"/detector/images/*)

# rows FILE ROW...: an array of float32 rows of four, each a word with a letter for a number:
# o is 0, a is 1, b is 2, m is -1 and X is 128.
rows() {
    local file=$1 letters
    local -A bytes=([o]='\x00\x00' [a]='\x80\x3f' [b]='\x00\x40' [m]='\x80\xbf' [X]='\x00\x43')
    shift
    {
        printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '<f4', 'fortran_order': False, 'shape': ($#, 4), }"
        letters=$(printf %s "$@")
        for ((i = 0; i < ${#letters}; i++)); do printf '\x00\x00%b' "${bytes[${letters:i:1}]}"; done
    } >"$file"
}

sketch layers.onnx <<'END'
input x float32[1,4]; const w float32[4,4] ~1; const v float32[4,4] ~1
a = Gemm(x, w); t = Relu(a); y = Gemm(t, v); output y float32[1,4]
END

# unproven WORDS OPTION...: the model is written, but nothing says that it works.
unproven() {
    local words=$1
    shift
    rm -f unproven.onnx
    run 1 onnx-quant "$@" -o unproven.onnx --format json
    holds out '.outcome == "no-evidence" and (.fidelity | .passed == false and .advice != null)'
    has err "$words"
    run 0 onnx-lint unproven.onnx
}
rows blank.npy oooo oooo oooo
rows one.npy abmo
rows outlier.npy abmo bmoa moab XXoX
rows enough.npy abmo abmo mbab mbab bbma bbma
mkdir copies
for name in a b c; do cp "${pictures[0]}" "copies/$name.${pictures[0]##*.}"; done
unproven 'the samples are blank' layers.onnx --data blank.npy
unproven 'one sample both calibrated' layers.onnx --data one.npy
unproven 'are all alike' "$model" --data copies
unproven '4 samples are too few' layers.onnx --data outlier.npy --target qnn
run 0 onnx-quant layers.onnx --data enough.npy --target qnn -o sound.onnx
# One turn of the cross-check settles a sound model of pictures.
run 0 env ONNX_PREFLIGHT_PROGRESS=lines onnx-quant "$model" --data "$FIXTURES/detector/images" \
    --limit 12 -o few.onnx
[ "$(grep -c '0/6 verifying on the other half' err)" = 1 ] || fail 'the cross-check did not take one turn'
run 0 onnx-quant layers.onnx --data blank.npy --min-fidelity 0 -o unmeasured.onnx
has err 'the samples are blank'
lacks out meets

# onnx-diff shows the same outcome, and exits by it only when asked.
run 0 onnx-diff layers.onnx sound.onnx --data blank.npy --format json
holds out '.fidelity.outcome == "no-evidence"'
run 1 onnx-diff layers.onnx sound.onnx --data blank.npy --min-fidelity 0.5
run 1 onnx-prune layers.onnx --dry-run --verify --data blank.npy
has err 'the same on every sample'

# NaN is called NaN, with the node where it begins, in whichever model has it.
sketch root.onnx <<'END'
input x float32[1,4]; const w float32[4,4] ~1; const v float32[4,4] ~1; const low float32[] 99
a = Gemm(x, w); d = Sub(a, low); culprit: t = Sqrt(d); y = Gemm(t, v); output y float32[1,4]
END
unproven "of the original model is NaN, which begins at Sqrt 'culprit'" root.onnx --data enough.npy
run 1 onnx-diff layers.onnx root.onnx --data enough.npy --min-fidelity 0.1
has err "has become NaN, which begins at Sqrt 'culprit'"
run 1 onnx-prune root.onnx --dry-run --verify --data enough.npy
has err "which begins at Sqrt 'culprit'"

# Only real tokens count. The second model differs where the mask is 0, and the third where it is 1.
tokens='input x float32[1,4]; input mask float32[1,4]; const last int64[1] 2; const one float32[] 1'
sketch plain.onnx <<<"$tokens; y = Unsqueeze(x, last); output y"
sketch padding.onnx <<<"$tokens; m = Mul(x, mask); y = Unsqueeze(m, last); output y"
sketch real.onnx <<<"$tokens; n = Sub(one, mask); m = Mul(x, n); y = Unsqueeze(m, last); output y"
rows tokens.npy abXX Xmba mbaX
rows masks.npy aaoo oaaa aaao
padded=(--data x=tokens.npy --data mask=masks.npy --min-fidelity 0.99)
run 0 onnx-diff plain.onnx padding.onnx "${padded[@]}"
run 1 onnx-diff plain.onnx real.onnx "${padded[@]}"

# The reference is what the model says. ONNX Runtime's optimizer merges this Pad into the pool.
border='input x float32[1,1,4,4]; const pads int64[8] 0 0 1 1 0 0 1 1; const low float32[] 9
d = Sub(x, low); p = Pad(d, pads)'
sketch merged.onnx <<<"$border; y = MaxPool(p) kernel_shape=[2,2]; output y"
sketch apart.onnx <<<"$border; n = Neg(p); q = Neg(n); y = MaxPool(q) kernel_shape=[2,2]; output y"
run 0 onnx-diff merged.onnx apart.onnx --random-data --min-fidelity 0.999

# With labels, both tools can be held to the mAP. Ranges from dim pictures lose much of it.
run 0 onnx-quant "$model" --data "$data" --limit 32 --max-map-drop 10 -o kept.onnx --format json
holds out '.outcome == "passed" and .map50_95.quantized > 0.9 * .map50_95.float'
run 0 onnx-diff "$model" kept.onnx --data "$data" --limit 32 --max-map-drop 10
run 0 onnx-quant "$model" --data "$data" --limit 2 --scale 1/2000 --without float-ends \
    --min-fidelity 0 -o dim.onnx
run 1 onnx-diff "$model" dim.onnx --data "$data" --limit 16 --scale 1/255 --min-fidelity 0 --max-map-drop 10
has err 'mAP50-95 falls by'
unproven 'has no mAP to go by' layers.onnx --data enough.npy --max-map-drop 10

# Recovery shows its progress and its trade, and other samples grade it than those that steered it.
sketch uneven.onnx <<'END'
input x float32[1,4,8,8]
const up float32[4,1,1,1] 30 1 0.1 0.03; const down float32[1,4,1,1] 0.03 1 10 30
const u float32[4,4,1,1] ~0.5; w = Mul(u, up); v = Mul(u, down)
a = Conv(x, w); b = Conv(a, v); t = Tanh(b); y = Conv(t, u); output y float32[1,4,8,8]
END
recovery=(uneven.onnx --random-data --without equalize --min-fidelity 0.9 -o recovered.onnx)
run 0 env ONNX_PREFLIGHT_PROGRESS=lines onnx-quant "${recovery[@]}" --limit 10 --format json
has err 'ranking layers'
holds out '.fidelity.samples == 5 and .fidelity.before_recovery < 0.7'
holds out '.recovery | length > 1 and (map(select(.chosen)) | length == 1 and .[0].fidelity > 0.9)'
holds out '.recovery | first.fidelity < last.fidelity and first.integer_share > last.integer_share'
run 0 onnx-quant "${recovery[@]}"
has out 'on integers'
has out 'chosen'

# The eight samples that are kept out happen to be easy, and rounding ties the classes of the others.
sketch ties.onnx <<'END'
input x float32[1,4]; const w float32[4,3] 1000 0 0  0 100 0  0 0 100  0 0 0
const v float32[3,2] 0 0  1.03 0.01  0.02 0.97; a = Gemm(x, w); b = Gemm(a, v); y = Softmax(b); output y float32[1,2]
END
words=()
for _ in 1 2 3 4; do words+=(Xaoo Xoao XoXo XXoo Xoao Xaoo XXoo XoXo); done
rows ties.npy "${words[@]}"
lucky=(ties.onnx --data ties.npy --without equalize -o lucky.onnx --format json)
run 1 onnx-quant "${lucky[@]}" --integer-only
holds out '.outcome == "failed" and .fidelity.value > 0.95 and .fidelity.interval[0] < 0.7'
has err 'on 24 of the samples that calibrated'
run 0 onnx-quant "${lucky[@]}"
holds out '.fidelity.before_recovery < 0.7 and (.recovery | length > 1)'

# Saved statistics know which samples they kept out, but only of the list that they came from.
run 0 onnx-quant "$model" --data "$data" --limit 32 --save-stats seen.stats
run 0 onnx-quant "$model" --data "$data" --limit 32 --stats seen.stats -o same.onnx --format json
holds out '.fidelity.held_out and .fidelity.samples == 8'
run 0 onnx-quant "$model" --data "$data" --limit 33 --stats seen.stats -o other.onnx --format json
holds out '.fidelity.held_out == false'
