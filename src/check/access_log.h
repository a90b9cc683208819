// What one block did to one argument, as runs of evenly spaced pieces.
#pragma once

#include <vector>

#include "device/instruction.h"

namespace foothill::check {

struct Run {
    enum class Kind : std::uint8_t { Read, Write, Atomic };

    const std::uint8_t* begin = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t stride = 0;
    std::uint64_t count = 1;
    device::Site site = nullptr;
    /// Of what was written: see checksum().
    std::uint32_t sum = 0;
    std::uint32_t block = 0;
    /// The block's stretch between two signals, as CoreOrder numbers them.
    std::uint32_t epoch = 0;
    device::Opcode opcode{};
    Kind kind = Kind::Read;
    /// Whether it went through the scalar unit's cache, and whether that was cleaned afterwards.
    bool cached = false;
    bool cleaned = false;
    /// Whether it may be a flag that cores poll.
    bool flag = false;
    /// Whether one instruction had all its pieces.
    bool bursts = false;

    [[nodiscard]] bool writes() const { return kind != Kind::Read; }
    [[nodiscard]] Interval piece(std::uint64_t index) const {
        return {begin + index * stride, begin + index * stride + bytes};
    }
    [[nodiscard]] Interval bounds() const { return {begin, piece(count - 1).end}; }
    /// A copy that is rounded up to whole blocks reads a surplus, which the kernel does not mean to use.
    [[nodiscard]] bool has_only_surplus_from(const std::uint8_t* address, Interval read) const {
        return !writes() && opcode == device::Opcode::DataCopy && read.end - address < device::kBlockBytes;
    }
    /// The part of the range in the first piece that overlaps it; empty if none does.
    [[nodiscard]] Interval overlap(Interval range) const;
};

/// A sum of bytes that would lie at `address`. The sums of parts add up to the whole's, by add_checksums.
std::uint32_t checksum(const std::uint8_t* address, const std::uint8_t* data, std::uint64_t bytes);
std::uint32_t add_checksums(std::uint32_t left, std::uint32_t right);
/// Of what the run's pieces hold now.
std::uint32_t checksum_now(const Run& run);

/// Appends the run, or joins it to one of the last few from `first` on. Returns the lowest index that changed.
std::size_t append_run(std::vector<Run>& runs, std::size_t first, const Run& run);

/// Calls visit(run, piece) for every piece of the runs, in the order of their addresses.
void for_each_piece_in_order(const std::vector<Run>& runs, bool only_writes,
                             FunctionRef<void(const Run&, Interval)> visit);

}  // namespace foothill::check
