#include "../op_kernel/matmul_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"

/// False unless a is M x K and b is K x N.
static bool FindProductShape(const gert::Shape& a, const gert::Shape& b, gert::Shape& c) {
    if (a.GetDimNum() != 2 || b.GetDimNum() != 2 || a.GetDim(1) != b.GetDim(0)) {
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
    // An aclnn call does not go through InferShape, so the shapes are checked here too.
    const gert::Shape& a = context->GetInputShape(0)->GetStorageShape();
    gert::Shape c;
    if (!FindProductShape(a, context->GetInputShape(1)->GetStorageShape(), c) ||
        c != context->GetOutputShape(0)->GetStorageShape() || a.GetDim(1) == 0 || a.GetDim(0) > INT32_MAX ||
        a.GetDim(1) > kLongestRow || c.GetDim(1) > kLongestRow) {
        return ge::GRAPH_FAILED;
    }
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const DataType type =
        context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT ? DataType::DT_FLOAT : DataType::DT_FLOAT16;
    MultiCoreMatmulTiling planner(platform);
    planner.SetDim(platform.GetCoreNumAic());
    planner.SetAType(TPosition::GM, CubeFormat::ND, type);
    planner.SetBType(TPosition::GM, CubeFormat::ND, type);
    planner.SetCType(TPosition::GM, CubeFormat::ND, type);
    planner.SetOrgShape(c.GetDim(0), c.GetDim(1), a.GetDim(1));
    planner.SetShape(c.GetDim(0), c.GetDim(1), a.GetDim(1));

    auto* tiling = context->GetTilingData<MatmulCustomTilingData>();
    if (planner.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    context->SetBlockDim(tiling->cube.usedCoreNum);
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
    return FindProductShape(*context->GetInputShape(0), *context->GetInputShape(1), *context->GetOutputShape(0))
               ? GRAPH_SUCCESS
               : GRAPH_FAILED;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}
}  // namespace ge

namespace ops {
class MatmulCustom : public OpDef {
public:
    explicit MatmulCustom(const char* name) : OpDef(name) {
        Input("a").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("b").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("c").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend310b");
    }
};

OP_ADD(MatmulCustom);
}  // namespace ops
