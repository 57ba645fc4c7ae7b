#!/usr/bin/env bash
# usage: installed.sh LIBDIR DATADIR. What `make installcheck` asks of an installed copy.
# shellcheck source=cli/lib.sh
. "$SOURCES/tests/cli/lib.sh"
libdir=$1
datadir=$2
unset ONNX_PREFLIGHT_RUNTIME

for tool in onnx-{lint,shapes,prune,quant,diff,run,reduce,dot}; do
    run 0 "$tool" --version
    has out "$tool"
    run 0 "$tool" --help
    has out Examples:
    has "$datadir/bash-completion/completions/$tool" "$tool"
done
has "$datadir/zsh/site-functions/_onnx-preflight" '#compdef onnx-diff'

mkdir fixtures
cp -R "$FIXTURES/detector" fixtures
chmod -R u+w fixtures
if [ -d "$libdir/onnx-preflight" ]; then
    has "$datadir/doc/onnx-preflight/runtime-licences/README" libonnxruntime.so
    run 0 sh "$SOURCES/examples/demo.sh"
    has out mixed-range
    run 0 onnx-lint --fail-on error demo/int8.onnx
    has out already-quantized
fi

if [ -f "$libdir/libpreflight.so" ]; then
    nm -D --defined-only "$libdir/libpreflight.so" | awk '{ print $3 }' | sort >exported
    grep -o 'pf_[a-z_]*(' "$SOURCES/src/api/preflight.h" | tr -d '(' | sort -u >declared
    same exported declared

    # shellcheck disable=SC2046,SC2086 # both hold several words
    run 0 ${CC:-cc} -std=c99 -Wall -Wextra -Wpedantic -Werror "$SOURCES/examples/repair.c" -o repair \
        $(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs preflight)
    run 0 env LD_LIBRARY_PATH="$libdir" ./repair fixtures/detector/model.onnx from-c.onnx
    has out mixed-range
    run 0 onnx-prune fixtures/detector/model.onnx -o from-tool.onnx
    same from-c.onnx from-tool.onnx
fi
echo "The installed copy works."
