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
    explicit Checker(const device::Launch& launch) : shared_(launch) {}

    std::unique_ptr<device::BlockObserver> watch(device::Block& block) override {
        return std::make_unique<BlockChecker>(shared_, block);
    }
    [[nodiscard]] bool wants_scalar_access() const override { return true; }

    std::vector<device::Block> conclude() override {
        for (SharedArgument& argument : shared_.arguments) {
            if (argument.storage != &argument || !argument.is_writable()) continue;
            // Blocks end in any order, and the findings must not depend on it.
            std::stable_sort(argument.runs.begin(), argument.runs.end(),
                             [](const Run& left, const Run& right) { return left.block < right.block; });
            check_cores_apart(shared_, argument);
            check_fully_written(shared_, argument);
            check_unspoiled(shared_, argument);
        }
        std::vector<device::Block> blocks;
        for (auto& [index, block] : shared_.conclusions) blocks.push_back(std::move(block));
        return blocks;
    }

private:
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

device::Outcome run_checked(device::Launch launch, Level level) {
    send_launch_to_collector(launch.op);
    std::optional<Checker> checker;
    if (level != Level::Fast || launch.dry) launch.observers.push_back(&checker.emplace(launch));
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
