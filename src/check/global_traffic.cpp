#include "check/global_traffic.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "check/wording.h"
#include "simd/convert.h"

namespace foothill::check {
namespace {

using device::Instruction;
using device::Opcode;
using device::Pipe;
using device::Region;

/// So that the logs stay within a quarter of the argument.
std::size_t most_runs(const device::Argument& argument) {
    return std::max<std::size_t>(1 << 14, argument.bytes / 16 / sizeof(Run));
}

/// Whether device::written_row knows its bytes.
bool shows_its_bytes(const Instruction& copy) {
    return copy.payload != nullptr ||
           (!copy.reads.empty() && copy.reads[0].space == device::Space::Local && !copy.links);
}

Interval first_overlap(const Run& run, const Run& other) {
    if (!run.bounds().overlaps(other.bounds())) return {};
    for (std::uint64_t index = 0; index < run.count; ++index) {
        if (const Interval shared = other.overlap(run.piece(index)); !shared.empty()) return shared;
    }
    return {};
}

/// Whether a copy leaves as they are the bytes that an earlier one also writes.
bool changes_nothing(const Instruction& copy, const Run& run, const Run& earlier) {
    if (!shows_its_bytes(copy)) return false;
    for (std::uint64_t index = 0; index < run.count; ++index) {
        const Interval piece = run.piece(index);
        for (Interval shared = earlier.overlap(piece); !shared.empty();
             shared = earlier.overlap({shared.end, piece.end})) {
            if (std::memcmp(shared.begin, written_row(copy, index) + (shared.begin - piece.begin), shared.bytes()) != 0)
                return false;
        }
    }
    return true;
}

}  // namespace

GlobalTraffic::GlobalTraffic(SharedState& shared, device::Block& block, Hazards& hazards)
    : shared_(shared), block_(block), hazards_(hazards), logs_(shared.arguments.size()) {}

GlobalTraffic::Log& GlobalTraffic::log_of(const SharedArgument& argument) {
    std::unique_ptr<Log>& log = logs_[&argument - shared_.arguments.data()];
    if (log == nullptr) log = std::make_unique<Log>();
    return *log;
}

/// Kernels make flags of a few integers in the workspace. A scalar read can see one change only past its cache.
bool GlobalTraffic::may_be_flag(const Instruction& instruction, const Region& region, bool writes) {
    constexpr std::uint64_t kLargestFlag = 64;
    constexpr std::uint32_t kMostPosted = 1 << 14;
    if (instruction.opcode == Opcode::ReadGmByPassDCache || instruction.opcode == Opcode::WriteGmByPassDCache)
        return true;
    if (region.window->argument->role <= device::Argument::Role::Output || simd::is_real(region.type) ||
        bits_of(region.type) < 32)
        return false;
    if (writes) return region.extent <= kLargestFlag && flags_posted_ < kMostPosted;
    return instruction.pipe == Pipe::Scalar ? uses_cache_control_
                                            : region.extent <= kLargestFlag * block_.launch->cores();
}

void GlobalTraffic::observe(const Instruction& instruction, const Region& region, bool writes, device::Moment moment) {
    SharedArgument& argument = *shared_.argument_of(region)->storage;
    Log& log = log_of(argument);
    const bool dense = region.dense();
    const bool copies = instruction.pipe != Pipe::Scalar;
    Run run{.begin = region.base,
            .bytes = dense ? region.extent : region.row_bytes,
            .stride = dense ? 0 : region.row_stride,
            .count = dense ? 1 : region.rows,
            .site = instruction.site,
            .block = block_.index,
            .epoch = static_cast<std::uint32_t>(epochs_.size() - 1),
            .opcode = instruction.opcode,
            .kind = !writes                                   ? Run::Kind::Read
                    : instruction.atomic != abi::Atomic::None ? Run::Kind::Atomic
                                                              : Run::Kind::Write,
            .cached = instruction.opcode == Opcode::GetValue || instruction.opcode == Opcode::SetValue ||
                      instruction.opcode == Opcode::Pointer,
            .flag = may_be_flag(instruction, region, writes),
            .bursts = copies && !dense};
    const Interval bounds = region.bounds();
    if (log.written.overlaps(bounds) || (writes && log.read.overlaps(bounds)))
        race_with_copies(log, instruction, region, run);
    if (log.cached.overlaps(bounds)) race_with_cache(log, instruction, region, run);
    Interval& touched = run.cached ? log.cached : writes ? log.written : log.read;
    touched = touched.hull(bounds);

    if (copies && writes && !block_.launch->dry && shows_its_bytes(instruction)) {
        for (std::uint32_t burst = 0; burst < region.rows; ++burst) {
            run.sum = add_checksums(run.sum, checksum(region.base + burst * region.row_stride,
                                                      written_row(instruction, burst), region.row_bytes));
        }
    }
    if (copies) log.transfers[log.transfer_count++ % log.transfers.size()] = {run, moment};
    if (argument.run_count < most_runs(*argument.argument) * (writes ? 2 : 1)) {
        const std::size_t before = log.runs.size();
        log.published = std::min(log.published, append_run(log.runs, log.sealed, run));
        if (log.runs.size() > before) ++argument.run_count;
    } else if (writes) {
        argument.lost_writes = true;
    }

    if (run.flag && !writes) polled_ = bounds;
    if (run.flag && writes) {
        ++flags_posted_;
        shared_.messages.post(region.base, block_.index, epochs_.back());
        epochs_.push_back({epochs_.back().sent + 1, epochs_.back().knows});
    }
}

void GlobalTraffic::race_with_copies(Log& log, const Instruction& instruction, const Region& region, const Run& run) {
    for (const Transfer& earlier : std::span(log.transfers).first(std::min(log.transfer_count, log.transfers.size()))) {
        if (!earlier.run.writes() && !run.writes()) continue;
        if (run.kind == Run::Kind::Atomic && earlier.run.kind == Run::Kind::Atomic) continue;
        if ((run.flag && earlier.run.flag) || hazards_.order.precedes(earlier.moment, instruction.pipe)) continue;
        const Interval shared = first_overlap(run, earlier.run);
        if (shared.empty()) continue;
        const Run& read = run.writes() ? earlier.run : run;
        if (read.has_only_surplus_from(shared.begin, read.bounds())) continue;
        const Hazard hazard = !run.writes()          ? Hazard::ReadAfterWrite
                              : earlier.run.writes() ? Hazard::WriteAfterWrite
                                                     : Hazard::WriteAfterRead;
        const Use use{earlier.moment, earlier.run.site};
        if (!hazards_.is_open(use, instruction.pipe, hazard)) continue;
        const bool plain_writes = run.kind == Run::Kind::Write && earlier.run.kind == Run::Kind::Write;
        if (plain_writes && (block_.launch->dry || changes_nothing(instruction, run, earlier.run))) continue;
        hazards_.report(use, instruction, region, shared, hazard);
    }
}

void GlobalTraffic::race_with_cache(Log& log, const Instruction& instruction, const Region& region, const Run& run) {
    constexpr std::size_t kRecent = 64;
    const auto report = [&](const Run& earlier, Interval shared, std::string_view why) {
        device::Report* added =
            block_.report(FindingKind::ScalarCacheIncoherence, Severity::Error, instruction.site, [&] {
                return fmt::format("{} {} {}, {}; DataCacheCleanAndInvalid must come between",
                                   device::name_of(instruction.opcode), run.writes() ? "writes" : "reads",
                                   describe_part(*region.window->argument, shared), why);
            });
        if (added != nullptr) added->related = {{"the earlier write is here", earlier.site}};
    };
    if (run.cached) {
        for (const Run& copy : log.bypassed) {
            const Interval shared = first_overlap(run, copy);
            if (!shared.empty() && !run.writes())
                report(copy, shared, "which the scalar cache may hold from before a copy wrote them");
        }
        return;
    }
    for (const Run& earlier : std::span(log.runs).last(std::min(log.runs.size(), kRecent))) {
        const Interval shared = earlier.cached && !earlier.cleaned ? first_overlap(run, earlier) : Interval{};
        if (shared.empty()) continue;
        if (earlier.writes()) report(earlier, shared, "whose last value may still be only in the scalar cache");
        if (!earlier.writes() && run.writes() && log.bypassed.size() < kRecent)
            log.bypassed.push_back({shared.begin, shared.bytes(), 0, 1, run.site});
    }
}

const std::uint8_t* GlobalTraffic::quiet_until(const SharedArgument& argument, const Region& element) const {
    const Log* log = logs_[&argument - shared_.arguments.data()].get();
    const bool near_copies =
        log != nullptr && (log->written.end > element.base || log->read.end > element.base) &&
        std::any_of(log->transfers.begin(), log->transfers.end(), [&](const Transfer& transfer) {
            return !hazards_.order.precedes(transfer.moment, Pipe::Scalar) && transfer.run.bounds().end > element.base;
        });
    return near_copies || (log != nullptr && !log->bypassed.empty()) ? nullptr : argument.argument->extent().end;
}

void GlobalTraffic::hear_polled_flags() {
    auto knows = shared_.messages.hear(std::exchange(polled_, {}), epochs_.back());
    if (knows != epochs_.back().knows) epochs_.push_back({epochs_.back().sent, std::move(knows)});
}

bool GlobalTraffic::has_just_written(const SharedArgument& argument, Interval range) const {
    constexpr std::size_t kRecent = 4;
    const Log* log = logs_[&argument - shared_.arguments.data()].get();
    if (log == nullptr) return false;
    const auto recent = std::span(log->runs).last(std::min(log->runs.size(), kRecent));
    return std::any_of(recent.begin(), recent.end(),
                       [&](const Run& run) { return run.writes() && run.overlap(range).covers(range); });
}

void GlobalTraffic::publish(SharedArgument& argument) {
    Log& log = log_of(argument);
    for (const Run& run : std::span(log.runs).subspan(std::min(log.published, log.runs.size()))) {
        for (std::uint64_t index = 0; index < run.count && run.writes(); ++index)
            argument.defined.add(run.piece(index));
    }
    log.published = log.runs.size();
}

/// The scalar unit's values are known only after its stores.
void GlobalTraffic::seal(Log& log) const {
    for (; log.sealed < log.runs.size(); ++log.sealed) {
        Run& run = log.runs[log.sealed];
        if (run.writes() && run.cached && block_.launch->cores() > 1 && !block_.launch->dry)
            run.sum = checksum_now(run);
    }
}

void GlobalTraffic::before_signal() {
    for (std::size_t index = 0; index < logs_.size(); ++index) {
        if (logs_[index] == nullptr) continue;
        seal(*logs_[index]);
        const std::lock_guard lock(shared_.arguments[index].mutex);
        publish(shared_.arguments[index]);
    }
}

/// A signal speaks only for its own pipe, and for what that has waited for. Other copies go on after it.
void GlobalTraffic::carry_over_unfinished(Pipe signalling) {
    if (signalling == Pipe::All) return;
    for (const auto& log : logs_) {
        if (log == nullptr) continue;
        for (const Transfer& transfer : log->transfers) {
            if (hazards_.order.precedes(transfer.moment, signalling)) continue;
            log->runs.emplace_back(transfer.run).epoch = static_cast<std::uint32_t>(epochs_.size() - 1);
        }
    }
}

void GlobalTraffic::observe_control(const Instruction& instruction) {
    if (instruction.opcode == Opcode::DataCacheCleanAndInvalid) {
        uses_cache_control_ = true;
        for (const auto& log : logs_) {
            if (log == nullptr || log->cached.empty()) continue;
            for (auto run = log->runs.rbegin(); run != log->runs.rend() && !run->cleaned; ++run) run->cleaned = true;
            log->cached = {};
            log->bypassed.clear();
        }
    } else if (const device::Signal* signal = instruction.signal) {
        const Epoch now = epochs_.back();
        if (!signal->arrives) return epochs_.push_back({now.sent, shared_.messages.hear(*signal, now)});
        before_signal();
        shared_.messages.post(*signal, block_.index, now);
        epochs_.push_back({now.sent + 1, now.knows});
        carry_over_unfinished(instruction.pipe);
    }
}

void GlobalTraffic::finish() {
    for (std::size_t index = 0; index < logs_.size(); ++index) {
        if (logs_[index] == nullptr) continue;
        seal(*logs_[index]);
        SharedArgument& argument = shared_.arguments[index];
        const std::lock_guard lock(argument.mutex);
        argument.runs.insert(argument.runs.end(), logs_[index]->runs.begin(), logs_[index]->runs.end());
    }
    const std::lock_guard lock(shared_.mutex);
    if (epochs_.size() > 1) shared_.epochs[block_.index] = std::move(epochs_);
}

}  // namespace foothill::check
