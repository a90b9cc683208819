// z = x @ y with the Matmul API. The result is cut into rectangles, which the cores take in turn, row after row.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "settings.h"

using namespace AscendC;

inline constexpr MatmulConfig kMdlWithUnitFlag = GetMDLConfig(false, false, 0, false, false, false, true);

__aicore__ inline TCubeTiling TilingOf(const ProductSettings& settings) {
    TCubeTiling tiling{};
    tiling.usedCoreNum = settings.blocks;
    tiling.M = settings.m;
    tiling.N = settings.n;
    tiling.Ka = tiling.Kb = tiling.singleCoreK = settings.k;
    tiling.singleCoreM = settings.rectangleRows;
    tiling.singleCoreN = settings.rectangleColumns;
    tiling.baseM = settings.baseM;
    tiling.baseN = settings.baseN;
    tiling.baseK = settings.baseK;
    tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
    tiling.dbL0A = tiling.dbL0B = 2;
    tiling.stepKa = settings.stepKa;
    tiling.stepKb = settings.stepKb;
    tiling.depthA1 = 2 * settings.stepKa;
    tiling.depthB1 = 2 * settings.stepKb;
    return tiling;
}

template <const MatmulConfig& config>
__aicore__ inline void MultiplyRectangles(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ProductSettings& settings,
                                          int64_t cores) {
    using Plain = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    using Transposable = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;
    TPipe pipe;
    Matmul<Plain, Transposable, Plain, Plain, config> product;
    const TCubeTiling tiling = TilingOf(settings);
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);
    GlobalTensor<half> a, b, c;
    a.SetGlobalBuffer((__gm__ half*)x);
    b.SetGlobalBuffer((__gm__ half*)y);
    c.SetGlobalBuffer((__gm__ half*)z);

    const int64_t height = settings.rectangleRows;
    const int64_t width = settings.rectangleColumns;
    const int64_t across = (settings.n + width - 1) / width;
    for (int64_t index = GetBlockIdx(); index / across * height < settings.m; index += cores) {
        const int64_t row = index / across * height;
        const int64_t column = index % across * width;
        product.SetTail(height, settings.n - column < width ? settings.n - column : width);
        product.SetTensorA(a[row * settings.k]);
        product.SetTensorB(b[settings.transposesB != 0 ? column * settings.k : column], settings.transposesB != 0);
        product.IterateAll(c[row * settings.n + column]);
    }
    product.End();
}
