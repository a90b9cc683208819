// Cuts a launch into tiles that fit UB, and shares them out among the cores.
#pragma once

#include <algorithm>
#include <cmath>

#include "../op_kernel/tile_layout.h"
#include "tile_shapes.h"

namespace tiled {

// The tiling keys.
enum class Path : uint64_t { Flat = 0, Rows = 1, LongRows = 2, SharedRows = 3 };

struct Machine {
    uint64_t ubBytes;
    uint64_t l2Bytes;
    uint64_t cores;
};

struct Tensor {
    Dims shape;
    uint32_t elementBytes;
    // An output with one element for each row.
    bool isRowValues;
    // An output that is also an input.
    bool isInPlace;
};

// What the kernel needs in UB besides its inputs and outputs.
struct Needs {
    uint32_t tiles;
    uint32_t masks;
    uint32_t rowValues;
    bool reduces;
    // The inputs and outputs, numbered in that order, whose tiles are moved by kBankShift.
    std::vector<size_t> shifted;
};

// These change the speed alone. Sizes count elements.
struct Tuning {
    uint64_t largestTile;
    // What one more tile and one more core cost, as an amount of work. Each also shortens the launch, by less and less,
    // so the best numbers of them grow as the square root of the work over these.
    uint64_t tileCost;
    uint64_t coreCost;
    uint32_t buffers;
    // Whether inputs that are read once go past L2, when the tensors would not fit it.
    bool streamsPastL2;
};

class Planner {
public:
    Planner(const Machine& machine, const Needs& needs, const Tuning& tuning)
        : machine(machine), needs(needs), tuning(tuning) {}

    // Returns why the launch is impossible, or null.
    const char* Plan(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs) {
        if (tuning.largestTile == 0 || tuning.tileCost == 0 || tuning.coreCost == 0 || tuning.buffers == 0) {
            return "there is no tuning for this type";
        }
        tensors = inputs;
        tensors.insert(tensors.end(), outputs.begin(), outputs.end());
        inputCount = inputs.size();
        if (const char* refusal = MergeAxes()) {
            return refusal;
        }
        bool isFlat = !needs.reduces && rows == 1;
        for (size_t index = 0; index < tensors.size(); ++index) {
            isFlat = isFlat && places[index].columns == layout.columns;
            if (tensors[index].isInPlace && !IsWhole(index) && places[index].columns > 0) {
                return "a tensor that is updated in place must have the shape that all tensors broadcast to";
            }
            // Every row starts on a block, in every type.
            alignment = std::max<uint64_t>(alignment, kBlockBytes / tensors[index].elementBytes);
        }
        cores = std::min(machine.cores, Root(rows * layout.columns / tuning.coreCost));
        layout.buffers = tuning.buffers;
        layout.piecesPerRow = 1;
        layout.pieceColumns = layout.columns;
        if (!(isFlat ? PlanFlat() : PlanWholeRows() || (needs.reduces ? PlanLongRows() : PlanPieces()))) {
            return "the formula's values do not fit UB";
        }
        ChooseCaching();
        return nullptr;
    }

    Layout layout = Layout();
    // The inputs, and then the outputs.
    std::vector<TensorLayout> places;
    Path path = Path::Rows;
    uint64_t cores = 1;

private:
    // One instruction reduces or spreads all rows of a tile, eight at a time.
    static constexpr uint64_t kMaxTileRows = kMaxRepeats / 8 * 8;
    // Select keeps this much of UB for itself.
    static constexpr uint64_t kSelectBytes = 8192;
    // Loading a resident input anew empties the pipeline, which is worth it once in this many elements.
    static constexpr uint64_t kLeastResidentUse = 32768;
    // A core's piece of a shared row must outweigh the barriers.
    static constexpr uint64_t kLeastSharedPiece = 8192;

    static uint64_t CeilDiv(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }
    static uint64_t Root(uint64_t value) { return std::max<uint64_t>(1, std::llround(std::sqrt(value))); }
    static uint64_t RoundUp(uint64_t value, uint64_t step) { return CeilDiv(value, step) * step; }

    // The length of an axis, counted from the last.
    static int64_t LengthOf(const Dims& shape, size_t back) {
        return back < shape.size() ? shape[shape.size() - 1 - back] : 1;
    }

    bool IsWhole(size_t index) const {
        return places[index].columns == layout.columns && places[index].axes == (1U << usedAxes) - 1;
    }

