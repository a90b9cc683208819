#define ASCENDC_CUBE_ONLY
#include "rectangles.h"

extern "C" __global__ __aicore__ void product_on_cubes(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                       GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    REGISTER_TILING_DEFAULT(ProductSettings);
    GET_TILING_DATA(settings, tiling);
    switch (settings.form) {
        case kNorm: return MultiplyRectangles<CFG_NORM>(x, y, z, settings, settings.blocks);
        case kMdl: return MultiplyRectangles<CFG_MDL>(x, y, z, settings, settings.blocks);
        default: return MultiplyRectangles<kMdlWithUnitFlag>(x, y, z, settings, settings.blocks);
    }
}
