#pragma once

#include <array>
#include <cstdint>

namespace foothill::device {

/// The device copies the next tile while it computes this one. Here the two take turns, so the host's memory would
/// idle during the arithmetic. This guesses what the next copies will read, for the vector loops to prefetch.
class Prefetcher {
public:
    /// Notes a read from global memory. Reads with the same key are taken to follow a constant stride.
    void saw_read(std::uintptr_t key, const std::uint8_t* address, std::uint64_t bytes) {
        const auto start = reinterpret_cast<std::uintptr_t>(address);
        std::uintptr_t& last = last_read_[key % last_read_.size()];
        const std::uintptr_t stride = start - last < kLongestStride ? start - last : bytes;
        last = start;
        if (bytes <= kLongestShortRead) {
            // The next tile would come too soon, and a few lines do not hold the CPU up.
            const std::uintptr_t ahead = start + (stride == bytes ? kDistance : stride);
            for (std::uintptr_t at = 0; at < bytes; at += kLineBytes)
                __builtin_prefetch(reinterpret_cast<const void*>(ahead + at));
            return;
        }
        if (tail_ - head_ == pending_.size()) ++head_;
        pending_[tail_++ % pending_.size()] = {start + stride, start + stride + bytes};
    }

    /// The start of the next `bytes` that are worth prefetching, or null. A slow loop hides the wait for memory, so
    /// while a kernel has one, quick loops leave the last range to it.
    const void* take(std::uint64_t bytes, bool is_slow = false) {
        if (is_slow) quick_from_ = tail_ + pending_.size();
        if (tail_ - head_ <= (!is_slow && tail_ < quick_from_ ? 1U : 0U)) return nullptr;
        Range& range = pending_[head_ % pending_.size()];
        const std::uintptr_t start = range.next;
        range.next += bytes;
        if (range.next >= range.end) ++head_;
        return reinterpret_cast<const void*>(start);
    }

    /// How far ahead of a stream of reads to prefetch.
    static constexpr std::uintptr_t kDistance = 2048;

private:
    static constexpr std::uint64_t kLineBytes = 64;
    static constexpr std::uint64_t kLongestShortRead = 512;
    static constexpr std::uintptr_t kLongestStride = std::uintptr_t{16} << 20;

    struct Range {
        std::uintptr_t next;
        std::uintptr_t end;
    };

    std::array<Range, 4> pending_{};
    std::array<std::uintptr_t, 8> last_read_{};
    std::uint64_t head_ = 0;
    std::uint64_t tail_ = 0;
    std::uint64_t quick_from_ = 0;
};

}  // namespace foothill::device
