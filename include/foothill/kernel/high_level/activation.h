// The element-wise activations.
#pragma once

#include "foothill/kernel/high_level/elementwise.h"

#define FOOTHILL_GELU(name, scratch, count, ...)                                               \
    template <typename T, bool highPrecision = false, bool highPerformance = false>            \
    FOOTHILL_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src __VA_ARGS__) { \
        foothill::kernel::map(FOOTHILL_HEADER(name, scratch), dst, src, count, highPrecision); \
    }

#define FOOTHILL_GATED_WITH_BETA(name, scratch, count, ...)                                                  \
    template <typename T, bool isReuseSource = false>                                                        \
    FOOTHILL_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gate, \
                           const float& beta __VA_ARGS__) {                                                  \
        foothill::kernel::combine(FOOTHILL_HEADER(name, scratch), dst, src, gate, count, beta);              \
    }

namespace AscendC {

FOOTHILL_ALL_FORMS(FOOTHILL_MAP, Sigmoid)
FOOTHILL_COUNTED_FORMS(FOOTHILL_GELU, Gelu)
FOOTHILL_COUNTED_FORMS(FOOTHILL_GELU, FasterGelu)
FOOTHILL_COUNTED_FORMS(FOOTHILL_GELU, FasterGeluV2)
FOOTHILL_COUNTED(FOOTHILL_MAP, Silu)
FOOTHILL_ALL_FORMS(FOOTHILL_COMBINE, GeGLU)
FOOTHILL_COUNTED_FORMS(FOOTHILL_COMBINE, ReGlu)
FOOTHILL_ALL_FORMS(FOOTHILL_GATED_WITH_BETA, SwiGLU)

template <typename T, bool isReuseSource = false>
FOOTHILL_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, const T scalarValue) {
    foothill::kernel::map(FOOTHILL_HEADER(Swish, nullptr), dst, src, dataSize, scalarValue);
}

}  // namespace AscendC
