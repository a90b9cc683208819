// NumPy's broadcasting, for the shapes of outputs and the lengths of reduced rows.
#pragma once

#include <cstdint>
#include <vector>

namespace tiled {

using Dims = std::vector<int64_t>;

// While a graph is put together, a length may be unknown, or the whole shape.
constexpr int64_t kUnknownLength = -1;
constexpr int64_t kUnknownRank = -2;

// The inputs whose shapes broadcast to that of a value. Those that reach it through a reduction count as one column.
struct Sources {
    std::vector<size_t> whole;
    std::vector<size_t> reduced;
};

inline int64_t ColumnsOf(const Dims& shape) { return shape.empty() ? 1 : shape.back(); }

// Widens `shape` to take in `other`. False if they do not fit.
inline bool Broadcast(Dims& shape, const Dims& other) {
    if (ColumnsOf(shape) == kUnknownRank || ColumnsOf(other) == kUnknownRank) {
        shape = {kUnknownRank};
        return true;
    }
    if (shape.size() < other.size()) {
        shape.insert(shape.begin(), other.size() - shape.size(), 1);
    }
    for (size_t axis = 0; axis < other.size(); ++axis) {
        int64_t& own = shape[shape.size() - other.size() + axis];
        if (own == 1 || (own == kUnknownLength && other[axis] != 1)) {
            own = other[axis];
        } else if (other[axis] != own && other[axis] != 1 && other[axis] != kUnknownLength) {
            return false;
        }
    }
    return true;
}

inline Dims WithOneColumn(Dims shape) {
    if (!shape.empty() && shape.back() != kUnknownRank) {
        shape.back() = 1;
    }
    return shape;
}

// A shape for each of the values. False if the inputs do not broadcast.
inline bool ShapesOf(const std::vector<Sources>& values, const std::vector<Dims>& inputs, std::vector<Dims>& shapes) {
    bool fits = true;
    for (const Sources& sources : values) {
        Dims shape;
        for (const size_t input : sources.whole) {
            fits = fits && Broadcast(shape, inputs[input]);
        }
        for (const size_t input : sources.reduced) {
            fits = fits && Broadcast(shape, WithOneColumn(inputs[input]));
        }
        shapes.push_back(shape);
    }
    return fits;
}

}  // namespace tiled
