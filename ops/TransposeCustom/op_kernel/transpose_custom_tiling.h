#pragma once

#include <cstdint>

constexpr uint32_t kMaxAxes = 17;
// The side of a tile whose rows become columns, in elements; and the size of any other tile.
constexpr uint32_t kTileSide = 64;
constexpr uint32_t kTileBytes = 32768;
constexpr uint32_t kBlockBytes = 32;

// The elements that a step along it passes, in x and in y.
struct Axis {
    uint64_t length;
    uint64_t xStride;
    uint64_t yStride;
};

// A tile is a rectangle of two axes. Its columns are neighbours in x, unless it has only one.
struct TransposeCustomTilingData {
    Axis rows;
    Axis columns;
    Axis outer[kMaxAxes];
    uint64_t outerAxes;
    uint64_t tiles;
    uint32_t tileRows;
    uint32_t tileColumns;
};
