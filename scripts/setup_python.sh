#!/usr/bin/env bash
# Gives the bridge's tests and benchmark a Python with PyTorch, in build/python.
set -euo pipefail
cd "$(dirname "$0")/.."
requirements=python/test-requirements.txt
environment=$PWD/build/python
cmp -s "$requirements" "$environment/installed.txt" && exit 0

rm -rf "$environment"
if command -v micromamba >/dev/null; then
    # This build is for the CPU alone, and a tenth of the size of the one that pip installs.
    # shellcheck disable=SC2046
    micromamba create --yes --prefix "$environment" --channel conda-forge pip \
        $(sed 's/^torch==/pytorch-cpu==/' "$requirements") | tail -n 20
else
    python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
fi
cp "$requirements" "$environment/installed.txt"
