// z = x + y in the tutorials' three stages. The same Add may be issued several times for each tile.
#include "kernel_operator.h"
#include "settings.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void add_with_queues(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                      GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(QueueSettings);
    GET_TILING_DATA(settings, tiling);
    const int64_t share = settings.length / settings.blocks;
    const auto tile = static_cast<int32_t>(settings.tile);
    GlobalTensor<half> xGlobal, yGlobal, zGlobal;
    xGlobal.SetGlobalBuffer((__gm__ half*)x + share * GetBlockIdx(), share);
    yGlobal.SetGlobalBuffer((__gm__ half*)y + share * GetBlockIdx(), share);
    zGlobal.SetGlobalBuffer((__gm__ half*)z + share * GetBlockIdx(), share);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, settings.buffers, tile * sizeof(half));
    pipe.InitBuffer(yQueue, settings.buffers, tile * sizeof(half));
    pipe.InitBuffer(zQueue, settings.buffers, tile * sizeof(half));

    for (int64_t at = 0; at < share; at += tile) {
        LocalTensor<half> xLocal = xQueue.AllocTensor<half>();
        LocalTensor<half> yLocal = yQueue.AllocTensor<half>();
        DataCopy(xLocal, xGlobal[at], tile);
        DataCopy(yLocal, yGlobal[at], tile);
        xQueue.EnQue(xLocal);
        yQueue.EnQue(yLocal);

        xLocal = xQueue.DeQue<half>();
        yLocal = yQueue.DeQue<half>();
        LocalTensor<half> zLocal = zQueue.AllocTensor<half>();
        for (int64_t turn = 0; turn < settings.adds; ++turn) Add(zLocal, xLocal, yLocal, tile);
        zQueue.EnQue(zLocal);
        xQueue.FreeTensor(xLocal);
        yQueue.FreeTensor(yLocal);

        zLocal = zQueue.DeQue<half>();
        DataCopy(zGlobal[at], zLocal, tile);
        zQueue.FreeTensor(zLocal);
    }
}