    // Finds the fewest axes that describe every broadcast. Empty tensors get no columns, and have no say.
    const char* MergeAxes() {
        Dims whole;
        layout.columns = 1;
        for (const Tensor& tensor : tensors) {
            const bool isEmpty = std::count(tensor.shape.begin(), tensor.shape.end(), 0) > 0;
            places.push_back(TensorLayout());
            places.back().columns = isEmpty ? 0 : ColumnsOf(tensor.shape);
            layout.columns = std::max(layout.columns, places.back().columns);
            // Rows without columns are still reduced.
            const Dims ofRows = WithOneColumn(tensor.shape);
            if (std::count(ofRows.begin(), ofRows.end(), 0) == 0 && !Broadcast(whole, ofRows)) {
                return "all tensors must broadcast together, but for their last axis";
            }
        }
        for (size_t back = 1; back < whole.size(); ++back) {
            if (LengthOf(whole, back) > 1 && !AddAxis(back, LengthOf(whole, back))) {
                return "the tensors broadcast along more than eight axes";
            }
        }
        layout.axisCount = std::max(usedAxes, 1U);
        layout.axes[0] = std::max<uint64_t>(layout.axes[0], 1);
        return nullptr;
    }

    bool AddAxis(size_t back, uint64_t length) {
        bool joinsColumns = usedAxes == 0 && !needs.reduces;
        bool joinsLast = usedAxes > 0;
        for (size_t index = 0; index < tensors.size(); ++index) {
            const bool has = LengthOf(tensors[index].shape, back) > 1;
            if (places[index].columns > 0) {
                joinsColumns = joinsColumns && places[index].columns == (has ? layout.columns : 1);
                joinsLast = joinsLast && has == ((places[index].axes >> (usedAxes - 1) & 1) != 0);
            }
        }
        if (joinsColumns) {
            layout.columns *= length;
        } else if (joinsLast) {
            layout.axes[usedAxes - 1] *= length;
        } else if (usedAxes < kMaxAxes) {
            layout.axes[usedAxes++] = length;
        } else {
            return false;
        }
        rows *= joinsColumns ? 1 : length;
        for (size_t index = 0; index < tensors.size(); ++index) {
            if (LengthOf(tensors[index].shape, back) > 1) {
                places[index].columns *= joinsColumns ? length : 1;
                places[index].axes |= joinsColumns ? 0 : 1U << (usedAxes - 1);
            }
        }
        return true;
    }

    bool IsResident(size_t index) const {
        if (index >= inputCount || path == Path::Flat || (places[index].axes & 1) != 0) {
            return false;
        }
        const bool neverChanges = places[index].axes == 0 && (places[index].columns <= 1 || HasWholeRows());
        return neverChanges || (path == Path::Rows && layout.axes[0] * layout.pitch >= kLeastResidentUse);
    }

    bool HasWholeRows() const { return layout.pitch >= layout.columns; }

    // Lays out UB for tiles of this size, and says whether they fit.
    bool Place(uint64_t tileRows, uint64_t pitch) {
        // Compare takes whole repeats, and no more of them than any other instruction.
        const uint64_t elements = RoundUp(tileRows * pitch, kLanes);
        if (elements > (needs.masks > 0 ? kLanes * kMaxRepeats : machine.ubBytes)) {
            return false;
        }
        layout.tileRows = tileRows;
        layout.pitch = pitch;
        const auto padded = [](uint64_t bytes) { return RoundUp(bytes, 2 * kBankShift); };
        ScratchLayout& scratch = layout.scratch;
        uint64_t used = 0;
        const auto take = [&](uint64_t bytes) {
            used += padded(bytes);
            return used - padded(bytes);
        };
        scratch.tileStride = padded(elements * sizeof(float) + kBankShift);
        scratch.maskStride = RoundUp(elements / 8, kBlockBytes);
        scratch.rowValueStride = RoundUp(tileRows, kLanes) * sizeof(float);
        take(uint64_t{needs.tiles} * scratch.tileStride);
        scratch.masks = take(needs.masks * scratch.maskStride);
        scratch.rowValues = take(needs.rowValues * scratch.rowValueStride);
        scratch.blocks = take(path == Path::Flat ? 0 : RoundUp(tileRows, 8) * kBlockBytes);
        scratch.gatherOffsets = take(path == Path::Flat ? 0 : tileRows * kBlockBytes);
        scratch.partials = take(needs.reduces ? (tileRows + 1) * kLanes * sizeof(float) : 0);

        uint64_t in = 0;
        uint64_t out = 0;
        for (size_t index = 0; index < tensors.size(); ++index) {
            places[index].isResident = IsResident(index);
            uint64_t& next = places[index].isResident != 0 ? used : index < inputCount ? in : out;
            const uint64_t shift = std::count(needs.shifted.begin(), needs.shifted.end(), index) * kBankShift;
            const uint64_t count = tensors[index].isRowValues ? RoundUp(tileRows, kLanes) : elements;
            places[index].ubOffset = next + shift;
            next += padded(shift + count * tensors[index].elementBytes);
        }
        // No buffer may be empty.
        scratch.bytes = used = std::max(used, padded(1));
        layout.inBytes = in = std::max(in, padded(1));
        layout.outBytes = out;
        return used + layout.buffers * (in + out) + (needs.masks > 0 ? kSelectBytes : 0) <= machine.ubBytes;
    }

