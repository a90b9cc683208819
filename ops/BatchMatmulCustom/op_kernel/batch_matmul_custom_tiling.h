#pragma once

#include "kernel_tiling/kernel_tiling.h"

constexpr uint32_t kMaxBatchAxes = 14;

struct BatchMatmulCustomTilingData {
    // Of one product.
    AscendC::tiling::TCubeTiling cube;
    // The axes of the batches, innermost first, and the matrices of each factor that a step along one passes.
    int64_t lengths[kMaxBatchAxes];
    int64_t aSteps[kMaxBatchAxes];
    int64_t bSteps[kMaxBatchAxes];
    int64_t axes;
    int64_t batches;
};
