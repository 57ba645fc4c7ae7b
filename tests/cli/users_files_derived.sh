#!/usr/bin/env bash
# The promises of users_files.sh, for decoders, saved tensors and reproducers.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

umask 022
home=$PWD/alice
mkdir -p "$home/set" public
model=$home/model.onnx
tee "$model" <"$FIXTURES/detector/model.onnx" >original.onnx
for name in 000 001 002 004; do
    cat "$FIXTURES/detector/images/$name.jpg" >"$home/set/secret$name.jpg"
done
data=(--data "$home/set")
sketch "$home/faulty.onnx" <<<'input x float32[1,3,8,8]; const w float32[4,3,1,1] ~1; a = Conv(x, w)
    const k float32[] 50; d = Sub(a, k); y = Sqrt(d); output y'
chmod 600 "$model" "$home/faulty.onnx"

# kept FILE COMMAND...: the command must refuse to replace the file.
kept() {
    cat "$1" >before
    run 2 "${@:2}"
    has err "$(basename "$1")"
    same "$1" before
}

# A decoder is an output like any other, and later an input.
kept "$model" onnx-prune "$model" -o body.onnx --split-decoder "$model"
kept "$home/set/secret000.jpg" onnx-prune "$model" -o body.onnx --split-decoder "$home/set/secret000.jpg"
run 2 onnx-prune "$model" -o body.onnx --split-decoder ./body.onnx
run 2 onnx-prune "$model" -o body.onnx --split-decoder body.onnx.data
absent body.onnx
run 0 onnx-prune "$model" -o "$home/body.onnx" --split-decoder "$home/decoder.onnx"
with=(--decoder "$home/decoder.onnx" "${data[@]}")
kept "$home/decoder.onnx" onnx-quant "$home/body.onnx" "${with[@]}" -o "$home/decoder.onnx"
kept "$home/decoder.onnx" onnx-diff "$home"/body.onnx{,} "${with[@]}" --report "$home/decoder.onnx"
run 0 onnx-quant "$home/body.onnx" "${with[@]}" -o public/int8.onnx --min-fidelity 0.1 --report public/quant.html
run 0 onnx-diff "$home/body.onnx" public/int8.onnx "${with[@]}" --report public/diff.html

# Saved tensors and reproducers go into folders that may hold other things.
mkdir taken
cp "$home/set/secret000.jpg" taken/0000-secret000.npz
kept taken/0000-secret000.npz onnx-run "$model" "${data[@]}" -o taken
cp original.onnx taken/model.onnx
kept taken/model.onnx onnx-reduce "$home/faulty.onnx" "${data[@]}" -o taken
echo 'My notes' >"$home/set/README.txt"
kept "$home/set/README.txt" onnx-reduce "$home/faulty.onnx" -o "$home/set"
rm "$home/set/README.txt"
run 0 onnx-run "$model" "${data[@]}" -o tensors
run 0 onnx-reduce "$home/faulty.onnx" "${data[@]}" -o public/reproducer
kept public/reproducer/model.onnx onnx-reduce public/reproducer/model.onnx -o public/reproducer

for file in public/*.* public/reproducer/* tensors/* "$home"/{body,decoder}.onnx; do
    for private in alice secret0 'data:image/'; do lacks "$file" $private; done
    [ "$(stat -c %a "$file")" = 600 ] || fail "others can read $file"
done

# A model that is cut short meanwhile is no fault to report. The list holds the tool until then.
mkfifo list
for tool in onnx-run onnx-reduce; do
    cp original.onnx shrinking.onnx
    { : >shrinking.onnx && echo "$home/set/secret000.jpg"; } >list &
    run 2 $tool shrinking.onnx --data list -o unwritten
    wait
    has err 'shrinking.onnx: changed while it was being read'
    [ -z "$(ls -A unwritten 2>/dev/null)" ] || fail "$tool wrote something"
done
cp original.onnx shrinking.onnx
run 2 onnx-reduce shrinking.onnx -o unwritten -- \
    sh -c "! grep -q Sigmoid \"\$0\" || { : >'$PWD/shrinking.onnx'; exit 3; }" {}
has err 'shrinking.onnx: changed while it was being read'