    // The largest n up to `most` for which fits(n) holds, or 0.
    template <typename Fits>
    static uint64_t Largest(uint64_t most, const Fits& fits) {
        uint64_t least = 0;
        while (least < most) {
            const uint64_t middle = most - (most - least) / 2;
            if (fits(middle)) {
                least = middle;
            } else {
                most = middle - 1;
            }
        }
        return least;
    }

    uint64_t WantedTile() const {
        const uint64_t share = CeilDiv(rows * layout.columns, cores);
        return std::min(tuning.largestTile, CeilDiv(share, Root(share / tuning.tileCost)));
    }

    // Places tiles of one row that cut `length` evenly, into a multiple of `parts`.
    bool PlaceAlong(uint64_t length, uint64_t wanted, uint64_t parts) {
        for (const uint64_t step : {kGroupLength, kLanes}) {
            const uint64_t longest =
                step * Largest(CeilDiv(wanted, step), [&](uint64_t n) { return Place(1, n * step); });
            if (longest > 0) {
                const uint64_t tiles = RoundUp(CeilDiv(length, longest), parts);
                return Place(1, RoundUp(CeilDiv(length, tiles), step)) || Place(1, longest);
            }
        }
        return false;
    }

    // Returns the most that one core gets.
    uint64_t ShareOut(uint64_t units) {
        cores = std::min(cores, units);
        layout.unitsPerCore = units / cores;
        layout.coresWithOneMore = units % cores;
        return CeilDiv(units, cores);
    }

    bool PlanFlat() {
        path = Path::Flat;
        const uint64_t groups = ShareOut(CeilDiv(layout.columns, kGroupLength));
        return PlaceAlong(groups * kGroupLength, WantedTile(), 1);
    }

    bool PlanWholeRows() {
        const uint64_t pitch = RoundUp(layout.columns, alignment);
        const uint64_t wanted = WantedTile();
        if (!needs.reduces && pitch > wanted) {
            return false;
        }
        // Reading a row once without double buffering beats reading it again for each reduction.
        if (needs.reduces && !Place(1, pitch)) {
            layout.buffers = 1;
        }
        const uint64_t most = std::min({uint64_t{kMaxTileRows}, layout.axes[0], std::max<uint64_t>(wanted / pitch, 1)});
        const uint64_t tallest = Largest(most, [&](uint64_t n) { return Place(n, pitch); });
        if (tallest == 0) {
            layout.buffers = tuning.buffers;
            return false;
        }
        const uint64_t run = std::min(ShareOut(rows), layout.axes[0]);
        return Place(CeilDiv(run, CeilDiv(run, tallest)), pitch);
    }

    // Without reductions, any core can take any piece of a row.
    bool PlanPieces() {
        if (!PlaceAlong(layout.columns, WantedTile(), CeilDiv(cores, rows))) {
            return false;
        }
        layout.pieceColumns = layout.pitch;
        layout.piecesPerRow = CeilDiv(layout.columns, layout.pitch);
        ShareOut(rows * layout.piecesPerRow);
        return true;
    }

    // A core goes along its row once for each stage of reductions. If rows are few, several cores share each.
    bool PlanLongRows() {
        const uint64_t sharers = std::min({cores / rows, layout.columns / kLeastSharedPiece, uint64_t{kLanes}});
        path = sharers > 1 ? Path::SharedRows : Path::LongRows;
        if (sharers > 1) {
            layout.pieceColumns = RoundUp(CeilDiv(layout.columns, sharers), kGroupLength);
            layout.piecesPerRow = CeilDiv(layout.columns, layout.pieceColumns);
        }
        ShareOut(rows * layout.piecesPerRow);
        return PlaceAlong(layout.pieceColumns, std::max(WantedTile(), std::min(tuning.largestTile, layout.columns / 2)),
                          1);
    }

    void ChooseCaching() {
        uint64_t bytes = 0;
        for (size_t index = 0; index < tensors.size(); ++index) {
            bytes += IsWhole(index) ? rows * layout.columns * tensors[index].elementBytes : 0;
        }
        const bool readsOnce = path == Path::Flat || path == Path::Rows;
        for (size_t index = 0; index < inputCount; ++index) {
            places[index].bypassesL2 = tuning.streamsPastL2 && readsOnce && bytes > machine.l2Bytes && IsWhole(index);
        }
    }

    const Machine machine;
    const Needs needs;
    const Tuning tuning;
    std::vector<Tensor> tensors;
    size_t inputCount = 0;
    uint32_t usedAxes = 0;
    uint64_t rows = 1;
    uint64_t alignment = kBlockBytes / sizeof(float);
};

}  // namespace tiled
