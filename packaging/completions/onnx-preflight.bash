# Completion for the onnx-preflight tools. It reads their --help, so it is never out of date.
_onnx_preflight() {
    local tool=$1 word=$2 previous=$3 words=
    case $previous in
    --explain | --select | --ignore | --finding)
        words=$(onnx-lint --list-rules 2>/dev/null | sed -n 's/^ *\([a-z][a-z-]*\)  .*/\1/p')
        ;;
    --*)
        words=$("$tool" --help 2>/dev/null |
            sed -n "s/^  [- ][[:alpha:] ][, ] $previous \([a-z0-9|-]*|[a-z0-9|-]*\).*/\1/p" |
            tr '|' ' ')
        ;;
    esac
    if [[ -z $words && $word == -* ]]; then
        words=$("$tool" --help 2>/dev/null |
            sed -n 's/^  [- ][[:alpha:] ][, ] \(--[a-z0-9-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _onnx_preflight onnx-diff onnx-dot onnx-lint onnx-prune onnx-quant onnx-shapes
