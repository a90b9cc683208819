// y has the axes of x in another order. Where the last axis stays, rows only change places; else tiles turn in UB.
#include "kernel_operator.h"
#include "transpose_custom_tiling.h"

using namespace AscendC;

template <typename T>
class KernelTranspose {
public:
    __aicore__ inline KernelTranspose(GM_ADDR x, GM_ADDR y, const TransposeCustomTilingData& tiling) : tiling(tiling) {
        xGlobal.SetGlobalBuffer((__gm__ T*)x);
        yGlobal.SetGlobalBuffer((__gm__ T*)y);
    }

    __aicore__ inline void MoveRows(TPipe& pipe) {
        TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
        pipe.InitBuffer(queue, 2, kTileBytes);
        for (uint64_t tile = GetBlockIdx(); tile < tiling.tiles; tile += GetBlockNum()) {
            Locate(tile);
            LocalTensor<T> local = queue.template AllocTensor<T>();
            CopyIn(local, 0);
            queue.EnQue(local);
            local = queue.template DeQue<T>();
            DataCopyPad(yGlobal[yStart], local, Bursts(height, width, tiling.rows.yStride, false, 0));
            queue.FreeTensor(local);
        }
    }

    __aicore__ inline void TurnTiles(TPipe& pipe) {
        constexpr uint32_t kPitch = kTileSide * sizeof(T);
        TQue<TPosition::VECIN, 1> in;
        TQue<TPosition::VECOUT, 1> out;
        TBuf<TPosition::VECCALC> table;
        pipe.InitBuffer(in, 2, kTileSide * kPitch);
        pipe.InitBuffer(out, 2, kTileSide * kPitch);
        pipe.InitBuffer(table, kTileSide * sizeof(uint32_t));
        const LocalTensor<uint32_t> rowStarts = table.Get<uint32_t>();
        for (uint32_t row = 0; row < kTileSide; ++row) {
            rowStarts.SetValue(row, row * kPitch);
        }
        for (uint64_t tile = GetBlockIdx(); tile < tiling.tiles; tile += GetBlockNum()) {
            Locate(tile);
            LocalTensor<T> source = in.template AllocTensor<T>();
            CopyIn(source, (kPitch - width * sizeof(T)) / kBlockBytes);
            in.EnQue(source);

            source = in.template DeQue<T>();
            LocalTensor<T> turned = out.template AllocTensor<T>();
            for (uint32_t column = 0; column < width; ++column) {
                Gather(turned[column * kTileSide], source, rowStarts, column * sizeof(T), height);
            }
            out.EnQue(turned);
            in.FreeTensor(source);

            turned = out.template DeQue<T>();
            DataCopyPad(
                yGlobal[yStart], turned,
                Bursts(width, height, tiling.columns.yStride, false, (kPitch - height * sizeof(T)) / kBlockBytes));
            out.FreeTensor(turned);
        }
    }

private:
    __aicore__ inline void Locate(uint64_t tile) {
        const uint64_t across = (tiling.columns.length + tiling.tileColumns - 1) / tiling.tileColumns;
        const uint64_t down = (tiling.rows.length + tiling.tileRows - 1) / tiling.tileRows;
        const uint64_t column = tile % across * tiling.tileColumns;
        const uint64_t row = tile / across % down * tiling.tileRows;
        width =
            tiling.columns.length - column < tiling.tileColumns ? tiling.columns.length - column : tiling.tileColumns;
        height = tiling.rows.length - row < tiling.tileRows ? tiling.rows.length - row : tiling.tileRows;
        xStart = row * tiling.rows.xStride + column * tiling.columns.xStride;
        yStart = row * tiling.rows.yStride + column * tiling.columns.yStride;
        for (uint64_t axis = 0, rest = tile / across / down; axis < tiling.outerAxes;
             rest /= tiling.outer[axis++].length) {
            xStart += rest % tiling.outer[axis].length * tiling.outer[axis].xStride;
            yStart += rest % tiling.outer[axis].length * tiling.outer[axis].yStride;
        }
    }

    // `count` runs of `length` elements, which start `stride` apart in global memory and have `blocks` between them in
    // UB.
    __aicore__ inline static DataCopyExtParams Bursts(uint32_t count, uint32_t length, uint64_t stride, bool reads,
                                                      uint32_t blocks) {
        const uint32_t gap = count > 1 ? (stride - length) * sizeof(T) : 0;
        return DataCopyExtParams(count, length * sizeof(T), reads ? gap : blocks, reads ? blocks : gap, 0);
    }

    __aicore__ inline void CopyIn(const LocalTensor<T>& local, uint32_t blocks) {
        DataCopyPad(local, xGlobal[xStart], Bursts(height, width, tiling.rows.xStride, true, blocks),
                    DataCopyPadExtParams<T>());
    }

    const TransposeCustomTilingData& tiling;
    GlobalTensor<T> xGlobal;
    GlobalTensor<T> yGlobal;
    uint64_t xStart = 0;
    uint64_t yStart = 0;
    uint32_t height = 0;
    uint32_t width = 0;
};

template <typename T>
__aicore__ inline void Run(GM_ADDR x, GM_ADDR y, const TransposeCustomTilingData& tiling, bool turns) {
    TPipe pipe;
    KernelTranspose<T> op(x, y, tiling);
    // Not every chip gathers single bytes.
    if constexpr (sizeof(T) > 1) {
        if (turns) {
            op.TurnTiles(pipe);
            return;
        }
    }
    op.MoveRows(pipe);
}

extern "C" __global__ __aicore__ void transpose_custom(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(TransposeCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    if (TILING_KEY_IS(0)) {
        Run<DTYPE_X>(x, y, tilingData, false);
    } else if (TILING_KEY_IS(1)) {
        Run<DTYPE_X>(x, y, tilingData, true);
    }
}
