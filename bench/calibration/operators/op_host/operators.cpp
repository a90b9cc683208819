#include <algorithm>

#include "../op_kernel/settings.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus PassSettingsOn(gert::TilingContext* context) {
    const auto* given = context->GetAttrs()->GetListInt(0);
    auto& numbers = context->GetTilingData<AnySettings>()->numbers;
    if (given->GetSize() == 0 || given->GetSize() > sizeof numbers / sizeof *numbers) return ge::GRAPH_FAILED;
    std::fill(std::begin(numbers), std::end(numbers), 0);
    std::copy_n(given->GetData(), given->GetSize(), numbers);
    context->GetWorkspaceSizes(1)[0] =
        platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
    return context->SetBlockDim(numbers[0]);
}
}  // namespace optiling

namespace ops {
class CalibrationOp : public OpDef {
public:
    explicit CalibrationOp(const char* name) : OpDef(name) {
        for (const char* input : {"x", "y"}) Input(input).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Output("z").DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Attr("settings").ListInt();
        AICore().SetTiling(optiling::PassSettingsOn).AddConfig("ascend910b");
    }
};

#define CALIBRATION_OP(Name)                \
    struct Name : CalibrationOp {           \
        using CalibrationOp::CalibrationOp; \
    };                                      \
    OP_ADD(Name)

CALIBRATION_OP(AddWithFlags);
CALIBRATION_OP(AddWithQueues);
CALIBRATION_OP(CopyTiles);
CALIBRATION_OP(AddInBanks);
CALIBRATION_OP(GeluChain);
CALIBRATION_OP(ProductOnCubes);
CALIBRATION_OP(ProductFromVectors);
}  // namespace ops
