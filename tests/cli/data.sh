#!/usr/bin/env bash
# The tools that run a model read samples alike.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

cp "$FIXTURES/detector/model.onnx" model.onnx
images=("$FIXTURES"/detector/images/*)
mkdir -p clean 'messy/写真/deep' empty
for i in 0 1 2 3 4 5; do
    cp "${images[i]}" "clean/$i.jpg"
    cp "${images[i]}" "messy/写真/deep/$i.JPEG"
    printf 'messy\\写真\\deep\\%s.JPEG\r\n' "$i"
done >windows.txt
head -c 900 clean/0.jpg >messy/cut.jpg
echo notes >messy/README

# A messy set, and a list from Windows, give the very bytes that a clean set gives.
run 0 onnx-quant model.onnx --data clean -o clean.onnx --min-fidelity 0
lacks err skipped
for source in messy windows.txt; do
    run 0 onnx-quant model.onnx --data "$source" -o other.onnx --min-fidelity 0
    same clean.onnx other.onnx
done

for tool in 'onnx-quant model.onnx -o out.onnx --min-fidelity 0' 'onnx-diff model.onnx clean.onnx' \
    'onnx-prune model.onnx -o out.onnx --verify'; do
    read -ra words <<<"$tool"
    run 0 "${words[@]}" --data messy
    has err "--resize letterbox"
    has err "skipped messy/cut.jpg: the"
    has err "skipped 1 file in all"
    rm -f out.onnx

    run 2 "${words[@]}" --data empty
    has err "empty: no usable sample"
    has err "looked for JPEG"
    run 2 "${words[@]}" --data clean --size 64
    has err "--size 64x64 does not fit input 'images', which is float32[1,3,128,128]"
    run 2 "${words[@]}" --data clean --mean 1,2
    has err "--mean: '1,2' is not one number"
    absent out.onnx
done

# The preprocessing is recorded in the quantized model, and onnx-diff takes it from there.
run 0 onnx-quant model.onnx --data clean -o bgr.onnx --channels bgr --resize stretch --min-fidelity 0
run 0 onnx-diff model.onnx bgr.onnx --data clean --format json
holds out '.data.preprocessing | test("--resize stretch --channels bgr")'
has err "(from the metadata)"

mkdir labels
mv clean images
echo '0 64 64 10 10' >labels/3.txt
run 0 onnx-diff model.onnx model.onnx --data <(ls images/*)
has out "on 6 samples"
has err "no mAP, since the labels cannot be used: ./labels/3.txt: line 1: 64 is not a fraction"
lacks out labelled
