#include <fmt/core.h>

#include "check/conclusions.h"
#include "check/wording.h"

namespace foothill::check {
namespace {

constexpr std::uintptr_t kLineBytes = 64;

Interval lines_of(Interval range) {
    const auto begin = reinterpret_cast<std::uintptr_t>(range.begin);
    const auto end = reinterpret_cast<std::uintptr_t>(range.end);
    return {range.begin - begin % kLineBytes, range.end + -end % kLineBytes};
}

struct Piece {
    const Run* run;
    Interval range;
};

class Judge {
public:
    Judge(SharedState& shared, const device::Argument& argument) : shared_(shared), argument_(argument) {}

    /// The pieces are of two blocks, and share a line.
    void judge(Piece one, Piece other) {
        if (precedes(*other.run, *one.run) || (!precedes(*one.run, *other.run) && other.run->block < one.run->block))
            std::swap(one, other);
        const Run& first = *one.run;
        const Run& second = *other.run;
        const Interval shared = one.range.within(other.range);
        const bool both_write = first.writes() && second.writes();
        const bool first_caches = first.writes() && first.cached;
        if (precedes(first, second)) {
            if (!first_caches || first.cleaned || (shared.empty() && !both_write) ||
                (both_write && are_equal(first, second)))
                return;
            return report(FindingKind::ScalarCacheIncoherence, first, second,
                          shared.empty() ? lines_of(one.range).within(lines_of(other.range)) : shared,
                          "after a barrier, but the earlier write may still be in its core's scalar cache, which "
                          "nothing has cleaned");
        }
        if (shared.empty()) {
            if (!both_write || (!first.cached && !second.cached)) return;
            return report(
                FindingKind::ScalarCacheIncoherence, first, second, lines_of(one.range).within(lines_of(other.range)),
                "which are one 64-byte line. A scalar cache writes back the whole line, over the other core's values");
        }
        if ((first.flag && second.flag) || (first.kind == Run::Kind::Atomic && second.kind == Run::Kind::Atomic))
            return;
        const Piece& read = first.writes() ? other : one;
        if (read.run->has_only_surplus_from(shared.begin, read.range)) return;
        const bool plain_writes = first.kind == Run::Kind::Write && second.kind == Run::Kind::Write;
        if (plain_writes && shared_.launch.dry) {
            return report(FindingKind::CrossCoreGmRace, first, second, shared,
                          "with nothing to order them; a dry run cannot tell if the values differ", Severity::Warning);
        }
        if (plain_writes && are_equal(first, second)) return;
        report(
            FindingKind::CrossCoreGmRace, first, second, shared,
            plain_writes ? "with different values and nothing to order them" : "with no barrier or flag to order them");
    }

private:
    [[nodiscard]] const Epoch& epoch_of(const Run& run) const {
        static const Epoch kFirst;
        const auto found = shared_.epochs.find(run.block);
        return found != shared_.epochs.end() ? found->second[run.epoch] : kFirst;
    }
    [[nodiscard]] bool precedes(const Run& first, const Run& second) const {
        return epoch_of(second).follows(first.block, epoch_of(first));
    }

    bool survives(const Run& run) {
        const auto [entry, is_new] = survives_.try_emplace(&run);
        if (is_new) entry->second = checksum_now(run) == run.sum;
        return entry->second;
    }
    bool are_equal(const Run& first, const Run& second) {
        if (shared_.launch.dry) return false;
        const bool same_pieces = first.begin == second.begin && first.bytes == second.bytes &&
                                 first.count == second.count && first.stride == second.stride;
        return same_pieces ? first.sum == second.sum : survives(first) && survives(second);
    }

    void report(FindingKind kind, const Run& first, const Run& second, Interval part, std::string_view why,
                Severity severity = Severity::Error) {
        const auto verb = [](const Run& run) {
            return run.kind == Run::Kind::Atomic ? "updates" : run.writes() ? "writes" : "reads";
        };
        const auto core_of = [&](const Run& run) { return shared_.launch.name_of_core(run.block); };
        device::Report* added = shared_.conclusion(second.block).report(kind, severity, second.site, [&] {
            const Interval inside = part.within(argument_.extent());
            return fmt::format("{} {} and {} {} {}{}, {}", core_of(first), verb(first), core_of(second), verb(second),
                               kind == FindingKind::ScalarCacheIncoherence ? "within " : "",
                               describe_part(argument_, inside.empty() ? part : inside), why);
        });
        if (added != nullptr)
            added->related = {
                {fmt::format("{} {} them here, with {}", core_of(first), verb(first), device::name_of(first.opcode)),
                 first.site}};
    }

    SharedState& shared_;
    const device::Argument& argument_;
    std::map<const Run*, bool> survives_;
};

}  // namespace

void check_cores_apart(SharedState& shared, SharedArgument& argument) {
    if (shared.launch.cores() == 1 ||
        std::none_of(argument.runs.begin(), argument.runs.end(), [](const Run& run) { return run.writes(); }))
        return;
    // Many reads of one range, times many writes to it, could take longer than the launch did.
    std::int64_t comparisons_left = 50'000'000;
    Judge judge(shared, *argument.argument);
    std::array<std::vector<Piece>, 2> current;
    for_each_piece_in_order(argument.runs, false, [&](const Run& run, Interval range) {
        const Interval lines = lines_of(range);
        for (std::vector<Piece>& earlier : std::span(current).subspan(run.writes() ? 0 : 1)) {
            if ((comparisons_left -= static_cast<std::int64_t>(earlier.size())) < 0) return;
            std::erase_if(earlier, [&](const Piece& piece) { return piece.range.end <= lines.begin; });
            for (const Piece& piece : earlier) {
                if (piece.run->block != run.block) judge.judge(piece, {&run, range});
            }
        }
        current[run.writes() ? 1 : 0].push_back({&run, range});
    });
}

}  // namespace foothill::check
