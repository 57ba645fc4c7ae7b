#!/usr/bin/env bash
# Past a limit comes a refusal that names it, in little memory and processor time.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

capped() (
    ulimit -t 20
    # AddressSanitizer reserves terabytes at start-up, so its builds keep only the cap on time.
    if (ulimit -d 400000 && onnx-lint --version) >/dev/null 2>&1; then ulimit -d 400000; fi
    "$@"
)

# refused FILE LIMIT
refused() {
    run 2 capped onnx-lint "$1"
    has err "$2"
    run 2 capped onnx-prune "$1" -o out.onnx
    has err "$2"
    absent out.onnx
}

printf '\x08\x08' >huge.onnx
truncate -s 2G huge.onnx
refused huge.onnx 'limit of 2 GiB'

# A graph of 10,000,002 bytes, in which every two are an empty node.
{
    printf '\x08\x08\x3a\x82\xad\xe2\x04'
    head -c 10000002 < <(echo; yes x | tr x '\0')
} >many.onnx
refused many.onnx 'limit of 5000000 nodes'

body='output x'
for _ in {1..33}; do body="y = If(x) then_branch={ $body }; output y"; done
sketch deep.onnx <<<"input x bool[]; $body"
refused deep.onnx 'limit of 32 deep'

sketch ranked.onnx <<<"input x float32[$(printf '1,%.0s' {1..65})]; output x"
refused ranked.onnx 'limit of 64'

# A chain far longer than any stack could follow by recursion.
awk 'BEGIN {
    print "input x0 float32[n,4]"
    for (i = 0; i < 20000; i++) printf "x%d = %s(x%d)\n", i + 1, i % 2 ? "Sin" : "Cos", i
    print "output x20000 float32[n,4]"
}' | sketch chain.onnx
ulimit -s 512
run 0 onnx-lint chain.onnx
run 0 onnx-shapes chain.onnx
has out 'float32[n,4]'
run 0 onnx-prune chain.onnx -o out.onnx
