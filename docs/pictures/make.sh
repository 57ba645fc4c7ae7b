#!/usr/bin/env bash
# Remakes the README's pictures from the bundled model. Needs the tools and chromium on PATH.
set -euo pipefail

pictures=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$pictures"/../../fixtures/detector/{model.onnx,images} "$scratch"
cd "$scratch"

onnx-dot model.onnx --finding mixed-range -o "$pictures/diagram.svg"

onnx-quant model.onnx --data images -o model.int8.onnx --report report.html --images
chromium --headless --no-sandbox --user-data-dir=profile --disable-background-networking \
    --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' --hide-scrollbars \
    --window-size=1100,1220 --screenshot="$pictures/report.png" "file://$PWD/report.html"
