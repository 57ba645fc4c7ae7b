#!/bin/sh
# usage: make-deb.sh STAGE VERSION. Packs a staged installation into the working folder.
set -eu

stage=$1
version=$2
architecture=$(dpkg --print-architecture)

docs=$stage/usr/share/doc/onnx-preflight
sh "$(dirname "$0")/make-copyright.sh" "$docs" libtiff-dev >"$docs/copyright"

# dpkg-shlibdeps works only beside a control file.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/debian"
echo 'Source: onnx-preflight' >"$scratch/debian/control"
libraries=$(cd "$scratch" && dpkg-shlibdeps -O --warnings=0 "$stage"/usr/bin/* \
    "$stage"/usr/lib/libpreflight.so.*.*)

find "$stage/usr/share/man" -type f -exec gzip -9n {} +
mkdir "$stage/DEBIAN"
echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
cat >"$stage/DEBIAN/control" <<EOF
Package: onnx-preflight
Version: $version
Architecture: $architecture
Maintainer: The onnx-preflight contributors
Installed-Size: $(du -sk "$stage" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, graphviz, libtiff6
Recommends: fonts-dejavu-core
Section: science
Priority: optional
Description: examine, repair and quantize ONNX models
 Finds why a model would fail in INT8, draws the cause, repairs the graph,
 quantizes it and measures the result.
EOF
dpkg-deb --root-owner-group -Zgzip --build "$stage" "onnx-preflight_${version}_$architecture.deb"
