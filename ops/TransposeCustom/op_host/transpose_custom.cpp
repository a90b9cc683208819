#include <algorithm>
#include <numeric>
#include <vector>

#include "../op_kernel/transpose_custom_tiling.h"
#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {
// Axis i of y is axis order[i] of x. An empty `perm` reverses them. False if it is no order of the axes.
bool FindShape(const gert::Shape& x, const gert::RuntimeAttrs& attrs, std::vector<int64_t>& order, gert::Shape& y) {
    std::vector<int64_t> reversed(x.GetDimNum());
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    const auto* perm = attrs.GetListInt(0);
    order = perm->GetSize() == 0 ? reversed : std::vector<int64_t>(perm->GetData(), perm->GetData() + perm->GetSize());
    if (order.size() != reversed.size() || order.size() > kMaxAxes ||
        !std::is_permutation(order.begin(), order.end(), reversed.begin())) {
        return false;
    }
    y.SetDimNum(0);
    for (const int64_t axis : order) {
        y.AppendDim(x.GetDim(axis));
    }
    return true;
}

// The axes of y, innermost first, without those of length 1, and with those merged that are neighbours in x too.
std::vector<Axis> MergedAxes(const gert::Shape& x, const std::vector<int64_t>& order) {
    std::vector<Axis> axes;
    uint64_t yStride = 1;
    for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
        const uint64_t length = x.GetDim(*axis);
        uint64_t xStride = 1;
        for (size_t later = *axis + 1; later < x.GetDimNum(); ++later) {
            xStride *= x.GetDim(later);
        }
        if (!axes.empty() && axes.back().xStride * axes.back().length == xStride) {
            axes.back().length *= length;
        } else if (length != 1) {
            axes.push_back({length, xStride, yStride});
        }
        yStride *= length;
    }
    return axes;
}

Axis Take(std::vector<Axis>& axes, std::vector<Axis>::iterator axis) {
    if (axis == axes.end()) {
        return {1, 1, 1};
    }
    const Axis taken = *axis;
    axes.erase(axis);
    return taken;
}

uint64_t CeilDiv(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

// Returns whether tiles turn in UB.
bool PlanTiles(std::vector<Axis> axes, uint32_t elementBytes, TransposeCustomTilingData& tiling) {
    const auto contiguous = std::find_if(axes.begin(), axes.end(), [](const Axis& axis) { return axis.xStride == 1; });
    const bool keepsRows = contiguous == axes.begin();
    const bool turns = !keepsRows && elementBytes > 1;
    tiling.columns = Take(axes, keepsRows || turns ? contiguous : axes.end());
    tiling.rows = Take(axes, axes.begin());
    tiling.tileColumns = std::min<uint64_t>(tiling.columns.length, turns ? kTileSide : kTileBytes / elementBytes);
    tiling.tileRows =
        turns ? kTileSide : kTileBytes / kBlockBytes / CeilDiv(tiling.tileColumns * elementBytes, kBlockBytes);
    // The gap between two runs of one copy has 32 bits.
    if (std::max(tiling.rows.xStride, tiling.rows.yStride) * elementBytes > UINT32_MAX) {
        tiling.tileRows = 1;
    }
    if (tiling.columns.yStride * elementBytes > UINT32_MAX) {
        tiling.tileColumns = 1;
    }
    tiling.tiles = CeilDiv(tiling.rows.length, tiling.tileRows) * CeilDiv(tiling.columns.length, tiling.tileColumns);
    for (const Axis& axis : axes) {
        tiling.outer[tiling.outerAxes++] = axis;
        tiling.tiles *= axis.length;
    }
    return turns;
}
}  // namespace

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context) {
    // An aclnn call does not go through InferShape, so the shapes are checked here too.
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    std::vector<int64_t> order;
    gert::Shape y;
    if (!FindShape(x, *context->GetAttrs(), order, y) || y != context->GetOutputShape(0)->GetStorageShape() ||
        x.GetShapeSize() == 0) {
        return ge::GRAPH_FAILED;
    }
    uint32_t elementBytes = 0;
    ge::TypeUtils::GetDataTypeLength(context->GetInputDesc(0)->GetDataType(), elementBytes);
    auto* tiling = context->GetTilingData<TransposeCustomTilingData>();
    *tiling = TransposeCustomTilingData();
    context->SetTilingKey(PlanTiles(MergedAxes(x, order), elementBytes, *tiling) ? 1 : 0);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->SetBlockDim(std::min<uint64_t>(platform.GetCoreNumAiv(), tiling->tiles));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context) {
    std::vector<int64_t> order;
    return FindShape(*context->GetInputShape(0), *context->GetAttrs(), order, *context->GetOutputShape(0))
               ? GRAPH_SUCCESS
               : GRAPH_FAILED;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}
}  // namespace ge

namespace ops {
class TransposeCustom : public OpDef {
public:
    explicit TransposeCustom(const char* name) : OpDef(name) {
        const std::vector<ge::DataType> types{ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT8};
        const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
        Output("y").ParamType(REQUIRED).DataType(types).Format(formats);
        Attr("perm").AttrType(OPTIONAL).ListInt({});
        SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        AICore()
            .SetTiling(optiling::TilingFunc)
            .AddConfig("ascend910b")
            .AddConfig("ascend910_93")
            .AddConfig("ascend310b");
    }
};

OP_ADD(TransposeCustom);
}  // namespace ops
