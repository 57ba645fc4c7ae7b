#!/bin/sh
# usage: manylinux.sh ENVIRONMENT FOLDER
# As stage.sh, but for any Linux with glibc 2.28: built by the compiler of a conda environment, and
# with that environment's libraries in lib/onnx-preflight.
set -eu

environment=$1
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2"
cd "$2"
binutils=$environment/bin/$(uname -m)-conda-linux-gnu
libraries=stage/lib/onnx-preflight
docs=stage/share/doc/onnx-preflight
plugins='core dot_layout pango'

# conda-forge has neither FP16 nor stb. Both are headers, so Debian's serve.
borrow_headers() {
    mkdir -p borrowed
    cp -pR /usr/include/fp16.h /usr/include/fp16 /usr/include/stb/stb_image.h borrowed
    "$binutils-gcc" -O2 -fPIE -x c -DSTB_IMAGE_IMPLEMENTATION -DSTBI_ONLY_BMP -c \
        borrowed/stb_image.h -o borrowed/stb_image.o
    "$binutils-ar" cr borrowed/libstb.a borrowed/stb_image.o
    printf 'Name: stb\nDescription: stb\nVersion: 0\nLibs: -L%s -lstb -lm\n' "$PWD/borrowed" \
        >borrowed/stb.pc
}

# bundle NAME: from conda's package cache, since installing writes this machine's paths into some.
bundle() {
    record=$(grep -lF "\"lib/$1\"" "$environment"/conda-meta/*.json | head -n 1)
    "$binutils-strip" --strip-unneeded -o "$libraries/$1" \
        "$(jq -r .extracted_package_dir "$record")/lib/$1"
}

# The names of the environment's libraries that these files load.
needed_by() {
    LD_LIBRARY_PATH=$environment/lib ldd "$@" |
        awk -v root="$environment/" 'index($0, "=> " root) { print $1 }' | sort -u
}

bundle_graphviz_plugins() {
    for config in "$environment"/lib/graphviz/config[0-9]*; do
        for plugin in $plugins; do
            bundle "graphviz/$(grep -o "^libgvplugin_$plugin\\.so\\.[0-9]*" "$config")"
            sed -n "/^libgvplugin_$plugin\\./,/^}/p" "$config" >>"$libraries/graphviz/${config##*/}"
        done
    done
}

# Pango takes a list type from GIO, which links the system's DNS resolver. Drawing asks no DNS, so
# GIO gets functions that only fail, and the wheel needs nothing of the system but the C library.
detach_resolver() {
    printf 'int %s(void) { return -1; }\n' __dn_expand __res_nquery >no_dns.c
    echo 'GLIBC_2.2.5 { global: *; };' >no_dns.map
    "$binutils-gcc" -fPIC -c no_dns.c
    "$binutils-ld" -shared --version-script=no_dns.map no_dns.o -o "$libraries/libno-dns.so"
    "$environment/bin/patchelf" --replace-needed libresolv.so.2 libno-dns.so \
        "$libraries"/libgio-2.0.so.0
}

borrow_headers
PKG_CONFIG=$environment/bin/pkg-config PKG_CONFIG_PATH=$PWD/borrowed:$environment/lib/pkgconfig \
    sh "$here/stage.sh" . CC="$binutils-gcc" CPPFLAGS="-isystem $PWD/borrowed" \
    LDFLAGS="-L$environment/lib -Wl,-rpath,$environment/lib"

mkdir -p "$libraries/graphviz" "$libraries/fonts"
bundle_graphviz_plugins
libtiff=libtiff.so.6 # loaded by name, so ldd does not list it
bundled="$libtiff $(needed_by stage/bin/* "$libraries"/graphviz/*.so.* "$environment/lib/$libtiff")"
for library in $bundled; do bundle "$library"; done
detach_resolver
# shellcheck disable=SC2016 # for the loader to expand
"$environment/bin/patchelf" --set-rpath '$ORIGIN/../lib/onnx-preflight' stage/bin/*

# A slim container has no fonts.
cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf \
    /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf "$libraries/fonts"
cp "$here/fonts.conf" "$libraries"

# A plugin that cannot load shows only when it is asked for.
stage/bin/onnx-dot "$here/../../fixtures/detector/model.onnx" -o trial.png

# shellcheck disable=SC2086 # one word for each library
sh "$here/../install-licences.sh" "$environment" "$docs/runtime-licences" $bundled
sh "$here/../make-copyright.sh" "$docs" libstb-dev fonts-dejavu-core >"$docs/copyright"
