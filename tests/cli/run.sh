#!/usr/bin/env bash
# onnx-run shows outputs, saves tensors, and names the node where each kind of fault begins.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
images=$FIXTURES/detector/images

run 0 onnx-run "$model" --data "$images" --limit 2
has out 'ran 2 of 2 samples'
has out 'No fault'
run 0 onnx-run "$model" --data "$images" --limit 2 --format json --profile -o saved
holds out '.fault == null and .samples == 2 and .compared == 2 and (.saved | length) == 2'
holds out '.outputs[0] | .type == "float32" and .min < .max and .nans == 0'
holds out '.profile | .total_ms > 0 and .integer_ms < .float_ms and (.nodes | length) > 5'

sketch kinds.onnx <<'END'
input c bool[4,4]; input x float32[4,4]; const s float32[] 0.1; const w uint8[4,4] 3
a = Where(c, x, s); q = QuantizeLinear(a, s); y = MatMulInteger(q, w); output y
END
run 0 onnx-run kinds.onnx --random-data --profile --format json
holds out '(.profile.operators | map({(.operator): .kind}) | add) ==
    {Where: "float", QuantizeLinear: "conversion", MatMulInteger: "integer"}'

run 2 onnx-run "$model" --data "$images" --tensor outptu0
has err "did you mean 'output0'"

# located KIND NODE SKETCH [OPTION]...
located() {
    sketch m.onnx <<<"$3"
    run 1 onnx-run m.onnx --random-data --format json "${@:4}"
    holds out ".fault | .kind == \"$1\" and .node == \"$2\""
}

start='input x float32[2,8]; a = Neg(x)'
located non-finite r_node "$start; r = Sqrt(a); y = Mul(r, r); output y" -o fault
holds out '.fault.inputs | length == 1 and .[0].name == "a" and .[0].min < 0 and .[0].nans == 0'
holds out '.commands[0] == "onnx-dot m.onnx --around r_node -o fault.svg"'
holds out '.commands[1] | startswith("onnx-reduce m.onnx")'
has fault/0000-*.npz a.npy
run 1 onnx-run m.onnx --random-data
has out "It begins at Sqrt 'r_node'"

# What was saved is data for another model.
run 1 onnx-run m.onnx --random-data --tensor x -o inputs
run 1 onnx-run m.onnx --data inputs --format json
holds out '.fault.sample | endswith(".npz")'
run 2 onnx-run m.onnx --data inputs -o m.onnx
has err 'is not a folder'

mask="$start; const zero float32[] 0; low = Log(zero); m = Add(a, low); k = Max(m, a)"
sketch mask.onnx <<<"$mask; output k"
run 0 onnx-run mask.onnx --random-data
located non-finite r_node "$mask; r = Sqrt(k); y = Add(r, k); output y"
located non-finite e_node \
    "$start; const big float32[] 1000; b = Mul(a, big); e = Exp(b); y = Sub(e, e); output y"

located non-finite l_node "$start; l = Log(a); y = SequenceConstruct(l); output y sequence<float32>"
located non-finite call/r_node "function local.Root { input v; r = Sqrt(v); output r }; opset local 1
    $start; call: y = local.Root(a); output y"

located run y_node 'input x float32[n,8]; const s int64[2] 7 3; y = Reshape(x, s); output y'
holds out '.fault.message | contains("cannot be reshaped") and (test("/|::") | not)'
located run g_node "$start; const table float32[3] 1; const big float32[] 1000; b = Mul(a, big)
    i = Cast(b) to=int64; g = Gather(table, i); y = Relu(g); output y"
located load u_node "$start; u = Det(a); y = Relu(u); opset 10; output y"

# The count falls by 1 from 2.5, so the root is first of a negative number in iteration 2.
located non-finite r_node "input x float32[2]; const n int64[] 5; const yes bool[] 1
    const first float32[] 2.5; const one float32[] 1
    last, all = Loop(n, yes, first) body={ input i int64[]; input c bool[]; input v float32[]
        w = Sub(v, one); r = Sqrt(w); d = Identity(c); output d bool[]; output w float32[]
        output r float32[] }
    s = ReduceSum(all); y = Add(x, s); output y"
holds out '.fault.inside == [{node: "last_node", operator: "Loop", iteration: 2}]'
holds out '.fault.inputs[0].min == -0.5'

located crash y_node "$start; const yes bool[] 1
    y = Loop(_, yes, a) body={ input i int64[]; input c bool[]; input v float32[2,8]
        w = Neg(v); d = Identity(c); output d bool[]; output w float32[2,8] }
    output y" --timeout 2
holds out '.fault.timed_out'

# Two runs of a random node differ, with the optimizer or without.
sketch noisy.onnx <<<"$start; r = RandomNormalLike(a); y = Add(a, r); output y"
run 0 onnx-run noisy.onnx --random-data

# Up to 1.24 at least, the optimizer folds this Pad into the pool, which then ignores its zeros.
sketch folded.onnx <<<'input x float32[1,1,4,4]; a = Abs(x); n = Neg(a)
    const p int64[8] 0 0 1 1 0 0 1 1; b = Pad(n, p); m = MaxPool(b) kernel_shape=[3,3]; y = Exp(m)
    output y'
onnx-run folded.onnx --random-data --format json >out 2>err || true
holds out 'if .outputs[0].max == 1 then .fault == null
    else .fault.kind == "optimizer" and .fault.node == "m_node" end'

# New files are no more readable than the model.
umask 022
install -m 600 "$model" private.onnx
run 0 onnx-run private.onnx --data "$images" --limit 1 -o private
[ -z "$(find private -perm /077)" ] || fail 'the tensors of a private model are public'

# On x86 a remainder by zero kills the runtime, unless its release checks for that.
if [ "$(uname -m)" = x86_64 ]; then
    sketch m.onnx <<<"$start; i = Cast(a) to=int32; z = Sub(i, i); m = Mod(i, z); y = Neg(m); output y"
    run 1 onnx-run m.onnx --random-data --format json
    holds out '.fault | (.kind == "crash" or .kind == "run") and .node == "m_node"'
fi
