#!/usr/bin/env bash
# Packs the built tools and the Python package as a wheel, installs it, and runs pytest on that copy.
# TEST_PYTHON is a Python with the packages that `bootstrap` lists.
# shellcheck source=lib.sh
. "$SOURCES/tests/cli/lib.sh"

[ -n "${TEST_PYTHON:-}" ] || { echo 'TEST_PYTHON is not set' && exit 77; }
export PYTHONDONTWRITEBYTECODE=1
site_packages() { "$1" -c 'import site; print(site.getsitepackages()[0])'; }

mkdir -p stage/bin
find "$(dirname "$(command -v onnx-lint)")" -maxdepth 1 -type f -executable -name 'onnx-*' \
    -exec cp -t stage/bin {} +
(cd "$SOURCES" && ONNX_PREFLIGHT_STAGE=$scratch/stage "$TEST_PYTHON" -m hatchling build \
    --target wheel --directory "$scratch")

"$TEST_PYTHON" -m venv --without-pip venv
site_packages "$TEST_PYTHON" >"$(site_packages venv/bin/python)/dependencies.pth"
run 0 venv/bin/python -m pip install --no-index --no-deps ./*.whl

# Neither the build folder nor its runtime may be found.
env -u ONNX_PREFLIGHT_RUNTIME PATH=/nonexistent venv/bin/python -m pytest -q -p no:cacheprovider \
    --basetemp pytest "$SOURCES/python/tests"
