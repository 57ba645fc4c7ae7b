#!/bin/sh
# usage: run.sh TARGET [LIBFUZZER_OPTION...]. Fuzzes from the fixtures and the kept inputs.
set -eu

target=$1
shift
name=$(basename "$target")
corpus=corpus/$name
kept=$SOURCES/tests/fuzz/kept/$name
mkdir -p "$corpus"
case $name in
lists) cp -f "$FIXTURES"/detector/data.yaml "$FIXTURES"/detector/labels/*0.txt "$corpus" ;;
statistics) find "$FIXTURES" -name '*.stats' -exec cp -f {} "$corpus" \; ;;
esac
[ ! -d "$kept" ] || cp -f "$kept"/* "$corpus"

if "$target" -timeout=25 "$@" "$corpus" 2>"$corpus.log"; then
    echo "fuzz $name: $(tail -n 1 "$corpus.log")"
else
    tail -n 60 "$corpus.log" >&2
    echo "Fix this, and keep the input in tests/fuzz/kept/$name." >&2
    exit 1
fi
