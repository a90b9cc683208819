#include <algorithm>

#include "../op_kernel/matmul_leaky_relu_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"

/// False unless a is M x K, b is K x N, and the bias has N elements.
static bool FindResultShape(const gert::Shape& a, const gert::Shape& b, const gert::Shape& bias, gert::Shape& c) {
    if (a.GetDimNum() != 2 || b.GetDimNum() != 2 || a.GetDim(1) != b.GetDim(0) || bias != gert::Shape({b.GetDim(1)})) {
        return false;
    }
    c = gert::Shape({a.GetDim(0), b.GetDim(1)});
    return true;
}

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
    using namespace matmul_tiling;
    // A copy to L1 has 16 bits for the length of a row.
    constexpr int64_t kLongestRow = 65535;
    const auto input = [&](size_t index) { return context->GetInputShape(index)->GetStorageShape(); };
    gert::Shape c;
    if (!FindResultShape(input(0), input(1), input(2), c) || c != context->GetOutputShape(0)->GetStorageShape()) {
        return ge::GRAPH_FAILED;
    }
    const int64_t rows = c.GetDim(0);
    const int64_t columns = c.GetDim(1);
    const int64_t depth = input(0).GetDim(1);
    if (depth == 0 || rows > INT32_MAX || std::max(columns, depth) > kLongestRow) {
        return ge::GRAPH_FAILED;
    }

    // The tiling is that of one tile, and the kernel shares out the tiles itself.
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    MatmulApiTiling planner(platform);
    planner.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    planner.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    planner.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    planner.SetBiasType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    planner.EnableBias(true);
    planner.SetOrgShape(rows, columns, depth);
    planner.SetShape(std::min<int64_t>(rows, kTileSide), std::min<int64_t>(columns, kTileSide), depth);
    auto* tiling = context->GetTilingData<MatmulLeakyReluCustomTilingData>();
    if (planner.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    const int64_t tiles = ((rows + kTileSide - 1) / kTileSide) * ((columns + kTileSide - 1) / kTileSide);
    tiling->cube.usedCoreNum = std::min<int64_t>(tiles, platform.GetCoreNumAiv());
    tiling->slope = *context->GetAttrs()->GetFloat(0);
    context->SetBlockDim(
        platform.CalcTschBlockDim(tiling->cube.usedCoreNum, platform.GetCoreNumAic(), platform.GetCoreNumAiv()));
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
    const bool fits = FindResultShape(*context->GetInputShape(0), *context->GetInputShape(1),
                                      *context->GetInputShape(2), *context->GetOutputShape(0));
    return fits ? GRAPH_SUCCESS : GRAPH_FAILED;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, DT_FLOAT);
}
}  // namespace ge

namespace ops {
class MatmulLeakyReluCustom : public OpDef {
public:
    explicit MatmulLeakyReluCustom(const char* name) : OpDef(name) {
        Input("a").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("b").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("c").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("slope").AttrType(OPTIONAL).Float(0.01F);
        SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend310b");
    }
};

OP_ADD(MatmulLeakyReluCustom);
}  // namespace ops
