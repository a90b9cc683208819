#!/usr/bin/env bash
# Builds with Clang's sanitizers, and runs the tests or the fuzzer.
# Usage: sanitize.sh sanitize JOBS [address|thread] | sanitize.sh fuzz JOBS [PARSER]
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$2

build() {
    [[ -e build/$1/build.ninja ]] || cmake --preset "$1"
    cmake --build "build/$1" -j "$jobs" --target "${@:2}"
}

# Foothill handles a kernel's crash itself.
handlers=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:handle_sigill=0:handle_abort=0
export ASAN_OPTIONS=$handlers
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=$handlers:halt_on_error=1:ignore_noninstrumented_modules=1:atexit_sleep_ms=0:die_after_fork=0
TSAN_OPTIONS+=:suppressions=$PWD/tests/races.txt
export FOOTHILL_TIMEOUT=600

if [[ $1 == fuzz ]]; then
    build address toolkit fuzzer
    cd build/address
    # Clang links libFuzzer's C++ library ahead of the sanitizer's, which still comes before the C library.
    export ASAN_OPTIONS=verify_asan_link_order=0
    fuzz() {
        mkdir -p "corpus/$1"
        FOOTHILL_PARSER=$1 tests/fuzzer -max_total_time="${SECONDS_EACH:-60}" -timeout=10 -max_len=8192 \
            -rss_limit_mb=8192 -artifact_prefix="$1-" "corpus/$1" >"$1.log" 2>&1 || { tail -n 40 "$1.log"; return 1; }
        echo "$1: $(tail -n 1 "$1.log")"
    }
    export -f fuzz
    parsers=${3:-$(tests/fuzzer)}
    printf '%s\n' $parsers | xargs -P "$jobs" -n 1 bash -c 'fuzz "$0"'
    exit
fi

# ThreadSanitizer holds signals back until the next call, so a loop that makes none cannot be interrupted.
declare -A left_out=([address]='^$' [thread]='OneThatPollsLetsTheWriterRun|EndlessLoopsEnd')

for sanitizer in ${3:-address thread}; do
    build "$sanitizer" toolkit tests
    PATH=$PWD/build/$sanitizer/compilers:$PATH ctest --test-dir "build/$sanitizer" -j "$jobs" --output-on-failure \
        --timeout 3600 --exclude-regex "${left_out[$sanitizer]}"
done
