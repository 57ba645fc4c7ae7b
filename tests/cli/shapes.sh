#!/usr/bin/env bash
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

run 0 onnx-shapes "$FIXTURES/detector/model.onnx"
has out "images  float32[1,3,128,128]"
has out "output0  float32[1,7,320]"
for words in "opset 17" metadata parameters multiply-adds "peak activations"; do
    has out "$words"
done
lacks out "type and shape"

sketch dynamic.onnx <<'END'
meta stride "4"
input images float32[batch,1,height,-1]
const k float32[1,1,4,4] 1
const scales float32[4] 1 1 4 4
down: small = Conv(images, k) strides=[4,4]
up: large = Resize(small, _, scales)
join: both = Concat(large, images) axis=1
sizes = Shape(small)
found = NonZero(both)
declare small float32[1,1,2,2]
output both; output found
END
run 0 onnx-shapes dynamic.onnx --nodes
has out "height must be a multiple of 4 for Concat 'join' to fit"
has out "int64[4] = batch,1,floor(height/4),floor(images_dim3/4)"
has out "count1, from NonZero 'found_node': may be 0, at most 2*batch*height*images_dim3"
has out "stale declaration: 'small' is declared float32[1,1,2,2]"
has out "known for 5 of 5 tensors: 1 static, 3 following the input sizes, 1 depending on data"

run 0 onnx-shapes dynamic.onnx --format json
holds out '.version == 1 and .inputs[0].shape == ["batch", 1, "height", "images_dim3"]'
holds out '.conditions[0] | .kind == "multiple" and .size == "height" and .number == 4 and .node == "join"'
holds out '.cost | .parameters == 20 and .multiply_adds == 640 * 640 and .complete == false'
holds out '.metadata == [{key: "stride", value: "4"}] and .data_sizes[0].may_be_zero and .check == null'
run 0 onnx-shapes dynamic.onnx --format json --op conv,Concat
holds out '[.nodes[].node] == ["down", "join"]'
run 0 onnx-shapes dynamic.onnx --format json --name 'l*e' --name joi
holds out '[.nodes[].node] == ["up", "join"]'
run 0 onnx-shapes dynamic.onnx --op Gemm
has err "no node matches"

# Fixing sizes, by input or by name, gives the same static model.
cp dynamic.onnx before.onnx
run 0 onnx-shapes dynamic.onnx --input images=2,1,8,12 -o static.onnx
run 0 onnx-shapes dynamic.onnx --dim batch=2 --dim height=8 --dim images_dim3=12 -o named.onnx
same static.onnx named.onnx
same dynamic.onnx before.onnx
run 0 onnx-shapes static.onnx --format json -o again.onnx
holds out '.outputs[0].shape == [2, 2, 8, 12] and .declarations == [] and .conditions == []'
same static.onnx again.onnx
run 0 onnx-shapes static.onnx --input images=n,1,16,16 --format json
holds out '.outputs[0].shape == ["n", 2, 16, 16] and .declarations == []'

run 2 onnx-shapes dynamic.onnx --input image=1,1,8,8
has err "no input 'image'; it has 'images'"
run 2 onnx-shapes dynamic.onnx --dim hieght=8
has err "it has 'batch', 'height', 'images_dim3'"
run 2 onnx-shapes dynamic.onnx --input images=1,8
has err "has 4 sizes, but --input gives 2"
for bad in images images=1,,8,8 images=1x1x8x8 images=-1,1,8,8 images=99999999999999999999; do
    run 2 onnx-shapes dynamic.onnx --input "$bad"
done
run 2 onnx-shapes dynamic.onnx --dim batch=1,2
run 2 onnx-shapes dynamic.onnx --data .

run 1 onnx-shapes dynamic.onnx --input images=1,1,10,8 -o conflict.onnx
has out "conflict: Concat 'join' needs the sizes 8 and 10 to be equal"
has out "'large' is float32[1,1,8,8]; axis 2 arose as"
has out "2 at Conv 'down'"
has out "'images' is float32[1,1,10,8]"
absent conflict.onnx
run 1 onnx-shapes dynamic.onnx --input images=1,1,10,8 --format json
holds out '.conflicts[0] | .certain and ([.operands[0].path[].size] == [10, 2, 8])'

sketch custom.onnx <<'END'
opset 17; opset vendor 1
input x float32[2]
magic: u = vendor.Magic(x)
y = Relu(u); z = Relu(x)
output y; output z
END
run 0 onnx-shapes custom.onnx -o custom-out.onnx
has out "known for 1 of 3 tensors"
has out "2 lost at Magic 'magic', an unknown operator of the domain 'vendor'"

run 2 onnx-shapes dynamic.onnx --check --runtime missing.so -o unchecked.onnx
absent unchecked.onnx
