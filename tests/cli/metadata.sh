#!/bin/bash
# After each edit, the metadata describes the model that was written.
# shellcheck source=tests/cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

says() {
    run 0 onnx-shapes "$1" --format json
    holds out ".metadata | from_entries | $2"
}

sketch model.onnx <<'END'
meta task "detect"; meta imgsz "[4, 6]"; meta batch "1"; meta end2end "True"
meta args "{'batch': 1, 'dynamic': False, 'opset': 17, 'nms': True}"
opset 17; input x float32[1,3,4,6]; const w float32[2,3,1,1] ~1
c = Conv(x, w); y = Sigmoid(c); output y
END
run 0 onnx-prune model.onnx -o out.onnx
says out.onnx '.task == "detect" and .imgsz == "[4, 6]" and .end2end == "True"'
run 0 onnx-prune model.onnx -o out.onnx --input x=1,3,6,4
says out.onnx '.task == "detect" and .imgsz == "[6, 4]"'
run 0 onnx-prune model.onnx -o out.onnx --batch 3 --opset 13 --no-verify
says out.onnx '.batch == "3" and (.args | test("batch.: 3, .*opset.: 13, .nms.: True"))'
lacks err Ultralytics
run 0 onnx-prune model.onnx -o out.onnx --batch dynamic --no-verify
has err 'imgsz=[4, 6] and rect=False'
run 0 onnx-quant model.onnx -o out.onnx --input x=n,3,4,6 --random-data
has err 'imgsz=[4, 6] and rect=False'
run 0 onnx-prune model.onnx -o out.onnx --pixel-input --no-verify
says out.onnx '.task == "detect" and .imgsz == "[4, 6]"'

# Quantizing alone changes no entry, though it may raise the opset.
run 0 onnx-prune model.onnx -o old.onnx --opset 12 --no-verify
run 0 onnx-quant old.onnx -o out.onnx --random-data
says out.onnx '.args | test("opset.: 12,")'

run 0 onnx-prune model.onnx -o cut.onnx --to c
run 0 onnx-prune model.onnx -o body.onnx --split-decoder decode.onnx --no-verify
for part in cut.onnx body.onnx; do
    says "$part" '.task == "detect-part" and .end2end == "False" and (.args | test("nms.: False"))'
done
says decode.onnx '.task == "detect-part" and .end2end == "True" and .imgsz == null'

# The anchors are made for 4x6. At 6x4 they are equally many, but in other places.
sketch static.onnx <<'END'
input x float32[1,3,4,6]; const flat int64[3] 1 3 -1; const anchors float32[24] ~1
r = Reshape(x, flat); y = Add(r, anchors); output y
END
for size in 8,8 6,4; do
    run 2 onnx-prune static.onnx -o none.onnx --input "x=1,3,$size"
    has err 'export it again at that size'
    run 2 onnx-quant static.onnx -o none.onnx --input "x=1,3,$size" --random-data
    has err 'export it again at that size'
done
run 1 onnx-shapes static.onnx -o none.onnx --input x=1,3,8,8
has err 'export it again at that size'
run 2 onnx-shapes static.onnx -o none.onnx --input x=1,3,6,4
has err 'export it again at that size'
absent none.onnx
