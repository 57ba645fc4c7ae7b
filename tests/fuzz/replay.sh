#!/usr/bin/env bash
# Every kept input, among them each that once broke a fuzz target, still passes through it.
# shellcheck source=../cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"

programs=$(dirname "$(command -v sketch)")/fuzz
for folder in "$SOURCES"/tests/fuzz/kept/*; do
    run 0 "$programs/$(basename "$folder")" "$folder"/*
done
