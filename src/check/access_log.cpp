#include "check/access_log.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <queue>
#include <utility>

#include "simd/simd.h"

namespace foothill::check {
namespace {

constexpr std::size_t kOpenRuns = 4;

bool is_alike(const Run& run, const Run& other) {
    return run.site == other.site && run.kind == other.kind && run.epoch == other.epoch &&
           run.cleaned == other.cleaned && run.flag == other.flag;
}

bool absorb(Run& run, const Run& next) {
    const bool same_shape =
        run.bytes == next.bytes && run.count == next.count && (run.count == 1 || run.stride == next.stride);
    if (run.begin == next.begin && same_shape) {
        run.sum = next.sum;
        return true;
    }
    if (run.count == 1 && (next.cached || !next.writes()) && run.bounds().covers(next.bounds())) return true;
    if (next.begin == run.begin + run.bytes && run.count == next.count &&
        (run.count == 1 || (run.stride == next.stride && run.bytes + next.bytes <= run.stride))) {
        run.bytes += next.bytes;
        if (run.bytes == run.stride) run.bytes *= std::exchange(run.count, 1);
    } else if (run.bytes == next.bytes && next.begin > run.begin + run.bytes) {
        const std::uint64_t stride = run.count > 1 ? run.stride : next.begin - run.begin;
        if (next.begin != run.begin + run.count * stride || (next.count > 1 && next.stride != stride)) return false;
        run.stride = stride;
        run.count += next.count;
    } else {
        return false;
    }
    run.sum = add_checksums(run.sum, next.sum);
    return true;
}

/// The next piece of each run, lowest first. Runs that interleave come back in rising order, so few need the heap.
class NextPieces {
public:
    using Next = std::pair<const std::uint8_t*, const Run*>;
    static constexpr Next kNone{nullptr, nullptr};

    explicit NextPieces(std::vector<Next> firsts) : firsts_(std::move(firsts)) { std::ranges::sort(firsts_); }

    [[nodiscard]] Next lowest() const {
        Next found = started_ < firsts_.size() ? firsts_[started_] : kNone;
        if (!rising_.empty() && (found == kNone || rising_.front() < found)) found = rising_.front();
        if (!others_.empty() && (found == kNone || others_.top() < found)) found = others_.top();
        return found;
    }

    void remove(Next lowest) {
        if (!rising_.empty() && rising_.front() == lowest) return rising_.pop_front();
        if (!others_.empty() && others_.top() == lowest) return others_.pop();
        ++started_;
    }

    void add(Next next) { rising_.empty() || rising_.back() < next ? rising_.push_back(next) : others_.push(next); }

private:
    std::vector<Next> firsts_;
    std::size_t started_ = 0;
    std::deque<Next> rising_;
    std::priority_queue<Next, std::vector<Next>, std::greater<>> others_;
};

}  // namespace

Interval Run::overlap(Interval range) const {
    if (!bounds().overlaps(range)) return {};
    const std::uint64_t index =
        count == 1 || range.begin < begin + bytes ? 0 : (range.begin - begin - bytes) / stride + 1;
    return piece(index).within(range);
}

std::uint32_t checksum(const std::uint8_t* address, const std::uint8_t* data, std::uint64_t bytes) {
    static const auto sum_words = simd::best_loops().sum_words;
    // Modulo 2^32 - 1, moving the bytes by one place rotates the sum.
    const auto sum = static_cast<std::uint32_t>(sum_words(data, bytes) % UINT32_MAX);
    return std::rotl(sum, static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % 4 * 8));
}

std::uint32_t add_checksums(std::uint32_t left, std::uint32_t right) {
    return (std::uint64_t{left} + right) % UINT32_MAX;
}

std::uint32_t checksum_now(const Run& run) {
    std::uint32_t sum = 0;
    for (std::uint64_t index = 0; index < run.count; ++index)
        sum = add_checksums(sum, checksum(run.piece(index).begin, run.piece(index).begin, run.bytes));
    return sum;
}

std::size_t append_run(std::vector<Run>& runs, std::size_t first, const Run& run) {
    first = std::max(first, runs.size() - std::min(runs.size(), kOpenRuns));
    std::size_t latest = runs.size();
    while (latest > first && !is_alike(runs[latest - 1], run)) --latest;
    if (latest > first && absorb(runs[latest - 1], run)) return latest - 1;
    // That run is complete, and may now be a row of the one before.
    for (std::size_t earlier = latest > first ? latest - 1 : first; earlier-- > first;) {
        if (!is_alike(runs[earlier], run)) continue;
        if (!absorb(runs[earlier], runs[latest - 1])) break;
        runs[latest - 1] = run;
        return earlier;
    }
    runs.push_back(run);
    return runs.size() - 1;
}

void for_each_piece_in_order(const std::vector<Run>& runs, bool only_writes,
                             FunctionRef<void(const Run&, Interval)> visit) {
    std::vector<NextPieces::Next> firsts;
    for (const Run& run : runs) {
        if (run.writes() || !only_writes) firsts.emplace_back(run.begin, &run);
    }
    NextPieces pieces(std::move(firsts));
    for (NextPieces::Next next = pieces.lowest(); next != NextPieces::kNone;) {
        auto [begin, run] = next;
        pieces.remove(next);
        next = pieces.lowest();
        const std::uint8_t* last = run->piece(run->count - 1).begin;
        visit(*run, {begin, begin + run->bytes});
        while (begin < last && (next == NextPieces::kNone || begin + run->stride <= next.first)) {
            begin += run->stride;
            visit(*run, {begin, begin + run->bytes});
        }
        if (begin < last) pieces.add({begin + run->stride, run});
    }
}

}  // namespace foothill::check
