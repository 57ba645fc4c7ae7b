#!/bin/sh
# usage: stage.sh FOLDER [CONFIGURE_OPTION...]
# Builds the tools in FOLDER and installs them in FOLDER/stage, with no ONNX Runtime of their own.
set -eu

sources=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"
shift

# Only its header is needed. Without a folder, configure looks among the system's.
runtime=${ONNXRUNTIME_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/onnx-preflight/onnxruntime}
[ -d "$runtime" ] || runtime=${ONNXRUNTIME_PREFIX:-yes}

[ -f "$sources/configure" ] || autoreconf --install "$sources"
"$sources/configure" --quiet --prefix=/usr --disable-shared --with-graphviz \
    --with-onnxruntime="$runtime" CFLAGS="${CFLAGS:--O2}" "$@"
rm -rf root stage
make -s -j "$(nproc)" AM_V_CC=@ AM_V_CCLD=@ AM_V_AR=@ AM_V_GEN=@
make -s install-strip DESTDIR="$PWD/root" >/dev/null
mv root/usr stage
