#include "runtime/watching.h"

#include <fmt/core.h>

#include "check/report.h"
#include "runtime/settings.h"

namespace foothill::runtime {

bool is_checking() { return settings().level != check::Level::Fast || settings().dry; }

fs::path watched_or_plain(const builder::RunnableKernel& kernel, const std::string& name) {
    try {
        return kernel.build_with({std::string(builder::kWatchOption)});
    } catch (const std::runtime_error& error) {
        check::ProcessReport::instance().add(
            Finding{FindingKind::BuildError, Severity::Note,
                    fmt::format("the raw pointers of {} are not checked: {}", name, error.what())});
        return kernel.path;
    }
}

}  // namespace foothill::runtime
