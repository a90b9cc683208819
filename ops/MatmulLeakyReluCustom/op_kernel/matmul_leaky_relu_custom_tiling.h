#pragma once

#include "kernel_tiling/kernel_tiling.h"

// The vector core works on the product in tiles of this many rows and columns.
constexpr int32_t kTileSide = 128;

struct MatmulLeakyReluCustomTilingData {
    AscendC::tiling::TCubeTiling cube;
    float slope;
};
