// Both vector cores of each block drive its cube core.
#include "rectangles.h"

extern "C" __global__ __aicore__ void product_from_vectors(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                           GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    REGISTER_TILING_DEFAULT(ProductSettings);
    GET_TILING_DATA(settings, tiling);
    MultiplyRectangles<CFG_NORM>(x, y, z, settings, 2 * settings.blocks);
}
