#!/usr/bin/env bash
# Runs ruff on all Python, and mypy on what is shipped. Usage: lint_python.sh [--format]
set -euo pipefail
cd "$(dirname "$0")/.."
mapfile -t files < <(git ls-files --cached --others --exclude-standard '*.py' ':!templates')

# Debian 12 has no ruff, so the tools come from PyPI.
tools=build/lint/python
if ! cmp -s python/lint-requirements.txt "$tools/installed.txt"; then
    python3 -m venv --clear "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r python/lint-requirements.txt
    cp python/lint-requirements.txt "$tools/installed.txt"
fi

if [[ ${1:-} == --format ]]; then exec "$tools/bin/ruff" format --quiet "${files[@]}"; fi
"$tools/bin/ruff" format --quiet --diff "${files[@]}"
"$tools/bin/ruff" check --quiet "${files[@]}"
"$tools/bin/mypy" --no-error-summary --cache-dir build/lint/mypy python
