#!/bin/sh
# usage: make-copyright.sh DOCS [PACKAGE...]. Prints a copyright file, given the installed documents
# and any further Debian packages whose files are included.
# It holds every text in full, since a system may drop all of a package's other documents.
set -eu

docs=$1
shift
bundled=$docs/runtime-licences
common_licences=${COMMON_LICENCES:-/usr/share/common-licenses}
notices=${DEBIAN_DOCS:-/usr/share/doc}

heading() { printf '\n======== %s ========\n\n' "$1"; }
refuse() {
    echo "error: a package must carry the licences of what is in it; $1" >&2
    exit 2
}

! grep -qs '^  NOT FOUND: ' "$bundled/README" || refuse "see the warnings above"

echo "onnx-preflight is under this licence."
echo
cat "$docs/LICENSE"

# Every build has code from these two: float16 conversions, and ONNX's schema.
for package in libfp16-dev libonnx-dev "$@"; do
    heading "Included from $package"
    cat "$notices/$package/copyright" || refuse "install $package with its documents"
done
# ONNX's notice only points to this text.
heading Apache-2.0
cat "$common_licences/Apache-2.0" || refuse "set COMMON_LICENCES to a folder with Apache-2.0"

[ -d "$bundled" ] || exit 0
heading "Libraries in lib/onnx-preflight"
cat "$bundled/README"
sed -n 's/^  Text: //p' "$bundled/README" | while read -r name; do
    heading "$name"
    cat "$bundled/$name"
done
