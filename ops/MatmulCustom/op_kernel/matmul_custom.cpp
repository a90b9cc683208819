// c = a @ b, on the cube cores alone. Each takes one rectangle of c.
#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "matmul_custom_tiling.h"

using namespace AscendC;

template <typename T>
__aicore__ inline void MultiplyRectangle(GM_ADDR a, GM_ADDR b, GM_ADDR c, const TCubeTiling& tiling, TPipe& pipe) {
    using Matrix = MatmulType<TPosition::GM, CubeFormat::ND, T>;
    Matmul<Matrix, Matrix, Matrix> product;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);

    const int64_t coresDown = (tiling.M + tiling.singleCoreM - 1) / tiling.singleCoreM;
    const int64_t row = GetBlockIdx() % coresDown * tiling.singleCoreM;
    const int64_t column = GetBlockIdx() / coresDown * tiling.singleCoreN;
    GlobalTensor<T> aGlobal;
    GlobalTensor<T> bGlobal;
    GlobalTensor<T> cGlobal;
    aGlobal.SetGlobalBuffer((__gm__ T*)a + row * tiling.Ka);
    bGlobal.SetGlobalBuffer((__gm__ T*)b + column);
    cGlobal.SetGlobalBuffer((__gm__ T*)c + row * tiling.N + column);

    product.SetTail(tiling.M - row < tiling.singleCoreM ? tiling.M - row : tiling.singleCoreM,
                    tiling.N - column < tiling.singleCoreN ? tiling.N - column : tiling.singleCoreN);
    product.SetTensorA(aGlobal);
    product.SetTensorB(bGlobal);
    product.IterateAll(cGlobal);
    product.End();
}

extern "C" __global__ __aicore__ void matmul_custom(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR /*workspace*/,
                                                    GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(MatmulCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    TPipe pipe;
    MultiplyRectangle<DTYPE_A>(a, b, c, tilingData.cube, pipe);
}
