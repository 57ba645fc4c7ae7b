#!/usr/bin/env bash
# What is not a model is named for what it is, by every tool, with exit 2 and no output.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

# refused FILE CAUSE
refused() {
    local command
    for command in "onnx-lint" "onnx-shapes -o out.onnx" "onnx-prune -o out.onnx" "onnx-dot" \
        "onnx-quant -o out.onnx --data images" "onnx-diff good.onnx --data images" \
        "onnx-run --data images" "onnx-reduce -o reproducer"; do
        # shellcheck disable=SC2086 # a command with its options
        run 2 $command "$1"
        has err "$1"
        has err "$2"
        absent out.onnx
    done
}

# mistaken CAUSE BYTES
mistaken() {
    printf '%b' "$2" >mistake.onnx
    refused mistake.onnx "$1"
}

ln -s "$model" good.onnx
ln -s "$images" images

refused missing.onnx 'No such file'
mkdir folder.onnx
refused folder.onnx 'is a folder'
mkfifo pipe.onnx
refused pipe.onnx 'is a pipe'
head -c 30000 "$model" >cut.onnx
refused cut.onnx 'cut off'
sed 's/$/\r/' "$model" >converted.onnx
refused converted.onnx 'copy it as binary'
tar -cf models.tar cut.onnx
refused models.tar 'tar archive'
gzip -c "$model" >model.gz
refused model.gz 'gzip archive'

mistaken 'is empty' ''
mistaken 'Git LFS pointer' 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n'
mistaken 'HTML page' '\n\n<!DOCTYPE html>\n<html><body>Sign in</body></html>\n'
mistaken 'text file' 'Entry not found'
mistaken 'PyTorch checkpoint' 'PK\x03\x04\x00\x00\x08\x08best/data.pkl\x80\x02'
mistaken 'PyTorch checkpoint' '\x80\x02\x8a\x0a\x6c\xfc\x9c\x46'
for protocol in 2 3 4 5; do mistaken 'Python pickle' "\\x80\\x0$protocol}q\\x00X\\x01\\x00"; done
mistaken 'OpenVINO model' '<?xml version="1.0"?>\n<net name="main" version="11">\n'
mistaken 'text format' '{\n  "ir_version": "8",\n  "graph": {}\n}\n'
mistaken 'text format' 'ir_version: 8\ngraph {\n}\n'
mistaken 'zip archive' 'PK\x03\x04\x14\x00\x00\x00model.onnx'
mistaken 'TFLite' '\x1c\x00\x00\x00TFL3\x14\x00'
mistaken 'ORT format' '\x14\x00\x00\x00ORTM\x00\x00'
mistaken 'TensorRT engine' 'ftrt\x00\x00\x00\x00'
mistaken 'not an ONNX model' '\x07\x01\x02\x03\xfe\xfd'

# without_weights SIDE_FILE CAUSE: the model's output is two floats in that file, of six letters.
without_weights() {
    local command
    printf '%b' '\x08\x08:3\x12\x01g*\x1d\x08\x02\x10\x01B\x01wj\x12\n\x08location\x12\x06' "$1" \
        'p\x01b\x0f\n\x01w\x12\n\n\x08\x08\x01\x12\x04\n\x02\x08\x02B\x04\n\x00\x10\x11' >split.onnx
    run 1 onnx-lint split.onnx
    has out "$1"
    has out "$2"
    for command in "onnx-shapes -o out.onnx" "onnx-prune -o out.onnx" \
        "onnx-quant -o out.onnx --random-data" "onnx-diff good.onnx --data images"; do
        # shellcheck disable=SC2086 # a command with its options
        run 2 $command split.onnx
        has err "$1"
        has err "$2"
        lacks err 'split.onnx: split.onnx'
        absent out.onnx
    done
}

without_weights w.data 'No such file'
printf abc >w.data
without_weights w.data 'has only 3'
without_weights ../w.d "outside the model's folder"

# A page is passed on, so it leaves out the folder.
without_weights /bob/w "outside the model's folder"
run 1 onnx-lint split.onnx --report split.html
has split.html '.../w'
lacks split.html bob
