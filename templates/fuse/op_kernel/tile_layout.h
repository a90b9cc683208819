// How a launch is cut into tiles, and where they lie in UB. The host fills this in, and the kernel reads it.
#pragma once

#include <cstdint>

namespace tiled {

constexpr uint32_t kBlockBytes = 32;
// The 32-bit elements that a vector instruction takes in one repeat, and the repeats that it can make.
constexpr uint32_t kLanes = 64;
constexpr uint32_t kMaxRepeats = 255;
// Flat tensors are shared out in groups of elements, so that copies start on the 512 bytes that suit the memory.
constexpr uint32_t kGroupLength = 256;
// Tiles that are a multiple of 512 bytes apart use the same bank groups of UB at the same time. This shift cures it.
constexpr uint32_t kBankShift = 256;
constexpr uint32_t kMaxAxes = 7;

// A tensor is a stack of rows. Its last axis gives the columns, and the others number the rows.
struct TensorLayout {
    // 1 is broadcast along the row, and 0 means that the tensor is empty.
    uint64_t columns;
    // Where its tile starts: in a buffer of its queue or, if it is resident, in the scratch buffer.
    uint32_t ubOffset;
    // Bit i is set if it has Layout::axes[i], and clear if it is broadcast along that axis.
    uint16_t axes;
    // A resident input stays in UB for as long as the tiles need the same part of it.
    uint8_t isResident;
    uint8_t bypassesL2;
};

// Offsets and strides in the scratch buffer, in bytes. The tiles come first.
struct ScratchLayout {
    uint32_t bytes;
    uint32_t tileStride;
    uint32_t masks;
    uint32_t maskStride;
    uint32_t rowValues;
    uint32_t rowValueStride;
    uint32_t blocks;
    uint32_t gatherOffsets;
    uint32_t partials;
};

struct Layout {
    // The axes that number the rows, innermost first. Neighbours that broadcast alike have been merged.
    uint64_t axes[kMaxAxes];
    uint64_t columns;
    // The pieces that the cores share each row out in.
    uint64_t piecesPerRow;
    uint64_t pieceColumns;
    // A unit is a group of a flat tensor, or else a piece of a row. The first cores take one more each.
    uint64_t unitsPerCore;
    uint32_t coresWithOneMore;
    uint32_t axisCount;
    // A tile has up to `tileRows` rows, which start `pitch` elements apart in UB.
    uint32_t tileRows;
    uint32_t pitch;
    uint32_t buffers;
    uint32_t inBytes;
    uint32_t outBytes;
    ScratchLayout scratch;
};

}  // namespace tiled
