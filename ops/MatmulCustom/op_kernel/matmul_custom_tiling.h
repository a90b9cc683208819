#pragma once

#include "kernel_tiling/kernel_tiling.h"

struct MatmulCustomTilingData {
    AscendC::tiling::TCubeTiling cube;
};
