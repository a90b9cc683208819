#!/usr/bin/env bash
# Runs a compiler for the tests' own programs, which are not instrumented. A sanitizer sees their threads and memory
# only if its library is the first that they load. Usage: link_sanitizer_first.sh LIBRARY COMPILER ARGUMENT...
library=$1
compiler=$2
shift 2
for argument; do
    case $argument in
    -c | -E | -S | -M | -MM | -shared | -r | -fsyntax-only | --version | -print-* | -dump*) exec "$compiler" "$@" ;;
    esac
done
# The library stands in for functions that the linker warns of.
"$compiler" "-Wl,--push-state,--no-as-needed,$library,--pop-state,-rpath,${library%/*}" "$@" 2>&1 |
    { grep -v "san.*warning: the use of" >&2 || true; }
exit "${PIPESTATUS[0]}"
