#include "check/checker.h"

#include "check/block_checker.h"
#include "check/conclusions.h"
#include "check/journal.h"
#include "support/error.h"
#include "support/text.h"

namespace foothill::check {
namespace {

class Checker : public device::Observer {
public:
    Checker(const device::Launch& launch, const Limits& limits) : shared_(launch, limits) {}

    std::unique_ptr<device::BlockObserver> watch(device::Block& block) override {
        return std::make_unique<BlockChecker>(shared_, block);
    }
    [[nodiscard]] bool wants_scalar_access() const override { return true; }

    std::vector<device::Block> conclude() override {
        for (SharedArgument& argument : shared_.arguments) {
            if (argument.storage != &argument || !argument.is_writable()) continue;
            if (argument.is_log_cut_short) {
                give_up(*argument.argument);
            } else {
                gather_runs(argument);
                check_cores_apart(shared_, argument);
                check_fully_written(shared_, argument);
            }
            check_unspoiled(shared_, argument);
        }
        std::vector<device::Block> blocks;
        for (auto& [index, block] : shared_.conclusions) blocks.push_back(std::move(block));
        return blocks;
    }

private:
    /// Blocks end in any order, and the findings must not depend on it.
    static void gather_runs(SharedArgument& argument) {
        argument.runs.reserve(argument.run_count);
        for (auto& [block, runs] : argument.runs_of_blocks) {
            argument.runs.insert(argument.runs.end(), runs.begin(), runs.end());
            runs = std::vector<Run>();
        }
    }

    void give_up(const device::Argument& argument) {
        shared_.conclusion(0).report(FindingKind::CheckIncomplete, Severity::Error, shared_.any_site, [&] {
            return fmt::format(
                "the kernel makes over {} irregular accesses to '{}', and the host lacks the memory to "
                "log them, so races between cores and unwritten elements were not looked for there",
                shared_.limits.runs, argument.name);
        });
        // Later launches must not take for unwritten what may have been written.
        device::GlobalMemory::instance().note_written(argument.begin, argument.bytes);
    }

    SharedState shared_;
};

}  // namespace

Level parse_level(std::string_view name) {
    const std::string level = to_lower(trim(name));
    if (level == "fast") return Level::Fast;
    if (level == "full") return Level::Full;
    if (level == "strict") return Level::Strict;
    throw UsageError("unknown check level '{}': choose fast, full or strict", name);
}

std::uint64_t Limits::most_runs_on_this_host() {
    static const std::uint64_t runs = device::host_memory_bytes() / 8 / sizeof(Run);
    return runs;
}

device::Outcome run_checked(device::Launch launch, Level level, const Limits& limits) {
    std::optional<Checker> checker;
    if (level != Level::Fast || launch.dry) launch.observers.push_back(&checker.emplace(launch, limits));
    if (checker) send_launch_to_collector(launch.op);
    device::Outcome outcome = device::run(launch);
    for (const Finding& finding : outcome.findings) {
        if (level == Level::Strict && outcome.code == 0 && finding.severity == Severity::Error &&
            !Suppressions::instance().suppresses(finding)) {
            outcome.code = device::error_code(launch, device::Failure::Exception);
        }
    }
    return outcome;
}

}  // namespace foothill::check
