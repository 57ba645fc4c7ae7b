#!/bin/sh
# usage: make-copyright.sh DOCS. Prints a Debian copyright file, given the installed documents.
# It holds every text in full, since a system may drop all of a package's other documents.
set -eu

docs=$1
bundled=$docs/runtime-licences

heading() { printf '\n======== %s ========\n\n' "$1"; }

if grep -qs '^  NOT FOUND: ' "$bundled/README"; then
    echo "error: a package must carry the licences of the libraries in it; see the warnings above" >&2
    exit 2
fi

echo "onnx-preflight is under this licence."
echo
cat "$docs/LICENSE"

# Code from these is compiled into the tools: float16 conversions, and ONNX's schema.
for package in libfp16-dev libonnx-dev; do
    heading "Code compiled in from $package"
    cat "/usr/share/doc/$package/copyright" || {
        echo "warning: the copyright file lacks the notice of $package" >&2
        echo "Its notice was not found when this package was built."
    }
done

[ -d "$bundled" ] || exit 0
heading "Libraries in /usr/lib/onnx-preflight"
cat "$bundled/README"
sed -n 's/^  Text: //p' "$bundled/README" | while read -r name; do
    heading "$name"
    case $name in
    */GPL-3) echo "On Debian systems, the full text is in /usr/share/common-licenses/GPL-3." ;;
    *) cat "$bundled/$name" ;;
    esac
done
