// GELU in its sigmoid form, by eight basic instructions. The tensors are taken as floats.
#include "kernel_operator.h"
#include "settings.h"

using namespace AscendC;

__aicore__ inline void GeluByInstructions(const LocalTensor<float>& y, const LocalTensor<float>& x, int32_t count) {
    Mul(y, x, x, count);
    PipeBarrier<PIPE_V>();
    Mul(y, y, x, count);
    PipeBarrier<PIPE_V>();
    Muls(y, y, 0.044715F, count);
    PipeBarrier<PIPE_V>();
    Add(y, x, y, count);
    PipeBarrier<PIPE_V>();
    Muls(y, y, -1.595769F, count);
    PipeBarrier<PIPE_V>();
    Exp(y, y, count);
    PipeBarrier<PIPE_V>();
    Adds(y, y, 1.0F, count);
    PipeBarrier<PIPE_V>();
    Div(y, x, y, count);
}

extern "C" __global__ __aicore__ void gelu_chain(GM_ADDR x, GM_ADDR /*y*/, GM_ADDR z, GM_ADDR /*workspace*/,
                                                 GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(QueueSettings);
    GET_TILING_DATA(settings, tiling);
    const auto tile = static_cast<int32_t>(settings.tile);
    const int64_t tiles = settings.length / tile;
    GlobalTensor<float> source, result;
    source.SetGlobalBuffer((__gm__ float*)x);
    result.SetGlobalBuffer((__gm__ float*)z);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    pipe.InitBuffer(inputs, settings.buffers, tile * sizeof(float));
    pipe.InitBuffer(outputs, settings.buffers, tile * sizeof(float));

    const int64_t end = tiles * (GetBlockIdx() + 1) / settings.blocks;
    for (int64_t index = tiles * GetBlockIdx() / settings.blocks; index < end; ++index) {
        LocalTensor<float> input = inputs.AllocTensor<float>();
        DataCopy(input, source[index * tile], tile);
        inputs.EnQue(input);
        input = inputs.DeQue<float>();
        LocalTensor<float> output = outputs.AllocTensor<float>();
        GeluByInstructions(output, input, tile);
        outputs.EnQue(output);
        inputs.FreeTensor(input);
        output = outputs.DeQue<float>();
        DataCopy(result[index * tile], output, tile);
        outputs.FreeTensor(output);
    }
}
