#!/usr/bin/env bash
# By default, no tool loses a file of the user's or gives one away.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

umask 022
home=$PWD/alice
mkdir -p "$home/set"
model=$home/model.onnx
tee "$model" <"$FIXTURES/detector/model.onnx" >other.onnx
for name in 000 001 002 004; do
    cat "$FIXTURES/detector/images/$name.jpg" >"$home/set/secret$name.jpg"
done
cat "$FIXTURES/detector/images/000.jpg" >photo.jpg
echo 'val: images' >data.yaml
echo '{"images": [], "annotations": []}' >instances.json
data=(--data "$home/set")

# kept FILE COMMAND...: the command, with FILE as its last word, must refuse to replace it.
kept() {
    local file=$1
    shift
    cat "$file" >before
    run 2 "$@" "$file"
    has err "$file"
    same "$file" before
}

for file in other.onnx photo.jpg data.yaml instances.json; do
    kept $file onnx-lint "$model" --report
    kept $file onnx-diff "$model" "$model" "${data[@]}" --report
    kept $file onnx-quant "$model" "${data[@]}" -o new.onnx --report
    kept $file onnx-quant "$model" "${data[@]}" --save-stats
    kept $file onnx-prune "$model" -o new.onnx --exclusions
done
for file in photo.jpg data.yaml instances.json; do
    kept $file onnx-prune "$model" -o
    kept $file onnx-shapes "$model" -o
    kept $file onnx-quant "$model" "${data[@]}" -o
done
echo "$home/set/secret000.jpg" >list.txt
ln list.txt list.html
kept list.html onnx-diff "$model" "$model" --data list.txt --report
has err 'is an input'
cp other.onnx misnamed.svg
kept misnamed.svg onnx-dot "$model" -o
cat "$FIXTURES/detector/images/003.png" >misnamed.html
kept misnamed.html onnx-lint "$model" --report
run 2 onnx-prune "$model" -o new.onnx --exclusions new.onnx.data
has err 'kept for the weights of new.onnx'
absent new.onnx

# Each tool replaces what it wrote itself, whatever the name.
for _ in 1 2; do
    run 1 onnx-lint "$model" --report page
    run 0 onnx-prune "$model" -o pruned --exclusions names
    run 0 onnx-quant "$model" "${data[@]}" --save-stats numbers
done

# Boxes within their tolerance score 1, but rounded numbers never do.
run 1 onnx-quant other.onnx "${data[@]}" -o ./other.onnx --metric tensor --min-fidelity 1 --format json
holds out '.output == null'
has err 'never replaces its source'
same other.onnx "$model"
kept ./other.onnx onnx-quant other.onnx --random-data -o

# Pages and diagrams are passed on.
chmod 600 "$model"
mkdir public
run 2 onnx-lint "$model" "$home/missing.onnx" "$home/set" --report public/lint.html
run 0 onnx-quant "$model" "${data[@]}" -o "$home/int8.onnx" --min-fidelity 0.1 \
    --report public/quant.html --save-stats public/numbers
run 0 onnx-diff "$model" "$home/int8.onnx" "${data[@]}" --report public/diff.html --images --no-images
run 0 onnx-dot "$model" --finding mixed-range -o public/finding.svg
run 0 onnx-dot "$model" --diff "$home/int8.onnx" -o public/difference.dot
for file in public/* "$home/int8.onnx"; do
    for private in alice secret0 'data:image/'; do lacks "$file" $private; done
    [ "$(stat -c %a "$file")" = 600 ] || fail "others can read $file"
done
has public/diff.html '<polygon'
has public/diff.html '--images'
run 0 onnx-diff "$model" "$home/int8.onnx" "${data[@]}" --report public/diff.html --images
has public/diff.html 'data:image/'
has public/diff.html secret0
lacks public/diff.html alice

# The pipe holds the tool, however far it has come, until the model has been cut short.
mkfifo pipe
onnx-prune other.onnx -o pipe >out 2>err &
tool=$!
until grep -qs other.onnx "/proc/$tool/maps" || ! kill -0 $tool; do sleep 0.01; done
: >other.onnx
cat <>pipe >/dev/null &
status=0
wait $tool || status=$?
kill $!
[ $status = 2 ] || fail "a model that shrank gave the status $status"
has err 'other.onnx: changed while it was being read'
