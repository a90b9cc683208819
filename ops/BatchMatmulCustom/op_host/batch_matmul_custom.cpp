#include <algorithm>

#include "../op_kernel/batch_matmul_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"

namespace {
// The length of an axis, counted from the last. An axis that is not there broadcasts.
int64_t FromEnd(const gert::Shape& shape, size_t back) {
    return back < shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - 1 - back) : 1;
}

struct Product {
    const gert::Shape& a;
    const gert::Shape& b;
    bool transposeA;
    bool transposeB;

    int64_t Depth() const { return FromEnd(a, transposeA ? 1 : 0); }

    // False unless the matrices fit and their batches broadcast.
    bool FindShape(gert::Shape& c) const {
        const size_t rank = std::max(a.GetDimNum(), b.GetDimNum());
        bool fits = a.GetDimNum() >= 2 && b.GetDimNum() >= 2 && rank <= kMaxBatchAxes + 2 &&
                    Depth() == FromEnd(b, transposeB ? 0 : 1);
        c.SetDimNum(0);
        for (size_t back = rank; fits && back-- > 2;) {
            fits = FromEnd(a, back) == FromEnd(b, back) || FromEnd(a, back) == 1 || FromEnd(b, back) == 1;
            c.AppendDim(FromEnd(a, back) == 1 ? FromEnd(b, back) : FromEnd(a, back));
        }
        c.AppendDim(FromEnd(a, transposeA ? 0 : 1)).AppendDim(FromEnd(b, transposeB ? 1 : 0));
        return fits;
    }
};

void PlanBatches(const Product& product, const gert::Shape& c, BatchMatmulCustomTilingData& tiling) {
    int64_t aMatrices = 1;
    int64_t bMatrices = 1;
    tiling.batches = 1;
    for (size_t back = 2; back < c.GetDimNum(); ++back, ++tiling.axes) {
        tiling.lengths[tiling.axes] = FromEnd(c, back);
        tiling.aSteps[tiling.axes] = FromEnd(product.a, back) == 1 ? 0 : aMatrices;
        tiling.bSteps[tiling.axes] = FromEnd(product.b, back) == 1 ? 0 : bMatrices;
        aMatrices *= FromEnd(product.a, back);
        bMatrices *= FromEnd(product.b, back);
        tiling.batches *= FromEnd(c, back);
    }
}
}  // namespace

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
    using namespace matmul_tiling;
    const Product product{context->GetInputShape(0)->GetStorageShape(), context->GetInputShape(1)->GetStorageShape(),
                          *context->GetAttrs()->GetBool(0), *context->GetAttrs()->GetBool(1)};
    // An aclnn call does not go through InferShape, so the shapes are checked here too.
    gert::Shape c;
    if (!product.FindShape(c) || c != context->GetOutputShape(0)->GetStorageShape() || product.Depth() == 0 ||
        std::max({FromEnd(c, 1), FromEnd(c, 0), product.Depth()}) > INT32_MAX) {
        return ge::GRAPH_FAILED;
    }
    auto* tiling = context->GetTilingData<BatchMatmulCustomTilingData>();
    *tiling = BatchMatmulCustomTilingData();
    PlanBatches(product, c, *tiling);

    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const int64_t cores = platform.GetCoreNumAic();
    const auto for_planner = [](ge::DataType given) {
        return given == ge::DT_FLOAT  ? DataType::DT_FLOAT
               : given == ge::DT_BF16 ? DataType::DT_BF16
                                      : DataType::DT_FLOAT16;
    };
    const DataType type = for_planner(context->GetInputDesc(0)->GetDataType());
    MultiCoreMatmulTiling planner(platform);
    planner.SetDim(std::max<int64_t>(cores / tiling->batches, 1));
    planner.SetAType(TPosition::GM, CubeFormat::ND, type, product.transposeA);
    planner.SetBType(TPosition::GM, CubeFormat::ND, type, product.transposeB);
    planner.SetCType(TPosition::GM, CubeFormat::ND, for_planner(context->GetOutputDesc(0)->GetDataType()));
    planner.SetOrgShape(FromEnd(c, 1), FromEnd(c, 0), product.Depth());
    planner.SetShape(FromEnd(c, 1), FromEnd(c, 0), product.Depth());
    if (planner.GetTiling(tiling->cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    context->SetTilingKey((product.transposeA ? 1 : 0) + (product.transposeB ? 2 : 0));
    context->SetBlockDim(std::min(cores, tiling->batches * tiling->cube.usedCoreNum));
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
    const Product product{*context->GetInputShape(0), *context->GetInputShape(1), *context->GetAttrs()->GetBool(0),
                          *context->GetAttrs()->GetBool(1)};
    return product.FindShape(*context->GetOutputShape(0)) ? GRAPH_SUCCESS : GRAPH_FAILED;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}
}  // namespace ge

namespace ops {
class BatchMatmulCustom : public OpDef {
public:
    explicit BatchMatmulCustom(const char* name) : OpDef(name) {
        const std::vector<ge::DataType> types{ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
        // A caller that gives a float32 output gets the sums as the cube has them.
        const std::vector<ge::DataType> results{ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT};
        const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
        Input("a").ParamType(REQUIRED).DataType(types).Format(formats);
        Input("b").ParamType(REQUIRED).DataType(types).Format(formats);
        Output("c").ParamType(REQUIRED).DataType(results).Format(formats);
        Attr("transpose_a").AttrType(OPTIONAL).Bool(false);
        Attr("transpose_b").AttrType(OPTIONAL).Bool(false);
        SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        AICore()
            .SetTiling(optiling::TilingFunc)
            .AddConfig("ascend910b")
            .AddConfig("ascend910_93")
            .AddConfig("ascend310b");
    }
};

OP_ADD(BatchMatmulCustom);
}  // namespace ops
