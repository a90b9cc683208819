// The tiles that one core works on, in order.
#pragma once

#include "kernel_operator.h"
#include "tile_layout.h"

namespace tiled {

__aicore__ inline uint64_t Least(uint64_t a, uint64_t b) { return a < b ? a : b; }

__aicore__ inline uint32_t RoundUp(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

__aicore__ inline uint64_t FirstUnit(const Layout& layout, uint64_t core) {
    return core * layout.unitsPerCore + Least(core, layout.coresWithOneMore);
}

// A stretch of tensors that all have the same length.
struct Span {
    uint64_t offset;
    int32_t count;
};

class FlatWalk {
public:
    __aicore__ inline explicit FlatWalk(const Layout& layout)
        : next(FirstUnit(layout, AscendC::GetBlockIdx()) * kGroupLength),
          end(Least(FirstUnit(layout, AscendC::GetBlockIdx() + 1) * kGroupLength, layout.columns)),
          length(layout.pitch) {}

    __aicore__ inline bool Next() {
        if (next >= end) {
            return false;
        }
        tile.offset = next;
        tile.count = static_cast<int32_t>(Least(end - next, length));
        next += length;
        return true;
    }

    Span tile;

private:
    uint64_t next;
    uint64_t end;
    uint32_t length;
};

// Some whole rows, or a part of one.
struct Tile {
    // The place of the first row along each of the layout's axes.
    uint64_t index[kMaxAxes];
    // The piece of the row that this core has, and where in the row the tile starts.
    uint64_t firstColumn;
    uint64_t endColumn;
    uint64_t column;
    uint32_t rows;
    uint32_t width;
    uint32_t pitch;
    // From the first element to the last, with the padding between the rows.
    int32_t count;

    // How many of the tile's columns a row of this length has.
    __aicore__ inline uint32_t WidthOf(uint64_t columns) const {
        return columns > column ? static_cast<uint32_t>(Least(columns - column, width)) : 0;
    }

    __aicore__ inline void MoveTo(uint64_t start) {
        column = start;
        width = start < endColumn ? static_cast<uint32_t>(Least(endColumn - start, pitch)) : 0;
        count = static_cast<int32_t>((rows - 1) * pitch + width);
    }

    // Past the end of the piece, the width is 0.
    __aicore__ inline void Advance() { MoveTo(column + pitch); }
};

// Rows change faster than pieces, so that an input which all rows share is loaded once for each piece.
class RowWalk {
public:
    __aicore__ inline explicit RowWalk(const Layout& layout)
        : layout(layout),
          next(FirstUnit(layout, AscendC::GetBlockIdx())),
          end(FirstUnit(layout, AscendC::GetBlockIdx() + 1)) {}

    __aicore__ inline bool Next() {
        if (next >= end) {
            return false;
        }
        tile.index[0] = next % layout.axes[0];
        uint64_t rest = next / layout.axes[0];
        tile.firstColumn = rest % layout.piecesPerRow * layout.pieceColumns;
        tile.endColumn = Least(tile.firstColumn + layout.pieceColumns, layout.columns);
        rest /= layout.piecesPerRow;
        for (uint32_t axis = 1; axis < layout.axisCount; ++axis) {
            tile.index[axis] = rest % layout.axes[axis];
            rest /= layout.axes[axis];
        }
        tile.rows = static_cast<uint32_t>(Least(Least(end - next, layout.axes[0] - tile.index[0]), layout.tileRows));
        tile.pitch = layout.pitch;
        tile.MoveTo(tile.firstColumn);
        next += tile.rows;
        return true;
    }

    Tile tile;

private:
    const Layout& layout;
    uint64_t next;
    uint64_t end;
};

}  // namespace tiled
