# shellcheck shell=bash
# Sourced by each command-line test, which then runs in a private folder. The tools are on PATH.
set -euo pipefail

: "${FIXTURES:?run the tests with make check}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAIL: line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 30 out err >&2 || true
    exit 1
}

# run STATUS COMMAND...: requires that exit status, and keeps the output in `out` and `err`.
run() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "'$*' exited with $status, not $expected"
}

# has FILE TEXT and lacks FILE TEXT look for a fixed string.
has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() {
    [ -f "$1" ] || fail "$1 does not exist"
    ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"
}

# holds FILE FILTER: requires a jq filter to be true of a JSON file.
# jq 1.6 passes a file without any document, hence the count.
holds() {
    jq -e --slurp "length == 1 and (.[0] | [$2] | length > 0 and all)" "$1" >/dev/null ||
        fail "not true of $1: $2"
}

absent() { [ ! -e "$1" ] || fail "$1 exists"; }
same() { cmp -s "$1" "$2" || fail "$1 and $2 differ"; }
