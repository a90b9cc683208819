// z = x + y
#include "tiles.h"

using namespace AscendC;

template <typename T>
struct Addition {
    static constexpr int kInputs = 2;
    static constexpr bool kReduces = false;

    __aicore__ inline void Init(TPipe& /*pipe*/, uint32_t /*tile*/) {}

    __aicore__ inline void Compute(const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& y,
                                   int32_t tile) {
        Add(z, x, y, tile);
    }
};

extern "C" __global__ __aicore__ void tiled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SquareDiffTilingData);
    GET_TILING_DATA(shares, tiling);
    ForEachTile<DTYPE_X, Addition<DTYPE_X>>(x, y, z, shares);
}
