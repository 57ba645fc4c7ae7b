#compdef onnx-diff onnx-dot onnx-lint onnx-prune onnx-quant onnx-reduce onnx-run onnx-shapes
# Completion for bash and zsh. It asks the tools, so it is never out of date.

# usage: TOOL. Prints each option of its --help on one line, without the short form.
_onnx_preflight_options() {
    "$1" --help 2>/dev/null | awk '
        /^  (-[[:alpha:]],|   ) --/ { printf "\n%s", substr($0, 7); next }
        /^        / { printf " %s", $0 }
        END { print "" }' | tr -s ' '
}

# usage: TOOL OPTION. Prints the words that the option takes, if there is a list of them.
_onnx_preflight_values() {
    case $2 in
    --explain | --select | --ignore | --finding)
        "${1%onnx-*}onnx-lint" --list-rules 2>/dev/null | cut -d ' ' -f 1
        ;;
    --only | --skip)
        "$1" --list-passes 2>/dev/null | cut -d ' ' -f 1
        ;;
    --target | --method | --metric | --activations | --without)
        # Their descriptions say "a, b or c".
        _onnx_preflight_options "$1" | grep -e "^$2 " | sed 's/ ([^)]*)//g' |
            grep -oE '([a-z0-9-]+, )+[a-z0-9-]+ or [a-z0-9-]+' | sed 's/ or /,/; s/ //g' | tr , '\n'
        ;;
    --*)
        _onnx_preflight_options "$1" | awk -v name="$2" '$1 == name && $2 ~ /\|/ { print $2 }' |
            tr '|' '\n'
        ;;
    esac
}

_onnx_preflight_bash() {
    local tool=${1/#\~/$HOME} word=$2 option=$3 choices
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    choices=$(_onnx_preflight_values "$tool" "$option")
    if [[ -n $choices ]]; then
        compopt +o default 2>/dev/null || true
    elif [[ $word == -* ]]; then
        choices=$(_onnx_preflight_options "$tool" | cut -d ' ' -f 1)
    fi
    local last=${word##*,}
    mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$choices" -- "$last")
}

# shellcheck disable=SC2046,SC2154 # the choices are to be split; zsh sets the variables
_onnx_preflight_zsh() {
    local tool=${words[1]/#\~/$HOME} option=${words[CURRENT - 1]} choices
    [[ $PREFIX != --*=* ]] || option=${PREFIX%%=*}
    choices=$(_onnx_preflight_values "$tool" "$option")
    if [[ -n $choices ]]; then
        compset -P '*[=,]'
        compadd -- $(printf '%s' "$choices")
    else
        # With "--", zsh takes the options and their descriptions from --help.
        _arguments '*:file:_files' --
    fi
}

if [[ -n ${ZSH_VERSION-} ]]; then
    _onnx_preflight_zsh
else
    complete -o default -F _onnx_preflight_bash onnx-{diff,dot,lint,prune,quant,reduce,run,shapes}
fi
