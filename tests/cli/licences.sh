#!/usr/bin/env bash
# The licence texts that go with a bundled runtime, from stand-ins for the folders that hold one.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

export COMMON_LICENCES=$PWD/common DEBIAN_DOCS=$PWD/debian
texts=docs/runtime-licences

put() { mkdir -p "$(dirname "$1")" && echo "$2" >"$1"; }
install_from() {
    run 0 sh "$SOURCES/packaging/install-licences.sh" "$PWD/$1" "$texts" \
        libonnxruntime.so libstdc++.so.6
}
copyright() { run "$1" sh "$SOURCES/packaging/make-copyright.sh" docs; }

# record PACKAGE LICENCE FILE...
record() {
    put "an env/conda-meta/$1.json" "$(jq -n --arg cache "$PWD/a cache/$1" --arg licence "$2" \
        '{extracted_package_dir: $cache, files: $ARGS.positional, license: $licence}' \
        --args "${@:3}")"
}

put docs/LICENSE 'our terms'
put common/GPL-3 'general terms'
put common/Apache-2.0 'apache terms'
put debian/libfp16-dev/copyright 'fp16 notice'
put debian/libonnx-dev/copyright 'schema notice'
put 'a cache/cxx-2/info/recipe/meta.yaml' $'source:\n  - url: https://example.org/cxx-2.tar.gz'
put 'a cache/cxx-2/info/recipe/fix.patch' 'a patch'
put 'an env/lib/libonnxruntime.so' code
put 'an env/lib/libstdc++.so.6' code
put 'an env/share/licenses/libstdc++/EXCEPTION' 'an exception'
put 'a cache/runtime-1/info/licenses/LICENSE' 'runtime terms'
put 'a cache/runtime-1/info/licenses/deps/re2/LICENSE' 'inner terms'
record runtime-1 MIT lib/libonnxruntime.so
record cxx-2 GPL-3.0-only lib/libstdc++.so.6 share/licenses/libstdc++/EXCEPTION

install_from 'an env'
lacks err warning
has $texts/libonnxruntime.so/LICENSE 'runtime terms'
has $texts/libonnxruntime.so/deps/re2/LICENSE 'inner terms'
has $texts/libstdc++.so.6/EXCEPTION 'an exception'
has $texts/libstdc++.so.6/GPL-3 'general terms'
copyright 0
for words in 'our terms' 'conda package runtime-1' 'Licence: MIT' 'runtime terms' 'inner terms' \
    'an exception' 'general terms' 'apache terms' 'fp16 notice' 'schema notice' \
    'Source: https://example.org/cxx-2.tar.gz' 'offers to send you that source'; do
    has out "$words"
done
run 0 tar -xOzf $texts/libstdc++.so.6.recipe.tar.gz ./fix.patch
has out 'a patch'
run 2 sh "$SOURCES/packaging/make-copyright.sh" docs libother
has err 'install libother with its documents'

# What is gone is named, and no package is made.
rm -r 'a cache' common/GPL-3
install_from 'an env'
has err 'libonnxruntime.so is installed without its licence text'
has err 'libstdc++.so.6 is installed without the text of the GPL'
has $texts/README 'NOT FOUND: its licence text'
copyright 2
has err 'must carry the licences'

# An unpacked release has its texts at the top, and no C++ library.
put release/lib/libonnxruntime.so code
put release/LICENSE 'release terms'
put release/ThirdPartyNotices.txt 'notices'
install_from release
lacks err warning
absent $texts/libstdc++.so.6
copyright 0
has out 'release terms'
has out 'libonnxruntime.so/ThirdPartyNotices.txt'
