#include "check/access_log.h"

#include <algorithm>
#include <deque>
#include <queue>
#include <tuple>
#include <utility>

#include "check/value_hash.h"

namespace foothill::check {
namespace {

constexpr std::size_t kOpenRuns = 4;

bool is_alike(const Run& run, const Run& other) {
    return run.site == other.site && run.kind == other.kind && run.epoch == other.epoch &&
           run.cleaned == other.cleaned && run.flag == other.flag && run.outlasted_signals == other.outlasted_signals;
}

bool absorb(Run& run, const Run& next) {
    if (run.has_pieces_of(next)) {
        run.hash = next.hash;
        run.rewritten = next.rewritten;
        return true;
    }
    if (run.count == 1 && (next.cached || !next.writes()) && run.bounds().covers(next.bounds())) {
        run.rewritten = true;
        return true;
    }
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
    run.hash += next.hash;
    run.rewritten |= next.rewritten;
    return true;
}

/// Whether the run can be cut and joined at will. A copy's hash cannot be taken again.
bool is_divisible(const Run& run) { return run.kind != Run::Kind::Write || run.cached; }

auto manner_of(const Run& run) {
    return std::tuple<bool, device::Site, Run::Kind, bool, bool>(!run.cleaned, run.site, run.kind, run.flag,
                                                                 run.outlasted_signals > 0);
}
auto place_of(const Run& run) { return std::tuple(run.begin, run.count, run.bytes, run.count > 1 ? run.stride : 0); }
auto time_of(const Run& run) { return std::pair(run.epoch, run.outlasted_signals); }

/// Sorts the runs from `first` on, and leaves out each that `join` makes part of the one before it.
template <typename Key, typename Join>
void sort_and_join(std::vector<Run>& runs, std::size_t first, const Key& key, const Join& join) {
    if (runs.size() < first + 2) return;
    // Stable, as of two writes to one place the later counts.
    std::ranges::stable_sort(std::span(runs).subspan(first), {}, key);
    std::size_t kept = first;
    for (const Run& next : std::span(runs).subspan(first + 1)) {
        if (!is_alike(runs[kept], next) || !join(runs[kept], next)) runs[++kept] = next;
    }
    runs.resize(kept + 1);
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

std::uint64_t hash_now(const Run& run) {
    std::uint64_t hash = 0;
    for (std::uint64_t index = 0; index < run.count; ++index)
        hash += hash_values(run.piece(index).begin, run.piece(index).begin, run.bytes);
    return hash;
}

Appended append_run(std::vector<Run>& runs, std::size_t first, const Run& run) {
    first = std::max(first, runs.size() - std::min(runs.size(), kOpenRuns));
    std::size_t latest = runs.size();
    while (latest > first && !is_alike(runs[latest - 1], run)) --latest;
    if (latest > first && absorb(runs[latest - 1], run)) return {latest - 1, latest - 1};
    // That run is complete, and may now be a row of the one before.
    for (std::size_t earlier = latest > first ? latest - 1 : first; earlier-- > first;) {
        if (!is_alike(runs[earlier], run)) continue;
        if (!absorb(runs[earlier], runs[latest - 1])) break;
        runs[latest - 1] = run;
        return {latest - 1, earlier};
    }
    runs.push_back(run);
    return {runs.size() - 1, runs.size() - 1};
}

void compact_runs(std::vector<Run>& runs, std::size_t first) {
    // Any two scattered accesses have a stride, and so may have been joined by chance.
    constexpr std::uint64_t kMostByChance = 4;
    for (std::size_t index = first, end = runs.size(); index < end; ++index) {
        if (runs[index].count == 1 || runs[index].count > kMostByChance || !is_divisible(runs[index])) continue;
        const Run whole = runs[index];
        runs[index].count = 1;
        runs[index].rewritten = true;
        for (std::uint64_t piece = 1; piece < whole.count; ++piece)
            runs.emplace_back(runs[index]).begin = whole.piece(piece).begin;
    }
    const auto key = [](const Run& run) {
        return std::tuple(manner_of(run), time_of(run), run.count > 1, place_of(run));
    };
    sort_and_join(runs, first, key, [](Run& run, const Run& next) {
        if (run.has_pieces_of(next)) return absorb(run, next);
        if (run.count > 1 || next.count > 1 || !is_divisible(run) || next.begin > run.bounds().end) return false;
        run.bytes = run.bounds().hull(next.bounds()).bytes();
        run.rewritten = true;
        return true;
    });
}

bool is_repeat(const Run& run, const Run& other) {
    return run.has_pieces_of(other) && run.block == other.block && manner_of(run) == manner_of(other);
}

void group_repeats(std::vector<Run>& runs) {
    const auto key = [](const Run& run) { return std::tuple(place_of(run), manner_of(run), time_of(run)); };
    sort_and_join(runs, 0, key, [](Run& run, const Run& next) { return run.has_pieces_of(next) && absorb(run, next); });
}

void for_each_piece_in_order(const std::vector<Run>& runs, FunctionRef<bool(const Run&)> is_wanted,
                             FunctionRef<void(const Run&, Interval)> visit) {
    std::vector<NextPieces::Next> firsts;
    for (const Run& run : runs) {
        if (is_wanted(run)) firsts.emplace_back(run.begin, &run);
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
