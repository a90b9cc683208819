#!/usr/bin/env bash
# Gives the tests and benchmarks a Python with PyTorch and ONNX, in build/python.
set -euo pipefail
cd "$(dirname "$0")/.."
requirements=python/test-requirements.txt
environment=$PWD/build/python
cmp -s "$requirements" "$environment/installed.txt" && exit 0

rm -rf "$environment"
if command -v micromamba >/dev/null; then
    # This build is for the CPU alone, and a tenth of the size of the one that pip installs.
    micromamba create --yes --prefix "$environment" --channel conda-forge pip numpy \
        "$(sed -n 's/^torch==/pytorch-cpu==/p' "$requirements")" | tail -n 20
else
    python3 -m venv "$environment"
fi
"$environment/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
cp "$requirements" "$environment/installed.txt"
