// z has the sum of each tile of x.
#include "tiles.h"

using namespace AscendC;

template <typename T>
struct Summation {
    static constexpr int kInputs = 1;
    static constexpr bool kReduces = true;

    __aicore__ inline void Init(TPipe& pipe, uint32_t tile) { pipe.InitBuffer(scratch, tile * sizeof(T)); }

    __aicore__ inline void Compute(const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& /*y*/,
                                   int32_t tile) {
        ReduceSum(z, x, scratch.Get<T>(), tile);
    }

    TBuf<TPosition::VECCALC> scratch;
};

extern "C" __global__ __aicore__ void row_sum(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SquareDiffTilingData);
    GET_TILING_DATA(shares, tiling);
    ForEachTile<DTYPE_X, Summation<DTYPE_X>>(x, y, z, shares);
}
