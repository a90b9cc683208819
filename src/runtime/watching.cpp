#include "runtime/watching.h"

#include <fmt/core.h>

#include "check/report.h"
#include "runtime/profiling.h"
#include "runtime/settings.h"

namespace foothill::runtime {

bool is_checking() { return settings().level != check::Level::Fast || settings().dry; }

fs::path build_to_run(const builder::RunnableKernel& kernel, const std::string& name, bool may_use_pointers) {
    std::vector<std::string> options;
    if (may_use_pointers && (is_checking() || is_profiling())) options.emplace_back(builder::kWatchOption);
    if (is_profiling()) options.emplace_back(builder::kCountOption);
    try {
        return options.empty() ? kernel.path : kernel.build_with(options);
    } catch (const std::runtime_error& error) {
        const bool is_unchecked = may_use_pointers && is_checking();
        check::ProcessReport::instance().add(
            is_unchecked ? Finding{FindingKind::CheckIncomplete, Severity::Error,
                                   fmt::format("the raw pointers of {} are not checked: {}", name, error.what())}
                         : Finding{FindingKind::CheckIncomplete, Severity::Warning,
                                   fmt::format("the loops of {} are not timed: {}", name, error.what())});
        return kernel.path;
    }
}

}  // namespace foothill::runtime
