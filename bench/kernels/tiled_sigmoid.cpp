// z = 1 / (1 + exp(-x)), computed in float.
#include "tiles.h"

using namespace AscendC;

template <typename T>
struct Logistic {
    static constexpr int kInputs = 1;
    static constexpr bool kReduces = false;

    __aicore__ inline void Init(TPipe& pipe, int32_t tile) {
        pipe.InitBuffer(buffer, 2 * sizeof(float) * tile);
        wide = buffer.Get<float>();
        ones = wide[tile];
        Duplicate(ones, 1.0F, tile);
    }

    __aicore__ inline void Compute(const LocalTensor<T>& z, const LocalTensor<T>& x, const LocalTensor<T>& /*y*/,
                                   int32_t tile) {
        if constexpr (sizeof(T) == sizeof(float)) {
            ComputeInFloat(z, x, tile);
        } else {
            Cast(wide, x, RoundMode::CAST_NONE, tile);
            ComputeInFloat(wide, wide, tile);
            Cast(z, wide, RoundMode::CAST_NONE, tile);
        }
    }

    __aicore__ inline void ComputeInFloat(const LocalTensor<float>& z, const LocalTensor<float>& x, int32_t tile) {
        Muls(wide, x, -1.0F, tile);
        Exp(wide, wide, tile);
        Adds(wide, wide, 1.0F, tile);
        Div(z, ones, wide, tile);
    }

    TBuf<TPosition::VECCALC> buffer;
    LocalTensor<float> wide;
    LocalTensor<float> ones;
};

extern "C" __global__ __aicore__ void tiled_sigmoid(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                    GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SquareDiffTilingData);
    GET_TILING_DATA(shares, tiling);
    ForEachTile<DTYPE_X, Logistic<DTYPE_X>>(x, y, z, shares);
}
