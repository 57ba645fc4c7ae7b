#!/usr/bin/env bash
# A full disk or a closed pipe leaves the input and any earlier output whole, and no other file.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
mkdir folder
cp "$model" folder/model.onnx
chmod u+w folder/model.onnx
echo earlier | tee earlier >folder/old.onnx

on_full_disk() (
    ulimit -f 8
    "$@"
)

assert_untouched() {
    same folder/model.onnx "$model"
    same folder/old.onnx earlier
    [ "$(find folder -type f | wc -l)" = 2 ] || fail "a file was left: $(ls -A folder)"
}

for tool in onnx-prune onnx-shapes; do
    for output in model old new; do
        run 2 on_full_disk "$tool" folder/model.onnx -o "folder/$output.onnx"
        has err "folder/$output.onnx"
        assert_untouched
    done
    run 2 "$tool" folder/model.onnx -o nowhere/new.onnx
    has err nowhere/new.onnx
done

to_full_device() { "$@" >/dev/full; }
for tool in onnx-lint onnx-shapes; do
    run 2 to_full_device "$tool" folder/model.onnx
    has err 'No space left'
done

# The reader of this pipe is gone before the tool starts.
exec {writer}> >(true)
wait $!
if onnx-prune folder/model.onnx -o /dev/stdout 1>&"$writer" 2>err; then
    fail 'writing to a closed pipe succeeded'
fi
assert_untouched
