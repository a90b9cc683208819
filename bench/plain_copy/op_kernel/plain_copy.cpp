// The yardstick for memory-bound operators: bytes go in and out again, and nothing is computed.
#include "kernel_operator.h"
#include "plain_copy_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void plain_copy(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(PlainCopyTilingData);
    GET_TILING_DATA(tilingData, tiling);
    GlobalTensor<uint8_t> from;
    GlobalTensor<uint8_t> to;
    from.SetGlobalBuffer(x);
    to.SetGlobalBuffer(y);
#if __NPU_ARCH__ == 2201
    from.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
#endif
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 4, kTileBytes);
    for (uint64_t index = GetBlockIdx(); index < tilingData.tiles; index += GetBlockNum()) {
        LocalTensor<uint8_t> tile = queue.AllocTensor<uint8_t>();
        DataCopy(tile, from[index * kTileBytes], kTileBytes);
        queue.EnQue(tile);
        tile = queue.DeQue<uint8_t>();
        DataCopy(to[index * kTileBytes], tile, kTileBytes);
        queue.FreeTensor(tile);
    }
}
