#pragma once

#include <cstdint>

constexpr uint32_t kTileBytes = 32768;

struct PlainCopyTilingData {
    uint64_t tiles;
};
