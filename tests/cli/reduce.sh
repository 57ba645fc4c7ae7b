#!/usr/bin/env bash
# onnx-reduce keeps the fault, and little else; above all nothing private that it does not name.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

model=$FIXTURES/detector/model.onnx
mkdir temporary
export TMPDIR=$PWD/temporary

# reduced OPERATORS SKETCH [OPTION]...
reduced() {
    sketch m.onnx <<<"$2"
    run 0 onnx-reduce m.onnx -o small --format json "${@:3}"
    holds out ".finished and ([.nodes[].operator] | join(\" \")) == \"$1\""
}

still_fails() {
    run 1 onnx-run small/model.onnx --data small/inputs.npz --format json
    holds out ".fault.kind == \"$1\""
}

start='meta owner "secret"; input secret float32[secret_size,16,12,12]
    const secret_weight float32[16,16,3,3] ~0.3; a = Conv(secret, secret_weight) pads=[1,1,1,1]'

reduced Sqrt "$start; secret_node: r = Sqrt(a); y = Mul(r, r); output y"
holds out '.private == [] and (.keeps_names | not) and .nodes[0].was == "secret_node"'
for file in small/*; do
    lacks "$file" secret
    [ "$(wc -c <"$file")" -lt 1000 ] || fail "$file is large"
done
has small/README.txt 'on ONNX Runtime 1.'
has small/README.txt 'np.load("inputs.npz")'
still_fails non-finite
cp -R small first
# A doc string, which is field 6 of a model.
printf '\062\006secret' >>m.onnx
run 0 onnx-reduce m.onnx -o small
has out 'Nothing of yours is left'
same first/model.onnx small/model.onnx
same first/inputs.npz small/inputs.npz

# An infinity is not yet the NaN that was seen, and a mask is not the fault.
reduced 'Exp Sub' "$start; const big float32[] 1000; b = Mul(a, big); e = Exp(b); s = Sub(e, e)
    y = Relu(s); z = Add(y, s); output z"
reduced Sqrt "$start; const zero float32[] 0; low = Log(zero); m = Add(a, low); k = Max(m, a)
    r = Sqrt(k); output r"

reduced Gather "$start; const table float32[300] ~1; const big float32[] 1000; b = Mul(a, big)
    i = Cast(b) to=int64; g = Gather(table, i); y = Relu(g); output y"
still_fails run
lacks small/README.txt /onnxruntime
reduced Det "$start; u = Det(a); y = Relu(u); opset 10; output y"
still_fails load

# Only iteration 2 takes the root of a negative number.
reduced Sqrt "input x float32[2]; const n int64[] 5; const yes bool[] 1
    const first float32[] 2.5; const one float32[] 1
    last, all = Loop(n, yes, first) body={ input i int64[]; input c bool[]; input v float32[]
        w = Sub(v, one); d = Identity(c)
        r = If(c) then_branch={ h = Abs(one); u = Mul(w, h); t = Sqrt(u)
            output t float32[] } else_branch={ e = Neg(w); output e float32[] }
        output d bool[]; output w float32[]; output r float32[] }
    s = ReduceSum(all); y = Add(x, s); output y"
still_fails non-finite

# A converter that refuses a model with both of two operators, however far apart.
cat >convert <<'END'
#!/bin/sh
echo "reading $1"
grep -qa Softsign "${1#--model=}" && grep -qa Tanh "${1#--model=}" || exit 0
echo "Error: cannot convert $1" >&2
echo "took $$ ms" >&2
exit "${STATUS:-3}"
END
chmod +x convert
chain='input v0 float32[1,64]'
for i in $(seq 400); do
    case $i in 90) op=Softsign ;; 310) op=Tanh ;; *) op=Neg ;; esac
    chain+="; v$i = $op(v$((i - 1)))"
done
reduced 'Softsign Tanh' "$chain; output v400" -- ./convert --model={} --token hunter2
holds out '.fault.kind == "command" and .trials < 45'
has small/README.txt "convert '--model=model.onnx' --token ..."
lacks small/README.txt hunter2
lacks small/README.txt temporary
run 2 env STATUS=0 onnx-reduce m.onnx -o none -- ./convert {}
has err 'does not fail'
STATUS=0 reduced 'Softsign Tanh' "$chain; output v400" --expect 'cannot convert' -- ./convert {}

# This one needs the If, and one node of the branch that is not taken.
# shellcheck disable=SC2016 # for the inner shell to expand
reduced 'If Tanh' 'input x float32[8]; const c bool[] 1; n = Neg(x)
    y = If(c) then_branch={ k = Constant() value=float32[8] 3; t = Add(n, k); output t float32[8]
    } else_branch={ a = Abs(n); h = Tanh(a); e = Exp(h); output e float32[8] }
    z = Relu(y); output z' -- sh -c '! { grep -qa then_branch "$0" && grep -qa Tanh "$0"; }' {}
holds out '.private == []'
run 0 onnx-run small/model.onnx --random-data

# This one needs the very numbers of a weight, here the bytes "ABCD", so the summary names it.
# shellcheck disable=SC2016 # for the inner shell to expand
reduced Add 'input x uint8[4]; const w uint8[4] 65 66 67 68; y = Add(x, w); z = Identity(y); output z' \
    -- sh -c '! grep -qa ABCD "$0"' {}
holds out '.private == [{kind: "weight", name: "w0", elements: 4}]'

# The attributes of an operator of the user's own may be anything.
reduced Secret 'input x float32[2]; a = Neg(x); y = com.acme.Secret(a) customer="Bob" table=[3,1,4]
    output y float32[2]'
holds out '[.private[].name] == ["n0.customer", "n0.table"]'

# A sparse weight is kept as it came, but for the notes on its parts. Here it is y = Identity(w).
printf '\010\010B\002\020\021:\123\012\020\012\001w\022\001y"\010Identity\022\001gb\003\012\001y' >m.onnx
printf 'z\067\012\031\010\001\020\001B\001wJ\004ABCDb\012secret doc' >>m.onnx
printf '\022\030\010\001\020\007B\010secret_iJ\010\0\0\0\0\0\0\0\0\030\002' >>m.onnx
# shellcheck disable=SC2016 # for the inner shell to expand
run 0 onnx-reduce m.onnx -o small -- sh -c '! grep -qa ABCD "$0"' {}
lacks small/model.onnx secret

# The text that is expected may be followed by a long log.
# shellcheck disable=SC2016 # for the inner shell to expand
reduced Tanh 'input x float32[2]; a = Neg(x); y = Tanh(a); output y' --expect 'no Tanh' \
    -- sh -c '! grep -qa Tanh "$0" || echo "no Tanh here"; seq 20000' {}
holds out '.fault.message | endswith("no Tanh here")'

run 2 onnx-reduce "$model" --data "$FIXTURES/detector/images" --limit 2 -o none
has err 'runs without a fault on 2 samples'
run 2 onnx-reduce "$model" -o none -- false {}
has err 'even on a healthy model'
run 2 onnx-reduce "$model" -o none -- ./missing {}
has err "cannot run './missing'"
run 2 onnx-reduce "$model" m.onnx -o none
has err "unexpected argument 'm.onnx'"
absent none

# A model of the user's that happens to have the result's name stays.
mkdir theirs
cp "$model" theirs/model.onnx
run 2 onnx-reduce m.onnx -o theirs
has err 'not from an earlier run'
echo 'My notes' >theirs/README.txt
run 2 onnx-reduce m.onnx -o theirs
same "$model" theirs/model.onnx
run 2 onnx-reduce first/model.onnx --data first/inputs.npz -o first
has err 'is an input'

# The command interrupts the tool at its eighth call, and then would hang.
cat >interrupt <<'END'
#!/bin/sh
echo >>calls
[ "$(wc -l <calls)" -lt 8 ] || { kill -TERM "$PPID"; sleep 600; }
exec ./convert "$1"
END
chmod +x interrupt
sketch m.onnx <<<"$chain; output v400"
run 143 onnx-reduce m.onnx -o stopped --format json -- ./interrupt {}
holds out '(.finished | not) and (.nodes | length) < 400 and .private != []'
run 3 ./convert stopped/model.onnx
has stopped/README.txt 'did not finish'

# shellcheck disable=SC2016 # for the inner shell to expand
reduced Tanh 'input x float32[2]; a = Neg(x); y = Tanh(a); output y' --timeout 1 \
    -- sh -c '! grep -qa Tanh "$0" || sleep 600' {}
holds out '.fault.message == "the command did not finish in 1 s"'

[ -z "$(ls -A temporary)" ] || fail "temporary files are left: $(ls temporary)"
