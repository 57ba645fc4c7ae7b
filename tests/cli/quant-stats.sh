#!/usr/bin/env bash
# Saved statistics, and shards that merge to the bytes of one run.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

cp "$FIXTURES/detector/model.onnx" model.onnx
ln -s "$FIXTURES/detector/images" images
data=(--data images --limit 40)

run 0 onnx-quant model.onnx "${data[@]}" --save-stats whole.stats -o whole.onnx
run 0 env PARALLEL_HOME="$PWD" parallel --halt now,fail=1 \
    onnx-quant model.onnx "${data[@]}" --threads 1 --shard '{}/4' --save-stats '{}.stats' ::: 1 2 3 4
has out 'shard 3/4'
shards=(--stats 3.stats --stats 1.stats --stats 4.stats --stats 2.stats)
run 0 onnx-quant model.onnx "${shards[@]}" "${data[@]}" --save-stats merged.stats -o merged.onnx
has out 'from 30 samples'
same whole.stats merged.stats
same whole.onnx merged.onnx

# One file serves every target and method, and needs no runtime.
for options in '' '--target tensorrt --method entropy' '--target qnn --activations uint16'; do
    read -ra choices <<<"$options"
    run 0 onnx-quant model.onnx "${data[@]}" "${choices[@]}" -o direct.onnx
    run 0 env ONNX_PREFLIGHT_RUNTIME=missing.so onnx-quant model.onnx --stats whole.stats "${choices[@]}" -o again.onnx
    same direct.onnx again.onnx
done

# More shards than samples leave some empty.
for shard in 1 2 3; do
    run 0 onnx-quant model.onnx --data images --limit 2 --shard "$shard/3" --save-stats "few$shard.stats"
done
run 0 onnx-quant model.onnx --stats few3.stats --stats few2.stats --stats few1.stats -o few.onnx
has out 'from 2 samples'

refused() {
    local words=$1
    shift
    run 2 onnx-quant "$@" -o refused.onnx
    has err "$words"
    absent refused.onnx
}
head -c 5000 whole.stats >cut.stats
run 0 onnx-quant model.onnx --data images --limit 8 --shard 2/4 --save-stats other.stats
run 0 onnx-quant model.onnx "${data[@]}" --channels bgr --shard 2/4 --save-stats bgr.stats
refused 'shard 2/4 of the statistics is missing' model.onnx "${shards[@]:0:6}"
refused 'shard 1/4 is given twice' model.onnx "${shards[@]}" --stats 1.stats
refused 'other samples' model.onnx --stats 1.stats --stats other.stats
refused 'its preprocessing is' model.onnx --stats 1.stats --stats bgr.stats
refused 'another preprocessing' model.onnx --stats whole.stats "${data[@]}" --channels bgr
refused 'another model' "$FIXTURES/statistics/model.onnx" --stats whole.stats
refused 'cut.stats: the file is damaged' model.onnx --stats cut.stats
refused 'not a file of statistics' model.onnx --stats whole.onnx
refused 'without -o' model.onnx "${data[@]}" --shard 1/4 --save-stats 1.stats
refused 'count from 1' model.onnx "${data[@]}" --shard 0/4
