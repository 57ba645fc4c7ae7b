#!/bin/sh
# usage: install-licences.sh ROOT FOLDER LIBRARY...
# Copies the licence texts of those libraries that ROOT/lib holds into FOLDER, a subfolder for each,
# and lists them in FOLDER/README with the way to their source. A text that cannot be found gets a
# warning and a line there.
set -eu
umask 022

root=$1
folder=$2
shift 2
common_licences=${COMMON_LICENCES:-/usr/share/common-licenses}

# copy_text FILE NAME: for the current library, if the file exists.
copy_text() {
    [ -f "$1" ] || return 0
    mkdir -p "$(dirname "$folder/$library/$2")"
    cat "$1" >"$folder/$library/$2"
}

has_texts() { [ -d "$folder/$library" ]; }
is_from_gcc() { case $library in libstdc++* | libgcc*) ;; *) false ;; esac }

# conda writes its records with one key on a line.
record_field() { sed -n "s/^ *\"$1\": \"\(.*\)\",\{0,1\}\$/\1/p" "$record" | head -n 1; }

recipe() { echo "$(record_field extracted_package_dir)/info/recipe"; }

source_url() {
    cat "$(recipe)/meta.yaml" "$(recipe)/rendered_recipe.yaml" 2>/dev/null |
        sed -n '/^ *source:/,$p' | grep -oE '(https?|ftp)://[^ ]+' | head -n 1
}

# A package keeps its texts in conda's cache, or installs them under share/licenses.
copy_from_conda() {
    cached=$(record_field extracted_package_dir)/info/licenses
    if [ -d "$cached" ]; then
        (cd "$cached" && find . -type f) | while read -r name; do
            copy_text "$cached/$name" "$name"
        done
    fi
    sed -n 's|^ *"\(share/licenses/.*\)",\{0,1\}$|\1|p' "$record" | while read -r name; do
        copy_text "$root/$name" "${name##*/}"
    done
}

# One recipe can make several packages, and put the texts in only one of them.
copy_from_siblings() {
    url=$(source_url)
    for record in "$root"/conda-meta/*-"$(record_field version)"-*.json; do
        if [ -n "$url" ] && [ "$(source_url)" = "$url" ]; then copy_from_conda; fi
    done
}

# Copyleft asks for the source as it was built: the release, the patches and the build scripts.
offer_source() {
    url=$(source_url)
    [ -z "$url" ] || echo "  Source: $url"
    case $(record_field license) in
    *GPL* | *EPL* | *MPL*)
        [ -d "$(recipe)" ] || return 0
        tar -czf "$folder/$library.recipe.tar.gz" -C "$(recipe)" .
        echo "  Patches and build scripts: $library.recipe.tar.gz"
        ;;
    esac
}

# Where Microsoft's archives and the distributions put them.
copy_from_root() {
    case $library in
    libonnxruntime*)
        set -- "$root"/LICENSE* "$root"/ThirdPartyNotices* "$root"/share/licenses/onnxruntime*/* \
            "$root"/share/doc/libonnxruntime*/copyright
        ;;
    libstdc++* | libgcc*) set -- "$root"/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION ;;
    *) set -- ;;
    esac
    for file; do copy_text "$file" "${file##*/}"; done
}

# report_missing WHAT REMEDY
report_missing() {
    echo "  NOT FOUND: $1"
    printf 'warning: %s is installed without %s\n  help: %s\n' "$library" "$1" "$2" >&2
}

install_texts() {
    printf '\n%s\n' "$library"
    record=$(grep -lsF -e "\"lib/$library\"" -e "/capi/$library." "$root"/conda-meta/*.json | head -n 1)
    if [ -n "$record" ]; then
        echo "  Origin: the conda package $(basename "$record" .json)"
        echo "  Licence: $(record_field license)"
        offer_source
        copy_from_conda
        has_texts || copy_from_siblings
    fi
    has_texts || copy_from_root
    if ! has_texts; then
        remedy="put the text at $root/LICENSE"
        ! is_from_gcc ||
            remedy="put the text at $root/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION"
        [ -z "$record" ] ||
            remedy="conda's package cache may have been cleaned; make $root again, or $remedy"
        report_missing "its licence text" "$remedy"
    fi
    # GCC's libraries come with their exception to the GPL, but not with the GPL itself.
    if is_from_gcc; then
        copy_text "$common_licences/GPL-3" GPL-3
        [ -f "$folder/$library/GPL-3" ] ||
            report_missing "the text of the GPL, version 3" \
                "set COMMON_LICENCES to a folder that holds it as GPL-3"
    fi
    if has_texts; then
        (cd "$folder" && find "$library" -type f) | LC_ALL=C sort | sed 's/^/  Text: /'
    fi
}

mkdir -p "$folder"
{
    cat <<'EOF'
These libraries are installed with onnx-preflight, under their own licences. Their code is
unchanged. They are loaded when a tool runs, so you may replace any of them with your own build.

The source of each is at the address given with it. For three years after you received this
package, whoever gave it to you offers to send you that source on request, at no more than the cost
of sending it.
EOF
    for library; do
        rm -rf "${folder:?}/$library" "$folder/$library.recipe.tar.gz"
        if [ -f "$root/lib/$library" ]; then install_texts; fi
    done
} >"$folder/README"
