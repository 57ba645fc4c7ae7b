#!/usr/bin/env bash
# --help, the man pages and the completions name the same options, and all tools parse alike.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

options_in() { grep -oE -- '--[a-z][a-z0-9-]+' | sort -u; }
page() { sed -e 's/\\-/-/g' -e 's/\\f[BIRP]//g' -e 's/Fl -/--/g' "$SOURCES/man/$1"; }

# shellcheck source=../../packaging/completions/onnx-preflight.bash
. "$SOURCES/packaging/completions/onnx-preflight.bash"

for tool in onnx-{lint,shapes,prune,quant,diff,run,reduce,dot}; do
    run 0 "$tool" --help
    [ "$(wc -L <out)" -le 100 ] || fail "$tool --help has a very long line"
    sed '/^$/q' out | grep -vE '^(Usage|   or): |^$' | head -n -1 | awk 'length < 60' >ragged
    [ ! -s ragged ] || fail "$tool --help breaks its summary after '$(cat ragged)'"
    grep -oE '^  (-[[:alpha:]], |    )--[a-z0-9-]+' out | options_in >"$tool.options"

    page "$tool.1" | options_in >documented
    comm -23 "$tool.options" documented >missing
    [ ! -s missing ] || fail "man/$tool.1 lacks $(cat missing)"

    _onnx_preflight_bash "$tool" -- "$tool"
    printf '%s\n' "${COMPREPLY[@]}" | sort >completed
    same completed "$tool.options"

    run 2 "$tool"
    has err "$tool --help"
    run 2 "$tool" --hel
    has err "did you mean '--help'"
done

# A page may speak of another tool's options, but describes only its own.
for tool in onnx-{lint,shapes,prune,quant,diff,run,reduce,dot}; do
    page "$tool.1" | awk '/^\.It / || after_tag; { after_tag = /^\.T[PQ]/ }' | options_in >described
    comm -13 "$tool.options" described >invented
    [ ! -s invented ] || fail "man/$tool.1 describes $(cat invented), which --help lacks"
done
