#!/usr/bin/env bash
# Runs each block marked `sh` in the README and docs/, with the bundled detector as the model.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

pages_run=0
for page in "$SOURCES/README.md" "$SOURCES"/docs/*.md; do
    mkdir "$(basename "$page").run"
    cd "$(basename "$page").run"
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >commands
    if [ -s commands ]; then
        cp -R "$FIXTURES"/detector/{images,labels,data.yaml} .
        cp "$FIXTURES/detector/model.onnx" yolo11n.onnx
        chmod -R u+w .
        # Exit 1 is an answer of onnx-lint's, and the pages show models that have findings.
        # shellcheck disable=SC2016 # for the inner shell to expand
        run 0 bash -exc 'onnx-lint() { command onnx-lint "$@" || [ $? = 1 ]; }; . ./commands'
        pages_run=$((pages_run + 1))
    fi
    cd ..
done
[ "$pages_run" -gt 0 ] || fail 'no page has commands'
