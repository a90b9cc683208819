// c = LeakyRelu(a @ b + bias). A vector core has the cube put one tile in its place in c, and then corrects it there
// while it is still in the cache. A separate cube core reaches UB only through global memory in any case.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "matmul_leaky_relu_custom_tiling.h"

using namespace AscendC;

class KernelMatmulLeakyRelu {
public:
    using Factor = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    using Sums = MatmulType<TPosition::GM, CubeFormat::ND, float>;
    Matmul<Factor, Factor, Sums, Sums> product;

    __aicore__ inline void Init(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c,
                                const MatmulLeakyReluCustomTilingData& tiling, TPipe& pipe) {
        rows = tiling.cube.M;
        columns = tiling.cube.N;
        depth = tiling.cube.Ka;
        slope = tiling.slope;
        aGlobal.SetGlobalBuffer((__gm__ half*)a, rows * depth);
        bGlobal.SetGlobalBuffer((__gm__ half*)b, depth * columns);
        biasGlobal.SetGlobalBuffer((__gm__ float*)bias, columns);
        cGlobal.SetGlobalBuffer((__gm__ float*)c, rows * columns);
        pipe.InitBuffer(sumQueue, 1, kTileSide * kTileSide * sizeof(float));
        pipe.InitBuffer(resultQueue, 1, kTileSide * kTileSide * sizeof(float));
    }

    __aicore__ inline void Process(int64_t cores) {
        const int64_t tilesAcross = (columns + kTileSide - 1) / kTileSide;
        const int64_t tiles = (rows + kTileSide - 1) / kTileSide * tilesAcross;
        for (int64_t tile = GetBlockIdx(); tile < tiles; tile += cores) {
            const int64_t row = tile / tilesAcross * kTileSide;
            const int64_t column = tile % tilesAcross * kTileSide;
            height = rows - row < kTileSide ? rows - row : kTileSide;
            width = columns - column < kTileSide ? columns - column : kTileSide;
            Multiply(row, column);
            Activate(cGlobal[row * columns + column]);
        }
        product.End();
    }

private:
    __aicore__ inline void Multiply(int64_t row, int64_t column) {
        product.SetSingleShape(height, width, depth);
        product.SetTensorA(aGlobal[row * depth]);
        product.SetTensorB(bGlobal[column]);
        product.SetBias(biasGlobal[column]);
        product.IterateAll(cGlobal[row * columns + column]);
        // A unified core does not wait for its own cube.
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ inline void Activate(const GlobalTensor<float>& tile) {
        constexpr uint32_t kInBlock = 32 / sizeof(float);
        const uint32_t padding = (kInBlock - width % kInBlock) % kInBlock;
        const uint32_t rowBytes = width * sizeof(float);
        const uint32_t gapBytes = (columns - width) * sizeof(float);

        LocalTensor<float> sums = sumQueue.AllocTensor<float>();
        DataCopyPad(sums, tile, DataCopyExtParams{height, rowBytes, gapBytes, 0, 0},
                    DataCopyPadExtParams<float>{true, 0, static_cast<uint8_t>(padding), 0});
        sumQueue.EnQue(sums);

        sums = sumQueue.DeQue<float>();
        LocalTensor<float> result = resultQueue.AllocTensor<float>();
        LeakyRelu(result, sums, slope, height * (width + padding));
        resultQueue.EnQue(result);
        sumQueue.FreeTensor(sums);

        result = resultQueue.DeQue<float>();
        DataCopyPad(tile, result, DataCopyExtParams{height, rowBytes, 0, gapBytes, 0});
        resultQueue.FreeTensor(result);
    }

    GlobalTensor<half> aGlobal;
    GlobalTensor<half> bGlobal;
    GlobalTensor<float> biasGlobal;
    GlobalTensor<float> cGlobal;
    TQue<TPosition::VECIN, 1> sumQueue;
    TQue<TPosition::VECOUT, 1> resultQueue;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t depth = 0;
    uint16_t height = 0;
    uint16_t width = 0;
    float slope = 0;
};

extern "C" __global__ __aicore__ void matmul_leaky_relu_custom(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c,
                                                               GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(MatmulLeakyReluCustomTilingData);
    GET_TILING_DATA(tilingData, tiling);
    TPipe pipe;
    KernelMatmulLeakyRelu op;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), op.product, &tilingData.cube);
    op.Init(a, b, bias, c, tilingData, pipe);
    op.Process(tilingData.cube.usedCoreNum);
}
