// c = a @ b for each batch, on the cube cores alone. They take the rectangles of all the products in turn.
#define ASCENDC_CUBE_ONLY
#include "batch_matmul_custom_tiling.h"
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

// With this check, rows may have more than 65535 elements.
constexpr MatmulConfig kLongRows = GetNormalConfig(true);

template <typename T, bool transposeA, bool transposeB>
__aicore__ inline void MultiplyBatches(GM_ADDR a, GM_ADDR b, GM_ADDR c, const BatchMatmulCustomTilingData& tiling,
                                       TPipe& pipe) {
    using Result = MatmulType<TPosition::GM, CubeFormat::ND, DTYPE_C>;
    Matmul<MatmulType<TPosition::GM, CubeFormat::ND, T, transposeA>,
           MatmulType<TPosition::GM, CubeFormat::ND, T, transposeB>, Result,
           MatmulType<TPosition::GM, CubeFormat::ND, float>, kLongRows>
        product;
    const TCubeTiling& cube = tiling.cube;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &cube);

    const int64_t rows = cube.M;
    const int64_t columns = cube.N;
    const int64_t depth = cube.Ka;
    const int64_t down = (rows + cube.singleCoreM - 1) / cube.singleCoreM;
    for (int64_t unit = GetBlockIdx(); unit < tiling.batches * cube.usedCoreNum; unit += GetBlockNum()) {
        const int64_t batch = unit / cube.usedCoreNum;
        const int64_t row = unit % cube.usedCoreNum % down * cube.singleCoreM;
        const int64_t column = unit % cube.usedCoreNum / down * cube.singleCoreN;
        int64_t aMatrix = 0;
        int64_t bMatrix = 0;
        for (int64_t axis = 0, rest = batch; axis < tiling.axes; rest /= tiling.lengths[axis++]) {
            aMatrix += rest % tiling.lengths[axis] * tiling.aSteps[axis];
            bMatrix += rest % tiling.lengths[axis] * tiling.bSteps[axis];
        }
        GlobalTensor<T> aGlobal;
        GlobalTensor<T> bGlobal;
        GlobalTensor<DTYPE_C> cGlobal;
        aGlobal.SetGlobalBuffer((__gm__ T*)a + aMatrix * rows * depth + (transposeA ? row : row * depth));
        bGlobal.SetGlobalBuffer((__gm__ T*)b + bMatrix * depth * columns + (transposeB ? column * depth : column));
        cGlobal.SetGlobalBuffer((__gm__ DTYPE_C*)c + (batch * rows + row) * columns + column);
        product.SetTail(rows - row < cube.singleCoreM ? rows - row : cube.singleCoreM,
                        columns - column < cube.singleCoreN ? columns - column : cube.singleCoreN);
        product.SetTensorA(aGlobal, transposeA);
        product.SetTensorB(bGlobal, transposeB);
        product.IterateAll(cGlobal);
    }
    product.End();
}

extern "C" __global__ __aicore__ void batch_matmul_custom(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR /*workspace*/,
                                                          GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(BatchMatmulCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    TPipe pipe;
    if (TILING_KEY_IS(0)) {
        MultiplyBatches<DTYPE_A, false, false>(a, b, c, tilingData, pipe);
    } else if (TILING_KEY_IS(1)) {
        MultiplyBatches<DTYPE_A, true, false>(a, b, c, tilingData, pipe);
    } else if (TILING_KEY_IS(2)) {
        MultiplyBatches<DTYPE_A, false, true>(a, b, c, tilingData, pipe);
    } else if (TILING_KEY_IS(3)) {
        MultiplyBatches<DTYPE_A, true, true>(a, b, c, tilingData, pipe);
    }
}
