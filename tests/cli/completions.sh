#!/usr/bin/env bash
# The values of options complete in bash and in zsh.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

script=$SOURCES/packaging/completions/onnx-preflight.bash
# shellcheck source=../../packaging/completions/onnx-preflight.bash
. "$script"

# offers CHOICES WORD...: the words are as bash splits them, and the cursor ends the last.
offers() {
    COMP_WORDS=("${@:2}")
    COMP_CWORD=$(($# - 2))
    _onnx_preflight_bash "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    [ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}

offers sarif onnx-lint --format s
offers json onnx-run --format j
offers --expect onnx-reduce --exp
offers sarif onnx-lint --format = s
offers mixed-range onnx-dot --finding mixed
offers cycle,mixed-range onnx-lint --select cycle,mixed
offers dead-nodes onnx-prune --skip dead
offers 'cpu vnni arm openvino tensorrt qnn' onnx-lint --target ''
offers 'cpu vnni arm openvino tensorrt qnn' onnx-quant --target ''
offers 'mse minmax percentile entropy' onnx-quant --method ''
offers 'uint8 uint16' onnx-quant --activations u
offers 'equalize,float-ends equalize,fit-kernels' onnx-quant --without equalize,f
offers '' onnx-quant --keep-float ''
# shellcheck disable=SC2088 # as it is typed
HOME=$(dirname "$(command -v onnx-lint)") offers --format '~/onnx-lint' --fo

command -v zsh >/dev/null || exit 0

# zsh_offers CHOICES WORD...: the builtins work only under the line editor, so these stand in.
zsh_offers() {
    # shellcheck disable=SC2016 # for zsh to expand
    run 0 zsh -fc 'compset() { :; }; compadd() { shift; echo "$*"; }; _arguments() { echo files; }
        words=("$@"); CURRENT=$#; PREFIX=$words[-1]; . $0' "$script" "${@:2}"
    [ "$(cat out)" = "$1" ] || fail "zsh completes '${*:2}' to '$(cat out)'"
}

zsh_offers 'text json sarif' onnx-lint --format s
zsh_offers 'text json sarif' onnx-lint --format=s
zsh_offers 'mse minmax percentile entropy' onnx-quant --method ''
zsh_offers files onnx-lint --report ''
