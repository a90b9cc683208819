#include "../op_kernel/plain_copy_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
    const uint64_t bytes = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    context->GetTilingData<PlainCopyTilingData>()->tiles = bytes / kTileBytes;
    context->SetBlockDim(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv());
    return bytes % kTileBytes == 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}
}  // namespace optiling

namespace ops {
class PlainCopy : public OpDef {
public:
    explicit PlainCopy(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_UINT8}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).Follow("x");
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend310b");
    }
};

OP_ADD(PlainCopy);
}  // namespace ops
