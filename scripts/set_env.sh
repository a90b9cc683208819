# Source this file from bash or zsh to use the Foothill toolkit that holds it.
foothill_root=$(dirname "$(readlink -f "${BASH_SOURCE:-$0}")")

# Puts $2 first in the colon-separated variable named $1, once.
foothill_prepend() {
    local rest=":$(printenv "$1" || true):"
    rest=${rest//":$2:"/:}
    rest=${rest#:}
    rest=${rest%:}
    export "$1=$2${rest:+:$rest}"
}

export ASCEND_HOME_PATH="$foothill_root"
export ASCEND_TOOLKIT_HOME="$foothill_root"
export ASCEND_AICPU_PATH="$foothill_root"
# Callers' scripts look at these before they fall back on /usr/local/Ascend.
export ASCEND_HOME_DIR="$foothill_root"
export ASCEND_INSTALL_PATH="$foothill_root"
export DDK_PATH="$foothill_root"
export NPU_HOST_LIB="$foothill_root/lib64"
export ASCEND_OPP_PATH="$foothill_root/opp"
foothill_prepend PATH "$foothill_root/bin"
foothill_prepend LD_LIBRARY_PATH "$foothill_root/lib64"
foothill_prepend PYTHONPATH "$foothill_root/python/site-packages"
foothill_prepend CMAKE_PREFIX_PATH "$foothill_root/compiler/tikcpp/ascendc_kernel_cmake"

unset foothill_root
unset -f foothill_prepend
