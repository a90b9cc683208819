// The usual three stages with two buffers, around any arithmetic. The length must be a multiple of the tile.
#pragma once

#include "kernel_operator.h"
#include "square_diff_tiling.h"

/// `Arithmetic` has Init(pipe, tile), Compute(z, x, y, tile), kInputs, and kReduces if a tile gives one number.
template <typename T, typename Arithmetic>
__aicore__ inline void ForEachTile(GM_ADDR x, GM_ADDR y, GM_ADDR z, const SquareDiffTilingData& shares) {
    using namespace AscendC;
    const uint64_t first = shares.blockLength * GetBlockIdx();
    const uint64_t end = min(first + shares.blockLength, shares.totalLength);
    const uint32_t tile = shares.tileLength;
    GlobalTensor<T> xGlobal;
    GlobalTensor<T> yGlobal;
    GlobalTensor<T> zGlobal;
    xGlobal.SetGlobalBuffer((__gm__ T*)x);
    yGlobal.SetGlobalBuffer((__gm__ T*)y);
    zGlobal.SetGlobalBuffer((__gm__ T*)z);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECIN, 1> yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, 2, tile * sizeof(T));
    if constexpr (Arithmetic::kInputs == 2) {
        pipe.InitBuffer(yQueue, 2, tile * sizeof(T));
    }
    pipe.InitBuffer(zQueue, 2, tile * sizeof(T));
    Arithmetic arithmetic;
    arithmetic.Init(pipe, tile);

    for (uint64_t offset = first; offset < end; offset += tile) {
        LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
        LocalTensor<T> yLocal;
        DataCopy(xLocal, xGlobal[offset], tile);
        xQueue.EnQue(xLocal);
        if constexpr (Arithmetic::kInputs == 2) {
            yLocal = yQueue.AllocTensor<T>();
            DataCopy(yLocal, yGlobal[offset], tile);
            yQueue.EnQue(yLocal);
            yLocal = yQueue.DeQue<T>();
        }
        xLocal = xQueue.DeQue<T>();

        LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
        arithmetic.Compute(zLocal, xLocal, yLocal, tile);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        if constexpr (Arithmetic::kInputs == 2) {
            yQueue.FreeTensor(yLocal);
        }

        zLocal = zQueue.DeQue<T>();
        if constexpr (Arithmetic::kReduces) {
            DataCopyPad(zGlobal[offset / tile], zLocal, DataCopyExtParams(1, sizeof(T), 0, 0, 0));
        } else {
            DataCopy(zGlobal[offset], zLocal, tile);
        }
        zQueue.FreeTensor(zLocal);
    }
}
