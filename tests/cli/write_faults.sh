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
if onnx-prune folder/model.onnx -o "/dev/fd/$writer" >out 2>err; then
    fail 'writing to a closed pipe succeeded'
fi
assert_untouched

# The summary would run into the file.
to_pipe() { "$@" | cat; }
for command in 'onnx-prune -o' 'onnx-prune -o new.onnx --exclusions' 'onnx-shapes -o' \
    'onnx-lint --report' 'onnx-diff folder/model.onnx --random-data --report' \
    'onnx-quant --random-data -o' 'onnx-quant --random-data --save-stats' \
    'onnx-quant --random-data -o new.onnx --report'; do
    for output in /dev/stdout -; do
        # shellcheck disable=SC2086 # a command with its options
        run 2 to_pipe $command "$output" folder/model.onnx
        has err 'other than the standard output'
        [ ! -s out ] || fail "$command $output printed something"
    done
done
onnx-prune folder/model.onnx -o /dev/null >/dev/null
onnx-prune folder/model.onnx -o /dev/fd/3 3>&1 >out | cat >piped.onnx
run 0 onnx-prune folder/model.onnx -o direct.onnx
same piped.onnx direct.onnx
